#include "core/denoise/volume_pass.h"

#include "core/denoise/coverage.h"
#include "core/denoise/group_pass.h"
#include "core/denoise/overlap_average.h"
#include "core/image/planes.h"
#include "core/kernels/coding.h"
#include "core/kernels/groups.h"
#include "core/support/parallel.h"

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

constexpr int voxelSide = 4;
constexpr int voxelDepth = 3;
constexpr int layerSize = voxelSide * voxelSide;
constexpr int searchSide = 8;
constexpr int volumeGroup = 64;

/// A blur gives a slice's coarse part, and the middle one's estimate lends its fine part to those near it.
std::vector<Grid> pilotsOf(const Slab& slab, const Grid& estimate, const Progress& progress) {
    constexpr double across = 1;                     // Pixels.
    constexpr double lentShare = 0.6;                // At the distance of one pixel.
    const double along = 0.8 / std::sqrt(slab.step); // Slices.
    const auto count = static_cast<int>(slab.slices.size());
    std::vector<Grid> pilots(count, estimate);
    parallelFor(count, progress.silent(), [&](int slice) {
        if (slice == slab.middle) {
            return;
        }
        cv::Mat1f sum(asMat(estimate).size(), 0);
        double total = 0;
        for (int other = 0; other < count; ++other) {
            const double weight = std::exp(-std::pow((other - slice) / along, 2) / 2);
            cv::scaleAdd(asMat(slab.slices[other]), weight, sum, sum);
            total += weight;
        }
        asMat(pilots[slice]) *= std::pow(lentShare, std::abs(slice - slab.middle) * slab.step);
        cv::GaussianBlur(sum / total - asMat(pilots[slice]), sum, {}, across);
        asMat(pilots[slice]) += sum;
    });
    return pilots;
}

/// Filters the groups of one cell of reference patches.
class VolumeFilter {
public:
    VolumeFilter(const Slab& slab, std::span<const Grid> pilots, const cv::Mat1f& sigmas, cv::Rect corners)
        : slab_(slab), slabPilots_(pilots), sigmas_(sigmas), corners_(corners) {}

    PatchSums run(std::span<const Site> columns, std::span<const Site> rows) {
        constexpr int enough = 24;
        const cv::Rect reached = windowOf({columns.front().corner, rows.front().corner}) |
                                 windowOf({columns.back().corner, rows.back().corner});
        PatchSums sums(reached + cv::Size(voxelSide - 1, voxelSide - 1));
        Coverage coverage(sums.area, voxelSide);
        for (const auto& [column, row] : ditheredSites(columns, rows)) {
            if (!coverage.reaches(enough, column, row)) {
                match({column.corner, row.corner});
                coverage.add(filter(sigmas_(row.corner + voxelSide / 2, column.corner + voxelSide / 2), sums));
            }
        }
        spreadOverPatches(sums.weights, voxelSide);
        return sums;
    }

private:
    using Row = Eigen::Array<float, voxelSide, 1>;

    [[nodiscard]] cv::Rect windowOf(cv::Point at) const {
        return {std::clamp(at.x - searchSide / 2, 0, corners_.width - searchSide),
                std::clamp(at.y - searchSide / 2, 0, corners_.height - searchSide), searchSide, searchSide};
    }

    void match(cv::Point at) {
        using Distances = Eigen::Array<float, searchSide, 1>;
        const int depths = static_cast<int>(slabPilots_.size()) - voxelDepth + 1;
        const int own = std::clamp(slab_.middle - voxelDepth / 2, 0, depths - 1);
        const cv::Rect window = windowOf(at);
        candidates_.clear();
        for (int z = 0; z < depths; ++z) {
            for (int y = window.y; y < window.br().y; ++y) {
                Distances distances = Distances::Zero();
                for (int line = 0; line < voxelDepth * voxelSide; ++line) {
                    const float* reference = slabPilots_[own + line / voxelSide].row(at.y + line % voxelSide) + at.x;
                    const float* others = slabPilots_[z + line / voxelSide].row(y + line % voxelSide) + window.x;
                    for (int x = 0; x < voxelSide; ++x) {
                        distances += (Distances::Map(others + x) - reference[x]).square();
                    }
                }
                for (int x = 0; x < searchSide; ++x) {
                    const cv::Point3i corner(window.x + x, y, z);
                    candidates_.push_back({corner == cv::Point3i(at.x, at.y, own) ? -1 : distances[x], corner});
                }
            }
        }
        std::ranges::nth_element(candidates_, candidates_.begin() + volumeGroup - 1, {}, &Candidate::distance);
    }

