#include "core/denoise/sparse_pass.h"

#include "core/denoise/overlap_average.h"
#include "core/image/planes.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

constexpr float residualGain = 1.05F; ///< C in ‖r‖² ≤ p²(Cσ)².
constexpr int maxAtomsPerPatch = 32;

/// Codes the patches whose corners lie in one cell of the plane.
class CellCoder {
public:
    CellCoder(const Grid& noisy, float sigma, const PackedDictionary& dictionary, int patchSize, cv::Rect corners,
              const Grid* sigmaFactors)
        : noisy_(noisy), sigmaFactors_(sigmaFactors), dictionary_(dictionary), patchSize_(patchSize), corners_(corners),
          targetEnergy_(std::pow(static_cast<float>(patchSize) * residualGain * sigma, 2.0F)),
          block_(patchSize * patchSize), coder_(dictionary, maxAtomsPerPatch),
          sums_(corners + cv::Size(patchSize - 1, patchSize - 1)), cornerSums_(sums_.area) {}

    PatchSums run() && {
        const std::vector<cv::Point> busy = settleQuietPatches();
        for (std::size_t first = 0; first < busy.size(); first += blockSize) {
            code(std::span(busy).subspan(first, std::min<std::size_t>(blockSize, busy.size() - first)));
        }
        asMat(sums_.values) += spreadOverPatches(cornerSums_.values, patchSize_);
        asMat(sums_.weights) += spreadOverPatches(cornerSums_.weights, patchSize_);
        return std::move(sums_);
    }

private:
    void cut(std::span<const cv::Point> corners) {
        std::array<PatchAt, blockSize> patches;
        std::ranges::transform(corners, patches.begin(), [&](cv::Point corner) {
            return PatchAt{noisy_.row(corner.y) + corner.x, noisy_.stride()};
        });
        codingKernels().cutPatches(std::span(patches).first(corners.size()), patchSize_, block_);
    }

    [[nodiscard]] float squaredFactorAt(cv::Point corner) const {
        const float factor = sigmaFactors_ != nullptr ? sigmaFactors_->row(corner.y)[corner.x] : 1;
        return factor * factor;
    }

    void setMean(cv::Point corner, float mean, float weight) {
        const std::ptrdiff_t offset = cornerSums_.offsetOf(corner.x, corner.y);
        cornerSums_.values.row(0)[offset] = weight * mean;
        cornerSums_.weights.row(0)[offset] = weight;
    }

    /// Most patches hold no more than noise and need no atom. Returns the corners of the others.
    std::vector<cv::Point> settleQuietPatches() {
        std::vector<cv::Point> busy;
        std::array<cv::Point, blockSize> corners;
        for (int y = corners_.y; y < corners_.br().y; ++y) {
            for (int x = corners_.x; x < corners_.br().x; x += blockSize) {
                const int count = std::min(blockSize, corners_.br().x - x);
                for (int n = 0; n < count; ++n) {
                    corners[n] = {x + n, y};
                }
                cut(std::span(corners).first(count));
                for (int n = 0; n < count; ++n) {
                    setMean(corners[n], block_.means[n], 1);
                    if (block_.energies[n] > targetEnergy_ * squaredFactorAt(corners[n])) {
                        busy.push_back(corners[n]);
                    }
                }
            }
        }
        return busy;
    }

    void code(std::span<const cv::Point> corners) {
        cut(corners);
        // The pursuit has one target for all, so a patch with less noise claims that much more energy.
        for (int n = 0; n < block_.count && sigmaFactors_ != nullptr; ++n) {
            block_.energies[n] += targetEnergy_ * (1 - squaredFactorAt(corners[n]));
        }
        const SparseCodes& codes = coder_.pursue(block_, targetEnergy_);
        std::array<std::ptrdiff_t, blockSize> offsets{};
        std::array<float, blockSize> weights{};
        for (int n = 0; n < block_.count; ++n) {
            offsets[n] = sums_.offsetOf(corners[n].x, corners[n].y);
            weights[n] = 1.0F / static_cast<float>(1 + codes.steps[n]);
            setMean(corners[n], block_.means[n], weights[n]);
        }
        codingKernels().synthesise(codes, block_.count, dictionary_.atoms, block_.vectors);
        codingKernels().addPatches(block_.vectors, patchSize_, std::span(offsets).first(block_.count), weights,
                                   sums_.values);
    }

    const Grid& noisy_;
    const Grid* sigmaFactors_;
    const PackedDictionary& dictionary_;
    int patchSize_;
    cv::Rect corners_;
    float targetEnergy_;
    SignalBlock block_;
    BlockCoder coder_;
    PatchSums sums_;
    PatchSums cornerSums_; ///< Each patch's weighted mean and weight, at its corner.
};

} // namespace

Grid sparsePass(const Grid& noisy, float sigma, const PackedDictionary& dictionary, int patchSize,
                const Progress& progress, const Grid* sigmaFactors) {
    const cv::Rect corners(0, 0, noisy.columns() - patchSize + 1, noisy.rows() - patchSize + 1);
    const cv::Size cell(3 * blockSize, 48);
    const int across = divideRoundingUp(corners.width, cell.width);
    const int cells = across * divideRoundingUp(corners.height, cell.height);
    std::vector<Grid> result = averageOverlaps(asMat(noisy).size(), 1, cells, progress, [&](int index) {
        const cv::Rect area = cv::Rect({index % across * cell.width, index / across * cell.height}, cell) & corners;
        std::vector<PatchSums> sums;
        sums.push_back(CellCoder(noisy, sigma, dictionary, patchSize, area, sigmaFactors).run());
        return sums;
    });
    return std::move(result.front());
}

} // namespace patchlab
