#pragma once

#include "ui/views/image_view.h"

namespace patchlab::ui {

/// In a corner of a view: the zoom, and while not all is in view, the whole picture with a frame that can be dragged.
class Navigator : public QWidget {
    Q_OBJECT

public:
    Navigator(ImageView& view, Viewport& viewport);

    void setPicture(const Layer& layer);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void follow(const QRect& visible);
    [[nodiscard]] QTransform upright() const;
    [[nodiscard]] double scale() const;

    ImageView& view_;
    Viewport& viewport_;
    Layer layer_;
    QImage small_;
    QRect visible_; ///< In stored pixels. Empty while all of them are.
};

} // namespace patchlab::ui
