#include "core/noise/estimate.h"

#include "core/image/gaps.h"
#include "core/image/orientation.h"
#include "core/image/sampling.h"
#include "core/noise/bayer.h"
#include "core/noise/evidence/field_meter.h"
#include "core/noise/evidence/floor_meter.h"
#include "core/noise/evidence/photon_line.h"
#include "core/noise/evidence/plain_area.h"
#include "core/noise/evidence/readings.h"
#include "core/noise/evidence/scan_meter.h"
#include "core/support/error.h"
#include "core/support/parallel.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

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

/// A mosaic's site alone is full of aliased detail, which misleads the meter. But one sensor has one curve, so each
/// site gets the geometric mean of all that reach the level, and its noise is white.
void poolSites(std::span<ChannelNoise> sites, std::span<const Levels> levels) {
    const std::vector<ChannelNoise> measured(sites.begin(), sites.end());
    for (std::size_t site = 0; site < sites.size(); ++site) {
        sites[site].spectrum = whiteSpectrum;
        sites[site].spectrum2d.clear();
        for (NoisePoint& point : sites[site].curve) {
            std::vector<double> logarithms;
            for (std::size_t other = 0; other < sites.size(); ++other) {
                if (other == site ||
                    (point.level >= levels[other].usualLow && point.level <= levels[other].usualHigh)) {
                    logarithms.push_back(std::log(sigmaAt(measured[other], point.level)));
                }
            }
            point.sigma = std::exp(cv::mean(logarithms)[0]);
        }
    }
}

/// The regressions take a mosaic's aliases for noise, and steep slopes too where the range is very wide.
void preferPhotonLine(const Image& image, const NoiseSubject& subject, NoiseModel& model, const Progress& progress) {
    constexpr double wideRange = 3;
    const std::vector<NoisePoint>& curve = model.channels.front().curve;
    const bool mosaic = subject.mosaic() || subject.xTrans();
    if (image.channels() != 1 || !model.channels.front().field.empty() ||
        (!mosaic && curve.back().sigma < wideRange * curve.front().sigma)) {
        return;
    }
    const PhotonLine line =
        photonLineOf(image, (subject.mosaic() ? levelsOf(image, progress) : subject.levels()).front());
    constexpr double farOff = 1.4;
    const auto isFarAbove = [&](const NoisePoint& point) {
        return point.sigma > farOff * sigmaAt(model.channels.front(), point.level);
    };
    if (mosaic ? line.curve.empty() : !line.plain || !isFarAbove(line.curve.back())) {
        return;
    }
    NoiseModel other = model;
    for (ChannelNoise& site : other.channels) {
        site = {.curve = line.curve, .black = site.black, .ceiling = site.ceiling};
    }
    // Texture only adds, to either reading. The regressions know no X-Trans.
    if (line.plain || subject.xTrans() || overallSigma(other, image) < overallSigma(model, image)) {
        model = std::move(other);
    }
}

/// Where most pixels hold no photon, the meters take the others for the picture. But a handful of steps whose darkest
/// part has the variance of counts are counts, and their line is known.
void preferCounts(const Levels& levels, ChannelNoise& noise) {
    constexpr double mostSteps = 12;
    constexpr double tolerance = 0.4; // In the logarithm of the variance.
    const NoisePoint darkest = noise.curve.front();
    const double variance = levels.step * (darkest.level - levels.lowest);
    const double range = levels.highest - levels.lowest;
    if (levels.median == levels.lowest && range <= mostSteps * levels.step &&
        std::abs(std::log(darkest.sigma * darkest.sigma / variance)) < tolerance) {
        noise = {.curve = {{levels.lowest, 0}, {levels.highest, std::sqrt(levels.step * range)}}};
    }
}

GroupNoise measureGroup(const Image& image, ChannelGroup group, std::span<const Levels> levels,
                        const std::optional<Region>& plainArea, bool mosaic, const Progress& progress) {
    Survey survey(image, group, levels, plainArea ? std::vector{*plainArea} : sampleRegions(image));
    // Two values leave no room for noise: such a picture is line art, a halftone or a mask.
    const auto twoValued = [](const Levels& channel) { return channel.highest - channel.lowest <= channel.step; };
    if (survey.empty() || std::ranges::all_of(levels, twoValued)) {
        return {std::vector<ChannelNoise>(group.count)};
    }
    if (!plainArea) {
        GroupNoise noise = readMeters(survey, progress);
        if (!readAlongScan(survey, noise.channels)) {
            yieldToFineScene(survey, noise.channels);
            if (!Spectrum(noise.channels.front()).flat()) {
                raiseToPlainPicture(survey, noise.channels);
            }
            if (!mosaic) { // Its aliases are as white as noise.
                readField(image, group, levels, noise.channels);
            }
        }
        if (group.count == 1) {
            preferCounts(levels.front(), noise.channels.front());
        }
        for (ChannelNoise& channel : noise.channels) {
            roundOff(channel.curve, survey.origin(), survey.unit());
        }
        return noise;
    }
    GroupNoise noise{noiseOfPlainArea(survey)};
    normalise(noise.channels);
    std::ignore = readAlongScan(survey, noise.channels);
    return noise;
}

