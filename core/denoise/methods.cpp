#include "core/denoise/methods.h"

#include "core/denoise/group_pass.h"
#include "core/denoise/sparse_pass.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// The mean of the shares over the patch at each corner; empty if there are none.
Grid sharesAtCorners(const NoisyPlanes& noisy, int patchSize) {
    Grid shares = noisy.shares != nullptr ? *noisy.shares : Grid();
    if (noisy.shares != nullptr) {
        cv::blur(asMat(*noisy.shares), asMat(shares), {patchSize, patchSize}, {0, 0});
    }
    return shares;
}

/// The share of σ that is left at each patch: what has not yet been taken from the noisy plane, and some more for the
/// part of the noise that was mistaken for detail.
Grid noiseLeftIn(const Grid& current, const Grid& noisy, float sigma, const Grid& shares, int patchSize, float expected,
                 const Progress& progress) {
    constexpr float allNoise = 1.22F;
    // Where all of it seems taken, a fifth of the expected share remains, and a little more so that it is never zero.
    constexpr float leastShare = 0.2F;
    constexpr float leastExpected = 0.1F;
    const float least = leastShare * (expected + leastExpected);
    Grid left(current.rows(), current.columns());
    forEachSlab(left.rows(), progress, [&](cv::Range slab) {
        const cv::Range read(slab.start, std::min(left.rows(), slab.end + patchSize - 1));
        cv::Mat1f taken = asMat(noisy).rowRange(read) - asMat(current).rowRange(read);
        const cv::Mat1f mean(patchSize, 1, 1 / (static_cast<float>(patchSize) * sigma));
        cv::sepFilter2D(taken.mul(taken), taken, -1, mean, mean, {0, 0});
        cv::sqrt(taken, taken);
        for (int y = slab.start; y < slab.end; ++y) {
            const auto row = [&](const float* values) { return Eigen::ArrayXf::Map(values, left.columns()); };
            auto result = Eigen::ArrayXf::Map(left.row(y), left.columns());
            if (shares.rows() > 0) {
                result = (allNoise * row(shares.row(y)) - row(taken[y - slab.start])).max(least * row(shares.row(y)));
            } else {
                result = (allNoise - row(taken[y - slab.start])).max(least);
            }
        }
    });
    return left;
}

/// Turns the noise that was `found` into the plane with `leftShare` of it, and the pilot into the plane with none.
void subtractNoise(const GroupInput& input, float leftShare, float overshoot, Grid& found, Grid& pilot,
                   const Progress& progress) {
    forEachSlab(found.rows(), progress, [&](cv::Range slab) {
        const auto noisy = asMatrix(*input.noisy).middleRows(slab.start, slab.size());
        auto noise = asMatrix(found).middleRows(slab.start, slab.size());
        auto estimate = asMatrix(pilot).middleRows(slab.start, slab.size());
        estimate = noisy - noise + overshoot * (noisy - noise - estimate);
        noise = noisy - (1 - leftShare) * noise;
    });
}

} // namespace

std::vector<Grid> codeSparsely(const NoisyPlanes& noisy, const MethodSetup& setup, int thinning,
                               const Progress& progress) {
    const std::size_t count = noisy.planes.size();
    const Grid shares = sharesAtCorners(noisy, setup.patchSize);
    std::vector<Grid> coded(count);
    for (std::size_t i = 0; i < count; ++i) {
        const SparseOptions options{
            setup.patchSize, setup.method.residualGain * noisy.sigmas[i], thinning,
            noisy.origin,    noisy.shares != nullptr ? &shares : nullptr, setup.method.mostAtoms};
        coded[i] = sparsePass(noisy.planes[i], setup.dictionary, options, progress.step(i, count));
    }
    return coded;
}

/// Each pass removes only part of the noise that it finds, and its full estimate becomes the next pilot.
std::vector<Grid> filterGroups(const NoisyPlanes& noisy, std::vector<Grid> pilots, const Guide& guide,
                               const Filtering& filtering, float coverage, const Progress& progress) {
    constexpr float pullPerVariance = 0.5F; // Among patches that differ by noise alone, the nearer are more alike.
    const cv::Point gridShift(5, 7);        // So that the passes do not all draw on the same groups.
    const std::span<const Pass> passes = filtering.passes;
    // A plane hardly larger than a patch would have nothing to form groups of.
    const int shortSide = std::min(pilots.front().rows(), pilots.front().columns());
    const int largestPatch = shortSide < 12 ? shortSide / 2 : shortSide;
    const std::size_t count = pilots.size();
    const float guideSigma = guide.plane != nullptr ? guide.sigma : noisy.sigmas.front();
    std::vector<Grid> current(count); // What the passes so far have left of the noisy planes.
    for (int index = 0; index < std::ssize(passes); ++index) {
        const Pass& pass = passes[index];
        const bool first = index == 0;
        const float noiseBefore = first ? 1 : passes[index - 1].noiseLeft;
        const Grid shares = sharesAtCorners(noisy, pass.patchSize);
        std::vector<Grid> factors(count);
        std::vector<GroupInput> inputs(count);
        for (std::size_t i = 0; i < count; ++i) {
            inputs[i] = {&noisy.planes[i], &pilots[i], pass.gain * noisy.sigmas[i],
                         noisy.shares != nullptr ? &shares : nullptr};
            if (!first) {
                factors[i] = noiseLeftIn(current[i], noisy.planes[i], noisy.sigmas[i], shares, pass.patchSize,
                                         noiseBefore, progress);
                inputs[i].noisy = &current[i];
                inputs[i].sigmaFactors = &factors[i];
            }
        }
        const GroupOptions options{.patchSize = std::min(pass.patchSize, largestPatch),
                                   .groupSize = pass.groupSize,
                                   .window = pass.window,
                                   .gentle = filtering.gentle,
                                   .origin = noisy.origin + index * gridShift,
                                   .coverage = cvCeil(coverage * static_cast<float>(pass.coverage)),
                                   .pull = pullPerVariance * guideSigma * guideSigma,
                                   .sampled = filtering.sampled};
        const Grid& compared = guide.plane != nullptr ? *guide.plane : (first ? pilots : current).front();
        std::vector<Grid> found = groupPass(compared, inputs, options, progress.step(index, passes.size()));
        for (std::size_t i = 0; i < count; ++i) {
            subtractNoise(inputs[i], pass.noiseLeft / noiseBefore, pass.noiseLeft > 0 ? 0 : filtering.overshoot,
                          found[i], pilots[i], progress);
        }
        current = std::move(found);
    }
    return pilots;
}

} // namespace patchlab
