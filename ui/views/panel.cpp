#include "ui/views/panel.h"

#include "ui/views/controls.h"
#include "ui/views/symbols.h"

#include <QPainter>

namespace patchlab::ui {

Panel::Panel(const QString& title, QWidget* parent)
    : QWidget(parent), header_(new QHBoxLayout),
      outdated_(
          named(plainLabel(tr(" outdated ")), "outdated", tr("The settings have changed. Run again to update this."))) {
    QPalette amber;
    amber.setColor(QPalette::Window, QColor(0xf3c969));
    amber.setColor(QPalette::WindowText, Qt::black);
    outdated_->setPalette(amber);
    outdated_->setAutoFillBackground(true);
    outdated_->hide();

    header_->setSpacing(4);
    if (!title.isEmpty()) {
        header_->addWidget(headingLabel(title));
    }
    header_->addWidget(outdated_, 0, Qt::AlignVCenter);
    header_->addStretch();
    QToolButton* enlarge =
        toggleButton("enlarge", tr("Enlarge"), tr("Gives this panel the whole window, or brings the others back."));
    enlarge->setIcon(iconOf(Symbol::Enlarge));
    header_->addWidget(enlarge);
    connect(enlarge, &QToolButton::toggled, this, &Panel::enlarged);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 5, 8, 8);
    column->setSpacing(4);
    column->addLayout(header_);
}

void Panel::addLeadingTool(QWidget* tool) {
    header_->insertWidget(header_->indexOf(outdated_), tool);
}

void Panel::addTool(QWidget* tool) {
    header_->insertWidget(header_->count() - 1, tool);
}

void Panel::addContents(QWidget* contents, int stretch) {
    static_cast<QVBoxLayout*>(layout())->addWidget(contents, stretch);
}

void Panel::setEnlarged(bool alone) {
    findChild<QToolButton*>("enlarge")->setChecked(alone);
}

void Panel::setOutdated(bool outdated) {
    outdated_->setVisible(outdated);
}

void Panel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().color(QPalette::Mid));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
}

} // namespace patchlab::ui
