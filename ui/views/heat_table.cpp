#include "ui/views/heat_table.h"

#include "ui/views/table_figure.h"
#include "ui/views/tiles_view.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace patchlab::ui {
namespace {

/// A selection's colour would read as a value.
class FramingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(QPen(QColor(0x56b4e9), 4));
            painter->drawRect(option.rect.adjusted(2, 2, -2, -2));
        }
    }
};

} // namespace

HeatTable::HeatTable(QString title, std::function<std::string()> values)
    : title_(std::move(title)), values_(std::move(values)) {
    setFrameShape(QFrame::NoFrame);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setItemDelegate(new FramingDelegate(this));
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionResizeMode(QHeaderView::Stretch);
        header->setMinimumSectionSize(fontMetrics().height());
    }
    connect(this, &QTableWidget::cellClicked, this, &HeatTable::chosen);
}

std::vector<Figure> HeatTable::figures() const {
    std::vector<Figure> table = figuresOfTable(*model(), title_, true);
    for (Figure& figure : table) {
        figure.csv = QByteArray::fromStdString(values_());
        figure.reading = accessibleDescription();
    }
    return table;
}

void HeatTable::setLabels(const QStringList& rows, const QStringList& columns) {
    clear();
    setRowCount(static_cast<int>(rows.size()));
    setColumnCount(static_cast<int>(columns.size()));
    setVerticalHeaderLabels(rows);
    setHorizontalHeaderLabels(columns);
}

void HeatTable::setCell(int row, int column, const QString& text, double heat, const QString& tooltip) {
    const QColor colour = heatMap(std::array{static_cast<float>(heat)}, 1).pixelColor(0, 0);
    auto* cell = new QTableWidgetItem(text);
    cell->setTextAlignment(Qt::AlignCenter);
    cell->setBackground(colour);
    cell->setForeground(qGray(colour.rgb()) > 128 ? Qt::black : Qt::white);
    cell->setToolTip(tooltip);
    setItem(row, column, cell);
}

void HeatTable::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentIndex().isValid()) {
        emit chosen(currentRow(), currentColumn());
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

} // namespace patchlab::ui
