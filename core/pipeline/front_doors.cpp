#include "core/denoise/series.h"
#include "core/denoise/training.h"
#include "core/pipeline/pipeline.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

Frames lent(const Image& image) {
    return Frames(std::shared_ptr<const Image>(std::shared_ptr<void>(), &image));
}

NoiseModel noiseOfFirst(Frames frames, const NoiseOptions& options, const Progress& progress) {
    const DenoiseOptions measuring{
        .dictionary = denoisingDct(), .channels = options.channels, .noiseRegion = options.region};
    return Pipeline(std::move(frames), measuring).findings(0, progress).model;
}

} // namespace

Frames framesOf(const Series& series, int channels) {
    requireInRange("the number of times", series.times, 1, std::numeric_limits<int>::max());
    requireInRange("the number of depths", series.depths, 1, std::numeric_limits<int>::max() / series.times / channels);
    const int count = series.times * series.depths * channels;
    requireInRange("the step between slices", series.sliceStep, 1e-6, 1e6);
    StackAxes axes({{AxisKind::Channel, channels}, {AxisKind::Depth, series.depths}, {AxisKind::Time, series.times}},
                   count);
    axes.sliceStep = series.sliceStep;
    return {count, axes, [read = series.read](int page, const Progress& /*progress*/) { return read(page); }};
}

DenoiseResult denoise(const Image& image, const DenoiseOptions& options, const Progress& progress) {
    return Pipeline(lent(image), options).render(0, {}, progress);
}

void denoiseSeries(const Series& series, const DenoiseOptions& options,
                   const std::function<void(int page, DenoiseResult result)>& write, const Progress& progress) {
    const Pipeline pipeline(framesOf(series), options);
    for (int page = 0, count = pipeline.frames().pageCount(); page < count; ++page) {
        write(page, pipeline.render(page, {}, progress.step(page, count)));
    }
}

NoiseModel estimateNoise(const Image& image, const NoiseOptions& options, const Progress& progress) {
    return noiseOfFirst(lent(image), options, progress);
}

NoiseModel estimateSeriesNoise(const Series& series, const NoiseOptions& options, const Progress& progress) {
    return noiseOfFirst(framesOf(series), options, progress);
}

} // namespace patchlab
