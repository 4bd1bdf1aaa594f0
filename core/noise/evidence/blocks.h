#pragma once

#include "core/kernels/coding.h"

#include <opencv2/core.hpp>

namespace patchlab {

inline constexpr int blockSide = 8;
inline constexpr int blockArea = blockSide * blockSide;

/// The rings into which the 63 frequencies of a block's DCT are sorted, and how many each holds.
inline constexpr int ringCount = 6;
inline constexpr std::array<int, ringCount> ringSizes{3, 7, 11, 15, 17, 10};

/// Neighbouring rings, from `first` to `last`.
struct Rings {
    int first = 0;
    int last = ringCount - 1;
};

using BlockMatrix = cv::Matx<float, blockSide, blockSide>;

/// The orthonormal DCT of a block, and its inverse.
[[nodiscard]] BlockMatrix dctOf(const BlockMatrix& block);
[[nodiscard]] BlockMatrix inverseDctOf(const BlockMatrix& coefficients);

/// Adds a column of unit norm for each `step`th place in a block. The higher the orders of these differences, the
/// nearer to the finest frequency lies what they see.
void addDifferences(int acrossOrder, int downOrder, int step, cv::Mat1f& filters);

struct Block {
    float mean = 0;
    std::array<float, ringCount> energy{}; ///< The mean square of the coefficients in each ring.
    /// That of what a scene seldom fills. Optics leave next to nothing in the fourth and sixth differences, both across
    /// and down; and an edge or a line leaves one direction calm, in the coarse rings and in the middle ones.
    std::array<float, 4> spared{};

    [[nodiscard]] float energyIn(Rings rings) const;
    /// The last of those, scaled so that white noise gives its variance.
    [[nodiscard]] float calmMiddle() const;
};

[[nodiscard]] std::vector<Block> measureBlocks(std::span<const PatchAt> patches);

[[nodiscard]] std::vector<float> energiesIn(std::span<const Block> blocks, Rings rings);

/// The values below which these shares of `values` lie. The shares rise, and there is at least one value.
[[nodiscard]] std::vector<float> quantiles(std::vector<float> values, std::span<const double> shares);
[[nodiscard]] float quantile(std::vector<float> values, double share);

/// The mean that noise alone must have to give these energies their median, which a few edges or specks do not sway.
/// Each is a mean of so many squares (χ², by Wilson and Hilferty).
[[nodiscard]] double typicalEnergy(std::vector<float> energies, double squares);

/// The indices of the `share` of the smallest `keys`, but of at least a dozen.
[[nodiscard]] std::vector<int> smallest(std::span<const float> keys, double share);

/// The mean energy in `measured` of the `share` of the blocks that are quietest in the other rings. Choosing by one
/// ring and measuring in another leaves an estimate of noise unbiased (Ponomarenko et al. 2007).
[[nodiscard]] float quietEnergy(std::span<const Block> blocks, Rings measured, double share);

/// The indices of the blocks, from the darkest to the brightest.
[[nodiscard]] std::vector<int> byBrightness(std::span<const Block> blocks);

[[nodiscard]] std::vector<Block> picked(std::span<const Block> blocks, std::span<const int> indices);

} // namespace patchlab
