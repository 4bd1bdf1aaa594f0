#include "core/workflow/batch.h"

#include "core/denoise/training.h"
#include "core/io/claim.h"
#include "core/workflow/frame_files.h"
#include "core/workflow/record.h"

#include <map>
#include <utility>

namespace patchlab {
namespace {

namespace fs = std::filesystem;

Warnings doubtsAbout(Occupant occupant) {
    static const std::map<Occupant, std::string> doubts{
        {Occupant::OtherSettings, "It was not made by this version with these settings"},
        {Occupant::Unsigned, "It does not record its input, so its origin is unknown"},
        {Occupant::Foreign, "It has no record of this program, so its origin is unknown"}};
    return doubts.contains(occupant) ? Warnings{doubts.at(occupant) + "; overwrite it to make it again."} : Warnings();
}

Settings settingsFor(const BatchItem& item, Settings settings) {
    if (item.options) {
        const std::optional<Dictionary> shared = settings.denoise.dictionary;
        settings.denoise = *item.options;
        settings.denoise.dictionary = item.options->dictionary ? item.options->dictionary : shared;
    }
    return settings;
}

/// A damaged frame fails in its own turn. To the others it is a picture of another size, which they pass over.
struct Sequence {
    std::vector<fs::path> files;
    std::map<int, std::string> failures;
    std::optional<StackScale> scale;

