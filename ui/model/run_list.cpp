#include "ui/model/run_list.h"

#include "core/image/patch_shape.h"
#include "core/io/dictionary_file.h"
#include "core/support/error.h"
#include "core/workflow/run_names.h"
#include "ui/model/paths.h"

#include <QFileInfo>

#include <utility>

namespace patchlab::ui {

RunList::RunList(Document& document, Results& results) : document_(document), results_(results) {
    connect(&document, &Document::sourceChanged, this, [this] {
        runs_.clear();
        replaying_ = false;
        jobs_.cancel();
        emit changed();
    });
    connect(&document.jobs(), &JobRunner::ended, this, [this] { whenDocumentReady_ = {}; });
    connect(&document.jobs(), &JobRunner::finished, this, [this] {
        if (whenDocumentReady_) {
            std::exchange(whenDocumentReady_, {})();
        }
    });
    connect(&jobs_, &JobRunner::ended, this, &RunList::settle);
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

void RunList::rename(int id, const QString& name) {
    if (Run* run = find(id)) {
        run->record.name = name.simplified().toStdString();
        run->record.ownName = !run->record.name.empty();
        run->stored = false;
        nameRuns();
        emit changed();
    }
}

void RunList::markStored(const std::vector<int>& ids) {
    for (Run& run : runs_) {
        run.stored = run.stored || std::ranges::count(ids, run.id) > 0;
    }
}

std::vector<RunRecord> RunList::records() const {
    std::vector<RunRecord> records;
    for (const Run& run : runs_) {
        if (!run.record.history.empty()) {
            records.push_back(run.record);
        }
    }
    return records;
}

std::vector<int> RunList::unsavedIds() const {
    std::vector<int> ids;
    for (const Run& run : runs_) {
        if (!run.stored) {
            ids.push_back(run.id);
        }
    }
    return ids;
}

bool RunList::hasUnsavedPinned() const {
    return std::ranges::any_of(runs_, [](const Run& run) { return run.pinned && !run.stored; });
}

void RunList::restore(const std::vector<RunRecord>& records) {
    runs_.clear();
    selectedId_ = nextId_;
    for (const RunRecord& record : records) {
        append(record);
        runs_.back().pinned = runs_.back().stored = true;
        runs_.back().cancelled = record.unfinished();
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
            validate(one.recipe);
        }
    } catch (const Error& invalid) {
        return invalid.what();
    }
    return {};
}

void RunList::start(std::vector<RunSettings> settings, const QString& file) {
    if (document_.jobs().busy()) {
        whenDocumentReady_ = [this, settings, file] { start(settings, file); };
        return;
    }
    if (const QString obstacle = obstacleTo(settings); !obstacle.isEmpty()) {
        emit jobs_.failed(obstacle);
        return;
    }
    jobs_.cancel();
    replaying_ = false;
    std::erase_if(runs_, [](const Run& run) { return !run.pinned; });
    selectedId_ = nextId_;
    for (RunSettings& one : settings) {
        one.addedSigma = document_.input().added.sigma;
        one.addedBlur = document_.input().added.blur;
        one.mask = document_.input().mask;
        append({.name = file.toStdString(), .settings = one, .ownName = !file.isEmpty()});
        runs_.back().pinned = runs_.back().stored = !file.isEmpty();
    }
    nameRuns();
    completeRuns();
    emit started();
    emit changed();
}

void RunList::replay(const std::vector<RunRecord>& records, int selected) {
    jobs_.cancel();
    runs_.clear();
    replaying_ = true;
    selectedId_ = nextId_ + selected;
    for (const RunRecord& record : records) {
        append(record);
        if (std::optional<Run> known = results_.runs.find({SourceKey::of(document_.source()), record.settings})) {
            known->id = runs_.back().id;
            known->colour = runs_.back().colour;
            known->pinned = known->stored = false;
            known->record.name = record.name;
            known->record.ownName = record.ownName;
            runs_.back() = std::move(*known);
        }
    }
    if (!runs_.empty()) {
        nameRuns();
        completeRuns();
        emit started();
    }
    emit changed();
}

void RunList::startWithDictionary(const QString& path, const RunSettings& settings) {
    jobs_.start([this, path, settings](const Job& job) {
        RunSettings fixed = settings;
        const int window = settings.recipe.window;
        const Dictionary atoms = window > 0 ? readSignalAtoms(toPath(path), window) : readDictionary(toPath(path));
        const int sparsity = std::min(settings.recipe.learning.sparsity,
                                      std::min(atoms.atomCount(), atoms.dimension()) - (window > 0 ? 0 : 1));
        fixed.recipe = {.learning = {.atoms = atoms.atomCount(), .sparsity = sparsity, .iterations = 0, .start = atoms},
                        .spaceTime = window == 0 && shapeWith(atoms.dimension())->depth == PatchShape::frames,
                        .window = window};
        job.post([this, path, fixed] { start({fixed}, QFileInfo(path).fileName()); });
    });
}

void RunList::append(RunRecord record) {
    const Document::Input& input = document_.input();
    const bool sameInput = AddedDamage::of(record.settings) == input.added && record.settings.mask == input.mask;
    int colour = 0;
    while (std::ranges::count(runs_, colour, &Run::colour) > 0) {
        ++colour;
    }
    runs_.push_back(
        {.id = nextId_++, .colour = colour, .record = std::move(record), .input = sameInput ? input.picture : nullptr});
}

void RunList::nameRuns() {
    std::vector<RunSettings> settings;
    for (const Run& run : runs_) {
        if (!run.record.ownName) {
            settings.push_back(run.record.settings);
        }
    }
    const std::vector<std::string> names = distinguishingNames(settings);
    for (auto name = names.begin(); Run & run : runs_) {
        run.record.name = run.record.ownName ? run.record.name : *name++;
    }
}

void RunList::completeRuns() {
    std::vector<Run> unfinished;
    for (const Run& run : runs_) {
        if (!run.result) {
            Run& copy = unfinished.emplace_back(Run{.id = run.id, .input = run.input});
            copy.record = {.settings = run.record.settings, .measurements = run.record.measurements};
            if (!run.record.history.empty()) {
                copy.record.history.add(run.record.history.latest());
            }
        }
    }
    if (unfinished.empty()) {
        return;
    }
    jobs_.start([this, unfinished, source = document_.source()](const Job& job) {
        for (const Run& run : unfinished) {
            computeRun(run, source, job, [&](std::function<void(Run&)> change, bool onlyIterated) {
                job.post([this, id = run.id, change = std::move(change), onlyIterated] {
                    if (Run* live = find(id)) {
                        change(*live);
                        onlyIterated ? emit iterated() : emit changed();
                    }
                });
            });
        }
    });
}

void RunList::settle() {
    std::erase_if(runs_, [](const Run& run) { return run.record.history.empty(); });
    for (Run& run : runs_) {
        run.cancelled = run.record.unfinished();
        if (replaying_ && run.result) {
            results_.keep(document_.source(), run);
        }
    }
    nameRuns();
    emit changed();
}

} // namespace patchlab::ui
