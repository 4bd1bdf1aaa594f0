#include "core/image/sampling.h"

#include "core/image/gaps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace patchlab {

std::vector<Region> sampleRegions(const Image& image) {
    constexpr int side = 128;
    constexpr int count = 64;
    if (image.pixelCount() <= std::size_t{count} * side * side * 5 / 4) {
        return {image.bounds()};
    }
    const int width = std::min(side, image.width());
    const int height = std::min(side, image.height());
    const auto evenAcross = static_cast<int>(std::lround(std::sqrt(1.0 * count * image.width() / image.height())));
    const int across = std::clamp(evenAcross, 1, std::min(count, image.width() / width));
    const int down = std::clamp(count / across, 1, image.height() / height);
    std::vector<Region> regions;
    for (int row = 0; row < down; ++row) {
        for (int column = 0; column < across; ++column) {
            regions.push_back({static_cast<int>((column + 0.5) / across * (image.width() - width)),
                               static_cast<int>((row + 0.5) / down * (image.height() - height)), width, height});
        }
    }
    return regions;
}

std::vector<Region> tilesOf(const Region& region, int side) {
    std::vector<Region> tiles;
    for (int y = 0; y + side <= region.height; y += side) {
        for (int x = 0; x + side <= region.width; x += side) {
            tiles.push_back({region.x + x, region.y + y, side, side});
        }
    }
    return tiles;
}

std::vector<Region> sampleTiles(const Image& image, int side) {
    std::vector<Region> tiles;
    for (const Region& region : sampleRegions(image)) {
        std::ranges::copy(tilesOf(region, side), std::back_inserter(tiles));
    }
    return tiles;
}

std::vector<float> sampleValues(const Image& image, int channel) {
    constexpr std::size_t wanted = 4000;
    std::size_t stride = image.pixelCount() / wanted + 1;
    while (std::gcd(stride, 2 * static_cast<std::size_t>(image.width())) > 1) {
        ++stride; // Or only some of the columns would be met.
    }
    const std::span<const float> plane = image.plane(channel);
    const DataTest hasData(image, channel);
    std::vector<float> values;
    for (std::size_t i = 0; i < plane.size(); i += stride) {
        if (hasData(i)) {
            values.push_back(plane[i]);
        }
    }
    return values;
}

} // namespace patchlab
