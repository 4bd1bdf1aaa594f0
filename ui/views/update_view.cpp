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

/// Its two terms have the colours of their pictures' labels.
void paintTableLine(QPainter& painter, const QWidget& view) {
    QTextDocument line;
    line.setDefaultFont(view.font());
    line.setDocumentMargin(0);
    line.setHtml(
        QObject::tr("<span style='color:%1'>Table I: &nbsp;ψ<sub>k</sub> ∝ Σ<sub>n</sub> [ <b "
                    "style='color:%2'>a<sub>n</sub></b> + "
                    "<b style='color:%3'>P(ψ<sub>k</sub>) y<sub>n</sub></b> ] · sign⟨ψ<sub>k</sub>, y<sub>n</sub>⟩, "
                    "over the patches that chose it</span>")
            .arg(view.palette().color(QPalette::Text).name(), QColor(residualColour).name(), QColor(ownColour).name()));
    painter.save();
    painter.translate(std::max(0.0, (view.width() - line.idealWidth()) / 2), 0);
    line.drawContents(&painter);
    painter.restore();
}

} // namespace

void UpdateView::setUpdate(std::shared_ptr<const AtomUpdate> terms, const QString& hint) {
    terms_ = std::move(terms);
    hint_ = hint;
    update();
}

void UpdateView::setMarked(bool marked) {
    marked_ = marked;
    update();
}

/// Two rows: the patches and the atom before, and below them the sum that leads to the atom after.
void UpdateView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!terms_ || terms_->choosers == 0) {
        paintHint(painter, *this, terms_ ? tr("No patch chose this atom, so it is drawn anew at random.") : hint_);
        return;
    }
    paintTableLine(painter, *this);
    const double line = fontMetrics().height();
    const double gutter = fontMetrics().horizontalAdvance(tr("Residuals a")) + line / 2;
    constexpr int results = 3;
    const double side = std::floor(std::min((height() - 3.7 * line) / 2, (width() - gutter) / 7 - 1.4 * line));
    const double wide = std::max(side + 1.4 * line, 5.4 * line);
    const double pitch = side + 0.9 * line;
    const int shown = std::clamp(qFloor((width() - gutter - results * wide - line) / pitch), 1,
                                 static_cast<int>(terms_->examples.size()));
    const double top = std::round(1.5 * line + (height() - 3.7 * line - 2 * side) / 3);
    const std::array rows{top, std::round(top + side + 1.2 * line)};
    const QColor ink = palette().color(QPalette::Text);
    const auto write = [&](QPointF centre, const QString& text, const QColor& colour) {
        painter.setPen(colour);
        painter.drawText(QRectF(centre, QSizeF()), Qt::AlignCenter | Qt::TextDontClip, text);
    };
    const auto tile = [&](double x, int row, const std::vector<float>& values, float extent, const QString& label,
                          const QColor& colour) {
        const QRectF place(std::round(x - side / 2), rows.at(row), side, side);
        paintPatch(painter, place, signedGreyLevels(values, extent));
        write({x, place.bottom() + 0.55 * line}, label, colour);
        return place;
    };
    const double middle = rows[1] + side / 2;
    write({gutter / 2 - line / 4, rows[0] + side / 2}, tr("Patches y"), ink);
    write({gutter / 2 - line / 4, middle}, tr("Residuals a"), residualColour);
    double x = gutter + pitch - side / 2;
    for (int index = 0; index < shown; ++index) {
        const UpdateTerm& term = terms_->examples[terms_->examples.size() * index / shown];
        const float extent = extentOf({&term.signal});
        tile(x, 0, term.signal, extent, {}, ink);
        tile(x, 1, term.residual, extent, {}, ink);
        write({x - pitch / 2, middle}, term.correlation < 0 ? "−" : "+", ink);
        x += pitch;
    }
    write({gutter + (shown * pitch + line) / 2, rows[0] + side + 0.55 * line},
          tr("%L1 of %L2 chose it").arg(terms_->choosers).arg(terms_->signalCount), ink);
    x = width() - (results - 0.5) * wide;
    write({(gutter + shown * pitch + x - side / 2) / 2, middle}, "… =", ink);
    const float extent = extentOf({&terms_->residualSum, &terms_->ownPart, &terms_->sum, &terms_->before});
    const auto length = [](double value) { return QString::number(value, 'f', 2); };
    tile(x, 1, terms_->residualSum, extent, tr("sum %1").arg(length(terms_->residualLength)), residualColour);
    write({x + wide / 2, middle}, "+", ink);
    tile(x + wide, 1, terms_->ownPart, extent, tr("own %1").arg(length(terms_->ownLength)), ownColour);
    write({x + 1.5 * wide, middle}, "=", ink);
    tile(x + 2 * wide, 1, terms_->sum, extent, tr("ψ after"), ink);
    const QRectF before = tile(x + 2 * wide, 0, terms_->before, extent, tr("ψ before"), ink);
    write({x + 0.6 * wide, rows[0] + side / 2}, tr("It moves by %1°").arg(terms_->degrees, 0, 'f', 1), ink);
    if (marked_) {
        paintHoverMark(painter, before);
    }
}

} // namespace patchlab::ui
