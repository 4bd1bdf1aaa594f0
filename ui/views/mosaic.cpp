#include "ui/views/mosaic.h"

#include "core/sparse/mosaic.h"

#include <QPaintEngine>

#include <cmath>

namespace patchlab::ui {

MosaicGrid::MosaicGrid(const Mosaic& mosaic, const QRectF& area, double devicePixelRatio)
    : cells_(mosaic.cellCount()), columns_(std::max(1, qCeil(std::sqrt(cells_)))) {
    const int room = qFloor(std::min(area.width(), area.height()) * devicePixelRatio);
    const int gap = std::max(1, room / columns_ / 16);
    int side = std::max(1, (room - gap) / columns_ - gap);
    // Equal pixels look cleaner, and are worth a slightly smaller mosaic.
    if (const int spare = side % std::max(1, mosaic.dictionary.patchSize()); spare * 8 <= side) {
        side -= spare;
    }
    pitch_ = (side + gap) / devicePixelRatio;
    gap_ = gap / devicePixelRatio;
    const QPointF origin(area.center().x() - (columns_ * pitch_ + gap_) / 2, area.top());
    origin_ = QPointF((origin * devicePixelRatio).toPoint()) / devicePixelRatio;
}

QRectF MosaicGrid::bounds() const {
    const int rows = (cells_ + columns_ - 1) / columns_;
    return {origin_, QSizeF(columns_ * pitch_ + gap_, rows * pitch_ + gap_)};
}

QRectF MosaicGrid::cellRect(int cell) const {
    const QPoint place(cell % columns_, cell / columns_);
    return {origin_ + QPointF(place) * pitch_ + QPointF(gap_, gap_), QSizeF(pitch_ - gap_, pitch_ - gap_)};
}

int MosaicGrid::cellAt(QPointF position) const {
    const QPointF place = (position - origin_) / pitch_;
    const int cell = qFloor(place.y()) * columns_ + std::min(qFloor(place.x()), columns_ - 1);
    return bounds().contains(position) && cell < cells_ ? cell : -1;
}

void paintPatch(QPainter& painter, const QRectF& target, std::span<const std::uint8_t> levels) {
    const int side = qRound(std::sqrt(levels.size()));
    QImage patch(levels.data(), side, side, side, QImage::Format_Grayscale8);
    if (painter.paintEngine()->type() != QPaintEngine::Raster) {
        patch = patch.scaled(16 * side, 16 * side); // PDF and SVG viewers would blur so few pixels.
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    painter.drawImage(target, patch);
}

void paintMosaic(QPainter& painter, const Mosaic& mosaic, const MosaicGrid& grid) {
    if (mosaic.cellCount() == 0) {
        return;
    }
    painter.fillRect(grid.bounds(), QColor(0x20242a));
    for (int cell = 0; cell < mosaic.cellCount(); ++cell) {
        if (const int atom = mosaic.atomIn(cell); atom >= 0) {
            std::vector<std::uint8_t> levels = signedGreyLevels(mosaic.dictionary.atom(atom));
            if (!mosaic.negated.empty() && mosaic.negated[atom]) {
                std::ranges::transform(levels, levels.begin(), [](std::uint8_t level) { return 256 - level; });
            }
            paintPatch(painter, grid.cellRect(cell), levels);
        }
    }
}

} // namespace patchlab::ui
