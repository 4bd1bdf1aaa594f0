#pragma once

#include "ui/model/experiment.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"
#include "ui/workspaces/theory/theory_settings.h"
#include "ui/workspaces/workspace.h"

#include <QTimer>
#include <QTreeWidget>

namespace patchlab::ui {

/// Plants a dictionary, and shows ITKrM recovering it beside the quantities of the paper's theorem.
class TheoryWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit TheoryWorkspace(const Shell& shell);

    void run() override;
    [[nodiscard]] const Plot* plot() const override { return &distance_->plot(); }

    [[nodiscard]] const Experiment& experiment() const { return experiment_; }

private:
    void showCurves();
    void showIteration();
    void markOutdated();

    Experiment experiment_;
    QTimer redraw_;
    TheorySettings* settings_;
    PlotView* distance_;
    QToolButton* logarithmic_;
    QComboBox* quantity_;
    PlotView* other_;
    TilesView* grams_;
    QTreeWidget* conditions_;
    QSlider* iteration_;
    QLabel* position_;
};

} // namespace patchlab::ui
