#include "ui/views/patch_view.h"

#include "core/sparse/mosaic.h"
#include "ui/views/mosaic.h"

#include <QMouseEvent>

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

void PatchView::setRival(Coder rival) {
    rival_ = rival;
    update();
}

void PatchView::setHovered(int atom) {
    hovered_ = atom;
    update();
}

void PatchView::mouseMoveEvent(QMouseEvent* event) {
    const auto found =
        std::ranges::find_if(places_, [&](const auto& place) { return place.first.contains(event->position()); });
    emit atomHovered(found != places_.end() ? found->second : -1);
}

void PatchView::leaveEvent(QEvent* /*event*/) {
    emit atomHovered(-1);
}

void PatchView::paintEvent(QPaintEvent* /*event*/) {
    places_.clear();
    QPainter painter(this);
    if (!story_) {
        paintHint(painter, *this, tr("After a run, click the image to see how a patch is built from atoms."));
        return;
    }
    const bool roomy = height() >= 13 * fontMetrics().height();
    QRectF row(0, 0, width(), height() / (roomy ? 3.0 : 2.0));
    for (const auto& [coder, title, fits] : {std::tuple(Coder::Omp, tr("OMP"), &story_->pursuit),
                                             {Coder::Thresholding, tr("Thresholding"), &story_->thresholding},
                                             {Coder::Lasso, tr("LASSO"), &story_->lasso}}) {
        if (roomy || coder == Coder::Omp || coder == rival_) {
            paintFit(painter, row, title, fits->at(steps_));
            row.translate(0, row.height());
        }
    }
    for (const auto& [place, atom] : places_) {
        if (atom == hovered_) {
            paintHoverMark(painter, place);
        }
    }
}

/// Reads "patch = atom + atom + … + residual", and then shows the sum without the residual.
void PatchView::paintFit(QPainter& painter, const QRectF& row, const QString& title, const PatchFit& fit) {
    const double line = fontMetrics().height();
    const double titleWidth = fontMetrics().horizontalAdvance(tr("Thresholding")) + line / 2;
    const double pitch = std::min((row.width() - titleWidth) / (std::max(steps_, 3) + 3), row.height() + 2 * line);
    const double side = std::floor(std::min(pitch - 0.9 * line, row.height() - line - 3));
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(QRectF(row.topLeft(), QSizeF(titleWidth, side)), Qt::AlignVCenter | Qt::TextDontClip, title);

    double centre = titleWidth + pitch / 2;
    const auto add = [&](const QString& sign, const std::vector<std::uint8_t>& levels, const QString& label) {
        const QRectF place(std::round(centre - side / 2), std::round(row.top()), side, side);
        paintPatch(painter, place, levels);
        painter.drawText(QRectF(centre - pitch, row.top(), pitch, side), Qt::AlignCenter, sign);
        painter.drawText(QRectF(centre - pitch, row.top() + side, 2 * pitch, line + 2), Qt::AlignCenter, label);
        centre += pitch;
        return place;
    };
    add({}, signedGreyLevels(story_->patch, story_->extent), tr("patch − %1").arg(story_->mean, 0, 'g', 3));
    for (std::size_t i = 0; i < fit.atoms.size(); ++i) {
        places_.emplace_back(add(i == 0 ? "=" : "+", signedGreyLevels(dictionary_.atom(fit.atoms[i])),
                                 QString::number(fit.coefficients[i], 'f', 2).replace('-', "−")),
                             fit.atoms[i]);
    }
    add(fit.atoms.empty() ? "=" : "+", signedGreyLevels(fit.residual, story_->extent),
        (pitch > 4 * line ? tr("%1% left") : tr("%1%")).arg(qRound(100 * fit.error)));
    centre = row.right() - pitch / 2;
    add({}, signedGreyLevels(fit.approximation, story_->extent), tr("so far"));
}

} // namespace patchlab::ui
