#pragma once

#include "ui/model/playback.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

/// Play, pause, step and scrub.
class TimelineBar : public QWidget {
    Q_OBJECT

public:
    /// `needsRun` says whether there is no run with the settings on screen.
    TimelineBar(Playback& timeline, const std::function<bool()>& needsRun);

signals:
    /// There is nothing to play yet, or it is outdated.
    void runRequested();

private:
    void refresh();

    Playback& timeline_;
    QToolButton* play_;
    QSlider* slider_;
    QLabel* position_;
};

} // namespace patchlab::ui
