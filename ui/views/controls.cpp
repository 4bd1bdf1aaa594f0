#include "ui/views/controls.h"

#include <QEvent>
#include <QScrollArea>
#include <QScrollBar>

namespace patchlab::ui {
namespace {

void embolden(QWidget* widget) {
    QFont bold; // Sets the weight alone, so the size still follows the window's.
    bold.setBold(true);
    widget->setFont(bold);
}

class PrimaryButton : public QPushButton {
public:
    using QPushButton::QPushButton;
    [[nodiscard]] QSize sizeHint() const override {
        return {QPushButton::sizeHint().width(), 2 * fontMetrics().height() + 4};
    }
};

/// As wide as its contents, which therefore never scroll sideways.
class ColumnScroller : public QScrollArea {
public:
    [[nodiscard]] QSize minimumSizeHint() const override {
        return {widget()->layout()->minimumSize().width() + verticalScrollBar()->sizeHint().width(), 0};
    }
    [[nodiscard]] QSize sizeHint() const override {
        return minimumSizeHint().expandedTo({15 * fontMetrics().height(), 0});
    }

protected:
    /// The scroll bar's room stays free, so that no slider moves under the pointer when that comes or goes.
    void resizeEvent(QResizeEvent* event) override {
        const int bar = verticalScrollBar()->sizeHint().width();
        widget()->setContentsMargins(0, 0, std::max(0, bar - (width() - viewport()->width())), 0);
        QScrollArea::resizeEvent(event);
    }

    /// A scroll area does not pass on that its contents have changed, as when the type gets smaller again.
    bool viewportEvent(QEvent* event) override {
        if (event->type() == QEvent::LayoutRequest) {
            updateGeometry();
        }
        return QScrollArea::viewportEvent(event);
    }
};

} // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QLabel* noteLabel(const QString& name, const QString& text) {
    QLabel* label = named(plainLabel(text), name, {});
    label->setWordWrap(true);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setMinimumWidth(1); // A long file name must not widen the window.
    return label;
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    embolden(label);
    return label;
}

QSpinBox* countBox(const QString& name, int lowest, int highest, const QString& tooltip) {
    QSpinBox* box = named(new QSpinBox, name, tooltip);
    box->setRange(lowest, highest);
    box->setKeyboardTracking(false);
    box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    return box;
}

QComboBox* choiceBox(const QString& name, const QStringList& choices, const QString& tooltip) {
    QComboBox* box = named(new QComboBox, name, tooltip);
    box->addItems(choices);
    return box;
}

QCheckBox* checkBox(const QString& name, const QString& text, const QString& tooltip) {
    return named(new QCheckBox(text), name, tooltip);
}

QSlider* sliderOf(const QString& name, int lowest, int highest, const QString& tooltip) {
    QSlider* slider = named(new QSlider(Qt::Horizontal), name, tooltip);
    slider->setRange(lowest, highest);
    slider->setPageStep(1);
    return slider;
}

QPushButton* pushButton(const QString& name, const QString& text, const QString& tooltip) {
    return named(new QPushButton(text), name, tooltip);
}

QToolButton* toolButton(const QString& name, const QString& text, const QString& tooltip) {
    QToolButton* button = named(new QToolButton, name, tooltip);
    button->setText(text);
    button->setAutoRaise(true);
    return button;
}

QToolButton* toggleButton(const QString& name, const QString& text, const QString& tooltip) {
    QToolButton* button = toolButton(name, text, tooltip);
    button->setCheckable(true);
    return button;
}

QPushButton* primaryButton(const QString& name, const QString& text, const QString& tooltip) {
    QPushButton* button = named(new PrimaryButton(text), name, tooltip);
    QPalette accent;
    for (const auto group : {QPalette::Active, QPalette::Inactive}) {
        accent.setColor(group, QPalette::Button, QColor(0x0b5fa5));
        accent.setColor(group, QPalette::ButtonText, Qt::white);
    }
    button->setPalette(accent);
    embolden(button);
    return button;
}

NumberBox::NumberBox() {
    setDecimals(9);
    setRange(0, 1e9);
    setStepType(AdaptiveDecimalStepType);
    setKeyboardTracking(false);
}

QString NumberBox::textFromValue(double value) const {
    return locale().toString(value, 'f', QLocale::FloatingPointShortest).remove(locale().groupSeparator());
}

QSize NumberBox::minimumSizeHint() const {
    return {5 * fontMetrics().height(), QDoubleSpinBox::minimumSizeHint().height()};
}

Sidebar::Sidebar(QWidget* parent) : QWidget(parent), form_(new QFormLayout) {
    auto* contents = new QWidget;
    contents->setLayout(form_);
    form_->setContentsMargins(2, 0, 2, 0);
    auto* scroller = new ColumnScroller;
    scroller->setWidget(contents);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(scroller, 1);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
}

void Sidebar::addHeading(const QString& text) {
    QLabel* heading = headingLabel(text);
    heading->setContentsMargins(0, form_->rowCount() == 0 ? 4 : 10, 0, 0);
    form_->addRow(heading);
}

QFormLayout& Sidebar::addAdvanced() {
    return addFolded("advanced", tr("Advanced"), tr("Settings that rarely need changing."));
}

QFormLayout& Sidebar::addFolded(const QString& name, const QString& title, const QString& tooltip) {
    QToolButton* fold = toggleButton(name, title, tooltip);
    fold->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    fold->setArrowType(Qt::RightArrow);
    auto* folded = new QWidget;
    auto* form = new QFormLayout(folded);
    form->setContentsMargins(0, 0, 0, 0);
    form_->addRow(fold);
    form_->addRow(folded);
    folded->hide();
    connect(fold, &QToolButton::toggled, this, [fold, folded](bool open) {
        fold->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        folded->setVisible(open);
    });
    return *form;
}

void Sidebar::onAnyChange(const std::function<void()>& handler) {
    for (const QSpinBox* box : findChildren<QSpinBox*>()) {
        connect(box, &QSpinBox::valueChanged, this, handler);
    }
    for (const QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>()) {
        connect(box, &QDoubleSpinBox::valueChanged, this, handler);
    }
    for (const QComboBox* box : findChildren<QComboBox*>()) {
        connect(box, &QComboBox::currentIndexChanged, this, handler);
    }
    for (const QCheckBox* box : findChildren<QCheckBox*>()) {
        connect(box, &QCheckBox::toggled, this, handler);
    }
}

void Sidebar::addFooter(QWidget* widget) {
    layout()->addWidget(widget);
}

} // namespace patchlab::ui
