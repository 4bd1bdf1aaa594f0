#pragma once

#include "ui/views/image_view.h"

namespace patchlab::ui {

/// Shows the bottom layer left of a divider and the others right of it. Holding Space shows the bottom layer alone.
class SplitView : public ImageView {
    Q_OBJECT

public:
    static constexpr QColor neutralSurround{119, 119, 119}; ///< Middle grey, against which tones are judged.

    using ImageView::ImageView;

    /// Without the divider, the top layers cover all of the view.
    void setDivided(bool divided);
    void setFlickered(bool flickered);
    void setLabels(const QString& before, const QString& after);

    /// Where the top layers begin.
    [[nodiscard]] double boundary() const;

protected:
    [[nodiscard]] QString captionOf(std::size_t layer) const override { return layer == 0 ? before_ : after_; }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    /// Mid-grey, which sways the eye least.
    [[nodiscard]] QBrush surround() const override {
        return layers().empty() ? ImageView::surround() : neutralSurround;
    }
    void paintOverlay(QPainter& painter) override;
    [[nodiscard]] QRectF clipOf(std::size_t layer) const override;

private:
    [[nodiscard]] bool showsDivider() const { return divided_ && !flickered_ && layers().size() > 1; }
    [[nodiscard]] bool onDivider(QPointF position) const;
    void moveDivider(double share);

    QString before_;
    QString after_;
    double share_ = 0.5;
    bool divided_ = true;
    bool flickered_ = false;
    bool holdingDivider_ = false;
};

} // namespace patchlab::ui
