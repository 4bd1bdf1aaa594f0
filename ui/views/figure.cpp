#include "ui/views/figure.h"

#include "core/io/csv.h"
#include "ui/views/theme.h"
#include "ui/views/viewport.h"

#include <QApplication>
#include <QBuffer>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QPdfWriter>
#include <QSettings>
#include <QSvgGenerator>

namespace patchlab::ui {
namespace {

QFont printFont() {
    QFont font = QApplication::font();
    font.setPixelSize(15);
    return font;
}

/// Everything is laid out for the print font, and then scaled to the width.
struct FigureLayout {
    QSize plot;
    int panelSide;
    int columns;
    double inches; ///< Zero for 96 pixels to the inch.
};

FigureLayout figureLayout() {
    constexpr std::array<FigureLayout, 3> layouts{
        {{{520, 345}, 340, 2, 0}, {{512, 288}, 250, 3, 13.333}, {{420, 315}, 230, 2, 3.45}}};
    return layouts.at(static_cast<int>(figureSize()));
}

QByteArray render(QSize size, const QString& format, const std::function<void(QPainter&)>& paint) {
    const double dotsPerInch = figureLayout().inches > 0 ? size.width() / figureLayout().inches : 96;
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(QRect({}, size), Qt::white);
        painter.setFont(printFont());
        paint(painter);
    };
    if (format == "pdf") {
        QPdfWriter page(&buffer);
        page.setCreator("PatchLab");
        page.setResolution(qRound(dotsPerInch));
        page.setPageSize(QPageSize(QSizeF(size) / page.resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        page.setPageMargins({});
        paintOn(page);
    } else if (format == "svg") {
        QSvgGenerator drawing;
        drawing.setOutputDevice(&buffer);
        drawing.setResolution(qRound(dotsPerInch));
        drawing.setSize(size);
        drawing.setViewBox(QRect({}, size));
        paintOn(drawing);
    } else {
        const int zoom = figureSize() == FigureSize::Page ? 2 : 3;
        QImage image(zoom * size, QImage::Format_RGB32);
        image.setDevicePixelRatio(zoom);
        paintOn(image);
        image.setDotsPerMeterX(qRound(zoom * dotsPerInch / 0.0254));
        image.setDotsPerMeterY(image.dotsPerMeterX());
        image.save(&buffer, "PNG");
    }
    return buffer.data();
}

void paintPlot(QPainter& painter, const QRectF& target, const Plot& plot) {
    QGraphicsScene scene;
    auto* chart = new QChart;
    scene.addItem(chart);
    fillChart(*chart, plot, paletteOf(Theme::Light), printFont());
    chart->resize(target.size());
    chart->layout()->activate();
    scene.render(&painter, target, QRectF({}, target.size()));
}

void paintImage(QPainter& painter, const QRectF& target, const Layer& layer, bool luma) {
    const QTransform upright = uprightTransform(layer.bounds().size(), layer.picture->image().info().orientation);
    const QSize whole = upright.mapRect(layer.bounds()).size();
    const double zoom = std::min(1.0, 1600.0 / std::max(whole.width(), whole.height()));
    QRectF fitted({}, QSizeF(whole).scaled(target.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(target.center());
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::LosslessImageRendering);
    QImage picture = layer.render(whole * zoom, upright * QTransform::fromScale(zoom, zoom));
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(picture.bits()), luma ? picture.sizeInBytes() / 4 : 0)) {
        const int level = qRound(0.299 * qRed(pixel) + 0.587 * qGreen(pixel) + 0.114 * qBlue(pixel));
        pixel = qRgba(level, level, level, qAlpha(pixel));
    }
    painter.drawImage(fitted, picture);
}

QByteArray csvOf(const Plot& plot) {
    std::vector<CsvColumn> columns{{plot.xLabel.toStdString()}};
    for (const Curve& curve : plot.curves) {
        const std::string name = (curve.name.isEmpty() ? plot.yLabel : curve.name).toStdString();
        for (const CsvColumn& column : {CsvColumn{name + " " + plot.xLabel.toStdString(), curve.xs},
                                        {name, curve.values},
                                        {name + " lowest", curve.lowest},
                                        {name + " highest", curve.highest}}) {
            if (!column.values.empty()) {
                columns.push_back(column);
            }
        }
        for (std::vector<double>& x = columns.front().values; curve.xs.empty() && x.size() < curve.values.size();) {
            x.push_back(plot.xAt(static_cast<int>(x.size())));
        }
    }
    std::erase_if(columns, [](const CsvColumn& column) { return column.values.empty(); });
    return QByteArray::fromStdString(toCsv(columns));
}

} // namespace

FigureSize figureSize() {
    return static_cast<FigureSize>(
        std::clamp(QSettings().value("figureSize").toInt(), 0, static_cast<int>(FigureSize::Column)));
}

void setFigureSize(FigureSize size) {
    QSettings().setValue("figureSize", static_cast<int>(size));
}

QByteArray exportPlot(const Plot& plot, const QString& format) {
    const QSize size = figureLayout().plot;
    return format == "csv" ? csvOf(plot) : render(size, format, [&](QPainter& painter) {
        paintPlot(painter, QRectF({}, size).adjusted(6, 6, -6, -6), plot);
    });
}

QByteArray exportFigure(const Layer& image, const std::vector<Plot>& plots, const std::vector<Mosaic>& mosaics,
                        const QString& format) {
    const int side = figureLayout().panelSide;
    constexpr int gap = 16;
    constexpr int caption = 30;
    const auto panels = static_cast<int>(mosaics.size() + plots.size()) + (image.picture ? 1 : 0);
    const int columns = panels == 3 && figureSize() == FigureSize::Page ? 3 : std::min(panels, figureLayout().columns);
    const QSize size(columns * (side + gap) + gap, (panels + columns - 1) / columns * (side + caption + gap) + gap);
    return render(size, format, [&](QPainter& painter) {
        int index = 0;
        const auto nextPanel = [&](const QString& title) {
            const QPoint place(index % columns, index / columns);
            const QRectF area(gap + place.x() * (side + gap), gap + place.y() * (side + caption + gap), side, side);
            painter.setPen(Qt::black);
            painter.drawText(QRectF(area.bottomLeft(), QSizeF(side, caption)), Qt::AlignCenter,
                             QString("(%1) %2").arg(QString(QChar('a' + index++)), title));
            return area;
        };
        if (image.picture) {
            const bool luma =
                image.picture->image().info().rgb &&
                std::ranges::all_of(mosaics, [](const Mosaic& mosaic) { return mosaic.dictionary.patchSize() > 0; });
            paintImage(painter, nextPanel(luma ? QObject::tr("Luma") : QObject::tr("Image")), image, luma);
        }
        for (const Plot& plot : plots) {
            paintPlot(painter, nextPanel(plot.title), plot);
        }
        for (const Mosaic& mosaic : mosaics) {
            paintMosaic(painter, mosaic, MosaicGrid(mosaic, nextPanel(mosaic.caption), 2));
        }
    });
}

} // namespace patchlab::ui
