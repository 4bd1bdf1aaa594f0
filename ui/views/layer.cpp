#include "ui/views/layer.h"

#include "core/io/colour_tags.h"
#include "ui/views/viewport.h"

#include <QColorSpace>
#include <QPainter>

#include <cmath>

namespace patchlab::ui {
namespace {

/// Code points come before a profile, as PNG's specification has it.
QColorSpace colourSpaceOf(const Image& image) {
    if (const std::optional<ColourSpace> tagged = taggedColourSpace(image)) {
        const auto point = [&](int index) { return QPointF(tagged->points.at(index)[0], tagged->points.at(index)[1]); };
        // Qt 6.4's constructor that takes a table leaves the space invalid.
        return QColorSpace(point(0), point(1), point(2), point(3), QColorSpace::TransferFunction::Linear)
            .withTransferFunction(QList<std::uint16_t>(tagged->toLinear.begin(), tagged->toLinear.end()));
    }
    const std::vector<std::uint8_t>& profile = image.info().iccProfile;
    return profile.empty() ? QColorSpace()
                           : QColorSpace::fromIccProfile(
                                 QByteArray(reinterpret_cast<const char*>(profile.data()), std::ssize(profile)));
}

/// `opacity` is that of the `colour` for the byte 255, and for 0.
void paintBytes(QPainter& painter, std::span<const std::uint8_t> bytes, QSize size, QRgb colour,
                std::pair<int, int> opacity) {
    if (bytes.empty()) {
        return;
    }
    // A constant view would be copied for its colour table.
    QImage view(const_cast<std::uint8_t*>(bytes.data()), size.width(), size.height(), size.width(),
                QImage::Format_Indexed8);
    QList<QRgb> table(256);
    for (int level = 0; level < table.size(); ++level) {
        table[level] = colour | static_cast<QRgb>((opacity.first * level + opacity.second * (255 - level)) / 255)
                                    << 24U;
    }
    view.setColorTable(table);
    painter.drawImage(0, 0, view);
}

} // namespace

Layer Layer::removed(Picture noisy, Picture denoised, double deviation) {
    const auto extent = static_cast<float>(deviation > 0 ? 3 * deviation : 1);
    DisplayRanges ranges(noisy->image().pictureChannels(), {-extent, extent});
    return {std::move(noisy), std::move(ranges), std::move(denoised)};
}

QRect Layer::bounds() const {
    return picture ? QRect(origin, QSize(picture->image().width(), picture->image().height())) : QRect();
}

QString Layer::valuesAt(QPoint pixel) const {
    if (!bounds().contains(pixel)) {
        return {};
    }
    pixel -= origin;
    QStringList values;
    for (int channel = 0; channel < std::min(8, picture->image().channels()); ++channel) {
        const bool shifted = !subtracted && channel < picture->image().pictureChannels();
        const double value = (shifted ? picture->image().info().offset : 0) +
                             picture->image().at(pixel.x(), pixel.y(), channel) -
                             (subtracted ? subtracted->image().at(pixel.x(), pixel.y(), channel) : 0);
        values << QString::number(value, 'g', picture->image().info().offset == 0 ? 5 : 13);
    }
    return values.join(", ");
}

QImage Layer::render(QSize size, const QTransform& fromStored) const {
    QImage canvas(size, QImage::Format_ARGB32_Premultiplied);
    canvas.fill(Qt::transparent);
    if (!picture || canvas.isNull()) {
        return canvas;
    }
    const double zoom = std::sqrt(std::abs(fromStored.determinant()));
    const int lastLevel = static_cast<int>(picture->levels().size()) - 1;
    const int level = std::clamp(static_cast<int>(std::floor(0.25 - std::log2(zoom))), 0, lastLevel);
    const Image& image = picture->levels()[level];
    const QTransform fromLevel = QTransform(1 << level, 0, 0, 1 << level, origin.x(), origin.y()) * fromStored;
    const QRect visible = fromLevel.inverted().mapRect(QRectF(canvas.rect())).toAlignedRect() &
                          QRect(0, 0, image.width(), image.height());
    if (visible.isEmpty()) {
        return canvas;
    }

    QImage pixels(visible.size(), image.info().alpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    const Region region{visible.x(), visible.y(), visible.width(), visible.height()};
    const std::span room(reinterpret_cast<std::uint32_t*>(pixels.bits()), pixels.sizeInBytes() / sizeof(std::uint32_t));
    if (sketch) {
        const Image guess = sketched(*sketch, *noisy, subtracted ? *subtracted : *picture, level, region);
        subtracted ? renderRegion(image.cropped(region), &guess, guess.bounds(), ranges, room)
                   : renderRegion(guess, nullptr, guess.bounds(), ranges, room);
    } else {
        renderRegion(image, subtracted ? &subtracted->levels()[level] : nullptr, region, ranges, room);
    }
    QPainter painter(&canvas);
    // Magnified pixels stay square; between 100% and 200% that would show as uneven stripes.
    painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < 2 && zoom != 1);
    painter.setTransform(fromLevel);
    painter.drawImage(visible.topLeft(), pixels);
    painter.end();

    if (const QColorSpace space = colourSpaceOf(picture->image()); space.isValid() && !subtracted) {
        canvas.setColorSpace(space);
        canvas.convertToColorSpace(QColorSpace::SRgb);
    }
    painter.begin(&canvas);
    painter.setTransform(fromStored);
    painter.setClipRect(bounds());
    paintBytes(painter, filled.flags(), {filled.width(), filled.height()}, 0xffb000, {90, 0});
    paintBytes(painter, spared.levels(), {spared.width(), spared.height()}, 0x2f8fe0, {0, 80});
    painter.end();
    return canvas;
}

Figure figureOf(const Layer& layer, const QString& title, const QRect& part, const QRect& marker, bool luma) {
    constexpr double mostPixels = 1600;
    const QTransform upright = uprightTransform(part.size(), layer.picture->image().info().orientation);
    const double zoom = std::min(1.0, mostPixels / std::max(part.width(), part.height()));
    const QTransform toPicture =
        QTransform::fromTranslate(-part.x(), -part.y()) * upright * QTransform::fromScale(zoom, zoom);
    const QSize size = toPicture.mapRect(part).size().expandedTo({1, 1});
    return {title, size, Figure::Kind::Before, [=](QPainter& painter, const QRectF& place) {
                QImage picture = layer.render(size, toPicture);
                for (QRgb& pixel :
                     std::span(reinterpret_cast<QRgb*>(picture.bits()), luma ? picture.sizeInBytes() / 4 : 0)) {
                    const int level = qRound(0.299 * qRed(pixel) + 0.587 * qGreen(pixel) + 0.114 * qBlue(pixel));
                    pixel = qRgba(level, level, level, qAlpha(pixel));
                }
                const double scale = place.width() / size.width();
                painter.setRenderHint(QPainter::SmoothPixmapTransform, scale < 1);
                painter.setRenderHint(QPainter::LosslessImageRendering);
                painter.drawImage(place, picture);
                if (marker.intersects(part)) {
                    painter.setPen(QPen(QColor(0xffb000), 2));
                    painter.drawRect((toPicture * QTransform(scale, 0, 0, scale, place.x(), place.y()))
                                         .mapRect(QRectF(marker))
                                         .adjusted(-1, -1, 1, 1));
                }
            }};
}

} // namespace patchlab::ui
