#pragma once

#include "ui/model/experiment.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"
#include "ui/workspaces/theory/theory_page.h"
#include "ui/workspaces/theory/theory_settings.h"
#include "ui/workspaces/workspace.h"

#include <QTimer>
#include <QTreeWidget>

namespace patchlab::ui {

/// Plants a dictionary, and shows ITKrM recovering it beside the quantities of the paper's theorem.
class RecoveryPage : public TheoryPage {
    Q_OBJECT

public:
    RecoveryPage(const Shell& shell, Experiment& experiment, TheorySettings& settings);

    [[nodiscard]] QWidget* controls() const override { return &settings_; }
    void run() override;
    [[nodiscard]] Scene scene() const override;
    void stage(const Scene& staged) override;
    [[nodiscard]] Numbers numbers() const override;
    [[nodiscard]] bool hasResults() const override { return experiment_.reached() > 0; }
    /// The one that is enlarged, or else the one whose controls were used last.
    [[nodiscard]] const Plot* plot() const override;
    [[nodiscard]] std::string command() const override;
    [[nodiscard]] bool settling() const override { return redraw_.isActive(); }

    /// Whether there is no run with the settings on screen.
    [[nodiscard]] bool needsRun() const { return experiment_.trials().empty() || outdated(); }

private:
    void layOut();
    void showCurves();
    void showIteration();
    [[nodiscard]] bool outdated() const;
    void markOutdated();

    MessageBar& messages_;
    Experiment& experiment_;
    TheorySettings& settings_;
    QTimer redraw_;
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
