#include "ui/workspaces/explore/runs_table.h"

#include "core/workflow/run_names.h"
#include "ui/views/theme.h"

#include <QHeaderView>
#include <QPainter>

namespace patchlab::ui {
namespace {

QStringList cellsOf(const Run& run, int depth) {
    const RunRecord& record = run.record;
    QStringList cells{run.name()};
    if (!record.history.empty()) {
        const Iterate& latest = record.history.latest();
        const auto figure = [](double value) { return QString::number(value, 'f', 3); };
        const bool learned = iterationsOf(record.settings.recipe) > 0;
        cells << (learned ? QString::number(latest.sparsity) : "–") << QString::number(latest.dictionary.atomCount())
              << (record.measurements ? figure(record.measurements->decay.errors[depth - 1]) : "")
              << (record.measurements ? figure(record.measurements->coherence) : "")
              << (run.cancelled ? QObject::tr("cancelled at %1").arg(latest.iteration)
                                : QObject::tr("%1 s").arg(record.learningSeconds, 0, 'f', 2));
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
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        const Run& run = runs_.runs().at(indexOfTopLevelItem(item));
        item->text(0) != run.name() ? runs_.rename(run.id, item->text(0))
                                    : runs_.setPinned(run.id, item->checkState(0) == Qt::Checked);
    });
    setEditTriggers(NoEditTriggers);
    connect(this, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) { editItem(item, 0); });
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
    std::vector<const RunRecord*> records(runs.size());
    std::ranges::transform(runs, records.begin(), [](const Run& run) { return &run.record; });
    const int depth = sharedDepth(records);
    setHeaderLabels({tr("Run"), "S", "K", tr("Error at %1").arg(depth), tr("Coherence"), tr("Time"), "PSNR"});
    headerItem()->setToolTip(0, tr("Tick a run to pin it. Double-click it, or press Enter, to rename it."));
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
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setIcon(0, swatchOf(seriesColour(runs[row].colour)));
        item->setCheckState(0, runs[row].pinned ? Qt::Checked : Qt::Unchecked);
        if (&runs[row] == runs_.selected()) {
            setCurrentItem(item);
        }
    }
}

} // namespace patchlab::ui
