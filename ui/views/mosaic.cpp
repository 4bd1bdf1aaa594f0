#include "ui/views/mosaic.h"

#include "core/image/patch_shape.h"
#include "core/sparse/mosaic.h"

#include <QPaintEngine>

#include <QWidget>
#include <cmath>

namespace patchlab::ui {
namespace {

QImage patchImage(std::span<const std::uint8_t> levels) {
    const auto [side, depth] = shapeWith(levels.size()).value_or(PatchShape{qRound(std::sqrt(levels.size()))});
    if (depth == PatchShape::colours) {
        return QImage(levels.data(), side, side, side * depth, QImage::Format_RGB888).copy();
    }
    QImage strip(side * depth, side, QImage::Format_Grayscale8);
    for (int i = 0; i < side * side * depth; ++i) {
        strip.scanLine(i / depth / side)[i % depth * side + i / depth % side] = levels[i];
    }
    return strip;
}

void paintAtomCurve(QPainter& painter, const QRectF& cell, std::span<const std::uint8_t> levels) {
    const QRectF area = cell.adjusted(2, 2, -2, -2);
    QPolygonF curve;
    for (const std::uint8_t level : levels) {
        curve << QPointF(area.left() +
                             area.width() * static_cast<double>(curve.size()) / static_cast<double>(levels.size() - 1),
                         area.bottom() - area.height() * level / 256);
    }
    painter.fillRect(cell, Qt::white);
    painter.setPen(QColor(0xd0d4da));
    painter.drawLine(QLineF(area.left(), area.center().y(), area.right(), area.center().y()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0x0b5fa5), levels.size() < 256 ? 1.4 : 1));
    painter.drawPolyline(curve);
}

} // namespace

MosaicGrid::MosaicGrid(const Mosaic& mosaic, const QRectF& area, double devicePixelRatio)
    : cells_(mosaic.cellCount()), columns_(std::max(1, qCeil(std::sqrt(cells_)))) {
    const int room = qFloor(std::min(area.width(), area.height()) * devicePixelRatio);
    const int gap = std::max(1, room / columns_ / 16);
    int side = std::max(1, (room - gap) / columns_ - gap);
    // Equal pixels look cleaner, and are worth a slightly smaller mosaic.
    if (const int spare = side % shapeWith(mosaic.dictionary.dimension()).value_or(PatchShape()).side;
        spare * 8 <= side && !mosaic.curves) {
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

void paintHint(QPainter& painter, const QWidget& view, const QString& text) {
    painter.setPen(view.palette().color(QPalette::PlaceholderText));
    painter.drawText(view.rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

void paintPixels(QPainter& painter, const QRectF& target, const QImage& pixels) {
    constexpr int sharpEnough = 128; // PDF and SVG viewers would blur fewer.
    const int zoom = painter.paintEngine()->type() == QPaintEngine::Raster
                         ? 1
                         : std::max(1, std::max(sharpEnough, qRound(2 * target.width())) / std::max(1, pixels.width()));
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.drawImage(target, pixels.scaled(zoom * pixels.size()));
}

QImage atomImage(std::span<const std::uint8_t> levels, bool curve) {
    if (!curve) {
        return patchImage(levels);
    }
    QImage drawn(96, 96, QImage::Format_RGB32);
    QPainter painter(&drawn);
    paintAtomCurve(painter, drawn.rect(), levels);
    return drawn;
}

void paintAtom(QPainter& painter, const QRectF& target, std::span<const std::uint8_t> levels, bool curve, int frame) {
    if (curve) {
        painter.save();
        paintAtomCurve(painter, target, levels);
        painter.restore();
        return;
    }
    const QImage patch = patchImage(levels);
    paintPixels(painter, target, patch.copy(frame * patch.height() % patch.width(), 0, patch.height(), patch.height()));
}

void paintHoverMark(QPainter& painter, const QRectF& atom) {
    painter.save();
    painter.setPen(QPen(QColor(0xff3fa4), 3));
    painter.drawRect(atom);
    painter.restore();
}

void paintChoiceMark(QPainter& painter, const QRectF& atom) {
    painter.setPen(QPen(QColor(0xffb000), 3));
    painter.drawRect(atom);
}

Figure figureOf(const Mosaic& mosaic, int chosen) {
    constexpr int side = 396;
    return {
        mosaic.caption, {side, side}, Figure::Kind::Drawing, [mosaic, chosen](QPainter& painter, const QRectF& place) {
            const bool raster = painter.paintEngine()->type() == QPaintEngine::Raster;
            const double ratio = raster ? painter.device()->devicePixelRatioF() : 8;
            const double spare = place.height() - MosaicGrid(mosaic, place, ratio).bounds().height();
            const MosaicGrid grid(mosaic, place.translated(0, spare / 2), ratio);
            painter.setRenderHint(QPainter::Antialiasing, false);
            paintMosaic(painter, mosaic, grid);
            if (chosen >= 0) {
                paintChoiceMark(painter, grid.cellRect(chosen));
            }
        }};
}

void paintMosaic(QPainter& painter, const Mosaic& mosaic, const MosaicGrid& grid, int frame) {
    if (mosaic.cellCount() == 0) {
        return;
    }
    painter.fillRect(grid.bounds(), QColor(0x20242a));
    for (int cell = 0; cell < mosaic.cellCount(); ++cell) {
        if (const int atom = mosaic.atomIn(cell); atom >= 0) {
            std::vector<std::uint8_t> levels = atomGreyLevels(mosaic.dictionary, atom, mosaic.negated);
            if (atom < std::ssize(mosaic.faint) && mosaic.faint[atom]) {
                std::ranges::transform(levels, levels.begin(), [](int level) { return 104 + 3 * level / 16; });
            }
            paintAtom(painter, grid.cellRect(cell), levels, mosaic.curves, frame);
        }
    }
    for (const AtomChange& change : mosaic.changes) {
        const QRectF cell = grid.cellRect(change.place);
        constexpr std::array<QRgb, 3> colours{0x1fd6a0, 0x56b4e9, 0xff7a26};
        painter.setPen(QPen(QColor(colours.at(static_cast<int>(change.kind))), 2));
        if (change.kind == AtomChange::Kind::Removed) {
            painter.drawLine(cell.topLeft(), cell.bottomRight());
            painter.drawLine(cell.topRight(), cell.bottomLeft());
        } else {
            painter.drawRect(cell);
        }
    }
}

} // namespace patchlab::ui
