#include "ui/workspaces/explore/runs_table.h"

#include "ui/views/theme.h"

#include <QHeaderView>
#include <QPainter>

namespace patchlab::ui {
namespace {

/// Errors are compared at the largest S of any run, as far as all were measured.
int sharedDepth(const std::vector<Run>& runs) {
    int wanted = 1;
    int measured = std::numeric_limits<int>::max();
    for (const Run& run : runs) {
        if (run.record.measurements) {
            wanted = std::max(wanted, run.record.history.latest().sparsity);
            measured = std::min(measured, static_cast<int>(run.record.measurements->decay.errors.size()));
        }
    }
    return std::min(wanted, measured);
}

QStringList cellsOf(const Run& run, int depth) {
    const RunRecord& record = run.record;
    QStringList cells{run.name()};
    if (record.measurements) {
        cells << QString::number(record.history.latest().sparsity)
              << QString::number(record.history.latest().dictionary.atomCount())
              << QString::number(record.measurements->decay.errors[depth - 1], 'f', 3)
              << QString::number(record.measurements->coherence, 'f', 3)
              << QObject::tr("%1 s").arg(record.learningSeconds, 0, 'f', 2);
    }
    if (record.quality) {
        cells << QObject::tr("%1 dB").arg(record.quality->psnr, 0, 'f', 2);
    }
    return cells;
}

/// Has a white rim and no tint when selected, since a run may have the colour of the selection.
QIcon swatchOf(const QColor& colour) {
    QPixmap square(64, 64);
    square.fill(Qt::white);
    QPainter(&square).fillRect(square.rect().adjusted(4, 4, -4, -4), colour);
    QIcon icon(square);
    icon.addPixmap(square, QIcon::Selected);
    return icon;
}

} // namespace

RunsTable::RunsTable(RunList& runs) : runs_(runs) {
    setObjectName("runsTable");
    setRootIsDecorated(false);
    setFrameShape(QFrame::NoFrame);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    connect(&runs, &RunList::changed, this, &RunsTable::refresh);
    connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        runs_.setPinned(item->data(0, Qt::UserRole).toInt(), item->checkState(0) == Qt::Checked);
    });
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr) {
            runs_.select(item->data(0, Qt::UserRole).toInt());
        }
    });
    refresh();
}

void RunsTable::refresh() {
    const QSignalBlocker quiet(this);
    const std::vector<Run>& runs = runs_.runs();
    const int depth = sharedDepth(runs);
    setHeaderLabels({tr("Pinned"), "S", "K", tr("Error at %1").arg(depth), tr("Coherence"), tr("Time"), "PSNR"});
    headerItem()->setToolTip(3, tr("‖Y − ΨX‖/‖Y‖ with this many atoms per patch, the same for all runs."));
    while (topLevelItemCount() > std::ssize(runs)) {
        delete takeTopLevelItem(topLevelItemCount() - 1);
    }
    for (int row = 0; row < std::ssize(runs); ++row) {
        QTreeWidgetItem* item = row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem(this);
        const QStringList cells = cellsOf(runs[row], depth);
        for (int column = 0; column < columnCount(); ++column) {
            item->setText(column, cells.value(column));
        }
        item->setData(0, Qt::UserRole, runs[row].id);
        item->setIcon(0, swatchOf(seriesColour(runs[row].colour)));
        item->setCheckState(0, runs[row].pinned ? Qt::Checked : Qt::Unchecked);
        if (&runs[row] == runs_.selected()) {
            setCurrentItem(item);
        }
    }
}

} // namespace patchlab::ui
