#include "ui/workspaces/theory/phase_page.h"

#include "core/workflow/command_lines.h"
#include "ui/workspaces/captions.h"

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

PhasePage::PhasePage(const Shell& shell, TheorySettings& settings, std::function<bool()> untouched)
    : results_(shell.results), messages_(shell.messages), settings_(settings), untouched_(std::move(untouched)),
      table_(named(new HeatTable(tr("Atoms recovered"), [this] { return phaseCsv(diagram_, cells_); }), "phaseTable",
                   {})) {
    auto* panel = new Panel(tr("Atoms recovered"));
    setContents(panel);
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
            panel->addTool(part);
        }
    }
    panel->addContents(table_);
    table_->setAccessibleDescription(
        tr("The share of the planted atoms that were found: bright is all, and black none."));
    panel->addContents(noteLabel("phaseReading", table_->accessibleDescription()), 0);
    panel->addContents(
        asTool(
            noteLabel("phaseNote", tr("Run fills the diagram. Click a cell, or press Enter in it, to see its run."))),
        0);
    panel->offerAs("phase", tr("The phase diagram"));
    shell.activity.watch(jobs_);
    connect(&jobs_, &JobRunner::ended, this, &TheoryPage::resultsChanged);
    connect(table_, &HeatTable::chosen, this, [this](int row, int column) {
        emit cellChosen(RecoveryScene{.variants = {diagram_.optionsAt(row * table_->columnCount() + column)},
                                      .seeds = diagram_.seeds,
                                      .quantity = 1});
    });
}

void PhasePage::greet() {
    if (untouched_() && diagram_.axes.empty()) {
        settings_.choosePhases();
    }
}

void PhasePage::run() {
    if (const std::vector<RecoveryOptions> variants = settings_.variantsToRun(messages_); !variants.empty()) {
        start(variants.back(), settings_.seeds());
    }
}

std::string PhasePage::command() const {
    return commandLine(diagram_);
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
    if (const auto known = results_.phases.find(wanted)) {
        jobs_.cancel();
        std::ranges::for_each(*known, std::bind_front(&PhasePage::showCell, this));
        emit resultsChanged();
        return;
    }
    jobs_.start([this, wanted](const Job& job) {
        const auto show = [&](int, const PhaseCell& cell) { job.post([this, cell] { showCell(cell); }); };
        job.post([this, wanted, cells = runPhaseDiagram(wanted, show, job.progress(tr("Recovering")))] {
            results_.phases.store(wanted, cells);
        });
    });
}

void PhasePage::showCell(const PhaseCell& cell) {
    const auto [row, column] = std::div(static_cast<int>(cells_.size()), table_->columnCount());
    cells_.push_back(cell);
    table_->setCell(row, column, tr("%1%").arg(qFloor(100 * cell.recovered + 1e-9)), cell.recovered,
                    tr("Distance %1").arg(cell.distance, 0, 'g', 3));
    emit numbersChanged();
}

void PhasePage::stage(const Scene& staged) {
    const auto& diagram = std::get<PhaseDiagram>(staged);
    settings_.adopt({diagram.base}, diagram.seeds);
    for (std::size_t index = 0; index < std::min(axes_.size(), diagram.axes.size()); ++index) {
        axes_.at(index).parameter->setCurrentText(QString::fromStdString(diagram.axes[index].name));
        axes_.at(index).values->setText(valueTexts(diagram.axes[index]).join(", "));
    }
    start(diagram.base, diagram.seeds);
}

Numbers PhasePage::numbers() const {
    Numbers all;
    for (int row = 0; row < table_->rowCount(); ++row) {
        for (int column = 0; column < table_->columnCount(); ++column) {
            const QTableWidgetItem* cell = table_->item(row, column);
            all[QString("cell %1 %2").arg(row + 1).arg(column + 1)] = cell != nullptr ? cell->text() : unknownNumber();
        }
    }
    return all;
}

} // namespace patchlab::ui
