#pragma once

#include "ui/model/signal_run.h"
#include "ui/views/controls.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/plot_view.h"
#include "ui/workspaces/workspace.h"

#include <QDialog>

namespace patchlab::ui {

/// Learns from the rows of a user's matrix, and draws the atoms as curves.
class SignalsDialog : public QDialog {
    Q_OBJECT

public:
    SignalsDialog(Workspace& workspace, const Shell& shell);

    /// Appears once the file has been read.
    void openFile(const QString& path) { run_.open(path); }
    [[nodiscard]] SignalRun& run() { return run_; }

private:
    void showOpened(const QString& path, const Warnings& warnings);
    void start();
    void showAtoms();
    void showPlots();

    SignalRun run_;
    QString summary_;
    QSpinBox* atoms_;
    QSpinBox* sparsity_;
    QSpinBox* iterations_;
    QCheckBox* replace_;
    QPushButton* save_;
    MosaicView* mosaic_;
    PlotView* curve_;
    PlotView* residuals_;
    QLabel* note_;
    int chosen_ = -1;
};

} // namespace patchlab::ui
