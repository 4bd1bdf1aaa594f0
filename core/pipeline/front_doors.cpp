#include "core/denoise/series.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/stages.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

Frames framesOf(const Series& series) {
    requireInRange("the number of times", series.times, 1, std::numeric_limits<int>::max());
    requireInRange("the number of depths", series.depths, 1, std::numeric_limits<int>::max() / series.times);
    const int count = series.times * series.depths;
    return {count, StackAxes({{AxisKind::Depth, series.depths}, {AxisKind::Time, series.times}}, count),
            [&series](int page, const Progress& /*progress*/) { return series.read(page); }};
}

} // namespace

DenoiseResult denoise(const Image& image, const DenoiseOptions& options, const Progress& progress) {
    const std::shared_ptr<const Image> lent(std::shared_ptr<void>(), &image);
    return Pipeline(Frames(lent), options).render(0, {}, progress);
}

void denoiseSeries(const Series& series, const DenoiseOptions& options,
                   const std::function<void(int page, DenoiseResult result)>& write, const Progress& progress) {
    const Pipeline pipeline(framesOf(series), options);
    for (int page = 0, count = pipeline.frames().pageCount(); page < count; ++page) {
        write(page, pipeline.render(page, {}, progress.step(page, count)));
    }
}

NoiseModel estimateSeriesNoise(const Series& series, const NoiseOptions& options, const Progress& progress) {
    const Frames frames = framesOf(series);
    const DenoiseOptions measuring{.channels = options.channels, .noiseRegion = options.region};
    const std::vector<int> pages = frames.axes().pagesAlong(0, {AxisKind::Time, AxisKind::Depth});
    Page page{pages.size() > 1 ? sampleOf(frames, frames.axes(), pages, measuring, progress)
                               : PageInput{frames.page(0)}};
    measureStage(page, measuring, progress);
    return page.noise.model;
}

} // namespace patchlab
