#include "ui/views/symbols.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace patchlab::ui {
namespace {

/// In a square of side 16.
QList<QPolygonF> shapesOf(Symbol symbol) {
    const auto triangle = [](double base, double tip) { return QPolygonF({{base, 3}, {tip, 8}, {base, 13}}); };
    const auto bar = [](double left, double width) { return QPolygonF(QRectF(left, 3, width, 10)); };
    switch (symbol) {
    case Symbol::Rewind:
        return {bar(1, 2), triangle(9, 3), triangle(15, 9)};
    case Symbol::Back:
        return {triangle(10, 2), bar(11.5, 2)};
    case Symbol::Play:
        return {triangle(4, 14)};
    case Symbol::Pause:
        return {bar(4, 3), bar(9, 3)};
    case Symbol::Forward:
        return {bar(2.5, 2), triangle(6, 14)};
    case Symbol::Export:
        return {QPolygonF({{7, 2}, {9, 2}, {9, 7}, {12, 7}, {8, 11}, {4, 7}, {7, 7}}),
                QPolygonF(QRectF(3, 12, 10, 1.6))};
    case Symbol::Enlarge:
        break;
    }
    return {QPolygonF({{7, 3}, {13, 3}, {13, 9}}), QPolygonF({{3, 7}, {3, 13}, {9, 13}})};
}

class SymbolEngine final : public QIconEngine {
public:
    explicit SymbolEngine(Symbol symbol) : symbol_(symbol) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
        const QTransform toRect(rect.width() / 16.0, 0, 0, rect.height() / 16.0, rect.x(), rect.y());
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(QApplication::palette().buttonText());
        for (const QPolygonF& shape : shapesOf(symbol_)) {
            painter->drawPolygon(toRect.map(shape));
        }
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new SymbolEngine(symbol_); }

private:
    Symbol symbol_;
};

} // namespace

QIcon iconOf(Symbol symbol) {
    return QIcon(new SymbolEngine(symbol));
}

} // namespace patchlab::ui
