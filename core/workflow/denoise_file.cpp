#include "core/workflow/denoise_file.h"

#include "core/image/rounding.h"
#include "core/io/raw/raw.h"
#include "core/io/sample_types.h"
#include "core/support/stopwatch.h"

#include <cmath>

namespace patchlab {
namespace {

/// Each channel of a stack has noise of its own, and its first page speaks for it.
bool needsFloats(const FileJob& job, const Progress& progress) {
    constexpr double fewSteps = 2.5; // The deviation of six photons. What is left of such noise is far below a step.
    const Frames& frames = job.pipeline.frames();
    std::vector<int> pages = frames.axes().pagesAlong(job.first, {AxisKind::Channel});
    pages.resize(std::min<std::size_t>({pages.size(), static_cast<std::size_t>(job.count), 8}));
    return std::ranges::any_of(pages, [&](int page) {
        const std::shared_ptr<const Image> image = frames.page(page, progress, static_cast<int>(pages.size()));
        if (isFloatingPoint(image->info().sampleType) || isRaw(*image) || !spansFewSteps(*image)) {
            return false;
        }
        const Findings found = job.pipeline.findings(page, progress.silent());
        return found.notice.empty() && found.sigma > 0 && found.sigma < fewSteps;
    });
}

void chooseEncoding(const FileJob& job, ImageWriter& writer, Warnings& warnings, const Progress& progress) {
    const Frames& frames = job.pipeline.frames();
    const std::shared_ptr<const Image> first = frames.page(job.first, progress);
    if (writer.format().holds(Holds::SensorData) && !isRaw(*first)) {
        throw FileError("write", job.output, "only a camera RAW file can become a DNG");
    }
    writer.requireRoomFor(job.ready ? *job.ready : *first);
    const std::optional<SampleType> asked = job.settings.save.sampleType;
    if (!asked && !job.settings.sameType && job.pipeline.options().strength > 0 && writer.format().bits > 32 &&
        needsFloats(job, progress)) {
        writer.setSampleType(SampleType::Float);
        warnings.emplace_back(
            "The noise spans so few steps that whole numbers would lose the signal, so it was saved as floats.");
    } else if (asked && job.count > 1 && mayBeStretched(first->info(), *asked)) {
        ValueRange range; // No result leaves the range of its input.
        for (int page = job.first; page < job.first + job.count; ++page) {
            range = rangeOf(*frames.peek(page, progress), range);
        }
        writer.setRange(range);
    }
}

void addPage(const DenoiseResult& result, int index, bool mended, FileOutcome& outcome) {
    outcome.sigma = std::lerp(outcome.sigma, result.sigma, 1.0 / (index + 1));
    for (double Audit::* figure : {&Audit::flux, &Audit::removed, &Audit::suspect}) {
        outcome.audit.*figure = std::lerp(outcome.audit.*figure, result.audit.*figure, 1.0 / (index + 1));
    }
    outcome.audit.littleNoise = result.audit.littleNoise && (index == 0 || outcome.audit.littleNoise);
    outcome.noise = result.noise;
    outcome.dictionary = result.dictionary;
    if (mended) {
        outcome.hotPixels = outcome.hotPixels.value_or(0) + result.hotPixels.missingCount();
    }
    if (!result.notice.empty() && std::ranges::count(outcome.warnings, result.notice) == 0) {
        outcome.warnings.push_back(result.notice);
    }
}

} // namespace

Frames openFrames(const std::filesystem::path& path, Warnings& warnings, const std::optional<FileStamp>& stamp) {
    const auto reader = std::make_shared<ImageReader>(path, stamp);
    const std::size_t known = warnings.size();
    const StackAxes axes = reader->axes(warnings);
    // Pages that were described wrongly may be channels, so not even `Across::Pages` mixes them.
    const int count = reader->pageCount();
    StackAxes apart({{AxisKind::Channel, count}}, count);
    apart.doubted = true;
    return {count, warnings.size() == known ? axes : apart,
            [reader](int page, const Progress& progress) { return reader->read(page, progress); }};
}

FileOutcome denoiseToFile(const FileJob& job, const Progress& progress) {
    ImageWriter writer(job.output, job.count, job.settings.save, job.record);
    std::optional<ImageWriter> removed;
    if (!job.removed.empty()) {
        removed.emplace(job.removed, job.count, SaveOptions{.overwrite = job.settings.save.overwrite}, job.record);
    }
    FileOutcome outcome;
    chooseEncoding(job, writer, outcome.warnings, progress);
    if (job.ready) {
        writer.write(*job.ready, progress);
    }
    const bool inPlace = job.soleUser && job.pipeline.frames().pageCount() == 1 && !removed;
    for (int index = 0; index < job.count && !job.ready; ++index) {
        const std::shared_ptr<const Image> input = job.pipeline.frames().page(job.first + index, progress);
        const Stopwatch stopwatch;
        const DenoiseResult result = inPlace
                                         ? job.pipeline.renderInPlace(progress)
                                         : job.pipeline.render(job.first + index, {}, progress.step(index, job.count));
        outcome.seconds += stopwatch.seconds();
        addPage(result, index, job.pipeline.options().hotPixels, outcome);
        writer.write(result.image, progress.silent());
        if (removed) {
            removed->write(removedPart(*input, result.image), progress.silent());
        }
    }
    if (removed) {
        removed->commit(progress); // First, so that no result counts as done without it.
    }
    std::ranges::move(writer.commit(progress), std::back_inserter(outcome.warnings));
    outcome.type = writer.storedType();
    return outcome;
}

} // namespace patchlab
