#include "ui/model/run_list.h"

#include "core/io/dictionary_file.h"
#include "core/support/error.h"
#include "core/support/stopwatch.h"
#include "ui/model/paths.h"

#include <QFileInfo>

namespace patchlab::ui {

RunList::RunList(Document& document, QObject* parent) : QObject(parent), document_(document) {
    connect(&document, &Document::sourceChanged, this, [this] {
        runs_.clear();
        jobs_.cancel();
        emit changed();
    });
    connect(&document.jobs(), &JobRunner::ended, this, [this] { whenDocumentReady_ = {}; });
    connect(&document.jobs(), &JobRunner::finished, this, [this] {
        if (whenDocumentReady_) {
            std::exchange(whenDocumentReady_, {})();
        }
    });
    connect(&jobs_, &JobRunner::ended, this, &RunList::dropUnstarted);
}

const Run* RunList::selected() const {
    const auto run = std::ranges::find(runs_, selectedId_, &Run::id);
    return run != runs_.end() ? &*run : runs_.empty() ? nullptr : &runs_.back();
}

Run* RunList::find(int id) {
    const auto run = std::ranges::find(runs_, id, &Run::id);
    return run != runs_.end() ? &*run : nullptr;
}

void RunList::select(int id) {
    if (std::exchange(selectedId_, id) != id) {
        emit changed();
    }
}

void RunList::setPinned(int id, bool pinned) {
    if (Run* run = find(id)) {
        run->pinned = pinned;
        emit changed();
    }
}

void RunList::restore(const std::vector<RunRecord>& records) {
    runs_.clear();
    selectedId_ = nextId_;
    for (const RunRecord& record : records) {
        const bool sameNoise = record.settings.addedSigma == document_.input().addedSigma;
        append(record, sameNoise ? document_.input().picture : nullptr);
        runs_.back().pinned = true;
    }
    if (!runs_.empty()) {
        completeRuns();
        emit restored();
    }
    emit changed();
}

QString RunList::obstacleTo(const std::vector<RunSettings>& settings) const {
    if (!document_.hasImage()) {
        return tr("Open an image first.");
    }
    if (std::ranges::count(runs_, true, &Run::pinned) + std::ssize(settings) > maxRuns) {
        return tr("At most %1 runs can be compared. Unpin one first.").arg(maxRuns);
    }
    try {
        for (const RunSettings& one : settings) {
            validate(one.recipe.learning);
        }
    } catch (const Error& invalid) {
        return invalid.what();
    }
    return {};
}

void RunList::start(std::vector<RunSettings> settings, const QString& name) {
    if (document_.jobs().busy()) {
        whenDocumentReady_ = [this, settings, name] { start(settings, name); };
        return;
    }
    if (const QString obstacle = obstacleTo(settings); !obstacle.isEmpty()) {
        emit jobs_.failed(obstacle);
        return;
    }
    std::erase_if(runs_, [](const Run& run) { return !run.pinned; });
    selectedId_ = nextId_;
    for (RunSettings& one : settings) {
        one.addedSigma = document_.input().addedSigma;
        const LearningOptions& learning = one.recipe.learning;
        const QString ownName = !name.isEmpty()     ? name
                                : learning.adaptive ? tr("Adaptive")
                                                    : tr("S = %1").arg(learning.sparsity);
        append({.name = ownName.toStdString(), .settings = one}, document_.input().picture);
    }
    completeRuns();
    emit started();
    emit changed();
}

void RunList::startWithDictionary(const QString& path, const RunSettings& settings) {
    jobs_.start([this, path, settings](const Job& job) {
        RunSettings fixed = settings;
        fixed.recipe = {.learning = {.sparsity = 1, .iterations = 0, .start = readDictionary(toPath(path))}};
        job.post([this, path, fixed] { start({fixed}, QFileInfo(path).fileName()); });
    });
}

void RunList::append(RunRecord record, Picture input) {
    const std::string plainName = record.name;
    for (int copy = 2; std::ranges::count(runs_, QString::fromStdString(record.name), &Run::name) > 0; ++copy) {
        record.name = plainName + " (" + std::to_string(copy) + ")";
    }
    int colour = 0;
    while (std::ranges::count(runs_, colour, &Run::colour) > 0) {
        ++colour;
    }
    runs_.push_back({.id = nextId_++, .colour = colour, .record = std::move(record), .input = std::move(input)});
}

void RunList::completeRuns() {
    std::vector<Run> unfinished;
    for (const Run& run : runs_) {
        if (!run.denoised) {
            Run& copy = unfinished.emplace_back(Run{.id = run.id, .input = run.input});
            copy.record = {.settings = run.record.settings, .measurements = run.record.measurements};
            if (!run.record.history.empty()) {
                copy.record.history.add(run.record.history.latest());
            }
        }
    }
    jobs_.start([this, unfinished, source = document_.source().picture](const Job& job) {
        for (const Run& run : unfinished) {
            complete(job, run, source);
        }
    });
}

void RunList::complete(const Job& job, Run run, const Picture& source) {
    const auto update = [this, &job, id = run.id](std::function<void(Run&)> change, void (RunList::*signal)()) {
        job.post([this, id, change = std::move(change), signal] {
            if (Run* live = find(id)) {
                change(*live);
                emit(this->*signal)();
            }
        });
    };
    const RunSettings& settings = run.record.settings;
    if (!run.input) {
        run.input = Document::makeInput(source, settings.addedSigma, job.progress(tr("Adding noise"))).picture;
        update([input = run.input](Run& live) { live.input = input; }, &RunList::changed);
    }
    const Image& input = run.input->image();

    if (run.record.history.empty()) {
        const Stopwatch stopwatch;
        const auto show = [&](const Iterate& iterate) {
            const auto record = [iterate, seconds = stopwatch.seconds()](Run& live) {
                live.record.history.add(iterate);
                live.record.learningSeconds = seconds;
            };
            update(record, &RunList::iterated);
        };
        const Progress progress = job.progress(tr("Learning"));
        run.record.history.add(learnForRun(input, settings, show, progress));
        progress.throwIfStopped();
    }
    const Dictionary& dictionary = run.record.history.latest().dictionary;

    if (!run.record.measurements) {
        const Measurements measured = measureRun(input, settings, dictionary, job.progress(tr("Measuring the decay")));
        update([measured](Run& live) { live.record.measurements = measured; }, &RunList::changed);
    }

    const Progress progress = job.progress(tr("Denoising"));
    run.denoised = makePicture(denoiseForRun(input, settings, dictionary, progress).image, progress);
    if (settings.addedSigma > 0) {
        run.record.quality = qualityOf(source->image(), run.denoised->image(), progress.silent());
    }
    const auto finish = [denoised = run.denoised, quality = run.record.quality,
                         removed = typicalDifference(input, run.denoised->image())](Run& live) {
        live.denoised = denoised;
        live.record.quality = quality;
        live.removedDeviation = removed;
    };
    update(finish, &RunList::changed);
}

void RunList::dropUnstarted() {
    std::erase_if(runs_, [](const Run& run) { return run.record.history.empty(); });
    emit changed();
}

} // namespace patchlab::ui
