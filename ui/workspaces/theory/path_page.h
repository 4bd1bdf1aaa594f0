#pragma once

#include "ui/views/controls.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"
#include "ui/workspaces/theory/theory_page.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// One patch by thresholding and LASSO at one λ, and by OMP with as many atoms as LASSO has.
class PathPage : public TheoryPage {
    Q_OBJECT

public:
    explicit PathPage(const Shell& shell);

    [[nodiscard]] QWidget* controls() const override { return controls_; }
    void greet() override;
    /// Takes another patch of the picture that is open.
    void run() override;
    [[nodiscard]] Scene scene() const override { return scene_; }
    void stage(const Scene& staged) override;
    [[nodiscard]] Numbers numbers() const override { return numbers_; }
    [[nodiscard]] bool hasResults() const override { return path_.has_value(); }
    [[nodiscard]] const Plot* plot() const override;

private:
    struct Column {
        PlotView* plot = nullptr;
        TilesView* tiles = nullptr;
    };

    [[nodiscard]] static Panel* panelFor(Column& column, const QString& name, const QString& title);
    void showPenalty();

    Shell shell_;
    PathScene scene_;
    std::optional<PatchPath> path_;
    int draws_ = 0;
    Numbers numbers_;
    Sidebar* controls_;
    QComboBox* atoms_;
    QSlider* penalty_; ///< In hundredths.
    QLabel* penaltyText_;
    Column thresholding_;
    Column lasso_;
    Column pursuit_;
};

} // namespace patchlab::ui
