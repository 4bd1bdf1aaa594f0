#include "core/pipeline/stages.h"

#include "core/denoise/pooling.h"
#include "core/denoise/windows.h"
#include "core/image/sampling.h"
#include "core/noise/transform/darkening.h"
#include "core/sparse/block_coder.h"

namespace patchlab {
namespace {

/// Rounding shapes noise that is hardly larger than a step between the values.
bool isResolved(const ChannelNoise& noise, const Levels& levels) {
    return sigmaAt(noise, levels.usualHigh) > levels.step;
}

void weighGroup(Page& page, ChannelGroup group, int frames, const Progress& progress) {
    const ImageNoise& noise = page.noise;
    const Image& image = noise.subject.channelsOf(*page.image);
    std::vector<StableRegion> windows = stableWindows(image, noise.stabiliser(group));
    bool even = true;
    for (StableRegion& window : windows) {
        if (const Grid field = noise.fieldIn(group, window.region, image.bounds()); field.rows() > 0) {
            even = false;
            std::ranges::for_each(window.planes, [&](Grid& plane) { asMat(plane) /= asMat(field); });
        }
    }
    for (int plane = 0; plane < group.count; ++plane) {
        const ChannelNoise& channel = noise.model.channels[group.first + plane];
        if (isResolved(channel, noise.subject.levels()[group.first + plane])) {
            page.manner[group.first + plane].tails = tailsOf(windows, plane, Spectrum(channel));
        }
    }
    // Developing a mosaic correlates its noise, so white noise has met no camera's curve.
    if (const std::span channels = group.of(noise.model.channels);
        noise.model.colour && group.count == 3 && isCorrelated(channels.front().spectrum)) {
        page.manner.front().darkening = darkeningOf(image, windows, channels);
    }
    // In a single picture, the filter and the second opinion do as well as pooling.
    const auto isFaint = [](const ChannelNoise& channel, const Levels& levels) {
        return isOfFewCounts(channel, levels.mean);
    };
    if (page.subspace.empty() && frames > 1 &&
        std::ranges::equal(group.of(noise.model.channels), group.of(noise.subject.levels()), isFaint)) {
        constexpr double pooledFrames = 5; // What the neighbours are worth at the ends of a series.
        std::vector<StableRegion> all;     // So few counts say little in a few windows.
        for (const Region& region : sampleRegions(image)) {
            all.push_back(noise.stabiliser(group).stabilise(image, region, progress.silent()));
        }
        page.manner[group.first].pooling = poolingWidth(all, std::min<double>(frames, pooledFrames));
    }
    const Grid& first = windows.front().planes.front();
    // With the help of other frames or bands, the filter has far more to go by than it would be given here.
    // Under uneven noise no one blur suits.
    if (frames > 1 || !even || !page.subspace.empty() ||
        std::min(first.rows(), first.columns()) < 2 * page.dictionary.patchSize()) {
        return;
    }
    PlaneManner& manner = page.manner[group.first];
    const PlaneNoise brightness{Spectrum(noise.model.channels[group.first])};
    const MethodSetup setup{settingsOf(Method::Fast), pack(page.dictionary), page.dictionary.patchSize()};
    for (StableRegion& window : manner.tails.any() ? windows : std::span<StableRegion>()) {
        cutTails(window.planes.front(), manner.tails, brightness, {});
    }
    manner.smoothing = smoothingFor(
        windows, brightness.spectrum, manner.tails,
        [&](const Grid& noisy) { return removeNoise({noisy}, {}, {&brightness, 1}, setup, progress.silent()).front(); },
        progress);
}

/// At few counts a spectrum's components are weak signals, for which a blur does as well as the filter, and their mean
/// better than either. The faintest component sets its width.
Smoothing smoothingOfComponents(const Page& page) {
    std::vector<StableRegion> windows =
        stableWindows(*page.image, page.noise.stabiliser({0, page.image->pictureChannels()}));
    for (StableRegion& window : windows) {
        window.planes = {page.subspace.component(0, window.planes)};
    }
    constexpr float share = 0.75F;
    const float width = poolingWidth(windows, 1);
    return width > 1 ? Smoothing{width, share} : Smoothing();
}

} // namespace

void weigh(Page& page, const DenoiseOptions& options, int frames, const Progress& progress) {
    page.manner.resize(page.noise.model.channels.size());
    const NoiseSubject& subject = page.noise.subject;
    const std::vector<ChannelGroup> groups = page.noise.groups();
    if (options.strength > 0 && (subject.mosaic() || subject.xTrans())) {
        page.filters = colourFiltersOf(*page.image, subject.mosaic() ? 2 : 6);
        if (groups.size() == 1 && groups.front().count == std::ssize(page.manner)) {
            page.filters = balanced(
                page.filters, stableWindows(subject.channelsOf(*page.image), page.noise.stabiliser(groups.front())));
        }
    }
    if (!page.notice.empty() || options.strength == 0 || subject.xTrans()) {
        return;
    }
    if (!page.subspace.weights.empty()) {
        page.manner.front().smoothing = frames > 1 ? Smoothing() : smoothingOfComponents(page);
        return;
    }
    parallelFor(static_cast<int>(groups.size()), progress,
                [&](int i) { weighGroup(page, groups[i], frames, progress); });
}

/// Finds what the noise model does not say, whether that was measured or told.
void weighStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    if (page.series) {
        page.filters = page.series->filters;
        page.manner = page.series->manner;
        page.manner.resize(page.noise.model.channels.size());
    } else {
        weigh(page, options, 1, progress);
    }
}

} // namespace patchlab
