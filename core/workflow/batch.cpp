#include "core/workflow/batch.h"

#include "core/denoise/training.h"
#include "core/io/claim.h"
#include "core/workflow/frame_files.h"
#include "core/workflow/record.h"

#include <map>

namespace patchlab {
namespace {

namespace fs = std::filesystem;

class BatchRun {
public:
    BatchRun(Settings settings, const BatchPlan& plan)
        : settings_(std::move(settings)), plan_(plan), record_(settingsRecord(settings_)) {}

    [[nodiscard]] bool needsWork(const BatchItem& item) const {
        std::error_code unreadable;
        return item.refusal.empty() && item.exemption.empty() &&
               (!plan_.toFolder || settings_.save.overwrite || !fs::exists(item.output, unreadable));
    }

    /// @throws Cancelled
    FileReport process(const BatchItem& item, const Progress& progress) {
        const auto report = [&](FileStatus status, std::string reason, FileOutcome outcome = {}) {
            frames_.erase(item.input);
            return FileReport{item.input, item.output, status, std::move(reason), std::move(outcome)};
        };
        using enum FileStatus;
        if (!item.refusal.empty() || !item.exemption.empty()) {
            return item.refusal.empty() ? report(Skipped, item.exemption) : report(Failed, item.refusal);
        }
        if (!needsWork(item)) {
            return report(Skipped, "already done", {.warnings = doubtsAbout(item.output, record_)});
        }
        try {
            std::optional<Claim> claim;
            if (plan_.toFolder) {
                fs::create_directories(item.output.parent_path());
                if (claim.emplace(item.output).heldByAnother()) {
                    return report(Skipped, "another process has it");
                }
            }
            learnForSeries(progress);
            findSequences();
            return report(Done, {}, denoiseItem(item, progress));
        } catch (const Cancelled&) {
            throw;
        } catch (const FileExists& exists) {
            // In a folder, another process has finished this file meanwhile.
            return plan_.toFolder ? report(Skipped, "already done") : report(Failed, exists.what());
        } catch (const std::bad_alloc&) {
            return report(Failed, fmt::format("there is not enough memory for {}", item.input.string()));
        } catch (const std::exception& failure) {
            return report(Failed, failure.what());
        }
    }

    std::optional<Dictionary> lastDictionary;

private:
    /// Learns from the plan's first page with any detail even if that is done, so that reruns and other processes
    /// agree.
    void learnForSeries(const Progress& progress) {
        DenoiseOptions alone = settings_.denoise;
        alone.across = Across::None;
        const auto wanted = [&] {
            return settings_.oneDictionary && !settings_.denoise.dictionary && alone.strength > 0;
        };
        for (auto item = plan_.items.begin(); wanted() && item != plan_.items.end(); ++item) {
            try {
                Warnings unsaid;
                const Pipeline pipeline(openFrames(item->input, unsaid), alone);
                for (int page = 0; wanted() && page < pipeline.frames().pageCount(); ++page) {
                    if (Dictionary learned = pipeline.findings(page, progress.silent()).dictionary;
                        learned != denoisingDct(settingsOf(alone.method).training)) {
                        settings_.denoise.dictionary = std::move(learned);
                    }
                }
            } catch (const FileError&) {
                continue; // The file's own turn reports this.
            }
        }
        settings_.oneDictionary = false;
    }

    /// Under `Across::Pages`, numbered files of one page each are the frames of a stack.
    void findSequences() {
        if (std::exchange(sequencesFound_, true) || settings_.denoise.across != Across::Pages) {
            return;
        }
        std::vector<fs::path> inputs(plan_.items.size());
        std::ranges::transform(plan_.items, inputs.begin(), &BatchItem::input);
        for (const std::vector<std::size_t>& members : numberedSequences(inputs)) {
            std::vector<fs::path> files(members.size());
            std::ranges::transform(members, files.begin(), [&](std::size_t index) { return inputs[index]; });
            const auto count = static_cast<int>(files.size());
            const auto read = [files](int frame, const Progress& progress) {
                return ImageReader(files[frame]).read(0, progress);
            };
            const Pipeline pipeline({count, {}, read}, settings_.denoise);
            for (int frame = 0; frame < count && count > 1; ++frame) {
                frames_.try_emplace(files[frame], pipeline, frame);
            }
        }
    }

    FileOutcome denoiseItem(const BatchItem& item, const Progress& progress) {
        Warnings misfit;
        const Frames own = openFrames(item.input, misfit);
        const bool isFrame = frames_.contains(item.input) && own.pageCount() == 1;
        if (std::error_code absent; isFrame && fs::equivalent(item.input, item.output, absent)) {
            throw Error(
                fmt::format("{} cannot be replaced, as the frames beside it need it as it is", item.input.string()));
        }
        const auto [pipeline, first] =
            isFrame ? frames_.at(item.input) : std::pair(Pipeline(own, settings_.denoise), 0);
        ImageWriter writer(item.output, own.pageCount(), settings_.save, record_);
        std::optional<ImageWriter> removed;
        if (!item.removed.empty()) {
            if (plan_.toFolder) {
                fs::create_directories(item.removed.parent_path());
            }
            removed.emplace(item.removed, own.pageCount(), SaveOptions{.overwrite = settings_.save.overwrite}, record_);
        }
        FileOutcome outcome = denoisePages(pipeline, first, writer, progress, removed ? &*removed : nullptr);
        outcome.warnings.insert(outcome.warnings.end(), misfit.begin(), misfit.end());
        lastDictionary = pipeline.findings(first + own.pageCount() - 1).dictionary;
        return outcome;
    }

    Settings settings_;
    const BatchPlan& plan_;
    std::string record_;
    bool sequencesFound_ = false;
    std::map<fs::path, std::pair<Pipeline, int>> frames_; ///< Those still to do, so that a sequence ends with its last.
};

} // namespace

BatchResult runBatch(const BatchPlan& plan, const Settings& settings, const BatchObserver& observer,
                     const Progress& progress) {
    validate(settings.denoise);
    BatchRun run(settings, plan);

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
    const FileOutcome& done = file.outcome;
    const std::string mended = done.hotPixels ? fmt::format("; {} hot pixels mended", *done.hotPixels) : "";
    return file.status == FileStatus::Done
               ? fmt::format("σ = {:.4g}, {}{}; {}; {:.2f} s", done.sigma, done.noise, mended, describe(done.audit), done.seconds)
               : file.reason;
}

std::string summaryOf(std::span<const FileReport> files) {
    const auto count = [&](FileStatus status) { return std::ranges::count(files, status, &FileReport::status); };
    return fmt::format("{} done, {} skipped, {} failed", count(FileStatus::Done), count(FileStatus::Skipped),
                       count(FileStatus::Failed));
}

} // namespace patchlab