Region checkedArea(const Region& region, const Image& image, bool mosaic) {
    const int smallestSide = (mosaic ? 4 : 2) * blockSide;
    if (std::min(region.width, region.height) < smallestSide) {
        throw InvalidOption(fmt::format("the noise region must be at least {0}×{0} pixels, not {1}×{2}", smallestSide,
                                        region.width, region.height));
    }
    const Orientation orientation = orientationOf(image.info().orientation);
    if (const Region whole = orientation.uprightBounds(image); region.x < 0 || region.y < 0 ||
                                                               region.width > whole.width - region.x ||
                                                               region.height > whole.height - region.y) {
        throw InvalidOption(fmt::format("the noise region leaves the {}×{} image", whole.width, whole.height));
    }
    const Region stored = orientation.stored(region, image);
    return mosaic ? cellsOf(stored) : stored;
}

NoiseModel measureWhole(const Image& image, const NoiseSubject& subject, const NoiseOptions& options,
                        const Progress& progress) {
    NoiseModel model = blankModel(image, subject, options.channels);
    const std::optional<Region> area =
        options.region ? std::optional(checkedArea(*options.region, image, model.mosaic)) : std::nullopt;
    const auto measure = [&](ChannelGroup group) {
        const GroupNoise noise = measureGroup(subject.channelsOf(image), group, group.of(subject.levels()), area,
                                              subject.mosaic() || subject.xTrans(), progress.silent());
        std::ranges::copy(noise.channels, group.of(model.channels).begin());
        return noise.unrelated;
    };
    const ChannelGroup colours{0, 3};
    const auto varies = [](const Levels& levels) { return levels.spread() > 0; };
    model.colour = model.colour && std::ranges::all_of(colours.of(subject.levels()), varies);
    if (model.colour && measure(colours)) {
        model.colour = options.channels == Channels::Colour;
    }
    const int first = model.colour ? 3 : subject.greyAsColour() ? 2 : 0;
    parallelFor(static_cast<int>(model.channels.size()) - first, progress, [&](int i) { measure({first + i, 1}); });
    if (model.mosaic && !area && std::ranges::all_of(model.channels, isNoisy)) {
        poolSites(model.channels, subject.levels());
    }
    if (!area && !noisyGroups(model).empty()) {
        preferPhotonLine(image, subject, model, progress.silent());
    }
    if (subject.greyAsColour()) {
        model.channels[0] = model.channels[1] = model.channels[2];
    }
    return model;
}

struct Bridged {
    Image image;
    std::vector<double> shares; ///< Of each channel's pixels.
};

/// The meters need whole blocks. Empty if nearly all are.
std::optional<Bridged> withScatteredGapsBridged(const Image& image, const NoiseSubject& subject) {
    constexpr double harmless = 0.0001; // So few gaps leave nine in ten of the coarsest blocks, of 32×32, whole.
    const Image& channels = subject.channelsOf(image);
    std::vector<cv::Mat1b> scattered(channels.pictureChannels());
    std::vector<double> shares(scattered.size());
    for (int i = 0; i < std::ssize(scattered) && !subject.xTrans() && !image.info().alpha; ++i) {
        if (mayHaveGaps(channels, i, channels.bounds())) {
            const cv::Mat1b gaps = gapsOf(channels, i, channels.bounds());
            cv::Mat1b wide;
            cv::morphologyEx(gaps, wide, cv::MORPH_OPEN, cv::Mat::ones(3, 3, CV_8U));
            scattered[i] = gaps & ~wide;
            shares[i] = cv::mean(scattered[i], ~wide)[0] / 255;
        }
    }
    if (std::ranges::max(shares) < harmless) {
        return std::nullopt;
    }
    Image bridged = channels;
    for (int i = 0; i < std::ssize(scattered); ++i) {
        if (shares[i] > 0) {
            asMat(finitePlane(channels, i, channels.bounds())).copyTo(asMat(bridged, i), scattered[i]);
        }
    }
    if (subject.mosaic()) {
        joinMosaic(std::exchange(bridged, image), image.bounds(), bridged);
    }
    return Bridged{std::move(bridged), std::move(shares)};
}

} // namespace

NoiseModel blankModel(const Image& image, const NoiseSubject& subject, Channels channels) {
    if (channels == Channels::Colour && image.pictureChannels() < 3) {
        throw InvalidOption(fmt::format("colour needs three channels, and the image has {}", image.pictureChannels()));
    }
    const bool colour = channels == Channels::Auto ? image.info().rgb : channels == Channels::Colour;
    return {.channels = std::vector<ChannelNoise>(subject.levels().size()),
            .colour = colour && !subject.greyAsColour(),
            .mosaic = subject.mosaic(),
            .peak = image.info().peak,
            .offset = image.info().offset};
}

NoiseModel measureNoise(const Image& image, const NoiseSubject& subject, const NoiseOptions& options,
                        const Progress& progress) {
    const std::optional<Bridged> bridged = withScatteredGapsBridged(image, subject);
    if (!bridged) {
        return measureWhole(image, subject, options, progress);
    }
    NoiseModel model = measureWhole(bridged->image, NoiseSubject(bridged->image, subject.mosaic(), progress.silent()),
                                    options, progress);
    for (std::size_t i = 0; i < bridged->shares.size(); ++i) {
        for (NoisePoint& point : model.channels[i].curve) {
            point.sigma /= std::sqrt(1 - bridged->shares[i]); // The bridges have no noise.
        }
    }
    return model;
}

} // namespace patchlab
