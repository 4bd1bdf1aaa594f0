#include "ui/views/update_view.h"

#include "core/sparse/mosaic.h"
#include "ui/views/mosaic.h"

#include <QTextDocument>

namespace patchlab::ui {
namespace {

constexpr QRgb residualColour = 0xd55e00;
constexpr QRgb ownColour = 0x009e73;

float extentOf(std::initializer_list<const std::vector<float>*> lists) {
    float extent = 0;
    for (const std::vector<float>* values : lists) {
        extent = std::max({extent, std::ranges::max(*values), -std::ranges::min(*values)});
    }
    return extent;
}

/// Draws the two sums of an update, each in a block under its own heading.
class UpdatePainter {
public:
    UpdatePainter(QPainter& painter, const AtomUpdate& terms, const QColor& ink, bool curves)
        : painter_(painter), terms_(terms), ink_(ink), curves_(curves), line_(painter.fontMetrics().height()),
          extent_(extentOf({&terms.residualSum, &terms.ownPart, &terms.sum, &terms.before})) {}

    /// Returns the place of the atom as it was.
    QRectF paint(QSize room) {
        const bool stacked = room.height() > 17 * line_;
        const double top = stacked ? 0 : 0.1 * line_;
        const double height = room.height() - top - (stacked ? 2 * line_ : 0);
        if (stacked) {
            side_ = std::floor(std::min((height - 8 * line_) / 3, room.width() / 7.0));
            const double first = 2 * side_ + 4.6 * line_;
            const double start = (height - first - side_ - 3 * line_) / 2;
            paintResiduals({0, start, 1.0 * room.width(), first});
            paintFormula(room);
            return paintSum({0, start + first, 1.0 * room.width(), side_ + 3 * line_}, false);
        }
        const double split = 0.56 * room.width();
        side_ = std::floor(std::min((height - 3.9 * line_) / 2, (room.width() - split) / 3 - 1.4 * line_));
        paintResiduals({0, top, split - line_, height});
        painter_.setPen(QPen(ink_, 0.3));
        painter_.drawLine(QLineF(split - line_ / 2, top, split - line_ / 2, top + height));
        return paintSum({split, top, room.width() - split, height}, true);
    }

private:
    void write(QPointF centre, const QString& text, const QColor& colour) const {
        painter_.setPen(colour);
        painter_.drawText(QRectF(centre, QSizeF()), Qt::AlignCenter | Qt::TextDontClip, text);
    }

    void writeHeading(const QRectF& block, const QString& text) const {
        painter_.save();
        QFont bold = painter_.font();
        bold.setBold(true);
        painter_.setFont(bold);
        painter_.setPen(ink_);
        painter_.drawText(block, Qt::AlignTop, text);
        painter_.restore();
    }

    QRectF tile(QPointF topMiddle, const std::vector<float>& values, float extent, const QString& label,
                const QColor& colour) const {
        const QRectF place(std::round(topMiddle.x() - side_ / 2), std::round(topMiddle.y()), side_, side_);
        paintAtom(painter_, place, signedGreyLevels(values, extent), curves_);
        write({topMiddle.x(), place.bottom() + 0.6 * line_}, label, colour);
        return place;
    }

    [[nodiscard]] static QString withLength(const QString& name, double length) {
        return QString("%1 %2").arg(name).arg(length, 0, 'f', 2);
    }

    void paintResiduals(const QRectF& block) const {
        writeHeading(block, UpdateView::tr("1  Add up what its patches still lack"));
        const double gutter = painter_.fontMetrics().horizontalAdvance(UpdateView::tr("residuals")) + line_ / 4;
        const double pitch = side_ + line_;
        const double last = block.right() - std::max(side_, 4 * line_) / 2;
        const int shown = std::clamp(qFloor((last - side_ / 2 - gutter - 2.2 * line_) / pitch), 1,
                                     static_cast<int>(terms_.examples.size()));
        const double upper = block.top() + 1.4 * line_;
        const double lower = upper + side_ + 1.25 * line_;
        write({gutter / 2, upper + side_ / 2}, UpdateView::tr("patches"), ink_);
        write({gutter / 2, lower + side_ / 2}, UpdateView::tr("residuals"), residualColour);
        for (int index = 0; index < shown; ++index) {
            const UpdateTerm& term = terms_.examples[terms_.examples.size() * index / shown];
            const double x = gutter + (index + 1) * pitch - side_ / 2;
            tile({x, upper}, term.signal, extentOf({&term.signal}), {}, ink_);
            tile({x, lower}, term.residual, extentOf({&term.signal}), {}, ink_);
            write({x - pitch / 2, lower + side_ / 2}, term.correlation < 0 ? "−" : "+", ink_);
        }
        write({gutter + (shown * pitch + line_) / 2, upper + side_ + 0.6 * line_},
              UpdateView::tr("%1 of the %L2 that chose it").arg(shown).arg(terms_.choosers), ink_);
        write({(gutter + shown * pitch + last - side_ / 2) / 2, lower + side_ / 2}, "… =", ink_);
        tile({last, lower}, terms_.residualSum, extent_, withLength(UpdateView::tr("sum"), terms_.residualLength),
             residualColour);
    }

