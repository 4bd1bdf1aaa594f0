#pragma once

#include "ui/views/plot.h"

#include <QChartView>

#include <optional>

namespace patchlab::ui {

/// Shows a plot, and the values under the pointer.
class PlotView : public QChartView, public Printable {
    Q_OBJECT

public:
    explicit PlotView(QString placeholder, QWidget* parent = nullptr);

    void setPlot(Plot plot);
    /// Shown while there is no curve.
    void setPlaceholder(const QString& text);
    /// A vertical line, as for the iteration that is shown.
    void setMarker(std::optional<double> x);
    [[nodiscard]] const Plot& plot() const { return plot_; }
    [[nodiscard]] const QString& placeholder() const { return placeholder_; }
    [[nodiscard]] std::vector<Figure> figures() const override;

    [[nodiscard]] QSize minimumSizeHint() const override { return {160, 120}; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    void refill();
    void makeRoomForWords();
    [[nodiscard]] QRect readingPlace() const;

    Plot plot_;
    QString placeholder_;
    std::optional<double> marker_;
};

} // namespace patchlab::ui
