#include "ui/workspaces/explore/signals_dialog.h"

#include "ui/views/theme.h"
#include "ui/workspaces/explore/explore_files.h"
#include "ui/workspaces/timeline_bar.h"

namespace patchlab::ui {

SignalsDialog::SignalsDialog(Workspace& workspace, const Shell& shell)
    : QDialog(&workspace), atoms_(countBox("signalAtoms", 1, 1024, tr("How many atoms to learn (K)."))),
      sparsity_(countBox("signalSparsity", 1, 255, tr("How many atoms each signal may use while learning (S)."))),
      iterations_(countBox("signalIterations", 1, 10'000, tr("How often the atoms are chosen and then updated."))),
      replace_(
          checkBox("signalReplace", tr("With replacement"),
                   tr("Merges atoms that were learned twice, and fills the gap with what the residuals suggest."))),
      save_(pushButton("signalSave", tr("Save dictionary…"), tr("Saves the last atoms, one in each column."))),
      mosaic_(named(new MosaicView, "signalAtomsView", {})),
      curve_(named(new PlotView(tr("Click an atom to see its values.")), "signalAtomPlot", {})),
      residuals_(named(new PlotView(tr("Press Run to see how few atoms a signal needs.")), "signalDecayPlot", {})),
      note_(noteLabel("signalNote")) {
    QPushButton* go = primaryButton("signalRun", tr("Run"), tr("Learns a dictionary by ITKrM, from a random start."));
    QPushButton* print =
        pushButton("signalExport", tr("Export…"), tr("Saves the atoms and their residuals as a figure."));
    connect(print, &QPushButton::clicked, this, [this, &workspace] {
        workspace.offerFigures("signals", [this] {
            std::vector<Figure> all = mosaic_->figures();
            std::ranges::move(residuals_->figures(), std::back_inserter(all));
            return all;
        });
    });
    auto* controls = new QHBoxLayout;
    for (QWidget* part :
         std::initializer_list<QWidget*>{plainLabel(tr("Atoms K")), atoms_, plainLabel(tr("Sparsity S")), sparsity_,
                                         plainLabel(tr("Iterations")), iterations_, replace_, go, save_, print}) {
        controls->addWidget(part);
    }
    controls->insertStretch(controls->indexOf(go));
    auto* timeline = new TimelineBar(run_, [this] { return run_.record().history.empty(); });
    auto* grid = new QGridLayout(this);
    grid->addLayout(controls, 0, 0, 1, 2);
    grid->addWidget(note_, 1, 0, 1, 2);
    grid->addWidget(mosaic_, 2, 0, 2, 1);
    grid->addWidget(curve_, 2, 1);
    grid->addWidget(residuals_, 3, 1);
    grid->addWidget(timeline, 4, 0, 1, 2);
    for (const int index : {0, 1}) {
        grid->setColumnStretch(index, 1);
        grid->setRowStretch(2 + index, 1);
    }
    resize(1040, 620);
    iterations_->setValue(LearningOptions().iterations);
    replace_->setChecked(true);

    shell.activity.watch(run_.jobs());
    connect(&run_.jobs(), &JobRunner::failed, note_, &QLabel::setText);
    connect(this, &QDialog::finished, &run_.jobs(), &JobRunner::cancel);
    connect(&run_, &SignalRun::opened, this, &SignalsDialog::showOpened);
    connect(&run_, &SignalRun::changed, this, &SignalsDialog::showAtoms);
    connect(&run_, &SignalRun::ended, this, &SignalsDialog::showPlots);
    connect(go, &QPushButton::clicked, this, &SignalsDialog::start);
    connect(timeline, &TimelineBar::runRequested, this, &SignalsDialog::start);
    connect(mosaic_, &MosaicView::atomChosen, this, [this](int, int atom) {
        chosen_ = atom;
        showAtoms();
    });
    connect(save_, &QPushButton::clicked, this, [this, &workspace] {
        workspace.offerToSave(tr("Save the dictionary"), "atoms.npy", {"NumPy (*.npy)", "MATLAB (*.mat)"},
                              dictionaryWriter(run_.record().history.latest().dictionary));
    });
}

void SignalsDialog::showOpened(const QString& path, const Warnings& warnings) {
    const Signals rows = run_.rows()->view();
    setWindowTitle(QFileInfo(path).fileName().replace("[*]", "[*][*]"));
    summary_ = tr("%L1 signals of length %2.").arg(rows.count()).arg(rows.dimension);
    for (const std::string& warning : warnings) {
        summary_ += " " + QString::fromStdString(warning);
    }
    note_->setText(summary_);
    atoms_->setValue(rows.dimension);
    sparsity_->setValue(std::min(LearningOptions().sparsity, rows.dimension - 1));
    show();
    raise();
}

void SignalsDialog::start() {
    note_->setText(summary_);
    chosen_ = -1;
    run_.start({.atoms = atoms_->value(),
                .sparsity = sparsity_->value(),
                .iterations = iterations_->value(),
                .replace = replace_->isChecked()});
    showPlots();
}

void SignalsDialog::showAtoms() {
    const History& history = run_.record().history;
    const Iterate shown = history.empty() ? Iterate() : history.at(run_.position());
    mosaic_->setMosaics(std::vector(history.empty() ? 0 : 1,
                                    Mosaic{.dictionary = shown.dictionary, .changes = shown.changes, .curves = true}));
    mosaic_->setChoice({0, chosen_});
    Plot plot{.xLabel = tr("sample"), .yLabel = tr("atom %1").arg(chosen_), .firstX = 0, .fromZero = false};
    if (chosen_ >= 0 && chosen_ < shown.dictionary.atomCount()) {
        const std::span<const float> atom = shown.dictionary.atom(chosen_);
        plot.curves.push_back({.colour = seriesColour(0), .values = {atom.begin(), atom.end()}});
    }
    curve_->setPlot(std::move(plot));
    save_->setEnabled(!history.empty());
}

void SignalsDialog::showPlots() {
    Plot plot{.title = tr("Residual"), .xLabel = tr("atoms used"), .yLabel = tr("‖r‖ / ‖y‖")};
    if (const std::optional<Measurements>& measured = run_.record().measurements) {
        plot.curves = {{tr("Learned"), seriesColour(0), measured->decay.residuals},
                       {tr("DCT"), {}, measured->dctDecay.residuals, true}};
        plot.reading = tr("Lower is better: it is the share of a signal that so many atoms leave.");
    }
    residuals_->setPlaceholder(run_.jobs().busy() ? tr("Working…")
                                                  : tr("Press Run to see how few atoms a signal needs."));
    residuals_->setPlot(std::move(plot));
}

} // namespace patchlab::ui