    Image read(int frame, const Progress& progress) {
        try {
            return ImageReader(files[frame]).read(0, progress);
        } catch (const FileError& failure) {
            failures[frame] = failure.what();
            return {1, 1};
        }
    }
};

class BatchRun {
public:
    BatchRun(Settings settings, const BatchPlan& plan) : asked_(std::move(settings)), settings_(asked_), plan_(plan) {}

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
        try {
            const std::string record = settingsRecord(settingsFor(item, asked_), item.input);
            const Occupant occupant = needsWork(item) ? Occupant::Result : occupantOf(item.output, record);
            const bool redo = occupant == Occupant::CutShort;
            if (occupant == Occupant::OtherInput) {
                throw Error(fmt::format(
                    "{} is the result of another input than {}; choose another folder or a suffix, or overwrite it",
                    item.output.string(), item.input.string()));
            }
            const bool owesRemoved = !item.removed.empty() && !fs::exists(item.removed);
            if (!needsWork(item) && !redo && (!owesRemoved || occupant != Occupant::Result)) {
                Warnings doubts = doubtsAbout(occupant);
                doubts.resize(doubts.size() + (owesRemoved ? 1 : 0),
                              "What was removed from it is not known, and was not saved.");
                return report(Skipped, occupant <= Occupant::OtherSettings ? "already done" : "it is there already",
                              {.warnings = doubts});
            }
            const bool onlyRemoved = !needsWork(item) && !redo;
            std::optional<Claim> claim;
            if (plan_.toFolder) {
                fs::create_directories(item.output.parent_path());
                if (claim.emplace(item.output).heldByAnother()) {
                    return report(Skipped, "another process has it");
                }
            }
            learnForSeries(progress);
            findSequences();
            return report(Done, {}, denoiseItem(item, record, redo, onlyRemoved, progress));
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

    /// Learns from the plan's first page with any detail even if that is done, so that reruns and other processes
    /// agree.
    void learnForSeries(const Progress& progress) {
        DenoiseOptions alone = settings_.denoise;
        alone.across = Across::None;
        const auto wanted = [&] {
            return settings_.oneDictionary && !settings_.denoise.dictionary && alone.strength > 0;
        };
        for (auto item = plan_.items.begin(); wanted() && item != plan_.items.end(); ++item) {
            if (!item->exemption.empty()) {
                continue;
            }
            try {
                Warnings unsaid;
                const Pipeline pipeline(openFrames(item->input, unsaid), alone);
                for (int page = 0; wanted() && page < pipeline.frames().pageCount(); ++page) {
                    if (Dictionary learned = pipeline.findings(page, progress.silent()).dictionary;
                        learned != denoisingDct(settingsOf(alone.method).training)) {
                        settings_.denoise.dictionary = std::move(learned);
                    }
                }
            } catch (const Cancelled&) {
                throw;
            } catch (const std::exception&) {
                continue; // The file's own turn reports this.
            }
        }
        settings_.oneDictionary = false;
        lastDictionary = lastDictionary ? lastDictionary : settings_.denoise.dictionary;
    }

    std::optional<Dictionary> lastDictionary;

private:
    /// Under `Across::Pages`, numbered files of one page each are the frames of a stack.
    void findSequences() {
        if (std::exchange(sequencesFound_, true) || settings_.denoise.across != Across::Pages) {
            return;
        }
        std::vector<fs::path> inputs;
        for (const BatchItem& item : plan_.items) {
            if (item.exemption.empty()) {
                inputs.push_back(item.input);
            }
        }
        for (const std::vector<std::size_t>& members : numberedSequences(inputs)) {
            const auto sequence = std::make_shared<Sequence>();
            std::vector<fs::path>& files = sequence->files;
            std::ranges::transform(members, std::back_inserter(files),
                                   [&](std::size_t index) { return inputs[index]; });
            // The first frame says what size the sequence has.
            while (files.size() > 1 && (sequence->read(0, {}), sequence->failures.erase(0) > 0)) {
                files.erase(files.begin());
            }
            const auto count = static_cast<int>(files.size());
            const Pipeline pipeline({count, {}, std::bind_front(&Sequence::read, sequence)}, settings_.denoise);
            for (int frame = 0; frame < count && count > 1; ++frame) {
                frames_.try_emplace(files[frame], pipeline, frame, sequence);
            }
        }
    }

    FileOutcome denoiseItem(const BatchItem& item, const std::string& record, bool redo, bool onlyRemoved,
                            const Progress& progress) {
        Warnings notes(redo ? 1 : 0, "It was empty or cut short, and was made again.");
        const Frames own = openFrames(item.input, notes);
        const Settings settings = settingsFor(item, settings_);
        FileJob job{Pipeline(own, settings.denoise), settings, item.output, record};
        job.settings.save.overwrite = settings_.save.overwrite || redo;
        job.removed = item.removed;
        job.onlyRemoved = onlyRemoved;
        job.soleUser = true;
        if (frames_.contains(item.input) && !item.options && own.pageCount() == 1) {
            if (std::error_code absent; fs::equivalent(item.input, item.output, absent)) {
                throw Error(fmt::format("{} cannot be replaced, as the frames beside it need it as it is",
                                        item.input.string()));
            }
            job.soleUser = false;
            std::shared_ptr<Sequence> sequence;
            std::tie(job.pipeline, job.first, sequence) = frames_.at(item.input);
            if (std::ignore = job.pipeline.frames().page(job.first, progress); sequence->failures.contains(job.first)) {
                throw Error(sequence->failures.at(job.first));
            }
            job.sharedScale = &sequence->scale;
        }
        if (own.pageCount() > 2 && own.axes().regular() &&
            own.axes().pagesAlong(0, {AxisKind::Time, AxisKind::Depth, AxisKind::Channel}).size() == 1 &&
            settings_.denoise.across == Across::Auto && settings_.denoise.strength > 0 &&
            job.pipeline.pagesWith(0, progress).size() == 1) {
            notes.emplace_back("Its pages were denoised apart. If they are frames of one scene, --across pages lets "
                               "them help each other.");
        }
        if (plan_.toFolder && !job.removed.empty()) {
            fs::create_directories(job.removed.parent_path());
            if (fs::exists(job.removed) && !job.settings.save.overwrite) {
                // An interrupted run may have left this part without its result.
                occupantOf(job.removed, record) == Occupant::Result ? fs::remove(job.removed)
                                                                    : throw Error(FileExists(job.removed).what());
            }
        }
        FileOutcome outcome = denoiseToFile(job, progress);
        outcome.warnings.insert(outcome.warnings.end(), notes.begin(), notes.end());
        if (asksToSharpen(settings.denoise) && outcome.psf.empty() && settings.denoise.strength > 0) {
            outcome.warnings.emplace_back("No blur was found in it, so it was not sharpened.");
        }
        lastDictionary = std::exchange(outcome.dictionary, {}); // The reports of a long run stay small.
        return outcome;
    }

    Settings asked_;
    Settings settings_; ///< With the dictionary that all share.
    const BatchPlan& plan_;
    bool sequencesFound_ = false;
    /// Those still to do, so that a sequence ends with its last.
    std::map<fs::path, std::tuple<Pipeline, int, std::shared_ptr<Sequence>>> frames_;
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
            BatchItem item = plan.items[index];
            if (plan.atTurn) {
                plan.atTurn(item);
            }
            result.files.push_back(
                run.process(item, progress.part(workBefore[index] / work, workBefore[index + 1] / work)));
        } catch (const Cancelled&) {
            break;
        }
        if (observer) {
            observer(result.files.back());
        }
    }
    if (!progress.stopRequested()) {
        run.learnForSeries(progress); // A run that finds all files done may still owe the dictionary.
    }
    result.dictionary = std::move(run.lastDictionary);
    return result;
}

std::string outcomeOf(const FileReport& file, std::string_view howToMark) {
    const FileOutcome& done = file.outcome;
    const std::string mended = done.hotPixels ? fmt::format("; {} hot pixels mended", *done.hotPixels) : "";
    const std::string offer =
        done.audit.littleNoise ? fmt::format(" (if you see noise, mark a plain area {})", howToMark) : "";
    const std::string blur =
        done.psf.empty() ? "" : fmt::format("; a blur of {:.2g} pixels undone", done.psf.deviation());
    return file.status == FileStatus::Done ? fmt::format("σ = {:.4g}, {}{}{}; {}{}; {:.2f} s", done.sigma, done.noise,
                                                         mended, blur, describe(done.audit), offer, done.seconds)
                                           : file.reason;
}

std::string summaryOf(std::span<const FileReport> files) {
    const auto count = [&](FileStatus status) { return std::ranges::count(files, status, &FileReport::status); };
    return fmt::format("{} done, {} skipped, {} failed", count(FileStatus::Done), count(FileStatus::Skipped),
                       count(FileStatus::Failed));
}

} // namespace patchlab
