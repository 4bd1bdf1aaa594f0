#pragma once

#include "ui/model/moment.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/plot_view.h"

namespace patchlab::ui {

/// Each run's coefficient decay or residual beside the DCT's, or its course through the iterations.
class DecayPanel : public Panel {
    Q_OBJECT

public:
    using Quantity = ExploreScene::Plot;

    DecayPanel(RunList& runs, Timeline& timeline, Moment& moment);

    void note(ExploreScene& scene) const;
    void stage(const ExploreScene& scene);

    [[nodiscard]] const Plot& plot() const { return view_->plot(); }

private:
    void choose(Quantity quantity) { quantity_->setCurrentIndex(static_cast<int>(quantity)); }
    [[nodiscard]] Quantity quantity() const { return static_cast<Quantity>(quantity_->currentIndex()); }
    [[nodiscard]] Plot decayPlot(QStringList& notes) const;
    [[nodiscard]] Plot coursePlot() const;
    void refresh();
    void placeMarker();

    RunList& runs_;
    Timeline& timeline_;
    Moment& moment_;
    QComboBox* quantity_;
    QToolButton* logarithmic_;
    PlotView* view_;
    QLabel* caveat_;
};

} // namespace patchlab::ui
