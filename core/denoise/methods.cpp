#include "core/denoise/methods.h"

#include "core/denoise/group_pass.h"
#include "core/denoise/sparse_pass.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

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

std::vector<Grid> codeSparsely(const NoisyPlanes& noisy, const MethodSetup& setup, const Progress& progress) {
    const std::size_t count = noisy.planes.size();
    const Grid shares = sharesAtCorners(noisy, setup.patchSize);
    std::vector<Grid> coded(count);
    for (std::size_t i = 0; i < count; ++i) {
        coded[i] = sparsePass(noisy.planes[i], noisy.sigmas[i], setup.dictionary, setup.patchSize,
                              progress.step(i, count), noisy.shares != nullptr ? &shares : nullptr);
    }
    return coded;
}

/// The share of σ that is left at each patch: what has not yet been taken from the noisy plane, and a tenth for the
/// part of the noise that was mistaken for detail.
Grid noiseLeftIn(const Grid& current, const Grid& noisy, float sigma, const Grid& shares, int patchSize,
                 float expected) {
    Grid left(current.rows(), current.columns());
    cv::Mat1f values = asMat(left);
    cv::subtract(asMat(noisy), asMat(current), values);
    cv::sqrBoxFilter(values.clone(), values, CV_32F, {patchSize, patchSize}, {0, 0});
    for (int y = 0; y < left.rows(); ++y) {
        for (int x = 0; x < left.columns(); ++x) {
            const float share = shares.rows() > 0 ? shares.row(y)[x] : 1;
            values(y, x) =
                std::max(1.1F * share - std::sqrt(std::max(values(y, x), 0.0F)) / sigma, share * (expected + 0.1F) / 5);
        }
    }
    return left;
}

/// Each pass removes only part of the noise that it finds, and its full estimate becomes the next pilot.
std::vector<Grid> filterGroups(const NoisyPlanes& noisy, std::vector<Grid> pilots, const MethodSettings& method,
                               const Progress& progress) {
    const std::span<const Pass> passes = method.passes;
    // A plane hardly larger than a patch would have nothing to form groups of.
    const int shortSide = std::min(pilots.front().rows(), pilots.front().columns());
    const int largestPatch = shortSide < 12 ? shortSide / 2 : shortSide;
    const auto count = static_cast<int>(pilots.size());
    std::vector<Grid> current(count); // What the passes so far have left of the noisy planes.
    std::vector<Grid> factors(count);
    std::vector<GroupInput> inputs(count);
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const Pass& pass = passes[index];
        const bool first = index == 0;
        const float noiseBefore = first ? 1 : passes[index - 1].noiseLeft;
        const Grid shares = sharesAtCorners(noisy, pass.patchSize);
        parallelFor(count, progress.silent(), [&](int i) {
            if (!first) {
                factors[i] =
                    noiseLeftIn(current[i], noisy.planes[i], noisy.sigmas[i], shares, pass.patchSize, noiseBefore);
            }
            inputs[i] = {first ? &noisy.planes[i] : &current[i], &pilots[i], pass.gain * noisy.sigmas[i],
                         first ? (noisy.shares != nullptr ? &shares : nullptr) : &factors[i]};
        });
        const GroupOptions options{.patchSize = std::min(pass.patchSize, largestPatch),
                                   .groupSize = method.groupSize,
                                   .window = method.window,
                                   .gentle = method.gentle,
                                   .origin = noisy.origin + cv::Point(pass.shiftX, pass.shiftY)};
        std::vector<Grid> found =
            groupPass((first ? pilots : current).front(), inputs, options, progress.step(index, passes.size()));
        parallelFor(count, progress.silent(), [&](int i) {
            const float leftShare = pass.noiseLeft / noiseBefore;
            cv::Mat1f plane = asMat(found[i]);
            if (pass.noiseLeft > 0) {
                // Some of the old pilot and of the noisy plane keeps faint detail from fading pass by pass.
                cv::Mat1f pilot = asMat(pilots[i]);
                cv::addWeighted(pilot, 0.18, asMat(*inputs[i].noisy), 0.82, 0, pilot);
                cv::scaleAdd(plane, 0.1 * leftShare - 0.82, pilot, pilot);
            }
            cv::scaleAdd(plane, leftShare - 1, asMat(*inputs[i].noisy), plane);
            current[i] = std::move(found[i]);
        });
    }
    return current;
}

} // namespace

std::vector<Grid> removeWhiteNoise(const NoisyPlanes& noisy, const MethodSetup& setup, const Progress& progress) {
    const MethodSettings& method = setup.method;
    std::vector<Grid> pilots = codeSparsely(noisy, setup, progress.part(0, method.codingTime));
    return method.passes.empty() ? std::move(pilots)
                                 : filterGroups(noisy, std::move(pilots), method, progress.part(method.codingTime, 1));
}

} // namespace patchlab
