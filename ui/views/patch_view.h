#pragma once

#include "core/sparse/decay.h"
#include "core/sparse/inspection.h"

#include <QWidget>

namespace patchlab::ui {

/// One patch as a sum of atoms, by OMP and by a rival. Where there is room, by both rivals.
class PatchView : public QWidget {
    Q_OBJECT

public:
    PatchView() { setMouseTracking(true); }

    void setStory(std::optional<PatchStory> story, Dictionary dictionary);
    void setSteps(int steps);
    void setRival(Coder rival);
    void setHovered(int atom);

    [[nodiscard]] const std::optional<PatchStory>& story() const { return story_; }
    [[nodiscard]] int steps() const { return steps_; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {300, 6 * fontMetrics().height()}; }

    /// Of each atom that was drawn last.
    [[nodiscard]] const std::vector<std::pair<QRectF, int>>& places() const { return places_; }

signals:
    /// −1 for none.
    void atomHovered(int atom);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void paintFit(QPainter& painter, const QRectF& row, const QString& title, const PatchFit& fit);

    std::optional<PatchStory> story_;
    Dictionary dictionary_;
    int steps_ = 0;
    Coder rival_ = Coder::Thresholding;
    int hovered_ = -1;
    std::vector<std::pair<QRectF, int>> places_;
};

} // namespace patchlab::ui
