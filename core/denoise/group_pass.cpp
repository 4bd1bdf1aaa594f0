#include "core/denoise/group_pass.h"

#include "core/denoise/overlap_average.h"
#include "core/image/planes.h"
#include "core/kernels/coding.h"
#include "core/kernels/groups.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// The reference corners along one axis: a regular grid, and both ends so that every pixel is covered.
std::vector<int> referenceCorners(int corners, int step, int origin) {
    std::vector<int> positions;
    for (int position = 0; position < corners; ++position) {
        if ((position + origin) % step == 0 || position == 0 || position == corners - 1) {
            positions.push_back(position);
        }
    }
    return positions;
}

/// Filters the groups of one cell of reference patches.
class CellFilter {
public:
    CellFilter(const Grid& guide, std::span<const GroupInput> planes, const GroupOptions& options, cv::Rect corners)
        : guide_(guide), planes_(planes), options_(options), corners_(corners), members_(options.groupSize),
          targets_(options.groupSize), weights_(options.groupSize),
          pilots_(options.groupSize, options.patchSize * options.patchSize), patches_(pilots_), noise_(pilots_),
          transposed_(pilots_.columns(), pilots_.rows()), noiseShare_(pilots_.rows(), pilots_.rows()),
          energies_(1, pilots_.rows()) {}

    std::vector<PatchSums> run(std::span<const int> columns, std::span<const int> rows) {
        const cv::Rect reached = windowOf({columns.front(), rows.front()}) | windowOf({columns.back(), rows.back()});
        const cv::Rect area = reached + cv::Size(options_.patchSize - 1, options_.patchSize - 1);
        std::vector<PatchSums> sums(planes_.size(), PatchSums(area));
        for (const int y : rows) {
            for (const int x : columns) {
                if (options_.wanted != nullptr && (*options_.wanted)(y, x) == 0) {
                    continue;
                }
                match({x, y}, sums.front());
                for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
                    filter(planes_[plane], sums[plane]);
                }
            }
        }
        for (const PatchSums& plane : sums) {
            spreadOverPatches(plane.weights, options_.patchSize).copyTo(asMat(plane.weights));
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
        groups_.match(guide_, options_.patchSize,
                      {reference.y * stride + reference.x, first, window.width, window.height}, members_);
        for (std::size_t n = 0; n < members_.size(); ++n) {
            const auto [y, x] = std::div(static_cast<int>(members_[n] - first), static_cast<int>(stride));
            targets_[n] = sums.offsetOf(window.x + x, window.y + y);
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
    /// times the centred Y. An estimate keeps noise in proportion to ‖Θ_j‖², whose inverse is its weight.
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
        const float meanShare = 1.0F / static_cast<float>(count);
        for (int n = 0; n < count; ++n) {
            weights_[n] = 1 / (meanShare + groupWeightFloor +
                               std::max(0.0F, 1 - 2 * noiseShare_.row(n)[n] + energies_.row(0)[n]));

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
    std::vector<std::ptrdiff_t> targets_; ///< In the cell's sums.
    std::vector<float> weights_;
    Grid pilots_;
    Grid patches_;
    Grid noise_;
    Grid transposed_;
    Grid noiseShare_;
    Grid energies_;
};

std::span<const int> pieceOf(std::span<const int> positions, int piece, int pieces) {
    const std::size_t begin = positions.size() * piece / pieces;
    return positions.subspan(begin, positions.size() * (piece + 1) / pieces - begin);
}

} // namespace

std::vector<Grid> groupPass(const Grid& guide, std::span<const GroupInput> planes, GroupOptions options,
                            const Progress& progress) {
    options.patchSize = std::min({options.patchSize, guide.rows(), guide.columns()});
    const cv::Rect corners(0, 0, guide.columns() - options.patchSize + 1, guide.rows() - options.patchSize + 1);
    const cv::Rect smallestWindow = corners & cv::Rect(0, 0, options.window / 2, options.window / 2);
    options.groupSize = std::min(options.groupSize, smallestWindow.area());

    const std::vector<int> columns = referenceCorners(corners.width, options.step, options.origin.x);
    const std::vector<int> rows = referenceCorners(corners.height, options.step, options.origin.y);
    constexpr int cellSide = 24; // In reference patches.
    const int across = divideRoundingUp(static_cast<int>(columns.size()), cellSide);
    const int down = divideRoundingUp(static_cast<int>(rows.size()), cellSide);
    return averageOverlaps(asMat(guide).size(), static_cast<int>(planes.size()), across * down, progress,
                           [&](int cell) {
                               return CellFilter(guide, planes, options, corners)
                                   .run(pieceOf(columns, cell % across, across), pieceOf(rows, cell / across, down));
                           });
}

} // namespace patchlab
