#include "core/sparse/mosaic.h"

#include "core/image/planes.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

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

Image curvesImage(const Dictionary& dictionary) {
    const cv::Size cell(160, 96);
    constexpr int margin = 6;
    const auto columns = static_cast<int>(std::ceil(std::sqrt(dictionary.atomCount())));
    cv::Mat1b sheet(divideRoundingUp(dictionary.atomCount(), columns) * cell.height, columns * cell.width, 255);
    for (int k = 0; k < dictionary.atomCount(); ++k) {
        const cv::Point start(k % columns * cell.width + margin, k / columns * cell.height + cell.height / 2);
        const int length = cell.width - 2 * margin;
        std::vector<cv::Point> points;
        for (const std::uint8_t level : signedGreyLevels(dictionary.atom(k))) {
            points.push_back(
                start + cv::Point(static_cast<int>(points.size()) * length / std::max(1, dictionary.dimension() - 1),
                                  (128 - level) * (cell.height / 2 - margin) / 127));
        }
        cv::line(sheet, start, start + cv::Point(length, 0), 200);
        cv::polylines(sheet, points, false, 0, 1, cv::LINE_AA);
    }
    Image picture(sheet.cols, sheet.rows, 1, {.sampleType = SampleType::UInt8, .peak = 255});
    sheet.convertTo(asMat(picture, 0), CV_32F);
    return picture;
}

} // namespace patchlab
