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

void PatchView::setSignals(bool ofSignals, bool curves) {
    ofSignals_ = ofSignals;
    curves_ = curves;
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
        paintHint(painter, *this,
                  ofSignals_ ? tr("After a run, this shows how the signal above is built from atoms.")
                             : tr("After a run, click the image to see how a patch is built from atoms."));
        return;
    }
    places_ = draw(painter, size(), palette());
    for (const auto& [place, atom] : places_) {
        if (atom == hovered_) {
            paintHoverMark(painter, place);
        }
    }
}

std::vector<Figure> PatchView::figures() const {
    const auto paint = [this](QPainter& painter, QSize room, const QPalette& colours) { draw(painter, room, colours); };
    return story_ ? std::vector{chartFigure(ofSignals_ ? tr("One signal") : tr("One patch"),
                                            {700, rival_ == Coder::Omp ? 130 : 330}, paint)}
                  : std::vector<Figure>();
}

PatchView::Places PatchView::draw(QPainter& painter, QSize room, const QPalette& colours) const {
    const bool alone = rival_ == Coder::Omp;
    const bool roomy = !alone && room.height() >= 13 * painter.fontMetrics().height();
    QRectF row(0, 0, room.width(), room.height() / (alone ? 1.0 : roomy ? 3.0 : 2.0));
    Places places;
    painter.setPen(colours.color(QPalette::Text));
    for (const auto& [coder, title, fits] : {std::tuple(Coder::Omp, tr("OMP"), &story_->pursuit),
                                             {Coder::Thresholding, tr("Thresholding"), &story_->thresholding},
                                             {Coder::Lasso, tr("LASSO"), &story_->lasso}}) {
        if (roomy || coder == Coder::Omp || coder == rival_) {
            paintFit(painter, row, alone ? QString() : title, fits->at(steps_), places);
            row.translate(0, row.height());
        }
    }
    return places;
}

/// Reads "patch = atom + atom + … + residual", and then shows the sum without the residual.
void PatchView::paintFit(QPainter& painter, const QRectF& area, const QString& title, const PatchFit& fit,
                         Places& places) const {
    const double line = painter.fontMetrics().height();
    const double titleWidth =
        title.isEmpty() ? line : painter.fontMetrics().horizontalAdvance(tr("Thresholding")) + line / 2;
    const double pitch = std::min((area.width() - titleWidth) / (std::max(steps_, 3) + 3), area.height() + 2 * line);
    const double side = std::floor(std::min(pitch - 0.9 * line, area.height() - line - 3));
    const QRectF row = area.adjusted(0, (area.height() - line - 3 - side) / 2, 0, 0);
    painter.drawText(QRectF(row.topLeft(), QSizeF(titleWidth, side)), Qt::AlignVCenter | Qt::TextDontClip, title);

    double centre = titleWidth + pitch / 2;
    const auto add = [&](const QString& sign, const std::vector<std::uint8_t>& levels, const QString& label) {
        const QRectF place(std::round(centre - side / 2), std::round(row.top()), side, side);
        paintAtom(painter, place, levels, curves_);
        painter.drawText(QRectF(centre - pitch, row.top(), pitch, side), Qt::AlignCenter, sign);
        painter.drawText(QRectF(centre - pitch, row.top() + side, 2 * pitch, line + 2), Qt::AlignCenter, label);
        centre += pitch;
        return place;
    };
    add({}, signedGreyLevels(story_->patch, story_->extent),
        ofSignals_         ? tr("signal")
        : pitch > 6 * line ? tr("patch − mean")
                           : tr("patch"));
    for (std::size_t i = 0; i < fit.atoms.size(); ++i) {
        places.emplace_back(add(i == 0 ? "=" : "+", signedGreyLevels(dictionary_.atom(fit.atoms[i])),
                                QString::number(fit.coefficients[i], 'f', 2).replace('-', "−")),
                            fit.atoms[i]);
    }
    add(fit.atoms.empty() ? "=" : "+", signedGreyLevels(fit.residual, story_->extent),
        (pitch > 4 * line ? tr("%1% left") : tr("%1%")).arg(qRound(100 * fit.error)));
    centre = row.right() - pitch / 2;
    add({}, signedGreyLevels(fit.approximation, story_->extent), tr("so far"));
}

} // namespace patchlab::ui
