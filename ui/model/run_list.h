#pragma once

#include "ui/model/document.h"

namespace patchlab::ui {

/// The image denoised with the atoms of one iteration.
struct RunResult {
    /// On a worker thread.
    RunResult(RunPicture made, int madeAt, const Progress& progress)
        : denoised(makePicture(std::move(made.denoised), progress)), quality(made.quality),
          removedDeviation(made.removedDeviation), iteration(madeAt) {}

    Picture denoised;
    std::optional<Quality> quality;
    double removedDeviation;
    int iteration;
};

struct Run {
    int id = 0;
    int colour = 0; ///< An index that no other run in the list has.
    bool pinned = false;
    RunRecord record;
    Picture input; ///< The noisy image that the run saw.
    /// What its patches come from, without and with the noise: the image, or a volume for space-time atoms.
    Picture cleanPatches;
    Picture noisyPatches;
    std::optional<RunResult> result;
    bool cancelled = false; ///< Before its last iteration.
    bool stored = false;    ///< A file has it as it is.

    [[nodiscard]] QString name() const { return QString::fromStdString(record.name); }
    [[nodiscard]] QString title() const { return cancelled ? QObject::tr("%1 (cancelled)").arg(name()) : name(); }
};

/// The runs on the document's image: the latest and the pinned ones.
class RunList : public QObject {
    Q_OBJECT

public:
    static constexpr int maxRuns = 7;

    explicit RunList(Document& document, QObject* parent = nullptr);

    /// Replaces the unpinned runs by one for each of the settings, as soon as the document is ready.
    /// The added noise is the document's. `file` names the one that a loaded dictionary came from.
    void start(std::vector<RunSettings> settings, const QString& file = {});
    /// Replaces all runs by those that the records name, each with its own noise and mask.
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
    void complete(const Job& job, Run run, const Source& source);
    void settle();

    Document& document_;
    std::vector<Run> runs_;
    int selectedId_ = 0;
    int nextId_ = 1;
    std::function<void()> whenDocumentReady_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
