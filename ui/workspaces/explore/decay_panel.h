#pragma once

#include "ui/model/run_list.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/plot_view.h"

namespace patchlab::ui {

/// Each run's coefficient decay or residual, beside the DCT's.
class DecayPanel : public Panel {
    Q_OBJECT

public:
    explicit DecayPanel(RunList& runs);

    [[nodiscard]] const Plot& plot() const { return view_->plot(); }

private:
    void refresh();

    RunList& runs_;
    QComboBox* quantity_;
    QToolButton* logarithmic_;
    PlotView* view_;
    QLabel* caveat_;
};

} // namespace patchlab::ui
