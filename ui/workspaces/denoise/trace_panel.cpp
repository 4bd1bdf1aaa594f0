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
    connect(&denoiser, &Denoiser::changed, this, [this] {
        if (!aperture_.isEmpty() && traced_ != denoiser_.options()) {
            rested_.start();
        }
    });
    connect(&document, &Document::sourceChanged, this, [this] {
        if (!document_.source().turned) {
            jobs_.cancel();
            setPlot({});
        }
    });
}

void TracePanel::follow(QPoint storedPixel) {
    pixel_ = storedPixel;
    if (aperture_.isEmpty()) {
        rested_.start();
    }
}

void TracePanel::setAperture(const QRect& storedPixels) {
    aperture_ = storedPixels;
    if (aperture_.isEmpty()) {
        jobs_.cancel();
        setPlot({});
    } else {
        rested_.start();
    }
}

void TracePanel::start() {
    if (!isVisible() || denoiser_.pipeline().frames().pageCount() == 1) {
        return;
    }
    points_.clear();
    traced_ = denoiser_.options();
    jobs_.start([this, pipeline = denoiser_.pipeline(), page = document_.source().page,
                 area = aperture_.isEmpty() ? QRect(pixel_, pixel_) : aperture_](const Job& job) {
        const auto show = [this, area](const TracePoint& point) {
            points_[point.frame] = point;
            Plot plot{.xLabel = tr("frame, at x %1, y %2").arg(area.center().x()).arg(area.center().y()),
                      .yLabel = area.size() == QSize(1, 1) ? tr("value") : tr("sum"),
                      .firstX = points_.begin()->first + 1.0,
                      .curves = {{tr("Before")}, {tr("Denoised"), seriesColour(0)}},
                      .fromZero = false,
                      .reading = tr("A brief event should stay in its frame, at its height.")};
            for (const auto& [frame, known] : points_) {
                plot.curves[0].values.push_back(known.before);
                plot.curves[1].values.push_back(known.after);
            }
            setPlot(std::move(plot));
        };
        traceAperture(
            pipeline, page, {area.x(), area.y(), area.width(), area.height()},
            [&](const TracePoint& point) { job.post([show, point] { show(point); }); }, job.progress({}));
    });
}

} // namespace patchlab::ui
