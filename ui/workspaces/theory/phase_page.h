#pragma once

#include "core/workflow/phase_diagram.h"
#include "ui/views/controls.h"
#include "ui/views/heat_table.h"
#include "ui/views/panel.h"
#include "ui/workspaces/workspace.h"

#include <QLineEdit>

namespace patchlab::ui {

/// The share of the atoms recovered, over two settings.
class PhasePage : public Panel {
    Q_OBJECT

public:
    explicit PhasePage(const Shell& shell);

    /// Along the axes that its controls give.
    void start(const RecoveryOptions& base, int seeds);
    void stage(const PhaseDiagram& diagram);
    /// Such as "cell 1 2", for the first row and the second column.
    [[nodiscard]] Numbers numbers() const;

    /// Has no axes before the first start.
    [[nodiscard]] const PhaseDiagram& diagram() const { return diagram_; }
    [[nodiscard]] const std::vector<PhaseCell>& cells() const { return cells_; }

signals:
    void cellChosen(const RecoveryOptions& options);
    void filled();
    void cellAdded();

private:
    struct AxisControls {
        QComboBox* parameter;
        QLineEdit* values;
    };

    void showCell(const PhaseCell& cell);

    Results& results_;
    std::array<AxisControls, 2> axes_{}; ///< Down, and across.
    HeatTable* table_;
    PhaseDiagram diagram_;
    std::vector<PhaseCell> cells_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
