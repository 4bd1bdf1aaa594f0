#include "core/workflow/batch.h"

#include "core/denoise/plan.h"
#include "core/io/atomic_file.h"
#include "core/io/claim.h"
#include "core/io/image_pages.h"
#include "core/support/stopwatch.h"
#include "core/support/validation.h"

#include <algorithm>

namespace patchlab {
namespace {

namespace fs = std::filesystem;

class BatchRun {
public:
    BatchRun(BatchOptions options, const BatchPlan& plan) : options_(std::move(options)), plan_(plan) {}

    [[nodiscard]] bool needsWork(const BatchItem& item) const {
        std::error_code unreadable;
        return item.refusal.empty() && item.exemption.empty() &&
               (!plan_.toFolder || options_.save.overwrite || !fs::exists(item.output, unreadable));
    }

    /// @throws Cancelled
    FileReport process(const BatchItem& item, const Progress& progress) {
        FileReport report{.input = item.input, .output = item.output, .error = item.refusal};
        if (!needsWork(item)) {
            report.status = item.refusal.empty() ? FileStatus::Skipped : FileStatus::Failed;
            report.skipReason = item.exemption.empty() ? report.skipReason : item.exemption;
            return report;
        }
        try {
            std::optional<Claim> claim;
            if (plan_.toFolder) {
                fs::create_directories(report.output.parent_path());
                if (claim.emplace(report.output).heldByAnother()) {
                    report.status = FileStatus::Skipped;
                    report.skipReason = "another process has it";
                    return report;
                }
            }
            learnForSeries(progress);
            denoiseFile(report, progress);
            report.status = FileStatus::Done;
        } catch (const Cancelled&) {
            throw;
        } catch (const FileExists& exists) {
            // In a folder, another process has finished this file meanwhile.
            report.status = plan_.toFolder ? FileStatus::Skipped : FileStatus::Failed;
            report.error = plan_.toFolder ? "" : exists.what();
        } catch (const std::bad_alloc&) {
            report.error = fmt::format("there is not enough memory for {}", item.input.string());
        } catch (const std::exception& failure) {
            report.error = failure.what();
        }
        return report;
    }

    std::optional<Dictionary> lastDictionary;

private:
    /// Learns from the plan's first usable image even if that is done, so that reruns and other processes agree.
    void learnForSeries(const Progress& progress) {
        for (const BatchItem& item : plan_.items) {
            if (!options_.oneDictionary || options_.denoise.dictionary) {
                return;
            }
            try {
                DenoisePlan learned = planDenoising(readImage(item.input), options_.denoise, progress.silent());
                if (learned.notice.empty()) {
                    options_.denoise.dictionary = std::move(learned.dictionary);
                }
            } catch (const FileError&) {
                continue; // The file's own turn reports this.
            }
        }
        options_.oneDictionary = false;
    }

    void denoiseFile(FileReport& report, const Progress& progress) {
        const auto denoisePage = [&](const Image& page, int index, const Progress& pageProgress) {
            const Stopwatch stopwatch;
            DenoiseResult result = denoise(page, options_.denoise, pageProgress);
            report.seconds += stopwatch.seconds();
            report.sigma = (report.sigma.value_or(0) * index + result.sigma) / (index + 1);
            report.noise = result.noise;
            if (!result.notice.empty() && std::ranges::count(report.warnings, result.notice) == 0) {
                report.warnings.push_back(result.notice);
            }

            lastDictionary = std::move(result.dictionary);
            return std::move(result.image);
        };
        const Warnings lost = transformPages(report.input, report.output, options_.save, progress, denoisePage);
        report.warnings.insert(report.warnings.end(), lost.begin(), lost.end());
    }

    BatchOptions options_;
    const BatchPlan& plan_;
};

} // namespace

BatchResult runBatch(const BatchPlan& plan, const BatchOptions& options, const BatchObserver& observer,
                     const Progress& progress) {
    validate(options.denoise);
    requireInRange("quality", options.save.quality, 1, 100);
    BatchRun run(options, plan);

    // Files that will be skipped take no time, and counting them would spoil the estimate of the time left.
    std::vector<double> workBefore{0};
    for (const BatchItem& item : plan.items) {
        workBefore.push_back(workBefore.back() + (run.needsWork(item) ? 1 : 0));
    }
    const double work = std::max(1.0, workBefore.back());

    BatchResult result;
    for (std::size_t index = 0; index < plan.items.size() && !progress.stopRequested(); ++index) {

        try {
            result.files.push_back(
                run.process(plan.items[index], progress.part(workBefore[index] / work, workBefore[index + 1] / work)));
        } catch (const Cancelled&) {
            break;
        }
        if (observer) {
            observer(result.files.back());
        }
    }
    result.dictionary = std::move(run.lastDictionary);
    return result;
}

std::string outcomeOf(const FileReport& file) {
    if (file.status == FileStatus::Done) {
        return fmt::format("σ = {:.4g}, {}; {:.2f} s", file.sigma.value_or(0), file.noise, file.seconds);
    }
    return file.status == FileStatus::Failed ? file.error : file.skipReason;
}

std::string summaryOf(std::span<const FileReport> files) {
    const auto count = [&](FileStatus status) { return std::ranges::count(files, status, &FileReport::status); };
    return fmt::format("{} done, {} skipped, {} failed", count(FileStatus::Done), count(FileStatus::Skipped),
                       count(FileStatus::Failed));
}

Warnings transformPages(const fs::path& input, const fs::path& output, const SaveOptions& options,
                        const Progress& progress, const std::function<Image(Image, int, const Progress&)>& change) {
    ImageReader reader(input);
    const int pages = reader.pageCount();
    ImageWriter writer(output, pages, options);
    for (int index = 0; index < pages; ++index) {
        const Progress pageProgress = progress.step(index, pages);
        const Image changed = change(reader.read(index, progress.silent()), index, pageProgress);
        writer.write(changed, progress.silent());
    }
    return writer.commit();
}

} // namespace patchlab
