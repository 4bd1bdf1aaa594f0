#pragma once

#include "ui/model/experiment.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"
#include "ui/workspaces/theory/theory_settings.h"
#include "ui/workspaces/workspace.h"

#include <QButtonGroup>
#include <QStackedWidget>
#include <QTimer>
#include <QTreeWidget>

namespace patchlab::ui {

class PhasePage;
class PlanePage;

/// Plants a dictionary, and shows ITKrM recovering it beside the quantities of the paper's theorem. Two more pages have
/// the phase diagram and the plane.
class TheoryWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit TheoryWorkspace(const Shell& shell);

    void run() override;
    /// The one that is enlarged, or else the one whose controls were used last.
    [[nodiscard]] const Plot* plot() const override;
    [[nodiscard]] bool hasResults() const override;
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] bool hasCommand() const override { return page() != Plane && hasResults(); }
    [[nodiscard]] Numbers numbers() const override;
    [[nodiscard]] bool settling() const override { return redraw_.isActive(); }
    void copyCommand() override;
    [[nodiscard]] Scene scene() const override;
    void stage(const Scene& staged) override;

    [[nodiscard]] Experiment& experiment() { return experiment_; }

private:
    enum Page { Recovery, Phases, Plane };

    [[nodiscard]] Page page() const { return static_cast<Page>(pages_->currentIndex()); }
    void layOut(QWidget* recovery, QWidget* timeline);
    void turnTo(Page wanted);
    void showCurves();
    void showIteration();
    [[nodiscard]] bool outdated() const;
    void markOutdated();

    Experiment experiment_;
    QTimer redraw_;
    TheorySettings* settings_;
    PhasePage* phases_;
    PlanePage* plane_;
    QButtonGroup* tabs_;
    QStackedWidget* pages_;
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
