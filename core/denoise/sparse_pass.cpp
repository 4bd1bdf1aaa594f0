#include "core/denoise/sparse_pass.h"

#include "core/denoise/overlap_average.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

#include <numbers>

namespace patchlab {
namespace {

/// Codes the patches whose corners lie in one cell of the plane.
class CellCoder {
public:
    CellCoder(const Grid& noisy, const PackedDictionary& dictionary, const SparseOptions& options, cv::Rect corners)
        : noisy_(noisy), dictionary_(dictionary), options_(options), corners_(corners),
          targetEnergy_(std::pow(static_cast<float>(options.patchSize) * options.tolerance, 2.0F)),
          block_(options.patchSize * options.patchSize), fits_(block_.vectors), coder_(dictionary, options.mostAtoms),
          sums_(corners + cv::Size(options.patchSize - 1, options.patchSize - 1)), cornerSums_(sums_.area) {}

    PatchSums run() && {
        const std::vector<cv::Point> busy = settleQuietPatches();
        for (std::size_t first = 0; first < busy.size(); first += blockSize) {
            code(std::span(busy).subspan(first, std::min<std::size_t>(blockSize, busy.size() - first)));
        }
        for (Grid PatchSums::* part : {&PatchSums::values, &PatchSums::weights}) {
            spreadOverPatches(cornerSums_.*part, options_.patchSize);
            asMatrix(sums_.*part) += asMatrix(cornerSums_.*part);
        }
        return std::move(sums_);
    }

private:
    void cut(std::span<const cv::Point> corners) {
        std::array<PatchAt, blockSize> patches;
        std::ranges::transform(corners, patches.begin(), [&](cv::Point corner) {
            return PatchAt{noisy_.row(corner.y) + corner.x, noisy_.stride()};
        });
        codingKernels().cutPatches(std::span(patches).first(corners.size()), options_.patchSize, block_);
    }

    [[nodiscard]] float squaredFactorAt(cv::Point corner) const {
        const float factor = options_.factors != nullptr ? options_.factors->row(corner.y)[corner.x] : 1;
        return factor * factor;
    }

    void setMean(cv::Point corner, float mean, float weight) {
        const std::ptrdiff_t offset = cornerSums_.offsetOf(corner.x, corner.y);
        cornerSums_.values.row(0)[offset] = weight * mean;
        cornerSums_.weights.row(0)[offset] = weight;
    }

    /// Each row is shifted against the last by the golden section, which spreads the corners most evenly.
    [[nodiscard]] std::vector<cv::Point> chosenCorners() const {
        const int period = options_.thinning;
        const auto shift = std::lround(period / std::numbers::phi);
        const cv::Point last(noisy_.columns() - options_.patchSize, noisy_.rows() - options_.patchSize);
        std::vector<cv::Point> chosen;
        for (int y = corners_.y; y < corners_.br().y; ++y) {
            const int step = y == 0 || y == last.y ? 1 : period;
            const auto phase =
                static_cast<int>((corners_.x + options_.origin.x + shift * (y + options_.origin.y)) % step);
            if (corners_.x == 0 && phase != 0) {
                chosen.emplace_back(0, y);
            }
            for (int x = corners_.x + (step - phase) % step; x < corners_.br().x; x += step) {
                chosen.emplace_back(x, y);
            }
            if (corners_.br().x > last.x && (chosen.empty() || chosen.back() != cv::Point(last.x, y))) {
                chosen.emplace_back(last.x, y);
            }
        }
        return chosen;
    }

    /// Most patches hold no more than noise and need no atom. Returns the corners of the others.
    std::vector<cv::Point> settleQuietPatches() {
        std::vector<cv::Point> busy;
        const std::vector<cv::Point> chosen = chosenCorners();
        for (std::span corners = chosen; !corners.empty(); corners = corners.subspan(block_.count)) {
            cut(corners.first(std::min<std::size_t>(blockSize, corners.size())));
            for (int n = 0; n < block_.count; ++n) {
                setMean(corners[n], block_.means[n], 1);
                if (block_.energies[n] > targetEnergy_ * squaredFactorAt(corners[n])) {
                    busy.push_back(corners[n]);
                }
            }
        }
        return busy;
    }

    void code(std::span<const cv::Point> corners) {
        cut(corners);
        // The pursuit has one target for all, so a patch with less noise claims that much more energy.
        for (int n = 0; n < block_.count && options_.factors != nullptr; ++n) {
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
        codingKernels().synthesise(codes, block_.count, dictionary_.atoms, fits_);
        keepUncodedDetail(corners, codes);
        codingKernels().addPatches(fits_, options_.patchSize, std::span(offsets).first(block_.count), weights,
                                   sums_.values);
    }

    /// Under faint noise the atoms can run out with more than noise left. That share of the residual is put back.
    void keepUncodedDetail(std::span<const cv::Point> corners, const SparseCodes& codes) {
        for (int n = 0; n < block_.count; ++n) {
            const int steps = codes.steps[n];
            if (const float detail = steps > 0 ? codes.residualEnergies.row(steps - 1)[n] - targetEnergy_ : 0;
                detail > 0) {
                auto fit = asMatrix(fits_).row(n);
                fit += detail / (detail + targetEnergy_ * squaredFactorAt(corners[n])) *
                       (asMatrix(block_.vectors).row(n) - fit);
            }
        }
    }

    const Grid& noisy_;
    const PackedDictionary& dictionary_;
    const SparseOptions& options_;
    cv::Rect corners_;
    float targetEnergy_;
    SignalBlock block_;
    Grid fits_;
    BlockCoder coder_;
    PatchSums sums_;
    PatchSums cornerSums_; ///< Each patch's weighted mean and weight, at its corner.
};

} // namespace

Grid sparsePass(const Grid& noisy, const PackedDictionary& dictionary, SparseOptions options,
                const Progress& progress) {
    constexpr int patchesPerPixel = 4; // With fewer, small patches would leave pixels out.
    options.thinning = std::clamp(options.patchSize * options.patchSize / patchesPerPixel, 1, options.thinning);
    const cv::Rect corners(0, 0, noisy.columns() - options.patchSize + 1, noisy.rows() - options.patchSize + 1);
    const cv::Size cell(3 * blockSize, 48 * std::min(options.thinning, 3));
    const int across = divideRoundingUp(corners.width, cell.width);
    const int cells = across * divideRoundingUp(corners.height, cell.height);
    std::vector<Grid> result = averageOverlaps(asMat(noisy).size(), 1, cells, progress, [&](int index) {
        const cv::Rect area = cv::Rect({index % across * cell.width, index / across * cell.height}, cell) & corners;
        std::vector<PatchSums> sums;
        sums.push_back(CellCoder(noisy, dictionary, options, area).run());
        return sums;
    });
    return std::move(result.front());
}

} // namespace patchlab
