#include "core/pipeline/stages.h"

#include "core/noise/evidence/frame_variance.h"

namespace patchlab {
namespace {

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

void completeNoise(Page& page, const Image& image, const DenoiseOptions& options, bool shared) {
    NoiseModel& model = page.noise.model;
    if (options.rician) {
        makeRician(page, image, isMeasured(options), shared);
    }
    for (std::size_t i = 0; i < std::min(page.stripes.size(), model.channels.size()); ++i) {
        model.channels[i].rowStripes = page.stripes[i][0];
        model.channels[i].columnStripes = page.stripes[i][1];
    }
    page.noise.sigma = options.sigma ? *options.sigma : overallSigma(model, image);
}

void measureStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    const std::shared_ptr<const Image> image = page.imageWithGaps();
    const bool measured = isMeasured(options);
    bool shared = false;
    if ((measured || options.noiseProfile) && page.series) {
        shared = takeNoiseInSeries(*image, *page.series, options, page.noise, progress) && page.series->steadyVariance;
    } else {
        page.noise = noiseOf(*image, options, progress);
    }
    NoiseModel& model = page.noise.model;
    if (const auto errors =
            measured && !options.noiseRegion && !model.mosaic ? readQuantisation(*page.image) : std::nullopt) {
        page.jpegBounds = quantisationBounds(*page.image, model);
        model = sumOf(model, *errors, *page.image);
        model.quantised = true;
    }
    weighNeighbours(page, *image, measured);
    completeNoise(page, *image, options, shared);
}

} // namespace patchlab
