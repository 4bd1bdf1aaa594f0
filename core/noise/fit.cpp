#include "core/noise/fit.h"

#include "core/image/sampling.h"
#include "core/noise/evidence/counts.h"
#include "core/noise/evidence/curve_meter.h"
#include "core/noise/evidence/field_meter.h"
#include "core/noise/evidence/photon_cells.h"
#include "core/noise/evidence/plain_area.h"
#include "core/noise/evidence/plain_blocks.h"
#include "core/noise/evidence/scan_meter.h"
#include "core/noise/evidence/spectrum_meter.h"
#include "core/noise/weighing.h"
#include "core/support/parallel.h"

#include <numbers>

namespace patchlab {
namespace {

/// The regressions err in the level of a whole curve, and at each point. Together these are about their loss on
/// held-out simulations.
constexpr double levelDoubt = 0.055;
constexpr double pointDoubt = 0.107;

struct GroupNoise {
    Account channels;
    bool unrelated = false; ///< The channels show different scenes.
    double staying = 0;
};

/// Drops the digits of a curve that were never measured, in a way that does not depend on the samples' scale. They
/// would give one picture another dictionary in each sample type.
void roundOff(std::vector<NoisePoint>& curve, double origin, double unit) {
    constexpr double levelSteps = 4096;
    constexpr double sigmaSteps = 256;
    for (NoisePoint& point : curve) {
        point.level = origin + unit * std::round((point.level - origin) / unit * levelSteps) / levelSteps;
        point.sigma = unit * std::exp(std::round(std::log(point.sigma / unit) * sigmaSteps) / sigmaSteps);
    }
    curve.erase(std::ranges::unique(curve, {}, &NoisePoint::level).begin(), curve.end());
}

/// The survey, which is not empty, learns where the noise was cut off.
GroupNoise guessOfRegressions(Survey& survey, const Progress& progress) {
    const Calibration& calibration = calibrationFor(survey.group().count);
    Account channels = CurveMeter(survey).read(calibration.curve);
    progress.throwIfStopped();
    survey.avoidCutBlack(channels);
    const SpectrumMeter::Reading reading = SpectrumMeter(survey, channels).read(calibration.spectrum);
    for (std::size_t i = 0; i < channels.size(); ++i) {
        channels[i].spectrum = reading.spectra[i];
        // Developed colours were cut off before their noise took its shape, so their veil is not that of cut-off noise.
        if (channels.size() > 1 && isCorrelated(reading.spectra.front())) {
            channels[i].black.reset();
        }
    }
    normalise(channels);
    return {std::move(channels), reading.unrelated};
}

/// Under a field nothing of the guess is believed, and under noise with a direction only its shape.
Prior priorFor(const Testimony& evidence, std::vector<NoisePoint> guess) {
    if (!evidence.cells.empty()) {
        return levelPrior(evidence);
    }
    // A curve is level below its first point, so a plainly darker reading needs one of its own.
    if (const double darkest = evidence.readings.front().level;
        guess.size() > 1 && darkest < guess.front().level - guess.front().sigma) {
        guess.insert(guess.begin(), {darkest, guess.front().sigma});
    }
    return evidence.spectrum2d.empty() ? Prior{std::move(guess), levelDoubt, pointDoubt} : Prior{std::move(guess)};
}

Account accountOf(const Testimony& evidence, const Account& guess) {
    const bool uneven = !evidence.cells.empty();
    const ChannelNoise fit = weighed(evidence, priorFor(evidence, guess.front().curve));
    Account channels = guess;
    for (std::size_t i = 0; i < guess.size(); ++i) {
        ChannelNoise& noise = channels[i];
        noise.curve = fit.curve;
        std::ranges::for_each(noise.curve, [&](NoisePoint& point) { point.sigma *= gainOf(guess, i); });
        noise.field = fit.field;
        noise.spectrum2d = evidence.spectrum2d;
        noise.spectrum = uneven ? whiteSpectrum : noise.spectrum2d.empty() ? noise.spectrum : ringsOf(Spectrum(noise));
    }
    return channels;
}

/// One sensor has one line and white noise. Each site alone is full of aliases, which mislead the regressions.
Account noiseOfSensor(const Image& image, const NoiseSubject& subject, Account sites, const Progress& progress) {
    const Levels levels = (subject.mosaic() ? levelsOf(image, progress) : subject.levels()).front();
    std::vector<Reading> readings = readPhotonCells(image, levels);
    if (readings.empty() && subject.xTrans()) {
        return sites;
    }
    // The cells show how much texture there is. Where there is none, the sites are as good as any picture.
    const double aliasing = readings.empty() ? 1 : std::pow(readings[readings.size() / 2].doubt / plainCellDoubt, 1.5);
    for (const ChannelNoise& site : subject.mosaic() ? std::span(sites) : std::span<ChannelNoise>()) {
        for (const NoisePoint& point : site.curve) {
            readings.push_back({point.level, point.sigma, aliasing * pointDoubt * std::sqrt(site.curve.size())});
        }
    }
    const double sigma = readings.front().sigma;
    constexpr double endDoubt = 1; // The deviation at a line's bright end may be many times that at its dark one.
    const Prior ends{.curve = {{levels.usualLow, sigma}, {levels.usualLow + levels.spread(), sigma}},
                     .pointDoubt = endDoubt};
    const ChannelNoise fit = weighed({readings, aliasing * aliasing}, ends);
    constexpr double byTexture = 1.2; // What texture and scatter make of a constant deviation.
    const std::vector<NoisePoint> line = fit.curve.back().sigma > byTexture * fit.curve.front().sigma
                                             ? fit.curve
                                             : std::vector{NoisePoint{levels.median, sigmaAt(fit, levels.median)}};
    for (ChannelNoise& site : sites) {
        site = {.curve = line, .black = site.black, .ceiling = site.ceiling};
    }
    return sites;
}

/// Few counts in any colour leave the colours no common shape of curve.
std::optional<GroupNoise> countsInEach(const Image& image, ChannelGroup group, std::span<const Levels> levels) {
    GroupNoise noise;
    for (int i = 0; i < group.count; ++i) {
        const std::optional<Account> counts = noiseOfFewCounts(image, {group.first + i, 1}, levels.subspan(i, 1));
        noise.channels.push_back(counts ? counts->front() : ChannelNoise());
        noise.unrelated = noise.unrelated || !counts;
    }
    return std::ranges::any_of(noise.channels, isNoisy) ? std::optional(noise) : std::nullopt;
}

/// A direction or a field enters only where its evidence is plain. A mosaic's aliases are as white as noise.
Testimony evidenceIn(const NoiseSample& sample, const Survey& survey, const Account& guess) {
    std::optional<Testimony> found = readAlongScan(survey, guess);
    if (!found && !sample.plainArea && !sample.subject->mosaic() && !sample.subject->xTrans()) {
        // One detector's bands all have its field, or none has.
        const ChannelGroup judged =
            sample.ofBands() ? ChannelGroup{0, survey.image().pictureChannels()} : survey.group();
        const int leader = judged.first + judged.count / 2;
        found = readPlaces(survey, guess, leader, sample.subject->levels()[leader]);
    }
    if (!found && !sample.plainArea && std::ranges::none_of(guess, isCorrelated, &ChannelNoise::spectrum)) {
        found = readPlainBlocks(survey, guess);
    }
    Testimony evidence = std::move(found).value_or(Testimony());
    if (sample.next != nullptr && evidence.cells.empty()) {
        const Testimony frames = readDifferences(survey, guess, *sample.next);
        std::ranges::copy(frames.readings, std::back_inserter(evidence.readings));
        evidence.staying = evidence.spectrum2d.empty() ? frames.staying : 0;
    }
    return evidence;
}

GroupNoise fitGroup(const NoiseSample& sample, ChannelGroup group, const Progress& progress) {
    const Image& image = sample.subject->channelsOf(*sample.image);
    const std::span levels = group.of(sample.subject->levels());
    const std::optional<Region>& plainArea = sample.plainArea;
    if (std::optional<GroupNoise> counts = plainArea ? std::nullopt : countsInEach(image, group, levels)) {
        return *std::move(counts);
    }
    Survey survey(image, group, levels, plainArea ? std::vector{*plainArea} : sampleRegions(image));
    // Two values leave no room for other noise: such a picture is line art, a halftone or a mask.
    const auto twoValued = [](const Levels& channel) { return channel.highest - channel.lowest <= channel.step; };
    if (survey.empty() || std::ranges::all_of(levels, twoValued)) {
        return {Account(group.count)};
    }
    GroupNoise noise = plainArea ? GroupNoise{noiseOfPlainArea(survey)} : guessOfRegressions(survey, progress);
    if (const Testimony evidence = evidenceIn(sample, survey, noise.channels); !evidence.readings.empty()) {
        noise = {accountOf(evidence, noise.channels), noise.unrelated, evidence.staying};
    }
    for (ChannelNoise& channel : noise.channels) {
        roundOff(channel.curve, survey.origin(), survey.unit());
    }
    return noise;
}

bool isToned(const Account& colours) {
    return colours.front().field.empty() && colours.front().spectrum2d.empty() &&
           std::ranges::any_of(colours, [](const ChannelNoise& colour) { return colour.tone != 1; });
}

/// A toned print is a grey picture, whose brightness the grey tables read best. `colours` keeps its opponent planes.
Account tonedLike(const ChannelNoise& grey, std::span<const Levels> levels, Account colours) {
    const double before = sigmaAt(colours.front(), levels.front().median) / sigmaAt(grey, levels.front().median);
    const double firstTone = colours.front().tone;
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const double scale = colours[i].tone / firstTone;
        colours[i].curve = grey.curve;
        for (NoisePoint& point : colours[i].curve) {
            point = {levels[i].median + scale * (point.level - levels.front().median), scale * point.sigma};
        }
        std::ranges::transform(i == 0 ? grey.spectrum : colours[i].spectrum, colours[i].spectrum.begin(),
                               [&](double ring) { return ring * (i == 0 ? std::numbers::sqrt3 : before); });
    }
    normalise(colours);
    return colours;
}

/// Fills in the colours together if they are related, and the other channels each alone.
void fitChannels(const NoiseSample& sample, NoiseModel& model, Channels channels, const Progress& progress) {
    const NoiseSubject& subject = *sample.subject;
    const std::optional<Region>& plainArea = sample.plainArea;
    const auto count = static_cast<int>(model.channels.size());
    std::vector<double> staying(count);
    const auto fit = [&](ChannelGroup group) {
        const GroupNoise noise = fitGroup(sample, group, progress.silent());
        std::ranges::copy(noise.channels, group.of(model.channels).begin());
        staying[group.first] = noise.staying;
        return noise;
    };
    const ChannelGroup colours{0, 3};
    const auto varies = [](const Levels& levels) { return levels.spread() > 0; };
    model.colour = model.colour && std::ranges::all_of(colours.of(subject.levels()), varies);
    if (const GroupNoise noise = model.colour ? fit(colours) : GroupNoise(); noise.unrelated) {
        model.colour = channels == Channels::Colour && std::ranges::all_of(noise.channels, isNoisy);
    } else if (model.colour && !plainArea && isToned(noise.channels)) {
        const ChannelNoise grey = fit({0, 1}).channels.front();
        std::ranges::copy(isNoisy(grey) && grey.field.empty() ? tonedLike(grey, subject.levels(), noise.channels)
                                                              : noise.channels,
                          model.channels.begin());
    }
    const int first = model.colour ? 3 : subject.greyAsColour() ? 2 : 0;
    parallelFor(count - first, progress, [&](int i) { fit({first + i, 1}); });
    if ((subject.mosaic() || subject.xTrans()) && !plainArea && std::ranges::all_of(model.channels, isNoisy)) {
        model.channels = noiseOfSensor(*sample.image, subject, model.channels, progress.silent());
    }
    if (subject.greyAsColour()) {
        model.channels[0] = model.channels[1] = model.channels[2];
    }
    model.staying = std::ranges::max(staying);
}

} // namespace

NoiseModel fitNoise(const NoiseSample& sample, NoiseModel model, Channels channels, const Progress& progress) {
    const auto count = static_cast<int>(model.channels.size());
    if (const std::optional<Account> counts =
            sample.ofBands() && !sample.plainArea && !model.colour
                ? noiseOfFewCounts(sample.subject->channelsOf(*sample.image), {0, count}, sample.subject->levels())
                : std::nullopt) {
        model.channels = *counts;
    } else {
        fitChannels(sample, model, channels, progress);
    }
    for (std::size_t i = 0; i < sample.bridged.size(); ++i) {
        for (NoisePoint& point : model.channels[i].curve) {
            point.sigma /= std::sqrt(1 - sample.bridged[i]);
        }
    }
    return model;
}

} // namespace patchlab
