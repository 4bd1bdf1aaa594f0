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
#include <QSvgGenerator>

namespace patchlab::ui {
namespace {

QFont printFont() {
    QFont font = QApplication::font();
    font.setPixelSize(15);
    return font;
}

QByteArray render(QSize size, const QString& format, const std::function<void(QPainter&)>& paint) {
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
        page.setResolution(96);
        page.setPageSize(QPageSize(QSizeF(size) / 96, QPageSize::Inch, {}, QPageSize::ExactMatch));
        page.setPageMargins({});
        paintOn(page);
    } else if (format == "svg") {
        QSvgGenerator drawing;
        drawing.setOutputDevice(&buffer);
        drawing.setResolution(96);
        drawing.setSize(size);
        drawing.setViewBox(QRect({}, size));
        paintOn(drawing);
    } else {
        QImage image(2 * size, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        paintOn(image);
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

void paintImage(QPainter& painter, const QRectF& target, const Layer& layer) {
    const QTransform upright = uprightTransform(layer.bounds().size(), layer.picture->image().info().orientation);
    const QSize whole = upright.mapRect(layer.bounds()).size();
    const double zoom = std::min(1.0, 1600.0 / std::max(whole.width(), whole.height()));
    QRectF fitted({}, QSizeF(whole).scaled(target.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(target.center());
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::LosslessImageRendering);
    painter.drawImage(fitted, layer.render(whole * zoom, upright * QTransform::fromScale(zoom, zoom)));
}

QByteArray csvOf(const Plot& plot) {
    std::vector<CsvColumn> columns{{plot.xLabel.toStdString()}};
    for (const Curve& curve : plot.curves) {
        columns.push_back({curve.name.toStdString(), curve.values});
        for (std::vector<double>& x = columns.front().values; x.size() < curve.values.size();) {
            x.push_back(plot.xAt(static_cast<int>(x.size())));
        }
    }
    return QByteArray::fromStdString(toCsv(columns));
}

} // namespace

QByteArray exportPlot(const Plot& plot, const QString& format) {
    const QSize size(640, 420);
    return format == "csv" ? csvOf(plot) : render(size, format, [&](QPainter& painter) {
        paintPlot(painter, QRectF({}, size).adjusted(6, 6, -6, -6), plot);
    });
}

QByteArray exportFigure(const Layer& image, const Plot& plot, const std::vector<Mosaic>& mosaics,
                        const QString& format) {
    constexpr int side = 400;
    constexpr int gap = 16;
    constexpr int caption = 30;
    const auto panels = static_cast<int>(mosaics.size()) + (image.picture ? 2 : 1);
    const int columns = panels == 3 ? 3 : 2;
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
            paintImage(painter, nextPanel(QObject::tr("Image")), image);
        }
        paintPlot(painter, nextPanel(plot.title), plot);
        for (const Mosaic& mosaic : mosaics) {
            paintMosaic(painter, mosaic, MosaicGrid(mosaic, nextPanel(mosaic.caption), 2));
        }
    });
}

} // namespace patchlab::ui
