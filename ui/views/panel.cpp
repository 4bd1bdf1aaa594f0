#include "ui/views/panel.h"

#include "ui/views/controls.h"
#include "ui/views/symbols.h"
#include "ui/views/table_figure.h"

#include <QPainter>
#include <QTreeWidget>

namespace patchlab::ui {

namespace {

QWidget* toolRow() {
    auto* tools = new QWidget;
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(4);
    return asTool(tools);
}

} // namespace

Panel::Panel(const QString& title, QWidget* parent)
    : QWidget(parent), header_(new QHBoxLayout), bareTitle_(headingLabel({})), leading_(toolRow()),
      outdated_(
          named(plainLabel(tr(" outdated ")), "outdated", tr("The settings have changed. Run again to update this."))),
      trailing_(toolRow()) {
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
    bareTitle_->hide();
    header_->addWidget(bareTitle_);
    header_->addWidget(leading_);
    header_->addWidget(outdated_, 0, Qt::AlignVCenter);
    header_->addStretch();
    QToolButton* enlarge =
        toggleButton("enlarge", tr("Enlarge"), tr("Gives this panel the whole window, or brings the others back."));
    enlarge->setIcon(iconOf(Symbol::Enlarge));
    trailing_->layout()->addWidget(enlarge);
    header_->addWidget(trailing_);
    connect(enlarge, &QToolButton::toggled, this, &Panel::enlarged);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 5, 8, 8);
    column->setSpacing(4);
    column->addLayout(header_);
}

void Panel::addLeadingTool(QWidget* tool) {
    leading_->layout()->addWidget(tool);
}

void Panel::addTool(QWidget* tool) {
    static_cast<QHBoxLayout*>(trailing_->layout())->insertWidget(trailing_->layout()->count() - ownTools_, tool);
}

void Panel::addControl(QWidget* control) {
    header_->insertWidget(header_->indexOf(trailing_), control);
}

void Panel::offerAs(const QString& name, const QString& title) {
    setObjectName(name);
    asPart(this, title);
    QToolButton* save = toolButton(name + "Export", tr("Export"), tr("Saves what this panel shows, as a figure."));
    save->setIcon(iconOf(Symbol::Export));
    addTool(save);
    ++ownTools_;
    connect(save, &QToolButton::clicked, this, &Panel::exportWanted);
}

void Panel::setBare(bool bare) {
    bareTitle_->setVisible(bare && !bareTitle_->text().isEmpty());
}

void Panel::setBareTitle(const QString& title) {
    bareTitle_->setText(title);
}

std::vector<Figure> Panel::figures() const {
    std::vector<Figure> all;
    for (const QWidget* view : findChildren<QWidget*>()) {
        const auto* printable = dynamic_cast<const Printable*>(view);
        const auto* table = qobject_cast<const QTreeWidget*>(view);
        if (view->isVisibleTo(this) && (printable != nullptr || table != nullptr)) {
            std::ranges::move(printable != nullptr ? printable->figures() : figuresOfTable(*table->model(), {}, false),
                              std::back_inserter(all));
        }
    }
    for (Figure& figure : all) {
        const QString own = bareTitle_->text().isEmpty() ? property(partProperty).toString() : bareTitle_->text();
        figure.title = figure.title.isEmpty() ? own : figure.title;
    }
    return all;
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
