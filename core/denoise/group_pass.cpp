#include "core/denoise/group_pass.h"

#include "core/denoise/coverage.h"
#include "core/denoise/overlap_average.h"
#include "core/image/planes.h"
#include "core/kernels/coding.h"
#include "core/kernels/groups.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Filters the groups of one cell of reference patches.
class CellFilter {
public:
    CellFilter(const Grid& guide, std::span<const GroupInput> planes, const GroupOptions& options, cv::Rect corners)
        : guide_(guide), planes_(planes), options_(options), corners_(corners), members_(options.groupSize),
          places_(options.groupSize), targets_(options.groupSize), weights_(options.groupSize),
          pilots_(options.groupSize, options.patchSize * options.patchSize), patches_(pilots_), noise_(pilots_),
          transposed_(pilots_.columns(), pilots_.rows()), noiseShare_(pilots_.rows(), pilots_.rows()),
          energies_(1, pilots_.rows()) {}

    std::vector<PatchSums> run(std::span<const Site> columns, std::span<const Site> rows) {
        const cv::Rect reached = windowOf({columns.front().corner, rows.front().corner}) |
                                 windowOf({columns.back().corner, rows.back().corner});
        const cv::Rect area = reached + cv::Size(options_.patchSize - 1, options_.patchSize - 1);
        std::vector<PatchSums> sums;
        std::generate_n(std::back_inserter(sums), planes_.size(), [&] { return PatchSums(area); });
        Coverage coverage(area, options_.patchSize);
        for (const auto& [column, row] : ditheredSites(columns, rows)) {
            if ((options_.wanted != nullptr && (*options_.wanted)(row.corner, column.corner) == 0) ||
                coverage.reaches(options_.coverage, column, row)) {
                continue;
            }
            match({column.corner, row.corner}, sums.front());
            coverage.add(places_);
            for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
                filter(planes_[plane], sums[plane]);
            }
        }
        for (PatchSums& plane : sums) {
            spreadOverPatches(plane.weights, options_.patchSize);
        }
        return sums;
    }

private:
    [[nodiscard]] cv::Rect windowOf(cv::Point reference) const {
        const int side = options_.window;
        return cv::Rect(reference.x - side / 2, reference.y - side / 2, side, side) & corners_;
    }

    void match(cv::Point reference, const PatchSums& sums) {
        const cv::Rect window = windowOf(reference);
        const std::ptrdiff_t stride = guide_.stride();
        const std::ptrdiff_t first = window.y * stride + window.x;
        groups_.match(
            guide_, options_.patchSize,
            {reference.y * stride + reference.x, first, window.width, window.height, options_.pull, options_.sampled},
            members_);
        for (std::size_t n = 0; n < members_.size(); ++n) {
            const auto [y, x] = std::div(static_cast<int>(members_[n] - first), static_cast<int>(stride));
            places_[n] = window.tl() + cv::Point(x, y);
            targets_[n] = sums.offsetOf(places_[n].x, places_[n].y);
        }
    }

    [[nodiscard]] float sigmaOfGroup(const GroupInput& plane) const {
        if (plane.sigmaFactors == nullptr) {
            return plane.sigma;
        }
        float sum = 0;
        for (const std::ptrdiff_t member : members_) {
            sum += plane.sigmaFactors->row(0)[member];
        }
        return plane.sigma * sum / static_cast<float>(members_.size());
    }

    /// With X the centred pilots and N = λ(XXᵀ + λI)⁻¹, the estimate is ΘY for Θ = I − N + 11ᵀ/k, so the noise is N
    /// times the centred Y.
    void filter(const GroupInput& plane, PatchSums& sums) {
        const int count = options_.groupSize;
        const float ridge = static_cast<float>(pilots_.columns()) * std::pow(sigmaOfGroup(plane), 2.0F);
        groups_.cutGroup(*plane.pilot, options_.patchSize, members_, pilots_);
        groups_.transpose(pilots_, transposed_);
        groups_.invertGram(pilots_, transposed_, ridge, noiseShare_);
        groups_.cutGroup(*plane.noisy, options_.patchSize, members_, patches_);
        coding_.multiply(noiseShare_, count, patches_, noise_);
        if (options_.gentle) {
            std::swap(patches_, noise_);
            coding_.multiply(noiseShare_, count, patches_, noise_);
        }
        groups_.columnEnergies(noiseShare_, energies_);
        for (int n = 0; n < count; ++n) {
            weights_[n] = estimateWeight(count, noiseShare_.row(n)[n], energies_.row(0)[n]);
            sums.weights.row(0)[targets_[n]] += weights_[n];
        }
        coding_.addPatches(noise_, options_.patchSize, targets_, weights_, sums.values);
    }

    const CodingKernels& coding_ = codingKernels();
    const GroupKernels& groups_ = groupKernels();
    const Grid& guide_;
    std::span<const GroupInput> planes_;
    const GroupOptions& options_;
    cv::Rect corners_;
    std::vector<std::ptrdiff_t> members_; ///< In the planes.
    std::vector<cv::Point> places_;
    std::vector<std::ptrdiff_t> targets_; ///< In the cell's sums.
    std::vector<float> weights_;
    Grid pilots_;
    Grid patches_;
    Grid noise_;
    Grid transposed_;
    Grid noiseShare_;
    Grid energies_;
};

} // namespace

std::vector<Grid> groupPass(const Grid& guide, std::span<const GroupInput> planes, GroupOptions options,
                            const Progress& progress) {
    options.patchSize = std::min({options.patchSize, guide.rows(), guide.columns()});
    const cv::Rect corners(0, 0, guide.columns() - options.patchSize + 1, guide.rows() - options.patchSize + 1);
    const cv::Rect smallestWindow = corners & cv::Rect(0, 0, options.window / 2, options.window / 2);
    options.groupSize = std::min(options.groupSize, smallestWindow.area());
    options.sampled &= options.patchSize > samplingPeriod;
    options.step = std::min(options.step, options.patchSize);

    const auto columns = sitesAlong(corners.width, options.patchSize, options.step, options.origin.x);
    const auto rows = sitesAlong(corners.height, options.patchSize, options.step, options.origin.y);
    const auto cells = static_cast<int>(columns.size() * rows.size());
    return averageOverlaps(asMat(guide).size(), static_cast<int>(planes.size()), cells, progress, [&](int cell) {
        return CellFilter(guide, planes, options, corners)
            .run(columns[cell % columns.size()], rows[cell / columns.size()]);
    });
}

} // namespace patchlab
