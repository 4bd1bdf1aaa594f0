#pragma once

#include "core/sparse/matching.h"
#include "ui/model/inspector.h"
#include "ui/views/controls.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/panel.h"

#include <map>

namespace patchlab::ui {

/// Each run's atoms at the timeline's position.
class AtomsPanel : public Panel {
    Q_OBJECT

public:
    AtomsPanel(RunList& runs, Timeline& timeline, Inspector& inspector);

    [[nodiscard]] const std::vector<Mosaic>& mosaics() const { return view_->mosaics(); }
    [[nodiscard]] bool matching() const { return jobs_.busy(); }

signals:
    void atomChosen();

private:
    void matchRuns();
    void refresh();
    [[nodiscard]] Mosaic mosaicOf(const Run& run) const;

    RunList& runs_;
    Timeline& timeline_;
    Inspector& inspector_;
    MosaicView* view_;
    QLabel* summary_;
    QLabel* faintNote_;
    QToolButton* matched_;
    QToolButton* pinned_;
    std::vector<int> matchedIds_;
    std::map<int, std::vector<Partner>> partners_; ///< By run id, for the atoms of the first run.
    JobRunner jobs_;
};

} // namespace patchlab::ui
