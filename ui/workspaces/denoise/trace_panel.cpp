#include "ui/workspaces/denoise/trace_panel.h"

#include "ui/views/theme.h"

namespace patchlab::ui {

TracePanel::TracePanel(Document& document, const Denoiser& denoiser)
    : PlotView(tr("Rest the pointer on a stack to follow that pixel through its frames.")), document_(document),
      denoiser_(denoiser) {
    setObjectName("tracePlot");
    rested_.setSingleShot(true);
    rested_.setInterval(250);
    connect(&rested_, &QTimer::timeout, this, &TracePanel::start);
    connect(&document, &Document::sourceChanged, this, [this] {
        if (!document_.source().turned) {
            jobs_.cancel();
            setPlot({});
        }
    });
}

void TracePanel::follow(QPoint storedPixel) {
    pixel_ = storedPixel;
    rested_.start();
}

void TracePanel::start() {
    if (!isVisible() || denoiser_.pipeline().frames().pageCount() == 1) {
        return;
    }
    points_.clear();
    jobs_.start(
        [this, pipeline = denoiser_.pipeline(), page = document_.source().page, pixel = pixel_](const Job& job) {
            const auto show = [this, pixel](const TracePoint& point) {
                points_[point.frame] = point;
                Plot plot{.xLabel = tr("frame, at x %1, y %2").arg(pixel.x()).arg(pixel.y()),
                          .yLabel = tr("value"),
                          .firstX = points_.begin()->first + 1.0,
                          .curves = {{tr("Before")}, {tr("Denoised"), seriesColour(0)}},
                          .fromZero = false};
                for (const auto& [frame, known] : points_) {
                    plot.curves[0].values.push_back(known.before);
                    plot.curves[1].values.push_back(known.after);
                }
                setPlot(std::move(plot));
            };
            tracePixel(
                pipeline, page, pixel.x(), pixel.y(),
                [&](const TracePoint& point) { job.post([show, point] { show(point); }); }, job.progress({}));
        });
}

} // namespace patchlab::ui
