#include "ui/views/patch_view.h"

#include "core/sparse/mosaic.h"
#include "ui/views/mosaic.h"

namespace patchlab::ui {

void PatchView::setStory(std::optional<PatchStory> story, Dictionary dictionary) {
    story_ = std::move(story);
    dictionary_ = std::move(dictionary);
    update();
}

void PatchView::setSteps(int steps) {
    steps_ = steps;
    update();
}

void PatchView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!story_) {
        paintHint(painter, *this, tr("After a run, click the image to see how a patch is built from atoms."));
        return;
    }
    const QRectF row(0, 0, width(), height() / 2.0);
    paintFit(painter, row, tr("OMP"), story_->pursuit[steps_]);
    paintFit(painter, row.translated(0, row.height()), tr("Thresholding"), story_->thresholding[steps_]);
}

/// Reads "patch = atom + atom + … + residual", and then shows the sum without the residual.
void PatchView::paintFit(QPainter& painter, const QRectF& row, const QString& title, const PatchFit& fit) const {
    const double line = fontMetrics().height();
    const double titleWidth = fontMetrics().horizontalAdvance(tr("Thresholding")) + line / 2;
    const double pitch = std::min((row.width() - titleWidth) / (std::max(steps_, 3) + 3), row.height() + 2 * line);
    const double side = std::floor(std::min(pitch - 0.9 * line, row.height() - line - 3));
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(QRectF(row.topLeft(), QSizeF(titleWidth, side)), Qt::AlignVCenter | Qt::TextDontClip, title);

    double centre = titleWidth + pitch / 2;
    const auto add = [&](const QString& sign, const std::vector<std::uint8_t>& levels, const QString& label) {
        paintPatch(painter, QRectF(std::round(centre - side / 2), std::round(row.top()), side, side), levels);
        painter.drawText(QRectF(centre - pitch, row.top(), pitch, side), Qt::AlignCenter, sign);
        painter.drawText(QRectF(centre - pitch, row.top() + side, 2 * pitch, line + 2), Qt::AlignCenter, label);
        centre += pitch;
    };
    add({}, signedGreyLevels(story_->patch, story_->extent), tr("patch"));
    for (std::size_t i = 0; i < fit.atoms.size(); ++i) {
        add(i == 0 ? "=" : "+", signedGreyLevels(dictionary_.atom(fit.atoms[i])),
            QString::number(fit.coefficients[i], 'f', 2).replace('-', "−"));
    }
    add(fit.atoms.empty() ? "=" : "+", signedGreyLevels(fit.residual, story_->extent),
        (pitch > 4 * line ? tr("%1% left") : tr("%1%")).arg(qRound(100 * fit.error)));
    centre = row.right() - pitch / 2;
    add({}, signedGreyLevels(fit.approximation, story_->extent), tr("so far"));
}

} // namespace patchlab::ui
