#include "core/sparse/mosaic.h"

#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <cmath>

namespace patchlab {

std::vector<std::uint8_t> signedGreyLevels(std::span<const float> values, float extent) {
    std::vector<std::uint8_t> levels(values.size());
    std::ranges::transform(values, levels.begin(), [extent](float value) {
        return static_cast<std::uint8_t>(
            std::lround(128 + (extent > 0 ? 127 * std::clamp(value / extent, -1.0F, 1.0F) : 0)));
    });
    return levels;
}

std::vector<std::uint8_t> signedGreyLevels(std::span<const float> values) {
    return signedGreyLevels(values,
                            std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); })));
}

Image mosaicImage(const Dictionary& dictionary) {
    const int patchSize = requirePatchSize(dictionary);
    const auto columns = static_cast<int>(std::ceil(std::sqrt(dictionary.atomCount())));
    const int rows = divideRoundingUp(dictionary.atomCount(), columns);
    const int zoom = std::max(1, 768 / (columns * patchSize));
    const int side = patchSize * zoom;
    const int gap = std::max(1, zoom / 2);

    Image mosaic(columns * (side + gap) + gap, rows * (side + gap) + gap, 1,
                 {.sampleType = SampleType::UInt8, .peak = 255});
    for (int k = 0; k < dictionary.atomCount(); ++k) {
        const std::vector<std::uint8_t> levels = signedGreyLevels(dictionary.atom(k));
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                mosaic.at(gap + k % columns * (side + gap) + x, gap + k / columns * (side + gap) + y) =
                    levels[y / zoom * patchSize + x / zoom];
            }
        }
    }
    return mosaic;
}

} // namespace patchlab
