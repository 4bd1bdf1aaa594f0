#pragma once

#include "core/workflow/phase_diagram.h"
#include "ui/views/controls.h"
#include "ui/views/heat_table.h"
#include "ui/views/panel.h"
#include "ui/workspaces/theory/theory_page.h"
#include "ui/workspaces/theory/theory_settings.h"
#include "ui/workspaces/workspace.h"

#include <QLineEdit>

namespace patchlab::ui {

/// The share of the atoms recovered, over two settings.
class PhasePage : public TheoryPage {
    Q_OBJECT

public:
    /// `untouched` says whether no run has been made with the settings.
    PhasePage(const Shell& shell, TheorySettings& settings, std::function<bool()> untouched);

    [[nodiscard]] QWidget* controls() const override { return &settings_; }
    void greet() override;
    void run() override;
    [[nodiscard]] Scene scene() const override { return diagram_; }
    void stage(const Scene& staged) override;
    /// Such as "cell 1 2", for the first row and the second column.
    [[nodiscard]] Numbers numbers() const override;
    [[nodiscard]] bool hasResults() const override { return !cells_.empty(); }
    [[nodiscard]] std::string command() const override;

signals:
    void cellChosen(const Scene& run);

private:
    struct AxisControls {
        QComboBox* parameter;
        QLineEdit* values;
    };

    /// Along the axes that its controls give.
    void start(const RecoveryOptions& base, int seeds);
    void showCell(const PhaseCell& cell);

    Results& results_;
    MessageBar& messages_;
    TheorySettings& settings_;
    std::function<bool()> untouched_;
    std::array<AxisControls, 2> axes_{}; ///< Down, and across.
    HeatTable* table_;
    PhaseDiagram diagram_; ///< Has no axes before the first start.
    std::vector<PhaseCell> cells_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
