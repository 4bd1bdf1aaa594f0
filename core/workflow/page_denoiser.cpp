#include "core/workflow/page_denoiser.h"

#include "core/denoise/method_table.h"
#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/hot_pixels.h"
#include "core/support/error.h"

namespace patchlab {
namespace {

Image joinedAsChannels(std::vector<Image> parts) {
    if (parts.size() == 1) {
        return std::move(parts.front());
    }
    ImageInfo info = parts.front().info();
    info.rgb = info.alpha = false;
    Image joined(parts.front().width(), parts.front().height(), static_cast<int>(parts.size()), info);
    for (int channel = 0; const Image& part : parts) {
        if (part.bounds() != joined.bounds() || part.channels() > 1) {
            throw Error("a composite needs grey pages of one size");
        }
        asMat(part, 0).convertTo(asMat(joined, channel++), CV_32F, 1, part.info().offset - info.offset);
    }
    return joined;
}

} // namespace

Image readPages(const Stack& stack, std::span<const int> pages, const Progress& progress) {
    std::vector<Image> parts(pages.size());
    std::ranges::transform(pages, parts.begin(), [&](int page) { return stack.read(page, progress); });
    return joinedAsChannels(std::move(parts));
}

PageDenoiser::PageDenoiser(std::shared_ptr<const Image> image, const DenoiseOptions& options,
                           const Progress& progress) {
    DenoisePlan plan = planDenoising(*image, options, progress);
    parts_.emplace_back(std::move(image), std::move(plan));
}

PageDenoiser::PageDenoiser(std::shared_ptr<const Image> image, const Stack& stack, StackDenoiser& denoiser,
                           std::span<const int> pages, const Progress& progress) {
    for (const int page : pages) {
        image = pages.size() > 1 ? std::make_shared<const Image>(stack.read(page, progress)) : image;
        parts_.emplace_back(image, denoiser.plan(page, *image, progress.step(parts_.size(), pages.size())));
    }
}

std::vector<std::pair<int, int>> PageDenoiser::findHotPixels(const Progress& progress) const {
    const auto& [image, plan] = parts_.front();
    const bool mended = plan.hotPixels.width() > 0;
    const Mask found = mended ? plan.hotPixels : hotMask(*image, findHotSamples(*image, plan.noise.model, 1, progress));
    std::vector<cv::Point> points;
    cv::findNonZero(asMat(found), points);
    std::vector<std::pair<int, int>> pixels(points.size());
    std::ranges::transform(points, pixels.begin(), [](cv::Point at) { return std::pair(at.x, at.y); });
    return pixels;
}

Image PageDenoiser::denoise(const Region& region, const DenoiseOptions& options, const Progress& progress) const {
    std::vector<Image> results;
    results.reserve(parts_.size());
    for (const auto& [image, plan] : parts_) {
        results.push_back(denoiseRegion(*image, region, plan, options, progress.step(results.size(), parts_.size())));
    }
    return joinedAsChannels(std::move(results));
}

DenoiseOptions planningOptions(DenoiseOptions options) {
    const DenoiseOptions usual;
    const auto effortOf = [&](Method method) {
        return std::pair(settingsOf(method).training, options.mask.any() && settingsOf(method).refinesHoles);
    };
    options.method = effortOf(options.method) == effortOf(usual.method) ? usual.method : options.method;
    options.strength = usual.strength;
    options.colourStrength = usual.colourStrength;
    options.keepGrain = usual.keepGrain;
    return options;
}

void tracePixel(const Stack& stack, StackDenoiser& denoiser, int page, int x, int y, const DenoiseOptions& options,
                const std::function<void(const TracePoint&)>& observer, const Progress& progress) {
    constexpr int reach = 30;
    const std::vector<int> line = lineThrough(stack, page);
    const auto middle = static_cast<int>(std::ranges::find(line, page) - line.begin());
    for (int step = 0; step <= 2 * reach; ++step) {
        const int frame = middle + (step % 2 == 0 ? -step / 2 : step / 2 + 1);
        if (frame < 0 || frame >= std::ssize(line)) {
            continue;
        }
        if (const Image image = stack.read(line[frame], progress); x < image.width() && y < image.height()) {
            const Image after =
                denoiseRegion(image, {x, y, 1, 1}, denoiser.plan(line[frame], image, progress), options, progress);
            observer({frame, image.at(x, y) + image.info().offset, after.at(0, 0) + image.info().offset});
        }
    }
}

} // namespace patchlab
