#include "core/workflow/denoise_file.h"

#include "core/image/rounding.h"
#include "core/io/encoding.h"
#include "core/io/metadata/calibration.h"
#include "core/io/metadata/file_metadata.h"
#include "core/io/raw/raw.h"
#include "core/io/sample_types.h"
#include "core/support/stopwatch.h"

#include <cmath>
#include <fstream>
#include <map>
#include <utility>

namespace patchlab {
namespace {

/// Each channel of a stack has noise of its own, and its first page speaks for it.
bool needsFloats(const FileJob& job, int first, const Progress& progress) {
    constexpr double fewSteps = 2.5; // The deviation of six photons. What is left of such noise is far below a step.
    const Frames& frames = job.pipeline.frames();
    std::vector<int> pages = frames.axes().pagesAlong(first, {AxisKind::Channel});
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

/// A sharpened star or bead rises far beyond the range of a camera's numbers.
bool mayOutgrow(const Image& image, const DenoiseOptions& options) {
    const ImageInfo& info = image.info();
    return asksToSharpen(options) && !info.rgb && !isRaw(image) && !isFloatingPoint(info.sampleType) &&
           info.sampleType != SampleType::UInt8;
}

StackScale scaleOf(const FileJob& job, int first, int count, const ImageFormat& format, const Progress& progress) {
    const Frames& frames = job.pipeline.frames();
    const std::shared_ptr<const Image> like = frames.peek(first, progress);
    const std::optional<SampleType> asked = job.settings.save.sampleType;
    if (!asked && !job.settings.sameType && job.pipeline.options().strength > 0 && format.bits > 32 &&
        (mayOutgrow(*like, job.pipeline.options()) || needsFloats(job, first, progress))) {
        return {SampleType::Float};
    }
    const std::optional<SampleType> fitted =
        format.bits >= 32 ? std::nullopt : std::optional(format.bits == 8 ? SampleType::UInt8 : SampleType::UInt16);
    const std::optional<SampleType> type = asked ? asked : fitted;
    if (count == 1 || !type || !mayBeStretched(like->info(), *type)) {
        return {};
    }
    ValueRange range; // No result leaves the range of its input.
    for (int page = first; page < first + count; ++page) {
        const std::shared_ptr<const Image> image = frames.peek(page, progress);
        range = job.sharedScale == nullptr || image->bounds() == like->bounds() ? rangeOf(*image, range) : range;
    }
    const bool stretched = !knownPeak(like->info()) || like->info().offset != 0 || range.low < 0;
    return {!asked && stretched ? type : std::nullopt, range};
}

void chooseEncoding(const FileJob& job, ImageWriter& writer, Warnings& warnings, const Progress& progress) {
    const Frames& frames = job.pipeline.frames();
    const std::shared_ptr<const Image> first = frames.page(job.first, progress);
    if (writer.format().holds(Holds::SensorData) && !isRaw(*first)) {
        throw FileError("write", job.output, "only a camera RAW file can become a DNG");
    }
    writer.requireRoomFor(job.ready ? *job.ready : *first);
    if (job.sharedScale != nullptr && !*job.sharedScale) {
        *job.sharedScale = scaleOf(job, 0, frames.pageCount(), writer.format(), progress);
    }
    const StackScale scale = job.sharedScale != nullptr ? job.sharedScale->value()
                                                        : scaleOf(job, job.first, job.count, writer.format(), progress);
    if (scale.type) {
        writer.setSampleType(*scale.type);
    }
    if (scale.range) {
        writer.setRange(*scale.range);
    }
    if (scale.type == SampleType::Float) {
        warnings.emplace_back(
            mayOutgrow(*first, job.pipeline.options())
                ? "Sharpened points may pass the range of its whole numbers, so it was saved as floats."
                : "The noise spans so few steps that whole numbers would lose the signal, so it was saved as floats.");
    }
}

/// The bands of a spectrum are made together, and may lie far apart in the file. They wait on the disk for their turn.
class PagesInOrder {
public:
    explicit PagesInOrder(const FileJob& job) : job_(job) {}

    DenoiseResult render(int page, const Image& input, const Progress& progress) {
        if (auto early = waiting_.extract(page)) {
            auto& [result, place] = early.mapped();
            result.image = input;
            const std::span bytes = std::as_writable_bytes(result.image.samples());
            std::ifstream file(spool_.value().temporaryPath(), std::ios::binary);
            if (!file.seekg(place).read(std::bit_cast<char*>(bytes.data()), std::ssize(bytes))) {
                throw FileError("write", job_.output, "its temporary file could not be read");
            }
            return std::move(result);
        }
        DenoiseResult own = job_.pipeline.render(page, {}, progress);
        const std::vector<int> together = job_.pipeline.pagesWith(page);
        for (const int later : together) {
            if (later > page && later < job_.first + job_.count && together[1] > together[0] + 1) {
                AtomicFile& file = spool_ ? *spool_ : spool_.emplace(job_.output, true);
                DenoiseResult result = job_.pipeline.render(later, {}, progress.silent());
                const Image image = std::exchange(result.image, {});
                waiting_[later] = {std::move(result), static_cast<std::streamoff>(file.size())};
                file.append({std::bit_cast<const char*>(image.samples().data()), image.samples().size_bytes()});
            }
        }
        return own;
    }

private:
    const FileJob& job_;
    std::optional<AtomicFile> spool_; ///< Is never committed.
    std::map<int, std::pair<DenoiseResult, std::streamoff>> waiting_;
};

void addPage(const DenoiseResult& result, int index, bool mended, FileOutcome& outcome) {
    outcome.sigma = std::lerp(outcome.sigma, result.sigma, 1.0 / (index + 1));
    for (double Audit::* figure : {&Audit::flux, &Audit::removed, &Audit::suspect}) {
        outcome.audit.*figure = std::lerp(outcome.audit.*figure, result.audit.*figure, 1.0 / (index + 1));
    }
    outcome.audit.littleNoise = result.audit.littleNoise && (index == 0 || outcome.audit.littleNoise);
    outcome.audit.ofBlur = result.audit.ofBlur;
    outcome.noise = result.noise;
    outcome.dictionary = result.dictionary;
    outcome.psf = result.psf;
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

Image removedPartToSave(const Image& input, const Image& result) {
    Image removed = input.info().invertedFrom ? removedPart(result, input) : removedPart(input, result);
    if (const FileMetadata& metadata = metadataOf(input); !isRaw(input) && (metadata.tiff || metadata.fits)) {
        removed.info().metadata = input.info().metadata;
        removed.info().noData = input.info().noData ? std::optional<double>(NAN) : std::nullopt;
        dropCalibration(removed);
    }
    return removed;
}

FileOutcome denoiseToFile(const FileJob& job, const Progress& progress) {
    SaveOptions saving = job.settings.save;
    saving.overwrite = saving.overwrite || job.onlyRemoved;
    ImageWriter writer(job.output, job.count, saving, job.record);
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
    PagesInOrder pages(job);
    for (int index = 0; index < job.count && !job.ready; ++index) {
        const std::shared_ptr<const Image> input = job.pipeline.frames().page(job.first + index, progress);
        const Stopwatch stopwatch;
        const DenoiseResult result = inPlace ? job.pipeline.renderInPlace(progress)
                                             : pages.render(job.first + index, *input, progress.step(index, job.count));
        outcome.seconds += stopwatch.seconds();
        addPage(result, index, job.pipeline.options().hotPixels, outcome);
        writer.write(result.image, progress.silent());
        if (removed) {
            removed->write(removedPartToSave(*input, result.image), progress.silent());
        }
    }
    if (removed) {
        removed->commit(progress); // First, so that no result counts as done without it.
    }
    std::ranges::move(job.onlyRemoved ? Warnings{"It was there already, so only what was removed was saved."}
                                      : writer.commit(progress),
                      std::back_inserter(outcome.warnings));
    outcome.type = writer.storedType();
    return outcome;
}

} // namespace patchlab
