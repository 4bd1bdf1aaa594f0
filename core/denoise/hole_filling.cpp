#include "core/denoise/hole_filling.h"

#include "core/denoise/group_pass.h"
#include "core/denoise/overlap_average.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/masked_coder.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Not zero at the corners of the patches that touch a hole.
cv::Mat1b cornersTouching(const cv::Mat1b& holes, int patchSize) {
    cv::Mat1b corners;
    cv::dilate(holes, corners, cv::Mat::ones(patchSize, patchSize, CV_8U), {0, 0});
    return corners({0, 0, holes.cols - patchSize + 1, holes.rows - patchSize + 1});
}

PatchSums codeHoles(const Grid& plane, const Grid& weights, const PackedDictionary& dictionary, int patchSize,
                    cv::Rect cell, std::span<const cv::Point> corners) {
    constexpr int atomsPerPatch = 9;     // More would fit the few known pixels too closely.
    constexpr float leastMisfit = 1e-3F; // Of the contrast, so that an exact fit does not drown all others.
    PatchSums sums(cell + cv::Size(patchSize - 1, patchSize - 1));
    SignalBlock block(patchSize * patchSize);
    block.weights = block.vectors;
    MaskedCoder coder(dictionary, std::min({atomsPerPatch, dictionary.atoms.rows(), patchSize * patchSize / 4}), true);
    std::array<std::ptrdiff_t, blockSize> offsets{};
    std::array<float, blockSize> trust{};
    for (; !corners.empty(); corners = corners.subspan(block.count)) {
        block.count = static_cast<int>(std::min<std::size_t>(blockSize, corners.size()));
        for (int n = 0; n < block.count; ++n) {
            const auto [x, y] = corners[n] + cell.tl();
            for (int row = 0; row < patchSize; ++row) {
                std::copy_n(plane.row(y + row) + x, patchSize, block.vectors.row(n) + row * patchSize);
                std::copy_n(weights.row(y + row) + x, patchSize, block.weights.row(n) + row * patchSize);
            }
            offsets[n] = sums.offsetOf(x, y);
        }
        coder.pursue(block);
        for (int n = 0; n < block.count; ++n) {
            // A fit counts more the more it knew, and the less it left.
            const float known = asMatrix(block.weights).row(n).sum();
            trust[n] = known * known / (asMatrix(coder.residuals()).row(n).norm() / std::sqrt(known) + leastMisfit);
            sums.weights.row(0)[offsets[n]] = trust[n];
        }
        codingKernels().addPatches(coder.fits(), patchSize, std::span(offsets).first(block.count), trust, sums.values);
    }
    spreadOverPatches(sums.weights, patchSize);
    return sums;
}

} // namespace

void fillSparsely(HoledPlanes& holed, const PackedDictionary& dictionary, int patchSize, const Progress& progress) {
    constexpr double guessWeight = 0.003; // Against 1 for a known pixel. It steadies fits that know little.
    constexpr int cellSide = 48;
    const cv::Mat1b corners = cornersTouching(holed.holes, patchSize);
    Grid weights(holed.holes.rows, holed.holes.cols);
    asMat(weights).setTo(1).setTo(guessWeight, holed.holes);
    const int across = divideRoundingUp(corners.cols, cellSide);
    const auto count = static_cast<int>(holed.planes.size());
    const std::vector<Grid> fits = averageOverlaps(
        holed.holes.size(), count, across * divideRoundingUp(corners.rows, cellSide), progress, [&](int index) {
            const cv::Rect cell = cv::Rect(index % across * cellSide, index / across * cellSide, cellSide, cellSide) &
                                  cv::Rect({}, corners.size());
            std::vector<cv::Point> points;
            cv::findNonZero(corners(cell), points);
            std::vector<PatchSums> sums;
            std::ranges::transform(holed.planes, std::back_inserter(sums), [&](const Grid& plane) {
                return codeHoles(plane, weights, dictionary, patchSize, cell, points);
            });
            return sums;
        });
    for (int i = 0; i < count; ++i) {
        asMat(fits[i]).copyTo(asMat(holed.planes[i]), holed.holes);
    }
}

void refineByGroups(HoledPlanes& holed, double doubt, const Progress& progress) {
    // Coarse structure settles first, and then ever finer detail is let through.
    constexpr int steps = 30;
    constexpr double firstShare = 6;
    constexpr double lastShare = 0.7;
    constexpr double overRelaxation = 1.9; // Speeds the settling, and is stable below 2.
    const cv::Mat1b wanted = cornersTouching(holed.holes, GroupOptions().patchSize);
    for (int step = 0; step < steps; ++step) {
        const auto sigma =
            static_cast<float>(doubt * firstShare * std::pow(lastShare / firstShare, step / (steps - 1.0)));
        std::vector<GroupInput> inputs;
        std::ranges::transform(holed.planes, std::back_inserter(inputs),
                               [&](const Grid& plane) { return GroupInput{&plane, &plane, sigma}; });
        // The references are few, so they move with each step.
        const GroupOptions options{
            .groupSize = 48, .step = 6, .gentle = true, .origin = {step, step + step / 6}, .wanted = &wanted};
        const std::vector<Grid> found = groupPass(holed.planes.front(), inputs, options, progress.step(step, steps));
        for (std::size_t i = 0; i < found.size(); ++i) {
            const cv::Mat1f plane = asMat(holed.planes[i]);
            cv::subtract(plane, overRelaxation * asMat(found[i]), plane, holed.holes);
        }
    }
}

} // namespace patchlab
