#include "core/workflow/stack_views.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/pipeline/neighbours.h"
#include "core/repair/hot_pixels.h"
#include "core/support/error.h"

namespace patchlab {

Image composite(std::span<const int> pages, const std::function<Image(int page)>& imageOf) {
    Image first = imageOf(pages.front());
    if (pages.size() == 1) {
        return first;
    }
    ImageInfo info = first.info();
    info.rgb = info.alpha = false;
    Image joined(first.width(), first.height(), static_cast<int>(pages.size()), info);
    for (int channel = 0; channel < joined.channels(); ++channel) {
        const Image part = channel == 0 ? first : imageOf(pages[channel]);
        if (part.bounds() != joined.bounds() || part.channels() > 1) {
            throw Error("a composite needs grey pages of one size");
        }
        asMat(part, 0).convertTo(asMat(joined, channel), CV_32F, 1, part.info().offset - info.offset);
    }
    return joined;
}

std::vector<std::pair<int, int>> findHotPixels(const Pipeline& pipeline, int page, const Progress& progress) {
    const Findings found = pipeline.findings(page, progress.silent());
    const std::shared_ptr<const Image> image = pipeline.frames().page(page, progress);
    const Mask hot =
        pipeline.options().hotPixels ? found.hotPixels : hotMask(*image, findHotSamples(*image, found.model, progress));
    std::vector<cv::Point> points;
    cv::findNonZero(asMat(hot), points);
    std::vector<std::pair<int, int>> pixels(points.size());
    std::ranges::transform(points, pixels.begin(), [](cv::Point at) { return std::pair(at.x, at.y); });
    return pixels;
}

TracePoint apertureSums(const Image& input, const Region& aperture, const Image& result, const Region& covered) {
    const cv::Mat1b known = gapsOf(input, 0, aperture) == 0;
    const auto sum = [&](const cv::Mat1f& values) {
        return cv::countNonZero(known) * (cv::mean(values, known)[0] + input.info().offset);
    };
    return {0, sum(asMat(input, 0)(asRect(aperture))), sum(asMat(result, 0)(asRect(aperture) - asRect(covered).tl()))};
}

void traceAperture(const Pipeline& pipeline, int page, const Region& aperture,
                   const std::function<void(const TracePoint&)>& observer, const Progress& progress) {
    constexpr int reach = 30;
    const Frames& frames = pipeline.frames();
    const std::vector<int> line = pagesAround(axesFor(frames, Across::Pages), page, frames.pageCount());
    const auto middle = static_cast<int>(std::ranges::find(line, page) - line.begin());
    const Pipeline apart = pipeline.with(pipeline.options()); // So that the page in view stays analysed.
    for (int step = 0; step <= 2 * reach; ++step) {
        const int frame = middle + (step % 2 == 0 ? -step / 2 : step / 2 + 1);
        if (frame < 0 || frame >= std::ssize(line)) {
            continue;
        }
        if (const auto image = frames.page(line[frame], progress);
            (asRect(aperture) & asRect(image->bounds())) == asRect(aperture)) {
            TracePoint point =
                apertureSums(*image, aperture, apart.render(line[frame], aperture, progress).image, aperture);
            point.frame = frame;
            observer(point);
        }
    }
}

} // namespace patchlab
