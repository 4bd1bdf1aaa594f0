#pragma once

#include "core/denoise/stack.h"

namespace patchlab {

/// One page of a stack, or several as the channels of one image.
[[nodiscard]] Image readPages(const Stack& stack, std::span<const int> pages, const Progress& progress);

/// A picture in view, planned once so that any region of it can be denoised with any method and strengths.
class PageDenoiser {
public:
    /// For an image that stands alone.
    PageDenoiser(std::shared_ptr<const Image> image, const DenoiseOptions& options, const Progress& progress);
    /// For what `readPages` gave. The result is that of saving the stack.
    PageDenoiser(std::shared_ptr<const Image> image, const Stack& stack, StackDenoiser& denoiser,
                 std::span<const int> pages, const Progress& progress);

    /// That of the first page.
    [[nodiscard]] const DenoisePlan& plan() const { return parts_.front().second; }
    [[nodiscard]] Image denoise(const Region& region, const DenoiseOptions& options, const Progress& progress) const;

    /// Where the first part has hot pixels, as x and y, whether or not they are mended.
    [[nodiscard]] std::vector<std::pair<int, int>> findHotPixels(const Progress& progress) const;

private:
    std::vector<std::pair<std::shared_ptr<const Image>, DenoisePlan>> parts_;
};

/// The options without those that `PageDenoiser::denoise` takes. While these are equal, a plan holds.
[[nodiscard]] DenoiseOptions planningOptions(DenoiseOptions options);

/// One pixel's first channel in one frame.
struct TracePoint {
    int frame = 0;
    double before = 0;
    double after = 0;
};

/// Follows a pixel through the frames around `page`, the nearest first.
void tracePixel(const Stack& stack, StackDenoiser& denoiser, int page, int x, int y, const DenoiseOptions& options,
                const std::function<void(const TracePoint&)>& observer, const Progress& progress);

} // namespace patchlab
