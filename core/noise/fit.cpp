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

/// The likeliest curves, given a guess and a reading at each of its points. A point that shows little follows the
/// others.
Account weighedWith(std::span<const Reading> readings, Account guess) {
    std::vector<double> excess;
    std::vector<double> weights;
    double sum = 0;
    double weight = 1 / (levelDoubt * levelDoubt);
    for (std::size_t point = 0; const Reading& reading : readings) {
        excess.push_back(std::log(reading.sigma / guess.front().curve[point++].sigma));
        weight += weights.emplace_back(1 / (reading.doubt * reading.doubt + pointDoubt * pointDoubt));
        sum += weights.back() * excess.back();
    }
    for (ChannelNoise& channel : guess) {
        for (std::size_t point = 0; point < readings.size(); ++point) {
            channel.curve[point].sigma *=
                std::exp(std::lerp(sum / weight, excess[point], pointDoubt * pointDoubt * weights[point]));
        }
        // The guess is level below its first point, so the quietest blocks there may be the darkest.
        double& darkest = channel.curve.front().level;
        darkest -= readings.size() > 1
                       ? std::max(0.0, darkest - readings.front().level) * pointDoubt * pointDoubt * weights.front()
                       : 0;
    }
    return guess;
}

/// The variance a + b·level that suits the readings best. The loss is lopsided, since texture only adds.
std::vector<NoisePoint> lineThrough(std::span<const Reading> readings, const Levels& levels) {
    const double unit = levels.spread();
    const double floor = std::pow(std::ranges::min(readings, {}, &Reading::sigma).sigma / unit, 2) / 8;
    const auto termsAt = [&](double level) { return cv::Vec2d(1, (level - levels.median) / unit); };
    cv::Vec2d line;
    const auto pointAt = [&](double level) {
        return NoisePoint{level, unit * std::sqrt(std::max(floor, line.dot(termsAt(level))))};
    };
    // The first round weighs all readings alike, or the line would settle on the lowest.
    for (const double lopsidedness : {0.0, 0.5, 1.0, 2.0, 4.0, 6.0, 6.0}) {
        // A slope must earn its place: where the readings lie at one brightness, the line stays level.
        cv::Matx22d normal(0, 0, 0, std::pow(unit / std::ranges::max(readings, {}, &Reading::sigma).sigma, 4) / 4);
        cv::Vec2d sums;
        for (const Reading& reading : readings) {
            const double expected = lopsidedness == 0 ? reading.sigma : pointAt(reading.level).sigma;
            const double excess = std::log(reading.sigma / expected);
            const double weight = std::pow(unit / std::max(expected, reading.sigma), 4) /
                                  std::pow(std::hypot(reading.doubt, excess > 0 ? lopsidedness * excess : excess), 2);
            normal += weight * termsAt(reading.level) * termsAt(reading.level).t();
            sums += weight * std::pow(reading.sigma / unit, 2) * termsAt(reading.level);
        }
        line = normal.solve(sums, cv::DECOMP_LU);
    }
    constexpr double byTexture = 1.2; // The rise over the levels that texture alone can cause.
    const std::vector ends{pointAt(levels.usualLow), pointAt(levels.usualHigh)};
    return ends[1].sigma > byTexture * ends[0].sigma ? ends : std::vector{pointAt(levels.median)};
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
    const std::vector<NoisePoint> line = lineThrough(readings, levels);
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
    std::optional<Account> account = noiseAlongScan(survey, guess);
    if (!account && !plainArea && !mosaic) {
        account = unevenNoise(survey, guess);
    }
    if (!account && !plainArea && std::ranges::none_of(guess, isCorrelated, &ChannelNoise::spectrum)) {
        account = weighedWith(readPlainBlocks(survey, guess), guess);
    }
    noise.channels = account.value_or(guess);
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
