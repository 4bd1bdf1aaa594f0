#pragma once

#include "ui/views/plot.h"

#include <QChartView>

namespace patchlab::ui {

/// Shows a plot, and the values under the pointer.
class PlotView : public QChartView {
    Q_OBJECT

public:
    explicit PlotView(QString placeholder, QWidget* parent = nullptr);

    void setPlot(Plot plot);
    [[nodiscard]] const Plot& plot() const { return plot_; }

    [[nodiscard]] QSize minimumSizeHint() const override { return {160, 120}; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    void refill();

    Plot plot_;
    QString placeholder_;
};

} // namespace patchlab::ui
