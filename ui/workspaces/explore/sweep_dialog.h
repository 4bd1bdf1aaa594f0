#pragma once

#include "core/workflow/sweep.h"
#include "ui/views/controls.h"
#include "ui/views/plot_view.h"
#include "ui/workspaces/workspace.h"

#include <QDialog>
#include <QLineEdit>

namespace patchlab::ui {

/// Varies one of Explore's settings, and plots what that does. It leaves the window free.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    /// `base` gives the other settings when a sweep starts.
    SweepDialog(Workspace& workspace, const Shell& shell, std::function<RunSettings()> base);

private:
    void start();
    void showPoints();

    Document& document_;
    std::function<RunSettings()> base_;
    QComboBox* parameter_;
    QLineEdit* values_;
    QSpinBox* seeds_;
    QPushButton* export_;
    QLabel* note_;
    std::array<PlotView*, 3> plots_{};
    Sweep sweep_;
    std::vector<SweepPoint> points_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
