#pragma once

#include "ui/model/denoiser.h"
#include "ui/views/plot_view.h"

namespace patchlab::ui {

/// Plots an aperture, or else the pixel under the pointer, through the frames of a stack, before and after.
class TracePanel : public PlotView {
    Q_OBJECT

public:
    TracePanel(Document& document, const Denoiser& denoiser);

    /// Starts once the pointer has rested.
    void follow(QPoint storedPixel);

    /// An empty one gives the plot back to the pointer.
    void setAperture(const QRect& storedPixels);

private:
    void start();

    Document& document_;
    const Denoiser& denoiser_;
    QPoint pixel_;
    QRect aperture_;
    DenoiseOptions traced_;
    std::map<int, TracePoint> points_;
    QTimer rested_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
