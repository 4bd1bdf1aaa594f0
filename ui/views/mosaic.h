#pragma once

#include "core/learning/learning.h"
#include "ui/views/figure.h"

namespace patchlab::ui {

inline constexpr int middleFrame = 2;

/// A dictionary laid out for drawing.
struct Mosaic {
    QString caption;
    QColor colour; ///< Of the run's curve; invalid for none.
    Dictionary dictionary;
    std::vector<int> cells; ///< The atom in each cell, or −1 for an empty one. If there are none, the atoms in order.
    std::vector<bool> negated;       ///< By atom; may be empty.
    std::vector<AtomChange> changes; ///< Their places are cells.
    bool curves = false;             ///< The atoms are no patches.
    int marked = -1;                 ///< The cell of the atom under the pointer, or of its partner.
    std::vector<bool> faint;         ///< By atom; may be empty.

    [[nodiscard]] int cellCount() const {
        return cells.empty() ? dictionary.atomCount() : static_cast<int>(cells.size());
    }
    [[nodiscard]] int atomIn(int cell) const { return cells.empty() ? cell : cells[cell]; }
    /// −1 for none.
    [[nodiscard]] int cellOf(int atom) const {
        const auto cell = cells.empty() ? atom : static_cast<int>(std::ranges::find(cells, atom) - cells.begin());
        return atom >= 0 && cell < cellCount() ? cell : -1;
    }
};

/// Where the cells of a mosaic lie in a rectangle, on whole device pixels.
class MosaicGrid {
public:
    MosaicGrid(const Mosaic& mosaic, const QRectF& area, double devicePixelRatio);

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] QRectF bounds() const;
    [[nodiscard]] QRectF cellRect(int cell) const;
    /// −1 outside the cells.
    [[nodiscard]] int cellAt(QPointF position) const;

private:
    int cells_;
    int columns_;
    double pitch_ = 0;
    double gap_ = 0;
    QPointF origin_;
};

/// Tells what a view will show, in its middle, while it has nothing.
void paintHint(QPainter& painter, const QWidget& view, const QString& text);

/// Without smoothing.
void paintPixels(QPainter& painter, const QRectF& target, const QImage& pixels);
/// Draws a patch so, or as a curve. Of one that spans frames, it draws the given one.
void paintAtom(QPainter& painter, const QRectF& target, std::span<const std::uint8_t> levels, bool curve,
               int frame = middleFrame);
/// Of a patch's levels: grey, in colour, its frames side by side, or a curve.
[[nodiscard]] QImage atomImage(std::span<const std::uint8_t> levels, bool curve);
/// The frame around the atom under the pointer, wherever that is drawn.
void paintHoverMark(QPainter& painter, const QRectF& atom);
void paintMosaic(QPainter& painter, const Mosaic& mosaic, const MosaicGrid& grid, int frame = middleFrame);
void paintChoiceMark(QPainter& painter, const QRectF& atom);
/// With the mark on the `chosen` cell, unless that is −1.
[[nodiscard]] Figure figureOf(const Mosaic& mosaic, int chosen = -1);

} // namespace patchlab::ui
