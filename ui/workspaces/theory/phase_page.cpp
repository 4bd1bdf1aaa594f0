#include "ui/workspaces/theory/phase_page.h"

#include <QBuffer>

namespace patchlab::ui {
namespace {

QStringList valueTexts(const PhaseAxis& axis, const QString& prefix = {}) {
    QStringList texts;
    for (const double value : axis.values) {
        texts << prefix + QString::number(value, 'g', 9);
    }
    return texts;
}

QStringList headersOf(const PhaseAxis& axis) {
    return valueTexts(axis, QString::fromUtf8(phaseParameter(axis.name).symbol) + " = ");
}

} // namespace

PhasePage::PhasePage(const Shell& shell)
    : Panel(tr("Atoms recovered")), table_(named(new HeatTable, "phaseTable", {})) {
    setObjectName("phase");
    for (int index = 0; const QString& title : {tr("  Down"), tr("  Across")}) {
        AxisControls& axis = axes_.at(index);
        axis = {choiceBox(QString("phaseAxis%1").arg(index), {},
                          tr("The setting to vary. The others are those on the left.")),
                named(new QLineEdit, QString("phaseValues%1").arg(index),
                      tr("The values to try, with commas between them."))};
        connect(axis.parameter, &QComboBox::currentIndexChanged, axis.values, [values = axis.values](int chosen) {
            values->setText(QString::fromUtf8(phaseParameters()[chosen].example));
        });
        for (const PhaseParameter& parameter : phaseParameters()) {
            axis.parameter->addItem(QString::fromUtf8(parameter.name));
        }
        axis.parameter->setCurrentIndex(1 - index++);
        for (QWidget* part : std::initializer_list<QWidget*>{plainLabel(title), axis.parameter, axis.values}) {
            addTool(part);
        }
    }
    addContents(table_);
    addContents(
        noteLabel("phaseNote", tr("Run fills the diagram. Click a cell, or press Enter in it, to see its run.")), 0);
    shell.activity.watch(jobs_);
    connect(&jobs_, &JobRunner::ended, this, &PhasePage::filled);
    connect(table_, &HeatTable::chosen, this,
            [this](int row, int column) { emit cellChosen(diagram_.optionsAt(row * table_->columnCount() + column)); });
}

void PhasePage::start(const RecoveryOptions& base, int seeds) {
    PhaseDiagram wanted{.base = base, .seeds = seeds};
    try {
        for (const AxisControls& axis : axes_) {
            wanted.axes.push_back(
                phaseAxis(axis.parameter->currentText().toStdString(), axis.values->text().toStdString()));
        }
        validate(wanted);
    } catch (const Error& invalid) {
        emit jobs_.failed(invalid.what());
        return;
    }
    diagram_ = wanted;
    cells_.clear();
    table_->setLabels(headersOf(diagram_.axes.front()), headersOf(diagram_.axes.back()));
    jobs_.start([this, wanted](const Job& job) {
        const auto show = [&](int index, const PhaseCell& cell) {
            job.post([this, index, cell] {
                cells_.push_back(cell);
                table_->setCell(index / table_->columnCount(), index % table_->columnCount(),
                                tr("%1%").arg(qFloor(100 * cell.recovered + 1e-9)), cell.recovered,
                                tr("Distance %1").arg(cell.distance, 0, 'g', 3));
            });
        };
        runPhaseDiagram(wanted, show, job.progress(tr("Recovering")));
    });
}

void PhasePage::stage(const PhaseDiagram& diagram) {
    for (std::size_t index = 0; index < std::min(axes_.size(), diagram.axes.size()); ++index) {
        axes_.at(index).parameter->setCurrentText(QString::fromStdString(diagram.axes[index].name));
        axes_.at(index).values->setText(valueTexts(diagram.axes[index]).join(", "));
    }
    start(diagram.base, diagram.seeds);
}

void PhasePage::exportFrom(Workspace& workspace) {
    workspace.offerToExport(tr("Export the diagram"), "phases.png", {"png", "csv"},
                            [picture = table_->grab(), table = phaseCsv(diagram_, cells_)](const QString& format) {
                                QBuffer buffer;
                                picture.save(&buffer, "PNG");
                                return format == "csv" ? QByteArray::fromStdString(table) : buffer.data();
                            });
}

} // namespace patchlab::ui
