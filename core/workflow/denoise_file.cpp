#include "core/workflow/denoise_file.h"

#include "core/support/stopwatch.h"
#include "core/workflow/record.h"

#include <algorithm>

namespace patchlab {

FileOutcome denoisePages(ImageReader& reader, ImageWriter& writer, const DenoiseOptions& options,
                         const Progress& progress) {
    FileOutcome outcome;
    for (int index = 0; index < reader.pageCount(); ++index) {
        const Image page = reader.read(index, progress.silent());
        const Stopwatch stopwatch;
        DenoiseResult result = denoise(page, options, progress.step(index, reader.pageCount()));
        outcome.seconds += stopwatch.seconds();
        outcome.sigma = std::lerp(outcome.sigma, result.sigma, 1.0 / (index + 1));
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
