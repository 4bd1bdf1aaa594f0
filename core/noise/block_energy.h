#pragma once

#include "core/image/planes.h"

namespace patchlab {

inline constexpr int blockSide = 8;

/// How many DCT coefficients (i, j) lie in each band: 0 < i + j ≤ 3, then up to 7, then the rest.
inline constexpr int coarseFrequencies = 9;
inline constexpr int middleFrequencies = 26;
inline constexpr int fineFrequencies = 28;

/// A block's mean, and the mean square of its DCT coefficients in each band.
struct BlockEnergy {
    double mean = 0;
    double coarse = 0;
    double middle = 0;
    double fine = 0;
};

/// Marks the pixels that say nothing about the noise: those in constant or saturated areas, or not finite.
[[nodiscard]] cv::Mat1b deadPixels(const Image& image, int channel, const Region& region);

/// Adds the doubtful pixels to the dead ones, unless that leaves less than a quarter of the rest.
[[nodiscard]] cv::Mat1b widenedIfAffordable(const cv::Mat1b& dead, const cv::Mat1b& doubtful);

/// Appends the half-overlapping blocks that hold no dead pixel.
void measureBlocks(const Grid& plane, const cv::Mat1b& dead, std::vector<BlockEnergy>& blocks);

/// The noise variance in the fine band, from the `share` of the blocks that are quietest in the other bands
/// (Ponomarenko et al. 2007). Choosing by one band and measuring in another leaves the estimate unbiased.
/// Moves those blocks to the front, and returns their mean level too.
[[nodiscard]] BlockEnergy quietest(std::span<BlockEnergy> blocks, double share);

} // namespace patchlab
