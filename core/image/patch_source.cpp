#include "core/image/patch_source.h"

#include "core/image/canvas.h"
#include "core/image/planes.h"
#include "core/support/error.h"
#include "core/support/parallel.h"
#include "core/support/random.h"

#include <Eigen/Core>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace patchlab {
namespace {

double contrastOf(const Grid& plane, const Progress& progress) {
    float lowest = plane.row(0)[0];
    float highest = lowest;
    for (int y = 0; y < plane.rows(); ++y) {
        progress.throwIfStopped();
        const auto row = Eigen::ArrayXf::Map(plane.row(y), plane.columns());
        lowest = std::min(lowest, row.minCoeff());
        highest = std::max(highest, row.maxCoeff());
    }
    return double{highest} - lowest;
}

} // namespace

PatchSource::PatchSource(std::vector<Grid> planes, PatchShape shape, std::int64_t limit, std::uint64_t seed,
                         const Progress& progress)
    : planes_(std::move(planes)), shape_(shape), seed_(seed) {
    dropSmall(planes_);
    if (planes_.empty()) {
        throw NoTexture(fmt::format("the image is smaller than one {0}×{0} patch", shape.side));
    }
    double contrast = 0;
    for (const Grid& plane : planes_) {
        contrast = std::max(contrast, contrastOf(plane, progress));
        firstOfPlane_.push_back(total() + std::int64_t{plane.rows() - shape.side + 1} * cornersAcross(plane));
    }
    if (contrast == 0) {
        throw NoTexture("the image is constant: there is no texture to learn from");
    }
    count_ = std::min(limit, total());

    // Squares of extreme values would leave float's range. A power of two changes no digit.
    if (const int exponent = std::ilogb(contrast); std::abs(exponent) > 24) {
        scale_ = std::ldexp(1.0F, std::clamp(-exponent, -126, 126));
        for (const Grid& plane : planes_) {
            asMat(plane) *= scale_;
        }
    }
}

void PatchSource::dropSmall(std::vector<Grid>& planes) const {
    std::erase_if(planes, [this](const Grid& plane) { return plane.rows() < shape_.side || cornersAcross(plane) < 1; });
}

void PatchSource::mask(std::vector<Grid> known) {
    dropSmall(known);
    known_ = std::move(known);
}

void PatchSource::keepAbove(float energy) {
    std::vector<float> energies(total());
    constexpr std::int64_t chunk = std::int64_t{400} * blockSize;
    parallelFor(static_cast<int>(divideRoundingUp(total(), chunk)), {}, [&](int index) {
        SignalBlock block(dimension());
        for (std::int64_t first = index * chunk; first < std::min(total(), (index + 1) * chunk); first += blockSize) {
            cutInOrder(first, static_cast<int>(std::min<std::int64_t>(blockSize, total() - first)), block);
            std::copy_n(block.energies.begin(), block.count, energies.begin() + first);
        }
    });
    float threshold = energy * scale_ * scale_;
    if (std::ranges::count_if(energies, [&](float value) { return value >= threshold; }) <= total() / 20) {
        std::vector<float> ranked = energies;
        std::ranges::nth_element(ranked, ranked.begin() + total() / 20, std::greater{});
        threshold = ranked[total() / 20];
    }
    kept_.resize(energies.size());
    std::transform(energies.begin(), energies.end(), kept_.begin(), [&](float value) { return value >= threshold; });
}

void PatchSource::shuffle() {
    leap_ = spreadingLeap(total());
}

std::shared_ptr<const Canvas> PatchSource::canvas() const {
    const int depth = shape_.depth;
    Canvas canvas{{}, {shape_.side, shape_.side}, depth, true, [this, depth](int plane, const cv::Rect& at) {
                      return cv::Mat1f(
                          asMat(planes_[plane])({at.x * depth, at.y, at.width * depth, at.height}).clone());
                  }};
    for (const Grid& plane : planes_) {
        canvas.planes.emplace_back(plane.columns() / depth, plane.rows());
    }
    return std::make_shared<const Canvas>(std::move(canvas));
}

PatchSource::Position PatchSource::locate(std::int64_t index) const {
    const std::size_t plane = std::ranges::upper_bound(firstOfPlane_, index) - firstOfPlane_.begin() - 1;
    const auto [y, x] = std::div(index - firstOfPlane_[plane], std::int64_t{cornersAcross(planes_[plane])});
    return {plane, static_cast<int>(x), static_cast<int>(y)};
}

PatchAt PatchSource::patchAt(const Position& position) const {
    return shape_.at(planes_[position.plane], position.x, position.y);
}

void PatchSource::cutInOrder(std::int64_t first, int count, SignalBlock& block) const {
    std::array<PatchAt, blockSize> patches;
    for (int n = 0; n < count;) {
        const Position position = locate(first + n);
        const int rowEnd = std::min(count, n + cornersAcross(planes_[position.plane]) - position.x);
        for (PatchAt patch = patchAt(position); n < rowEnd; ++n, patch.corner += shape_.depth) {
            patches[n] = patch;
        }
    }
    cutPatches(std::span(patches).first(count), shape_, block);
}

void PatchSource::fill(int iteration, std::int64_t first, int count, SignalBlock& block) const {
    const bool all = count_ == total() && kept_.empty();
    if (all && leap_ == 1 && !masked()) {
        cutInOrder(first, count, block);
        return;
    }
    std::array<PatchAt, blockSize> patches;
    for (int n = 0; n < count; ++n) {
        // Drawing until a kept patch turns up means that one patch crossing the threshold by a rounding error changes
        // one sample, where indexing a list of kept patches would change them all.
        Random random(seed_, Stream::Patches, iteration, first + n);
        std::int64_t index = all ? afterLeaps(first + n, leap_, total()) : random.below(total());
        while (!kept_.empty() && !kept_[index]) {
            index = random.below(total());
        }
        const Position position = locate(index);
        patches[n] = patchAt(position);
        for (int y = 0, width = shape_.side * shape_.depth; masked() && y < shape_.side; ++y) {
            std::copy_n(known_[position.plane].row(position.y + y) + position.x * shape_.depth, width,
                        block.weights.row(n) + y * width);
        }
    }
    cutPatches(std::span(patches).first(count), shape_, block);
}

} // namespace patchlab
