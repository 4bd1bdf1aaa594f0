#pragma once

#include "core/sparse/decay.h"
#include "core/sparse/inspection.h"
#include "ui/views/figure.h"

#include <QWidget>

namespace patchlab::ui {

/// One patch as a sum of atoms, by OMP and by a rival, unless that is OMP too. Where there is room, by both rivals.
class PatchView : public QWidget, public Printable {
    Q_OBJECT

public:
    using Places = std::vector<std::pair<QRectF, int>>;

    PatchView() { setMouseTracking(true); }

    void setStory(std::optional<PatchStory> story, Dictionary dictionary);
    /// Signals keep their mean, and may be drawn as curves.
    void setSignals(bool ofSignals, bool curves);
    void setSteps(int steps);
    void setRival(Coder rival);
    void setHovered(int atom);

    [[nodiscard]] const std::optional<PatchStory>& story() const { return story_; }
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] int steps() const { return steps_; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {300, 6 * fontMetrics().height()}; }

    /// Of each atom that was drawn last.
    [[nodiscard]] const Places& places() const { return places_; }

signals:
    /// −1 for none.
    void atomHovered(int atom);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Places draw(QPainter& painter, QSize room, const QPalette& colours) const;
    void paintFit(QPainter& painter, const QRectF& area, const QString& title, const PatchFit& fit,
                  Places& places) const;

    std::optional<PatchStory> story_;
    Dictionary dictionary_;
    bool ofSignals_ = false;
    bool curves_ = false;
    int steps_ = 0;
    Coder rival_ = Coder::Thresholding;
    int hovered_ = -1;
    Places places_;
};

} // namespace patchlab::ui
