#pragma once

#include "core/sparse/inspection.h"

#include <QWidget>

namespace patchlab::ui {

/// One patch as a sum of atoms, by OMP and by thresholding.
class PatchView : public QWidget {
    Q_OBJECT

public:
    void setStory(std::optional<PatchStory> story, Dictionary dictionary);
    void setSteps(int steps);

    [[nodiscard]] const std::optional<PatchStory>& story() const { return story_; }
    [[nodiscard]] int steps() const { return steps_; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {300, 6 * fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintFit(QPainter& painter, const QRectF& row, const QString& title, const PatchFit& fit) const;

    std::optional<PatchStory> story_;
    Dictionary dictionary_;
    int steps_ = 0;
};

} // namespace patchlab::ui
