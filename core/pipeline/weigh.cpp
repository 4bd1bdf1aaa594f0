#include "core/pipeline/stages.h"

#include "core/denoise/windows.h"
#include "core/sparse/block_coder.h"

namespace patchlab {
namespace {

/// Rounding shapes noise that is hardly larger than a step between the values.
bool isResolved(const ChannelNoise& noise, const Levels& levels) {
    return sigmaAt(noise, levels.usualHigh) > levels.step;
}

void weighGroup(Page& page, ChannelGroup group, const Progress& progress) {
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
    const Grid& first = windows.front().planes.front();
    // With the help of other frames or bands, the filter has far more to go by than it would be given here.
    // Under uneven noise no one blur suits.
    if (page.successors || !even || !page.subspace.empty() ||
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

} // namespace

/// Finds what the noise model does not say, whether that was measured or told.
void weighStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    page.manner = page.series ? page.series->manner : std::vector<PlaneManner>();
    page.manner.resize(page.noise.model.channels.size());
    if (page.series || !page.notice.empty() || options.strength == 0 || page.noise.subject.xTrans()) {
        return;
    }
    const std::vector<ChannelGroup> groups = page.noise.groups();
    parallelFor(static_cast<int>(groups.size()), progress, [&](int i) { weighGroup(page, groups[i], progress); });
}

} // namespace patchlab
