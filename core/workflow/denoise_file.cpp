#include "core/workflow/denoise_file.h"

#include "core/support/stopwatch.h"
#include "core/workflow/record.h"

namespace patchlab {

Frames openFrames(const std::filesystem::path& path, Warnings& warnings, const std::optional<FileStamp>& stamp) {
    const auto reader = std::make_shared<ImageReader>(path, stamp);
    const std::size_t known = warnings.size();
    const StackAxes axes = reader->axes(warnings);
    // Pages that were described wrongly may be channels, so not even `Across::Pages` mixes them.
    const int count = reader->pageCount();
    return {count, warnings.size() == known ? axes : StackAxes({{AxisKind::Channel, count}}, count),
            [reader](int page, const Progress& progress) { return reader->read(page, progress); }};
}

FileOutcome denoisePages(const Pipeline& pipeline, int first, ImageWriter& writer, const Progress& progress, ImageWriter* removed) {
    FileOutcome outcome;
    for (int index = 0; index < writer.pageCount(); ++index) {
        const std::shared_ptr<const Image> input = pipeline.frames().page(first + index, progress); // Before the clock starts.
        const Stopwatch stopwatch;
        const DenoiseResult result = pipeline.render(first + index, {}, progress.step(index, writer.pageCount()));
        outcome.seconds += stopwatch.seconds();
        outcome.sigma = std::lerp(outcome.sigma, result.sigma, 1.0 / (index + 1));
        for (double Audit::* figure : {&Audit::flux, &Audit::removed, &Audit::suspect}) {
            outcome.audit.*figure = std::lerp(outcome.audit.*figure, result.audit.*figure, 1.0 / (index + 1));
        }
        outcome.noise = result.noise;
        if (pipeline.options().hotPixels) {
            outcome.hotPixels = outcome.hotPixels.value_or(0) + result.hotPixels.missingCount();
        }
        if (!result.notice.empty() && std::ranges::count(outcome.warnings, result.notice) == 0) {
            outcome.warnings.push_back(result.notice);
        }
        writer.write(result.image, progress.silent());
        if (removed != nullptr) {
            removed->write(removedPart(*input, result.image), progress.silent());
        }
    }
    if (removed != nullptr) {
        removed->commit(progress); // First, so that no result counts as done without it.
    }
    std::ranges::move(writer.commit(progress), std::back_inserter(outcome.warnings));
    return outcome;
}

Warnings saveDenoised(const Image& denoised, const std::filesystem::path& path, const Settings& settings,
                      const Progress& progress) {
    ImageWriter writer(path, 1, settings.save, settingsRecord(settings));
    writer.write(denoised, progress);
    return writer.commit(progress);
}

} // namespace patchlab
