#pragma once

#include "ui/model/document.h"
#include "ui/model/results.h"

namespace patchlab::ui {

/// The runs on the document's image: the latest and the pinned ones.
class RunList : public QObject {
    Q_OBJECT

public:
    static constexpr int maxRuns = 7;

    RunList(Document& document, Results& results);

    /// Replaces the unpinned runs by one for each of the settings, as soon as the document is ready.
    /// The added noise is the document's. `file` names the one that a loaded dictionary came from.
    void start(std::vector<RunSettings> settings, const QString& file = {});
    /// Replaces all runs by those that the records name, each with its own noise and mask. Known results serve.
    void replay(const std::vector<RunRecord>& records, int selected);
    /// Starts a pinned run that measures and uses the file's dictionary without changing it.
    void startWithDictionary(const QString& path, const RunSettings& settings);
    /// Takes over the runs of a study, pinned, and denoises with their dictionaries.
    void restore(const std::vector<RunRecord>& records);
    void select(int id);
    void setPinned(int id, bool pinned);
    /// An empty name brings back the automatic one.
    void rename(int id, const QString& name);
    /// The runs with these ids have been saved, or the user has given them up.
    void markStored(const std::vector<int>& ids);

    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    /// Of the runs that have started.
    [[nodiscard]] std::vector<RunRecord> records() const;
    [[nodiscard]] std::vector<int> unsavedIds() const;
    [[nodiscard]] bool hasUnsavedPinned() const;
    [[nodiscard]] const Run* selected() const;
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

signals:
    void started();
    void restored();
    /// A run has a new iterate.
    void iterated();
    /// Runs came or went, the selection moved, or a result arrived.
    void changed();

private:
    [[nodiscard]] Run* find(int id);
    [[nodiscard]] QString obstacleTo(const std::vector<RunSettings>& settings) const;
    void append(RunRecord record);
    void nameRuns();
    void completeRuns();
    void settle();

    Document& document_;
    Results& results_;
    bool replaying_ = false;
    std::vector<Run> runs_;
    int selectedId_ = 0;
    int nextId_ = 1;
    std::function<void()> whenDocumentReady_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
