#pragma once

#include "ui/model/timeline.h"

#include <map>

namespace patchlab::ui {

/// The results of the atoms that the timeline shows, while those are not a run's last.
class Moment : public QObject {
    Q_OBJECT

public:
    Moment(Document& document, RunList& runs, Timeline& timeline);

    /// Null until they are known. During playback they lag a little behind.
    [[nodiscard]] const Decay* decayOf(const Run& run) const;
    [[nodiscard]] const RunResult* resultOf(const Run& run) const;
    /// Denoising takes most of the time, so it is left out while nobody looks.
    void setPictureWanted(bool wanted);
    [[nodiscard]] bool busy() const { return jobs_.busy(); }

signals:
    void changed();

private:
    /// The id of the run whose picture is wanted, and the iteration that each earlier run shows, by id.
    using Question = std::pair<int, std::map<int, int>>;

    void follow();

    Document& document_;
    RunList& runs_;
    Timeline& timeline_;
    bool pictureWanted_ = true;
    Question asked_;
    std::map<int, Decay> decays_;
    std::map<int, RunResult> results_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