    /// The atom as it was lies above the new one if there are two rows, and else beside it.
    [[nodiscard]] QRectF paintSum(const QRectF& block, bool twoRows) const {
        writeHeading(block, UpdateView::tr("2  Add the atom's own part"));
        const double pitch = block.width() / (twoRows ? 3 : 4);
        const double upper = block.top() + 1.4 * line_;
        const double row = twoRows ? upper + side_ + 1.25 * line_ : upper;
        const double x = block.left() + pitch / 2;
        tile({x, row}, terms_.residualSum, extent_, withLength(UpdateView::tr("sum"), terms_.residualLength),
             residualColour);
        write({x + pitch / 2, row + side_ / 2}, "+", ink_);
        tile({x + pitch, row}, terms_.ownPart, extent_, withLength(UpdateView::tr("own"), terms_.ownLength), ownColour);
        write({x + 1.5 * pitch, row + side_ / 2}, "=", ink_);
        tile({x + 2 * pitch, row}, terms_.sum, extent_, UpdateView::tr("new atom"), ink_);
        const QString turn = UpdateView::tr("%1° from").arg(terms_.degrees, 0, 'f', 1);
        twoRows ? write({x + pitch / 2, upper + side_ / 2},
                        UpdateView::tr("It moves by %1°").arg(terms_.degrees, 0, 'f', 1), ink_)
                : write({x + 2.5 * pitch, row + side_ / 2}, QString(turn).replace(' ', '\n'), ink_);
        return tile({x + (twoRows ? 2 : 3) * pitch, upper}, terms_.before, extent_, UpdateView::tr("old atom"), ink_);
    }

    /// Its two terms have the colours of their pictures' labels.
    void paintFormula(QSize room) const {
        QTextDocument formula;
        formula.setDefaultFont(painter_.font());
        formula.setDocumentMargin(0);
        formula.setHtml(
            UpdateView::tr("<span style='color:%1'>In the paper: &nbsp;new ψ ∝ <b style='color:%2'>Σ sign⟨ψ, "
                           "y<sub>n</sub>⟩ · a<sub>n</sub></b> + <b style='color:%3'>Σ |⟨ψ, y<sub>n</sub>⟩| · "
                           "ψ</b></span>")
                .arg(ink_.name(), QColor(residualColour).name(), QColor(ownColour).name()));
        painter_.save();
        const double scale = std::min(1.0, room.width() / formula.idealWidth());
        painter_.translate((room.width() - scale * formula.idealWidth()) / 2, room.height() - 1.4 * line_);
        painter_.scale(scale, scale);
        formula.drawContents(&painter_);
        painter_.restore();
    }

    QPainter& painter_;
    const AtomUpdate& terms_;
    QColor ink_;
    bool curves_;
    double line_;
    float extent_;
    double side_ = 0;
};

} // namespace

void UpdateView::setUpdate(std::shared_ptr<const AtomUpdate> terms, const QString& hint, bool curves) {
    curves_ = curves;
    terms_ = std::move(terms);
    hint_ = hint;
    update();
}

void UpdateView::setMarked(bool marked) {
    marked_ = marked;
    update();
}

std::vector<Figure> UpdateView::figures() const {
    if (!terms_ || terms_->choosers == 0) {
        return {};
    }
    return {chartFigure(tr("One atom's update"), {620, 470},
                        [terms = terms_, curves = curves_](QPainter& painter, QSize room, const QPalette& colours) {
                            UpdatePainter(painter, *terms, colours.color(QPalette::Text), curves).paint(room);
                        })};
}

void UpdateView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!terms_ || terms_->choosers == 0) {
        paintHint(painter, *this,
                  terms_ ? tr("No patch chose this atom, so it learns nothing in this iteration.") : hint_);
        return;
    }
    const QRectF before = UpdatePainter(painter, *terms_, palette().color(QPalette::Text), curves_).paint(size());
    if (marked_) {
        paintHoverMark(painter, before);
    }
}

} // namespace patchlab::ui
