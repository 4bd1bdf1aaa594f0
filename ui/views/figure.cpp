#include "ui/views/figure.h"

#include "ui/views/figure_layout.h"
#include "ui/views/theme.h"

#include <QApplication>
#include <QBuffer>
#include <QPdfWriter>
#include <QSettings>
#include <QSvgGenerator>

namespace patchlab::ui {
namespace {

void paintSheet(QPaintDevice& device, QSize size, const std::function<void(QPainter&)>& paint) {
    QFont font = QApplication::font();
    font.setPixelSize(15);
    QPainter painter(&device);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRect({}, size), Qt::white);
    painter.setFont(font);
    paint(painter);
}

QImage sheetImage(QSize size, int zoom, const std::function<void(QPainter&)>& paint) {
    QImage image(zoom * size, QImage::Format_RGB32);
    image.setDevicePixelRatio(zoom);
    paintSheet(image, size, paint);
    return image;
}

/// Everything is laid out for the print font, and then scaled to the width.
struct FigureLayout {
    QSize plot;
    int panelSide;
    double inches; ///< Zero for 96 pixels to the inch.
};

FigureLayout figureLayout() {
    constexpr std::array<FigureLayout, 3> layouts{
        {{{520, 345}, 340, 0}, {{512, 288}, 0, 13.333}, {{420, 315}, 230, 3.45}}};
    return layouts.at(static_cast<int>(figureSize()));
}

QByteArray sheetFile(QSize size, const QString& format, const std::function<void(QPainter&)>& paint) {
    const double dotsPerInch = figureLayout().inches > 0 ? size.width() / figureLayout().inches : 96;
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == "pdf") {
        QPdfWriter page(&buffer);
        page.setCreator("PatchLab");
        page.setResolution(qRound(dotsPerInch));
        page.setPageSize(QPageSize(QSizeF(size) / page.resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        page.setPageMargins({});
        paintSheet(page, size, paint);
    } else if (format == "svg") {
        QSvgGenerator drawing;
        drawing.setOutputDevice(&buffer);
        drawing.setResolution(qRound(dotsPerInch));
        drawing.setSize(size);
        drawing.setViewBox(QRect({}, size));
        paintSheet(drawing, size, paint);
    } else {
        const int zoom = figureSize() == FigureSize::Page ? 2 : 3;
        QImage image = sheetImage(size, zoom, paint);
        image.setDotsPerMeterX(qRound(zoom * dotsPerInch / 0.0254));
        image.setDotsPerMeterY(image.dotsPerMeterX());
        image.save(&buffer, "PNG");
    }
    return buffer.data();
}

void paintApart(QPainter& painter, const Figure& figure, const QRectF& place) {
    painter.save();
    figure.paint(painter, place);
    painter.restore();
}

FigurePlaces placesOf(const std::vector<Figure>& figures) {
    constexpr QSize slide(816, 459);
    const Figure& first = figures.front();
    if (figures.size() == 1 && (first.kind == Figure::Kind::Chart || figureSize() != FigureSize::Slide)) {
        constexpr int margin = 6;
        const QSize size =
            first.isPicture() ? first.size.scaled(plotSize().width(), 1000, Qt::KeepAspectRatio) : first.size;
        return {size, {{&first, QRectF({}, size).adjusted(margin, margin, -margin, -margin)}}};
    }
    const int columns = figures.size() % 3 == 0 && figureSize() == FigureSize::Page ? 3 : 2;
    return figureSize() == FigureSize::Slide ? placeOnSheet(figures, slide)
                                             : placeInRows(figures, columns, figureLayout().panelSide);
}

} // namespace

Figure chartFigure(const QString& title, QSize size, std::function<void(QPainter&, QSize, const QPalette&)> draw) {
    return {title, size, Figure::Kind::Chart, [draw = std::move(draw)](QPainter& painter, const QRectF& place) {
                painter.translate(place.topLeft().toPoint());
                draw(painter, place.size().toSize(), paletteOf(Theme::Light));
            }};
}

FigureSize figureSize() {
    return static_cast<FigureSize>(
        std::clamp(QSettings().value("figureSize").toInt(), 0, static_cast<int>(FigureSize::Column)));
}

void setFigureSize(FigureSize size) {
    QSettings().setValue("figureSize", static_cast<int>(size));
}

QSize plotSize() {
    return figureLayout().plot;
}

QByteArray exportFigures(const std::vector<Figure>& figures, const QString& format) {
    if (format == "csv") {
        return figures.front().csv;
    }
    const FigurePlaces placed = placesOf(figures);
    return sheetFile(placed.sheet, format, [&](QPainter& painter) {
        for (char letter = 'a'; const auto& [figure, place] : placed.places) {
            paintApart(painter, *figure, place);
            if (figures.size() > 1) {
                const QString caption = QString("(%1) %2").arg(QString(QChar(letter++)), figure->title);
                const QRectF line(place.left() - 6, place.bottom(), place.width() + 12,
                                  FigurePlaces::captionHeight + 8);
                painter.save();
                if (painter.fontMetrics().horizontalAdvance(caption) > line.width()) {
                    QFont smaller = painter.font();
                    smaller.setPixelSize(13);
                    painter.setFont(smaller);
                }
                painter.setPen(Qt::black);
                painter.drawText(line.adjusted(0, 3, 0, 0), Qt::AlignHCenter | Qt::TextWordWrap, caption);
                painter.restore();
            }
        }
    });
}

QImage imageOf(const Figure& figure) {
    return sheetImage(figure.size, figure.isPicture() ? 1 : 2,
                      [&](QPainter& painter) { paintApart(painter, figure, QRectF({}, figure.size)); });
}

} // namespace patchlab::ui
