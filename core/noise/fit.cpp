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

/// A curve that no guess stands behind must earn its place.
std::vector<NoisePoint> curveIfPlain(const ChannelNoise& fit, double usualLevel) {
    constexpr double byTexture = 1.2; // What texture and scatter make of a constant deviation.
    const auto [least, most] = std::ranges::minmax(fit.curve, {}, &NoisePoint::sigma);
    return most.sigma > byTexture * least.sigma ? fit.curve
                                                : std::vector{NoisePoint{usualLevel, sigmaAt(fit, usualLevel)}};
}

/// Under a field nothing of the guess is believed, and under noise with a direction only its shape.
Prior priorFor(const Testimony& evidence, std::vector<NoisePoint> guess) {
    if (!evidence.cells.empty()) {
        return levelPrior(evidence);
    }
    if (!evidence.spectrum2d.empty()) {
        return {std::move(guess)};
    }
    // A curve is level below its first point, so that moves towards a darker reading, as far as it is trusted.
    if (const Reading& darkest = evidence.readings.front(); guess.size() > 1 && darkest.level < guess.front().level) {
        const double trust = 1 / (1 + std::pow(darkest.doubt / pointDoubt, 2));
        guess.front().level = std::lerp(guess.front().level, darkest.level, trust);
    }
    return {std::move(guess), levelDoubt, pointDoubt};
}

Account accountOf(const Testimony& evidence, const Account& guess, double usualLevel) {
    const bool uneven = !evidence.cells.empty();
    const ChannelNoise fit = weighed(evidence, priorFor(evidence, guess.front().curve));
    Account channels = guess;
    for (std::size_t i = 0; i < guess.size(); ++i) {
        ChannelNoise& noise = channels[i];
        noise.curve = uneven ? curveIfPlain(fit, usualLevel) : fit.curve;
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
    const std::vector<NoisePoint> line = fit.curve.back().sigma > fit.curve.front().sigma
                                             ? curveIfPlain(fit, levels.median)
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

GroupNoise fitGroup(const Image& image, ChannelGroup group, std::span<const Levels> levels,
                    const std::optional<Region>& plainArea, bool mosaic, const Progress& progress) {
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
    const Account& guess = noise.channels;
    // A direction or a field enters only where its evidence is plain. A mosaic's aliases are as white as noise.
    std::optional<Testimony> evidence = readAlongScan(survey, guess);
    if (!evidence && !plainArea && !mosaic) {
        evidence = readPlaces(survey, guess);
    }
    if (!evidence && !plainArea && std::ranges::none_of(guess, isCorrelated, &ChannelNoise::spectrum)) {
        evidence = readPlainBlocks(survey, guess);
    }
    noise.channels = evidence ? accountOf(*evidence, guess, survey.origin()) : guess;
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

} // namespace

NoiseModel fitNoise(const Image& image, const NoiseSubject& subject, NoiseModel model, Channels channels,
                    const std::optional<Region>& plainArea, const Progress& progress) {
    const auto count = static_cast<int>(model.channels.size());
    constexpr int mostColours = 4; // More channels are one detector's bands.
    if (const std::optional<Account> counts =
            count > mostColours && !plainArea && !model.colour
                ? noiseOfFewCounts(subject.channelsOf(image), {0, count}, subject.levels())
                : std::nullopt) {
        model.channels = *counts;
        return model;
    }
    const bool mosaic = subject.mosaic() || subject.xTrans();
    const auto fit = [&](ChannelGroup group) {
        const GroupNoise noise = fitGroup(subject.channelsOf(image), group, group.of(subject.levels()), plainArea,
                                          mosaic, progress.silent());
        std::ranges::copy(noise.channels, group.of(model.channels).begin());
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
    if (mosaic && !plainArea && std::ranges::all_of(model.channels, isNoisy)) {
        model.channels = noiseOfSensor(image, subject, model.channels, progress.silent());
    }
    if (subject.greyAsColour()) {
        model.channels[0] = model.channels[1] = model.channels[2];
    }
    return model;
}

} // namespace patchlab
