#pragma once

#include "ui/model/timeline.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/panel.h"

namespace patchlab::ui {

/// Each run's atoms at the timeline's position.
class AtomsPanel : public Panel {
    Q_OBJECT

public:
    AtomsPanel(RunList& runs, Timeline& timeline);

private:
    void refresh();

    RunList& runs_;
    Timeline& timeline_;
    MosaicView* view_;
    QLabel* summary_;
};

} // namespace patchlab::ui
