#include "ui/views/tiles_view.h"

#include "ui/views/mosaic.h"

namespace patchlab::ui {

void TilesView::setTiles(std::vector<Tile> tiles) {
    tiles_ = std::move(tiles);
    update();
}

void TilesView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (tiles_.empty()) {
        paintHint(painter, *this, hint_);
        return;
    }
    const int labelHeight = 2 * fontMetrics().height() + 4;
    const int pitch = width() / static_cast<int>(tiles_.size());
    painter.setPen(palette().color(QPalette::Text));
    for (int index = 0; index < std::ssize(tiles_); ++index) {
        const Tile& tile = tiles_[index];
        const QSize size = tile.picture.size().scaled(pitch - 10, height() - labelHeight, Qt::KeepAspectRatio);
        const int top = (height() - labelHeight - size.height()) / 2;
        painter.drawImage(QRect({index * pitch + (pitch - size.width()) / 2, top}, size), tile.picture);
        painter.drawText(QRect(index * pitch, top + size.height() + 3, pitch, labelHeight), Qt::AlignHCenter,
                         tile.label);
    }
}

QImage heatMap(std::span<const float> values, int width) {
    constexpr std::array<QRgb, 5> stops{0x08060f, 0x55207a, 0xbb3a5a, 0xf58c28, 0xfdf6b2};
    QImage map(width, static_cast<int>(values.size()) / width, QImage::Format_RGB32);
    std::ranges::transform(values, reinterpret_cast<QRgb*>(map.bits()), [&](float value) {
        const float position = std::clamp(value, 0.0F, 0.9999F) * (stops.size() - 1);
        const auto stop = static_cast<int>(position);
        const auto blend = [&](int (*part)(QRgb)) {
            return qRound(std::lerp(part(stops[stop]), part(stops[stop + 1]), position - stop));
        };
        return qRgb(blend(qRed), blend(qGreen), blend(qBlue));
    });
    return map;
}

} // namespace patchlab::ui
