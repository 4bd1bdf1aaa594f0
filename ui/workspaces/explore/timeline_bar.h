#pragma once

#include "ui/model/timeline.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

/// Play, pause, step and scrub.
class TimelineBar : public QWidget {
    Q_OBJECT

public:
    TimelineBar(RunList& runs, Timeline& timeline);

signals:
    /// There is nothing to play yet.
    void runRequested();

private:
    void refresh();

    RunList& runs_;
    Timeline& timeline_;
    QToolButton* play_;
    QSlider* slider_;
    QLabel* position_;
};

} // namespace patchlab::ui
