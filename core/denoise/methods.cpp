#include "core/denoise/methods.h"

#include "core/denoise/group_pass.h"
#include "core/denoise/sparse_pass.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

std::vector<Grid> codeSparsely(const NoisyPlanes& noisy, const MethodSetup& setup, const Progress& progress) {
    const std::size_t count = noisy.planes.size();
    std::vector<Grid> coded(count);
    for (std::size_t i = 0; i < count; ++i) {
        coded[i] =
            sparsePass(noisy.planes[i], noisy.sigmas[i], setup.dictionary, setup.patchSize, progress.step(i, count));
    }
    return coded;
}

std::vector<Grid> filterOnce(const NoisyPlanes& noisy, const std::vector<Grid>& pilots, const Progress& progress) {
    std::vector<GroupInput> inputs(pilots.size());
    for (std::size_t i = 0; i < pilots.size(); ++i) {
        inputs[i] = {&noisy.planes[i], &pilots[i], noisy.sigmas[i]};
    }
    // A plane hardly larger than a patch would have nothing to form groups of.
    const int shortSide = std::min(pilots.front().rows(), pilots.front().columns());
    const GroupOptions options{.patchSize = shortSide < 12 ? shortSide / 2 : 8, .origin = noisy.origin};
    std::vector<Grid> found = groupPass(pilots.front(), inputs, options, progress);
    for (std::size_t i = 0; i < pilots.size(); ++i) {
        cv::subtract(asMat(noisy.planes[i]), asMat(found[i]), asMat(found[i]));
    }
    return found;
}

struct Pass {
    int patchSize = 0;
    cv::Point shift;     ///< Of the reference grid, so that the passes do not all draw on the same groups.
    float gain = 0;      ///< On σ. The pilot has taken up some noise, and more so in small patches.
    float noiseLeft = 0; ///< The share of the noise that the pass leaves for the next.
};

/// The share of σ that is left at each patch: what has not yet been taken from the noisy plane, and a tenth for the
/// part of the noise that was mistaken for detail.
Grid noiseLeftIn(const Grid& current, const Grid& noisy, float sigma, int patchSize, float expected) {
    Grid left(current.rows(), current.columns());
    cv::Mat1f values = asMat(left);
    cv::subtract(asMat(noisy), asMat(current), values);
    cv::sqrBoxFilter(values.clone(), values, CV_32F, {patchSize, patchSize}, {0, 0});
    for (int y = 0; y < left.rows(); ++y) {
        for (float& value : std::span(left.row(y), left.columns())) {
            value = std::max(1.1F - std::sqrt(std::max(value, 0.0F)) / sigma, (expected + 0.1F) / 5);
        }
    }
    return left;
}

/// After LIChI (Herbreteau and Kervrann 2024): each pass removes only part of the noise that it finds, and its full
/// estimate becomes the next pilot.
std::vector<Grid> filterRepeatedly(const NoisyPlanes& noisy, std::vector<Grid> pilots, const Progress& progress) {
    const std::array<Pass, 6> passes{{{6, {0, 0}, 1.55F, 0.71F},
                                      {8, {2, 2}, 1.24F, 0.51F},
                                      {6, {1, 3}, 1.88F, 0.33F},
                                      {8, {3, 1}, 1.24F, 0.18F},
                                      {6, {2, 0}, 1.88F, 0.06F},
                                      {8, {0, 2}, 1.24F, 0}}};
    const auto count = static_cast<int>(pilots.size());
    std::vector<Grid> current = noisy.planes;
    std::vector<Grid> factors(count);
    std::vector<GroupInput> inputs(count);
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const Pass& pass = passes[index];
        const bool first = index == 0;
        const float noiseBefore = first ? 1 : passes[index - 1].noiseLeft;
        parallelFor(count, progress.silent(), [&](int i) {
            if (!first) {
                factors[i] = noiseLeftIn(current[i], noisy.planes[i], noisy.sigmas[i], pass.patchSize, noiseBefore);
            }
            inputs[i] = {&current[i], &pilots[i], pass.gain * noisy.sigmas[i], first ? nullptr : &factors[i]};
        });
        const GroupOptions options{.patchSize = pass.patchSize,
                                   .groupSize = 48,
                                   .window = 48,
                                   .gentle = true,
                                   .origin = noisy.origin + pass.shift};
        const std::vector<Grid> found =
            groupPass((first ? pilots : current).front(), inputs, options, progress.step(index, passes.size()));
        parallelFor(count, progress.silent(), [&](int i) {
            cv::Mat1f plane = asMat(current[i]);
            cv::Mat1f pilot = asMat(pilots[i]);
            // Some of the old pilot and of the noisy plane keeps faint detail from fading pass by pass.
            cv::scaleAdd(asMat(found[i]), pass.noiseLeft / noiseBefore - 1, plane, plane);
            cv::addWeighted(pilot, 0.18, plane, 0.82, 0, pilot);
            cv::scaleAdd(asMat(found[i]), -0.72 * pass.noiseLeft / noiseBefore, pilot, pilot);
        });
    }
    return current;
}

} // namespace

std::vector<Grid> removeWhiteNoise(const NoisyPlanes& noisy, const MethodSetup& setup, const Progress& progress) {
    const double sparseShare = std::array{1.0, 0.2, 0.04}.at(static_cast<std::size_t>(setup.method));
    std::vector<Grid> pilots = codeSparsely(noisy, setup, progress.part(0, sparseShare));
    switch (setup.method) {
    case Method::Balanced:
        return filterOnce(noisy, pilots, progress.part(sparseShare, 1));
    case Method::Best:
        return filterRepeatedly(noisy, std::move(pilots), progress.part(sparseShare, 1));
    case Method::Sparse:
        break;
    }
    return pilots;
}

} // namespace patchlab
