#include "core/denoise/windows.h"

namespace patchlab {

std::vector<StableRegion> stableWindows(const Image& image, const Stabiliser& stabiliser) {
    constexpr int side = 96;
    constexpr int most = 9;
    const int rows = std::min(3, divideRoundingUp(image.height(), side));
    const int across = std::min(most / rows, divideRoundingUp(image.width(), side));
    const int down = std::min(most / across, divideRoundingUp(image.height(), side));
    const cv::Size cell(image.width() / across, image.height() / down);
    const cv::Size size(std::min(side, cell.width), std::min(side, cell.height));
    std::vector<StableRegion> windows(std::size_t{1} * across * down);
    parallelFor(across * down, {}, [&](int index) {
        const cv::Point corner(index % across * cell.width, index / across * cell.height);
        windows[index] = stabiliser.stabilise(image, asRegion({corner + cv::Point(cell - size) / 2, size}));
    });
    return windows;
}

cv::Mat1b unusableIn(const StableRegion& window) {
    cv::Mat1b unusable = window.setAside.front().clone();
    for (const cv::Mat1b& channel : window.setAside) {
        unusable |= channel;
    }
    return unusable;
}

} // namespace patchlab
