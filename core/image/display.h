#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <cstdint>
#include <vector>

namespace patchlab {

/// The values that are shown as black and as white.
struct DisplayRange {
    float black = 0;
    float white = 1;
    std::uint32_t tint =
        0; ///< The colour, as 0xRRGGBB, of a channel that is overlaid with others; zero for the usual one.

    bool operator==(const DisplayRange&) const = default;
};

/// One range for each channel but alpha.
using DisplayRanges = std::vector<DisplayRange>;

/// From the darkest to the brightest values, ignoring one pixel in a thousand at each end.
/// Red, green and blue share a range, which keeps the hue.
[[nodiscard]] DisplayRanges stretchedRanges(const Image& image);

/// From zero to the peak; the stretched ranges if there is no peak.
[[nodiscard]] DisplayRanges fullRanges(const Image& image);

/// Whether the image uses so little of a deep file's range, or lies so far outside it, that it needs stretching.
[[nodiscard]] bool needsStretch(const Image& image);

/// The image and copies of it at half, a quarter… of the size, so that any zoom costs about the same to draw.
class Pyramid {
public:
    explicit Pyramid(Image image, const Progress& progress = {});

    [[nodiscard]] const Image& image() const { return levels_.front(); }
    [[nodiscard]] const std::vector<Image>& levels() const { return levels_; }

private:
    std::vector<Image> levels_;
};

/// Writes `region` of `image`, minus `subtracted` if given, as rows of 0xAARRGGBB.
/// Channels that are not colours are overlaid in their tints, and dimmed so that together they reach white at most.
void renderRegion(const Image& image, const Image* subtracted, const Region& region, const DisplayRanges& ranges,
                  std::span<std::uint32_t> pixels);

/// Copies as much of `part` as lies in `whole` when its corner is there.
void paste(const Image& part, int x, int y, Image& whole);

/// The root mean square of the difference, on a sample of the pixels.
[[nodiscard]] double typicalDifference(const Image& first, const Image& second);

} // namespace patchlab
