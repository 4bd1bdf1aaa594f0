#pragma once

#include "ui/views/figure.h"

#include <QImage>
#include <QWidget>

#include <span>

namespace patchlab::ui {

/// A row of small pictures, magnified without smoothing, each above its label.
class TilesView : public QWidget, public Printable {
    Q_OBJECT

public:
    struct Tile {
        QImage picture; ///< Null keeps the place free.
        QString label;  ///< Up to two lines.
    };

    explicit TilesView(QString hint) : hint_(std::move(hint)) {}

    void setTiles(std::vector<Tile> tiles);
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 6 * fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void draw(QPainter& painter, QSize room, const QPalette& colours) const;

    QString hint_;
    std::vector<Tile> tiles_;
};

/// The key to `heatMap`.
class ColourBar : public QWidget {
public:
    [[nodiscard]] QSize sizeHint() const override { return {8 * fontMetrics().height(), fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Values from 0 to 1, in colours from black through purple and orange to pale yellow.
[[nodiscard]] QImage heatMap(std::span<const float> values, int width);

} // namespace patchlab::ui
