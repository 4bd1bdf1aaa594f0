#include "ui/views/tiles_view.h"

#include "ui/views/mosaic.h"

namespace patchlab::ui {

void TilesView::setTiles(std::vector<Tile> tiles) {
    tiles_ = std::move(tiles);
    update();
}

void TilesView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    tiles_.empty() ? paintHint(painter, *this, hint_) : draw(painter, size(), palette());
}

std::vector<Figure> TilesView::figures() const {
    const auto count = static_cast<int>(tiles_.size());
    const QSize size(std::min(640, 300 * count), std::min(300, 640 / std::max(1, count)) + 44);
    return count == 0 ? std::vector<Figure>()
                      : std::vector{chartFigure({}, size, std::bind_front(&TilesView::draw, this))};
}

void TilesView::draw(QPainter& painter, QSize room, const QPalette& colours) const {
    const int labelHeight = 2 * painter.fontMetrics().height() + 4;
    const int pitch = room.width() / static_cast<int>(tiles_.size());
    painter.setPen(colours.color(QPalette::Text));
    for (int index = 0; index < std::ssize(tiles_); ++index) {
        const Tile& tile = tiles_[index];
        if (tile.picture.isNull()) {
            continue;
        }
        const QSize size = tile.picture.size().scaled(pitch - 10, room.height() - labelHeight, Qt::KeepAspectRatio);
        const int top = (room.height() - labelHeight - size.height()) / 2;
        paintPixels(painter, QRect({index * pitch + (pitch - size.width()) / 2, top}, size), tile.picture);
        painter.drawText(QRect(index * pitch, top + size.height() + 3, pitch, labelHeight), Qt::AlignHCenter,
                         tile.label);
    }
}

void ColourBar::paintEvent(QPaintEvent* /*event*/) {
    std::array<float, 64> ramp{};
    std::ranges::generate(ramp, [&, step = 0.0F]() mutable { return step++ / (ramp.size() - 1); });
    const int line = fontMetrics().height();
    QPainter painter(this);
    painter.drawImage(QRect(line, (height() - line / 2) / 2, width() - 2 * line, line / 2), heatMap(ramp, ramp.size()));
    painter.drawText(QRect(0, 0, line, height()), Qt::AlignCenter, "0");
    painter.drawText(QRect(width() - line, 0, line, height()), Qt::AlignCenter, "1");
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
