#include "core/workflow/batch.h"

#include "core/denoise/plan.h"
#include "core/denoise/training.h"
#include "core/io/atomic_file.h"
#include "core/io/claim.h"
#include "core/io/image_pages.h"
#include "core/support/validation.h"
#include "core/workflow/denoise_file.h"
#include "core/workflow/frame_files.h"
#include "core/workflow/record.h"

#include <algorithm>

namespace patchlab {
namespace {

namespace fs = std::filesystem;

class BatchRun {
public:
    BatchRun(BatchOptions options, const BatchPlan& plan)
        : options_(std::move(options)), plan_(plan),
          record_(settingsRecord(options_.denoise, options_.save, options_.oneDictionary)) {
        if (options_.denoise.across == Across::Pages) {
            findSequences();
        }
    }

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
            if (item.refusal.empty() && item.exemption.empty()) {
                report.warnings = doubtsAbout(item.output, record_);
            }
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
            denoiseInto(report, progress);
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
    /// Learns from the plan's first page with any detail even if that is done, so that reruns and other processes
    /// agree.
    void learnForSeries(const Progress& progress) {
        DenoiseOptions& denoise = options_.denoise;
        const auto wanted = [&] { return options_.oneDictionary && !denoise.dictionary && denoise.strength > 0; };
        for (auto item = plan_.items.begin(); wanted() && item != plan_.items.end(); ++item) {
            try {
                ImageReader reader(item->input);
                for (int page = 0; wanted() && page < reader.pageCount(); ++page) {
                    DenoisePlan plan = planDenoising(reader.read(page, progress.silent()), denoise, progress.silent());
                    if (plan.dictionary != denoisingDct(settingsOf(denoise.method).training)) {
                        denoise.dictionary = std::move(plan.dictionary);
                    }
                }
            } catch (const FileError&) {
                continue; // The file's own turn reports this.
            }
        }
        options_.oneDictionary = false;
    }

    /// Under `Across::Pages`, numbered files of one page each are the frames of a stack.
    void findSequences() {
        std::vector<fs::path> inputs(plan_.items.size());
        std::ranges::transform(plan_.items, inputs.begin(), &BatchItem::input);
        for (const std::vector<std::size_t>& members : numberedSequences(inputs)) {
            std::vector<fs::path> files(members.size());
            std::ranges::transform(members, files.begin(), [&](std::size_t index) { return inputs[index]; });
            const auto count = static_cast<int>(files.size());
            const auto read = [files](int frame, const Progress& progress) {
                return ImageReader(files[frame]).read(0, progress.silent());
            };
            const auto sequence = std::make_shared<Sequence>(Sequence{{count, {}, read}});
            for (int frame = 0; frame < count && count > 1; ++frame) {
                frames_[files[frame]] = {sequence, frame};
            }
        }
    }

    FileOutcome denoiseItem(const FileReport& report, const Progress& progress) {
        if (!frames_.contains(report.input) || ImageReader(report.input).pageCount() > 1) {
            return denoiseFile(report.input, report.output, options_.denoise, options_.save, record_, progress);
        }
        if (std::error_code absent; fs::equivalent(report.input, report.output, absent)) {
            throw Error(
                fmt::format("{} cannot be replaced, as the frames beside it need it as it is", report.input.string()));
        }
        const auto& [sequence, frame] = frames_.at(report.input);
        if (!sequence->denoiser) {
            sequence->denoiser = std::make_unique<StackDenoiser>(sequence->stack, options_.denoise);
        }
        ImageWriter writer(report.output, 1, options_.save, record_);
        return denoisePages(sequence->stack, *sequence->denoiser, frame, 1, writer, options_.denoise, progress);
    }

    void denoiseInto(FileReport& report, const Progress& progress) {
        FileOutcome outcome = denoiseItem(report, progress);
        report.sigma = outcome.sigma;
        report.noise = outcome.noise;
        report.seconds = outcome.seconds;
        report.warnings = outcome.warnings;
        report.hotPixels = options_.denoise.hotPixels ? std::optional(outcome.hotPixels) : std::nullopt;
        lastDictionary = std::move(outcome.dictionary);
    }

    struct Sequence {
        Stack stack;
        std::unique_ptr<StackDenoiser> denoiser;
    };

    std::map<fs::path, std::pair<std::shared_ptr<Sequence>, int>> frames_;
    BatchOptions options_;
    const BatchPlan& plan_;
    std::string record_;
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
        return fmt::format("σ = {:.4g}, {}{}; {:.2f} s", file.sigma.value_or(0), file.noise,
                           file.hotPixels ? fmt::format("; {} hot pixels mended", *file.hotPixels) : "", file.seconds);
    }
    return file.status == FileStatus::Failed ? file.error : file.skipReason;
}

std::string summaryOf(std::span<const FileReport> files) {
    const auto count = [&](FileStatus status) { return std::ranges::count(files, status, &FileReport::status); };
    return fmt::format("{} done, {} skipped, {} failed", count(FileStatus::Done), count(FileStatus::Skipped),
                       count(FileStatus::Failed));
}

} // namespace patchlab
