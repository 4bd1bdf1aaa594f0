#pragma once

#include "ui/model/inspector.h"
#include "ui/model/moment.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"

namespace patchlab::ui {

/// One of the document's signals, or a stretch of its recording, with what the selected run makes of it.
class SignalPanel : public Panel {
    Q_OBJECT

public:
    SignalPanel(Document& document, RunList& runs, Inspector& inspector, Moment& moment);

private:
    [[nodiscard]] int signalLength() const;
    /// Of the signal that the inspector explains.
    [[nodiscard]] QPoint start() const;
    void refresh();

    Document& document_;
    RunList& runs_;
    Inspector& inspector_;
    Moment& moment_;
    QSpinBox* row_;
    QSlider* place_;
    QToolButton* asPictures_;
    PlotView* curves_;
    TilesView* pictures_;
};

} // namespace patchlab::ui
