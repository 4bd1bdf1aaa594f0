#include "core/denoise/series.h"

#include "core/denoise/stack.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

Stack stackOf(const Series& series) {
    requireInRange("the number of times", series.times, 1, std::numeric_limits<int>::max());
    requireInRange("the number of depths", series.depths, 1, std::numeric_limits<int>::max() / series.times);
    const int count = series.times * series.depths;
    return {count, StackAxes({{AxisKind::Depth, series.depths}, {AxisKind::Time, series.times}}, count),
            [&series](int page, const Progress& /*progress*/) { return series.read(page); }};
}

} // namespace

void denoiseSeries(const Series& series, const DenoiseOptions& options,
                   const std::function<void(int page, DenoiseResult result)>& write, const Progress& progress) {
    validate(options);
    const Stack stack = stackOf(series);
    StackDenoiser denoiser(stack, options);
    for (int page = 0; page < stack.pageCount; ++page) {
        DenoiseResult result = denoiser.denoise(page, series.read(page), options, progress.step(page, stack.pageCount));
        write(page, std::move(result));
    }
}

NoiseModel estimateSeriesNoise(const Series& series, const NoiseOptions& options, const Progress& progress) {
    const Stack stack = stackOf(series);
    return stack.pageCount == 1 ? estimateNoise(series.read(0), options, progress)
                                : measureSeries(stack, options, progress);
}

} // namespace patchlab
