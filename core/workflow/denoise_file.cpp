#include "core/workflow/denoise_file.h"

#include "core/support/stopwatch.h"
#include "core/workflow/record.h"

#include <algorithm>

namespace patchlab {

Stack openStack(const std::filesystem::path& path, Warnings& warnings, const std::optional<FileStamp>& stamp) {
    const auto reader = std::make_shared<ImageReader>(path, stamp);
    const std::size_t known = warnings.size();
    const StackAxes axes = reader->axes(warnings);
    // Pages that were described wrongly may be channels, so not even `Across::Pages` mixes them.
    const int count = reader->pageCount();
    return {count, warnings.size() == known ? axes : StackAxes({{AxisKind::Channel, count}}, count),
            [reader, mutex = std::make_shared<std::mutex>()](int page, const Progress& progress) {
                const std::scoped_lock lock(*mutex);
                return reader->read(page, progress.silent());
            }};
}

FileOutcome denoiseFile(const std::filesystem::path& input, const std::filesystem::path& output,
                        const DenoiseOptions& options, const SaveOptions& save, const std::string& record,
                        const Progress& progress, const std::optional<FileStamp>& stamp) {
    Warnings misfit;
    const Stack stack = openStack(input, misfit, stamp);
    ImageWriter writer(output, stack.pageCount, save, record);
    StackDenoiser denoiser(stack, options);
    FileOutcome outcome = denoisePages(stack, denoiser, 0, stack.pageCount, writer, options, progress);
    outcome.warnings.insert(outcome.warnings.end(), misfit.begin(), misfit.end());
    return outcome;
}

FileOutcome denoisePages(const Stack& stack, StackDenoiser& denoiser, int first, int count, ImageWriter& writer,
                         const DenoiseOptions& options, const Progress& progress) {
    FileOutcome outcome;
    for (int index = 0; index < count; ++index) {
        const Image page = stack.read(first + index, progress);
        const Stopwatch stopwatch;
        DenoiseResult result = denoiser.denoise(first + index, page, options, progress.step(index, count));
        outcome.seconds += stopwatch.seconds();
        outcome.sigma = std::lerp(outcome.sigma, result.sigma, 1.0 / (index + 1));
        outcome.hotPixels += result.hotPixels.missingCount();
        outcome.noise = result.noise;
        outcome.dictionary = std::move(result.dictionary);
        if (!result.notice.empty() && std::ranges::count(outcome.warnings, result.notice) == 0) {
            outcome.warnings.push_back(result.notice);
        }
        writer.write(result.image, progress.silent());
    }
    std::ranges::move(writer.commit(progress), std::back_inserter(outcome.warnings));
    return outcome;
}

Warnings saveDenoised(const Image& denoised, const std::filesystem::path& path, const DenoiseOptions& options,
                      const SaveOptions& save, const Progress& progress) {
    ImageWriter writer(path, 1, save, settingsRecord(options, save));
    writer.write(denoised, progress);
    return writer.commit(progress);
}

} // namespace patchlab