    void cutCentred(std::span<const Grid> slices, Grid& group) const {
        using Patch = Eigen::Array<float, voxelDepth * layerSize, 1>;
        Patch sum = Patch::Zero();
        for (int n = 0; n < volumeGroup; ++n) {
            const cv::Point3i at = candidates_[n].corner;
            for (int line = 0; line < voxelDepth * voxelSide; ++line) {
                Row::Map(group.row(n) + line * voxelSide) =
                    Row::Map(slices[at.z + line / voxelSide].row(at.y + line % voxelSide) + at.x);
            }
            sum += Patch::Map(group.row(n));
        }
        for (int n = 0; n < volumeGroup; ++n) {
            Patch::Map(group.row(n)) -= sum / volumeGroup;
        }
    }

    /// As in `groupPass`. Returns the corners of the members that have a layer in the middle slice.
    std::span<const cv::Point> filter(float sigma, PatchSums& sums) {
        constexpr float gain = 1.15F; // For the noise in the pilots.
        cutCentred(slabPilots_, pilots_);
        groups_.transpose(pilots_, transposed_);
        groups_.invertGram(pilots_, transposed_, voxelDepth * layerSize * gain * gain * sigma * sigma, noiseShare_);
        cutCentred(slab_.slices, patches_);
        coding_.multiply(noiseShare_, volumeGroup, patches_, noise_);
        groups_.columnEnergies(noiseShare_, energies_);
        places_.clear();
        for (int n = 0; n < volumeGroup; ++n) {
            const cv::Point3i at = candidates_[n].corner;
            if (const int layer = slab_.middle - at.z; layer >= 0 && layer < voxelDepth) {
                const float weight = estimateWeight(volumeGroup, noiseShare_.row(n)[n], energies_.row(0)[n]);
                const std::ptrdiff_t target = sums.offsetOf(at.x, at.y);
                sums.weights.row(0)[target] += weight;
                for (int y = 0; y < voxelSide; ++y) {
                    Row::Map(sums.values.row(y) + target) +=
                        weight * Row::Map(noise_.row(n) + layer * layerSize + y * voxelSide);
                }
                places_.emplace_back(at.x, at.y);
            }
        }
        return places_;
    }

    struct Candidate {
        float distance;
        cv::Point3i corner;
    };

    const CodingKernels& coding_ = codingKernels();
    const GroupKernels& groups_ = groupKernels();
    const Slab& slab_;
    std::span<const Grid> slabPilots_;
    const cv::Mat1f& sigmas_;
    cv::Rect corners_;
    std::vector<Candidate> candidates_; ///< The group's members come first.
    std::vector<cv::Point> places_;
    Grid pilots_{volumeGroup, voxelDepth* layerSize};
    Grid patches_ = pilots_;
    Grid noise_ = pilots_;
    Grid transposed_{pilots_.columns(), volumeGroup};
    Grid noiseShare_{volumeGroup, volumeGroup};
    Grid energies_{1, volumeGroup};
};

} // namespace

bool holdsGroups(const Slab& slab) {
    return std::ssize(slab.slices) >= voxelDepth &&
           std::min(slab.slices.front().rows(), slab.slices.front().columns()) >= searchSide + voxelSide;
}

Grid volumePass(const Slab& slab, const Grid& estimate, const cv::Mat1f& sigmas, const Progress& progress) {
    constexpr int siteStep = 2;
    const std::vector<Grid> pilots = pilotsOf(slab, estimate, progress);
    const cv::Rect corners(0, 0, estimate.columns() - voxelSide + 1, estimate.rows() - voxelSide + 1);
    const auto columns = sitesAlong(corners.width, voxelSide, siteStep, slab.origin.x);
    const auto rows = sitesAlong(corners.height, voxelSide, siteStep, slab.origin.y);
    const auto cell = [&](int index) {
        return std::vector{VolumeFilter(slab, pilots, sigmas, corners)
                               .run(columns[index % columns.size()], rows[index / columns.size()])};
    };
    return std::move(
        averageOverlaps(sigmas.size(), 1, static_cast<int>(columns.size() * rows.size()), progress, cell).front());
}

} // namespace patchlab
