#pragma once

#include "ui/model/denoiser.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// Plots for judging a result: the noise, the histogram with the display's contrast, and the values along a line.
class ReadoutsPanel : public Panel {
    Q_OBJECT

public:
    ReadoutsPanel(const Shell& shell, const Denoiser& denoiser);

    [[nodiscard]] const Plot& plot() const { return view_->plot(); }

signals:
    void told(const QString& text);
    /// A null one if none is plotted.
    void lineChanged(const QLine& storedPixels);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum Readout { NoiseLevel, Spectrum, Maps, Stripes, Histogram, AlongLine };

    void refresh();
    void askForLine();
    /// Names what the picture's samples lack of the file's values, if anything.
    [[nodiscard]] QString aboveOffset(const QString& label) const;
    [[nodiscard]] Plot noisePlot(bool spectrum) const;
    [[nodiscard]] std::vector<TilesView::Tile> noiseMaps() const;
    [[nodiscard]] Plot stripesPlot() const;
    [[nodiscard]] Plot picturePlot(bool histogram) const;

    Shell shell_;
    const Denoiser& denoiser_;
    QComboBox* choice_;
    QWidget* contrast_;
    NumberBox* black_;
    NumberBox* white_;
    QToolButton* draw_;
    QToolButton* saveProfile_;
    PlotView* view_;
    TilesView* maps_;
    QLine line_;
};

} // namespace patchlab::ui
