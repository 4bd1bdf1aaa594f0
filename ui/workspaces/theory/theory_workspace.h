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
    /// The one that is enlarged, or else the one whose controls were used last.
    [[nodiscard]] const Plot* plot() const override;
    [[nodiscard]] bool hasResults() const override { return experiment_.reached() > 0; }
    void exportFigure() override;
    void copyCommand() override;

    /// Runs the preset that starts far from the truth.
    void showContraction();

    [[nodiscard]] Experiment& experiment() { return experiment_; }

private:
    void showCurves();
    void showIteration();
    [[nodiscard]] bool outdated() const;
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
    QToolButton* pinned_;
    const PlotView* lastUsed_;
    std::pair<std::vector<RecoveryOptions>, int> startedWith_;
};

} // namespace patchlab::ui
