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

std::vector<std::uint8_t> atomGreyLevels(const Dictionary& dictionary, int atom, const std::vector<bool>& negated) {
    std::vector<std::uint8_t> levels = signedGreyLevels(dictionary.atom(atom));
    if (!negated.empty() && negated[atom]) {
        std::ranges::transform(levels, levels.begin(), [](std::uint8_t level) { return 256 - level; });
    }
    return levels;
}

Image mosaicImage(const Dictionary& dictionary, std::span<const int> cells, const std::vector<bool>& negated,
                  int largestSide) {
    const int count = cells.empty() ? dictionary.atomCount() : static_cast<int>(cells.size());
    const auto [patchSize, depth] = requireShape(dictionary);
    const int channels = depth == PatchShape::colours ? depth : 1;
    const int frames = depth / channels; // They are drawn side by side.
    const auto columns = static_cast<int>(std::ceil(std::sqrt(1.0 * count / frames)));
    const int rows = divideRoundingUp(count, columns);
    const int zoom = std::max(1, largestSide / (columns * patchSize * frames));
    const int side = patchSize * zoom;
    const int gap = std::max(1, zoom / 2);

    Image mosaic(columns * (side * frames + gap) + gap, rows * (side + gap) + gap, channels,
                 {.sampleType = SampleType::UInt8, .peak = 255, .rgb = channels > 1});
    for (int k = 0; k < count; ++k) {
        const int atom = cells.empty() ? k : cells[k];
        if (atom < 0) {
            continue;
        }
        const std::vector<std::uint8_t> levels = atomGreyLevels(dictionary, atom, negated);
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                for (int layer = 0; layer < depth; ++layer) {
                    mosaic.at(gap + k % columns * (side * frames + gap) + layer % frames * side + x,
                              gap + k / columns * (side + gap) + y, layer % channels) =
                        levels[(y / zoom * patchSize + x / zoom) * depth + layer];
                }
            }
        }
    }
    return mosaic;
}

} // namespace patchlab
