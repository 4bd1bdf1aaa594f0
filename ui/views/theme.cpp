#include "ui/views/theme.h"

#include <QApplication>
#include <QStyle>
#include <QToolTip>

#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <array>

namespace patchlab::ui {

namespace {

/// Fusion, with what it leaves too faint in a dark theme drawn clearly, and roomier table rows.
class HouseStyle final : public QProxyStyle {
public:
    HouseStyle() : QProxyStyle("Fusion") {}

    /// A click on a slider's groove takes the handle there.
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* more) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int{Qt::LeftButton}
                                                    : QProxyStyle::styleHint(hint, option, widget, more);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox && !option->state.testFlag(State_HasFocus)) {
            painter->save();
            painter->setPen(option->palette.color(QPalette::PlaceholderText));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        if (element != CE_TabBarTabShape) {
            QProxyStyle::drawControl(element, option, painter, widget);
        } else if (option->state.testFlag(State_Selected)) {
            painter->fillRect(option->rect.adjusted(4, option->rect.height() - 3, -4, 0), option->palette.link());
        }
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override {
        return QProxyStyle::sizeFromContents(type, option, size, widget) +
               (type == CT_ItemViewItem ? QSize(8, 6) : QSize(0, 0));
    }
};

} // namespace

QPalette paletteOf(Theme theme) {
    const auto pick = [theme](QRgb light, QRgb dark) { return QColor(theme == Theme::Dark ? dark : light); };
    const QColor text = pick(0x1c2128, 0xe8eaed);
    QPalette palette(pick(0xf7f8fa, 0x3a3e45), pick(0xeceef1, 0x25282d));
    palette.setColor(QPalette::Base, pick(0xffffff, 0x191b1f));
    palette.setColor(QPalette::AlternateBase, pick(0xf5f6f8, 0x212428));
    palette.setColor(QPalette::ToolTipBase, pick(0xffffff, 0x3a3e45));
    palette.setColor(QPalette::Mid, pick(0xd3d7dd, 0x464b53));
    palette.setColor(QPalette::PlaceholderText, pick(0x5b6470, 0xa4abb5));
    palette.setColor(QPalette::Highlight, pick(0x0b68ad, 0x2678bf));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, pick(0x0b68ad, 0x7dbcf2));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, pick(0x9aa1ab, 0x767c85));
    }
    return palette;
}

void applyTheme(Theme theme) {
    if (dynamic_cast<HouseStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new HouseStyle);
    }
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(paletteOf(theme));
}

void applyPresentationType(bool large) {
    static const QFont usual = QApplication::font();
    QFont font = usual;
    font.setPointSizeF(usual.pointSizeF() * (large ? 1.4 : 1));
    QApplication::setFont(font);
}

QColor seriesColour(int index) {
    constexpr std::array<QRgb, 7> colours{0x1f86cf, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0xb8ab16};
    return colours[index % colours.size()];
}

} // namespace patchlab::ui
