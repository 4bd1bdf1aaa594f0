#include "core/denoise/across_frames.h"

#include "core/denoise/faint_detail.h"
#include "core/denoise/flattening.h"
#include "core/denoise/motion.h"
#include "core/denoise/volume_pass.h"
#include "core/image/planes.h"

namespace patchlab {
namespace {

Grid deviationFrom(const cv::Mat1f& variance, const cv::Mat1f& factors) {
    constexpr float least = 1e-4F;
    cv::Mat1f deviation;
    cv::sqrt(cv::Mat1f(cv::max(variance, least)), deviation);
    return toGrid(deviation.mul(factors));
}

/// Moves the estimate `clean` of a slice by `share` towards that of patches with depth.
void refineInDepth(const Grid& noisy, Grid& clean, const cv::Mat1f& share, const FrameSides& sides, cv::Point origin,
                   const PlaneNoise& noise, const cv::Mat1f& field, const Progress& progress) {
    constexpr int below = depthSides;
    constexpr int above = depthSides + 1;
    const auto countOn = [&](int side) { return std::min(Slab::reach, static_cast<int>(sides.noise.at(side).size())); };
    const Flattening flattening(noise.spectrum, 0);
    Slab slab{{}, countOn(below), sides.sliceStep, origin};
    for (int z = -countOn(below); z <= countOn(above); ++z) {
        slab.slices.push_back(flattening.flattened(
            z == 0 ? noisy : sides.planesOf(z < 0 ? below : above, std::abs(z) - 1).front(), progress));
    }
    if (holdsGroups(slab)) {
        const Grid found = volumePass(slab, flattening.flattened(clean, progress),
                                      field * (noise.strength * flattening.sigma()), progress);
        const cv::Mat1f change = asMat(noisy) - asMat(flattening.unflattened(found, progress)) - asMat(clean);
        // The first estimate has the low frequencies from smaller copies, which see more than any patch.
        constexpr double beyondPatches = 8;
        asMat(clean) += share.mul(change - widelyBlurred(change, beyondPatches));
    }
}

/// Patches with depth need fresh and about equal noise in each slice.
bool suitsVolumePass(const FrameSides& sides) {
    const auto suits = [](const NeighbourNoise& noise) {
        return noise.shared < 0.25 && noise.variance > 0.6 && noise.variance < 1.6;
    };
    return std::ranges::all_of(sides.noise[depthSides], suits) &&
           std::ranges::all_of(sides.noise[depthSides + 1], suits);
}

/// The neighbours in depth, each merged with its own in time.
FrameSides mergedSlices(const FrameSides& sides, const Spectrum& spectrum, const cv::Mat1f& factors,
                        const Progress& progress) {
    FrameSides slices{.sliceStep = sides.sliceStep};
    PerSide<std::vector<Grid>> means;
    for (const int side : {depthSides, depthSides + 1}) {
        for (int index = 0; index < std::min<std::ptrdiff_t>(timedSlices, std::ssize(sides.noise.at(side))); ++index) {
            MergedFrame slice = mergeFrames(sides.planesOf(side, index), sides, timeSidesOf(side, index), spectrum,
                                            factors, progress.silent());
            means.at(side).push_back(std::move(slice.mean));
            slices.noise.at(side).push_back(sides.noise.at(side)[index]);
        }
    }
    slices.planesOf = [means = std::move(means)](int side, int index) { return means.at(side)[index]; };
    return slices;
}

} // namespace

std::vector<Grid> removeNoiseAcross(std::vector<Grid> planes, const FrameSides& sides, cv::Point origin,
                                    std::span<const PlaneNoise> noise, const MethodSetup& setup,
                                    const Progress& progress, const Grid& field) {
    const cv::Mat1f factors = field.rows() > 0 ? asMat(field) : cv::Mat1f(asMat(planes.front()).size(), 1);
    const bool timed = sides.has(timeSides);
    const bool inDepth = !timed && suitsVolumePass(sides);
    const Progress first = progress.part(0, inDepth ? 0.75 : 1);
    const Spectrum& spectrum = noise.front().spectrum;
    const MergedFrame merged =
        mergeFrames(std::move(planes), sides, timed ? timeSides : depthSides, spectrum, factors, first.part(0, 0.2));
    const Grid shares = deviationFrom(merged.meanVariance, factors);
    planes = timed && sides.has(depthSides)
                 ? removeNoiseAcross(merged.mean, mergedSlices(sides, spectrum, factors, progress), origin, noise,
                                     setup, first.part(0.2, 0.8), shares)
                 : removeNoise(merged.mean, origin, noise, setup, first.part(0.2, 0.6), shares);
    restoreFaintDetail(merged.mean, planes, noise, progress, shares); // What is plain only in several frames together.
    constexpr double emptyGain = 1.15; // This part is mostly empty, so it bears a little more smoothing.
    const std::vector<Grid> cleanOwn = removeNoise(merged.own, origin, noise, setup, first.part(0.8, 1),
                                                   deviationFrom(emptyGain * merged.ownVariance, factors));
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const cv::Mat1f clean = asMat(planes[i]);
        const cv::Mat1f noisy = asMat(merged.mean[i]) + asMat(merged.own[i]);
        clean += asMat(cleanOwn[i]);
        if (i == 0 && inDepth) {
            // They gain most where the slices are alike but not the same.
            const cv::Mat1f alike = cv::min(merged.others / merged.mostOthers, 1);
            const cv::Mat1f related = cv::min(2 * widelyBlurred(merged.others, 8), 1);
            refineInDepth(toGrid(noisy), planes[i], related.mul(1 - alike.mul(alike)), sides, origin, noise[i], factors,
                          progress.part(0.75, 1));
        }
        // The neighbours have shown that an event is there, so it keeps its whole flux.
        constexpr double eventWidth = 1.3; // Under a point source's, so that most of its height comes back too.
        clean += merged.events.mul(widelyBlurred(noisy - clean, eventWidth));
    }
    return planes;
}

} // namespace patchlab
