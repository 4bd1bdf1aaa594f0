#include "core/pipeline/stages.h"

#include "core/noise/evidence/frame_differences.h"

namespace patchlab {
namespace {

/// Two readings of one variance differ by less, by chance and through the scene.
constexpr double sameVariance = 1.4;

bool differPlainly(double one, double other) {
    return one > sameVariance * other || other > sameVariance * one;
}

/// Its corners keep a mosaic's cells in step.
Region middleOf(const Image& image, int piece = 0, int pieces = 1) {
    constexpr int enough = 256;
    const int height = image.height() / pieces;
    const cv::Size size(std::min(enough, image.width()), std::min(enough, height));
    return {(image.width() - size.width) / 4 * 2, piece * height + (height - size.height) / 4 * 2, size.width,
            size.height};
}

/// A frame has the noise of its series, so that the result does not flicker, unless its own is plainly another.
/// Returns whether it has.
bool takeNoiseInSeries(const Image& image, const SeriesFindings& series, const DenoiseOptions& options,
                       ImageNoise& noise, const Progress& progress) {
    NoiseModel model = withOffset(series.model, image.info().offset);
    // A told field lies over this picture, and not over the sample.
    for (std::size_t i = 0; options.noiseProfile && i < model.channels.size(); ++i) {
        model.channels[i].field = options.noiseProfile->channels[i % options.noiseProfile->channels.size()].field;
    }
    noise = noiseWith(image, std::move(model), progress.silent());
    if (options.noiseProfile || options.noiseRegion || noisyGroups(noise.model).empty() ||
        (series.steadyVariance &&
         !differPlainly(*series.steadyVariance, quietVariance(noise.model, noise.subject, middleOf(image), image)))) {
        return true;
    }
    ImageNoise own = noiseOf(image, options, progress);
    if (series.steadyVariance && !differPlainly(own.sigma * own.sigma, noise.sigma * noise.sigma)) {
        return true;
    }
    noise = std::move(own);
    return false;
}

/// The `quietVariance` of each frame in a series' sample, in rising order.
std::vector<double> variancesOfPieces(const Page& sample) {
    const NoiseModel& model = sample.noise.model;
    std::vector<double> variances;
    for (int piece = 0; piece < sample.pieces && !noisyGroups(model).empty(); ++piece) {
        variances.push_back(
            quietVariance(model, sample.noise.subject, middleOf(*sample.image, piece, sample.pieces), *sample.image));
    }
    std::erase_if(variances, [](double variance) { return std::isnan(variance); });
    std::ranges::sort(variances);
    return variances;
}

/// Where the scene changes too much for differences to tell, the plainest frame bounds the noise that texture raised.
void boundByPlainestFrame(Page& sample) {
    constexpr double textured = 1.03; // More than chance adds.
    constexpr double least = 0.9;     // Beyond this, the frame may really have less noise.
    const std::vector<double> variances = variancesOfPieces(sample);
    if (variances.empty() || variances[variances.size() / 2] < textured) {
        return;
    }
    for (ChannelNoise& channel : noisyGroups(sample.noise.model).front().of(sample.noise.model.channels)) {
        for (NoisePoint& point : channel.curve) {
            point.sigma *= std::sqrt(std::clamp(variances.front(), least, 1.0));
        }
    }
}

void weighNeighbours(Page& page, const Image& image, bool measured) {
    const NoiseModel& model = page.noise.model;
    const auto varianceOf = [&](const Image& frame, const Image* other) {
        return quietVariance(model, page.noise.subject, middleOf(image), frame, other);
    };
    const bool comparing =
        measured && page.series && !noisyGroups(model).empty() && (!page.series->steadyVariance || model.staying > 0);
    const double own = comparing ? varianceOf(image, nullptr) : NAN;
    for (std::size_t side = 0; side < sideSteps.size(); ++side) {
        for (const std::shared_ptr<const Image>& frame : page.neighbours.at(side)) {
            NeighbourNoise& noise = page.neighbourNoise.at(side).emplace_back();
            if (const double ratio = comparing ? varianceOf(*frame, nullptr) / own : NAN; std::isnormal(ratio)) {
                constexpr double furthest = 100;
                noise.variance = model.staying > 0 ? 1 : std::clamp(ratio, 1 / furthest, furthest);
                // Noise that only lingers is less and less shared with the further frames.
                const double apart = model.staying > 0 ? varianceOf(image, frame.get()) / own : NAN;
                constexpr double mostShared = 0.98;
                noise.shared = apart < 2 ? std::min({1 - apart / 2, model.staying, mostShared}) : 0;
            }
        }
    }
}

void makeRician(Page& page, const Image& image, bool measured, bool shared) {
    const Image& channels = page.noise.subject.channelsOf(image);
    for (int channel = 0; ChannelNoise & noise : page.noise.model.channels) {
        const bool even = noise.field.empty();
        const double bright = noise.curve.back().sigma;
        const Magnitude& found =
            page.magnitudes.emplace_back(shared ? page.series->magnitudes.at(channel)
                                         : even ? magnitudeNoiseOf(channels, channel, bright, !measured)
                                                : Magnitude{bright});
        noise.black.reset();
        noise.curve = even ? MagnitudeMoments(found.coils).curve(found.sigma, image.info().offset) : noise.curve;
        ++channel;
    }
}

} // namespace

/// A field over a series' sample, or pieces that differ, show that one model does not suit all its frames.
std::optional<double> steadyVarianceOf(const Page& sample) {
    const NoiseModel& model = sample.noise.model;
    if (std::ranges::any_of(model.channels, [](const ChannelNoise& noise) { return !noise.field.empty(); })) {
        return std::nullopt;
    }
    const std::vector<double> variances = variancesOfPieces(sample);
    if (variances.empty()) {
        return NAN;
    }
    const double usual = variances[variances.size() / 2];
    // Texture only adds, so a few frames that read higher prove nothing. Each gets a second look in
    // `takeNoiseInSeries`.
    const double high = variances[variances.size() * 3 / 4];
    return differPlainly(variances.front(), usual) || differPlainly(high, usual) ? std::nullopt : std::optional(usual);
}

void measureStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    const std::shared_ptr<const Image> holed = page.imageWithGaps();
    const Image& image = *holed;
    const bool measured = isMeasured(options);
    if (page.successors && !options.noiseMap.empty()) {
        // The sample is cut from other places than the map's, and serves only to learn the dictionary.
        const double strongest = std::ranges::max(options.noiseMap.values());
        page.noise = noiseOf(image, {.sigma = strongest, .channels = options.channels}, progress);
        return;
    }
    bool shared = false;
    if ((measured || options.noiseProfile) && page.series) {
        shared = takeNoiseInSeries(image, *page.series, options, page.noise, progress) && page.series->steadyVariance;
    } else {
        page.noise = noiseOf(image, options, progress);
    }
    NoiseModel& model = page.noise.model;
    if (measured && page.successors) {
        if (!options.noiseRegion) {
            model = boundedByDifferences(model, page.noise.subject, image, *page.successors);
            boundByPlainestFrame(page);
        }
        page.steadyVariance = options.noiseRegion ? NAN : steadyVarianceOf(page);
    } else if (measured && !options.noiseRegion) {
        page.jpegBounds = addQuantisation(*page.image, model);
    }
    weighNeighbours(page, image, measured);
    if (options.rician) {
        makeRician(page, image, measured, shared);
    }
    for (std::size_t i = 0; i < std::min(page.stripes.size(), model.channels.size()); ++i) {
        model.channels[i].rowStripes = page.stripes[i][0];
        model.channels[i].columnStripes = page.stripes[i][1];
    }
    page.noise.sigma = options.sigma ? *options.sigma : overallSigma(model, image);
}

} // namespace patchlab
