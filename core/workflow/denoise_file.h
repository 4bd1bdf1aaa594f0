#pragma once

#include "core/io/image_pages.h"
#include "core/pipeline/parameters.h"
#include "core/pipeline/pipeline.h"

namespace patchlab {

struct FileOutcome {
    double sigma = 0; ///< The mean over the pages.
    std::string noise;
    double seconds = 0; ///< Without reading and writing.
    Warnings warnings;
    std::optional<std::size_t> hotPixels; ///< How many were mended in all pages, if they were looked for.
    SampleType type = SampleType::Float;  ///< Of the file.
    Audit audit;                          ///< The means over the pages, without a map.
    std::optional<Dictionary> dictionary; ///< Of the last page.
    Psf psf;                              ///< Likewise.
};

/// The pages of a file, which must have the `stamp` if one is given.
[[nodiscard]] Frames openFrames(const std::filesystem::path& path, Warnings& warnings,
                                const std::optional<FileStamp>& stamp = {});

/// How all pages of a stack are saved, so that they can be compared.
struct StackScale {
    std::optional<SampleType> type;  ///< If it is neither the input's nor asked for.
    std::optional<ValueRange> range; ///< If they are stretched.
};

/// Pages of a pipeline that become one file.
struct FileJob {
    Pipeline pipeline;
    Settings settings;
    std::filesystem::path output;
    std::string record;
    int first = 0;
    int count = pipeline.frames().pageCount();
    std::filesystem::path removed;      ///< For what was taken away, if that is wanted.
    std::shared_ptr<const Image> ready; ///< The result for one page or a part of it, if it is there already.
    bool soleUser = false;              ///< Nothing else uses the pipeline's frames, so a result may replace its input.
    bool onlyRemoved = false;           ///< The output is there already, and stays.
    /// If the pipeline's other pages become other files: the scale of all, which the first job finds.
    std::optional<StackScale>* sharedScale = nullptr;
};

/// The input minus the result, as those see them who open both files, with the input's axes and coordinates.
[[nodiscard]] Image removedPartToSave(const Image& input, const Image& result);

/// Denoises the pages, holding few at a time, and saves them in one sample type and scale.
FileOutcome denoiseToFile(const FileJob& job, const Progress& progress);

} // namespace patchlab
