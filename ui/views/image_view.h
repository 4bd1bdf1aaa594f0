#pragma once

#include "ui/views/layer.h"
#include "ui/views/viewport.h"

#include <QWidget>

namespace patchlab::ui {

/// One image pane: layers from bottom to top, under a caption. Drag or arrow keys pan; the wheel zooms;
/// Enter clicks the middle.
class ImageView : public QWidget, public Printable {
    Q_OBJECT

public:
    explicit ImageView(Viewport& viewport, QWidget* parent = nullptr);

    void setLayers(std::vector<Layer> layers);
    void setCaption(const QString& caption);
    /// Outlines some stored pixels; an empty rectangle outlines none.
    void setMarker(const QRect& marker);
    /// A null one draws none.
    void setLine(const QLine& storedPixels);
    /// Rings some stored pixels.
    void setSpots(const QPolygon& spots);
    /// Lays a translucent picture over the stored pixels of `area`, and dims the rest. A null one does neither.
    void setVeil(const QImage& veil, const QRectF& area);
    /// Lays a translucent picture over the stored pixels, each of its own over a square of `side`. A null one lays
    /// none.
    void setTint(const QImage& tint, int side);
    void setAperture(const QRect& storedPixels);
    void setResult() { result_ = true; }
    /// Shown while there is no picture.
    void setPlaceholder(const QString& text);

    [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
    /// The part in view of each layer. The second of two, or one that is `setResult`, is the picture after denoising.
    [[nodiscard]] std::vector<Figure> figures() const override { return figuresIn(paneSize()); }
    /// The same for a pane of that many screen pixels.
    [[nodiscard]] std::vector<Figure> figuresIn(QSize pane) const;
    [[nodiscard]] const QRect& marker() const { return marker_; }
    [[nodiscard]] const QImage& veil() const { return veil_; }
    [[nodiscard]] const QImage& tint() const { return tint_; }
    [[nodiscard]] const QString& caption() const { return caption_; }
    /// From stored pixels to the widget's coordinates.
    [[nodiscard]] QTransform toWidget() const;

    void zoomTo(double zoom);
    [[nodiscard]] double zoom() const;

    [[nodiscard]] QSize minimumSizeHint() const override { return {80, 80}; }

signals:
    /// The position and values under the pointer; empty when it leaves the picture.
    void pointedAt(const QString& readout);
    void hovered(QPoint storedPixel);
    void clicked(QPoint storedPixel);
    void visibleRegionChanged(const QRect& storedPixels);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

    [[nodiscard]] virtual QBrush surround() const { return palette().alternateBase(); }
    [[nodiscard]] bool drawing() const { return viewport_.drawing(); }
    [[nodiscard]] virtual QString captionOf(std::size_t /*layer*/) const { return caption_; }
    /// Draws over the layers and under the caption.
    virtual void paintOverlay(QPainter& /*painter*/) {}
    /// The part of the widget in which a layer shows.
    [[nodiscard]] virtual QRectF clipOf(std::size_t /*layer*/) const { return rect(); }
    void paintLabel(QPainter& painter, const QString& text, Qt::Alignment corner) const;
    [[nodiscard]] QPoint storedPixelAt(QPointF position) const;

private:
    [[nodiscard]] QSize paneSize() const;
    void followViewport();
    void readOut();
    void paintDrawing(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;

    Viewport& viewport_;
    std::vector<Layer> layers_;
    std::vector<QImage> rendered_;
    QRect marker_;
    QPolygon spots_;
    QLine line_;
    std::optional<QPointF> pointer_;
    QPolygon stroke_; ///< While something is being drawn.
    QImage tint_;
    int tintSide_ = 1;
    QRect aperture_;
    QImage veil_;
    QRectF veilArea_;
    QString caption_;
    QString placeholder_;
    QPointF lastPosition_;
    bool dragged_ = false;
    bool result_ = false;
};

} // namespace patchlab::ui
