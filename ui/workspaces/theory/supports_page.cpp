#include "ui/workspaces/theory/supports_page.h"

#include "core/workflow/command_lines.h"
#include "ui/views/panel.h"
#include "ui/views/theme.h"
#include "ui/workspaces/captions.h"

#include <fmt/ranges.h>

#include <set>

namespace patchlab::ui {

SupportsPage::SupportsPage(const Shell& shell)
    : results_(shell.results), messages_(shell.messages), panel_(new Panel(tr("Supports found"))),
      plot_(named(new PlotView(tr("Press Run to plant signals and search for their atoms.")), "supportsPlot", {})),
      controls_(new Sidebar), truth_(choiceBox("supportsTruth", {tr("Dirac, DCT"), tr("Random")},
                                               tr("The atoms: spikes and then cosines, or random directions."))),
      dimension_(countBox("supportsDimension", 2, SupportOptions::largestDimension,
                          tr("The length of each signal and atom."))),
      atoms_(countBox("supportsAtoms", 2, SupportOptions::mostAtoms, tr("How many atoms the dictionary has."))),
      sparsities_(named(new QLineEdit, "supportsSparsities",
                        tr("The numbers of atoms in a signal, with commas between them."))),
      spread_(named(new NumberBox, "supportsSpread",
                    tr("A coefficient is up to this many times as large as another. With 1, all are equal in size."))),
      trials_(countBox("supportsTrials", 1, 10'000, tr("How many signals are tried for each S."))),
      seed_(countBox("supportsSeed", 0, 999'999, tr("Chooses the signals. The same seed repeats a run exactly."))) {
    setContents(panel_);
    panel_->offerAs("supports", tr("The supports found"));
    panel_->addContents(plot_);
    QFormLayout& form = controls_->form();
    controls_->addHeading(tr("Dictionary"));
    form.addRow(tr("Kind"), truth_);
    form.addRow(tr("Dimension d"), dimension_);
    form.addRow(tr("Atoms K"), atoms_);
    controls_->addHeading(tr("Signals"));
    form.addRow(tr("Sparsities S"), sparsities_);
    form.addRow(tr("Spread"), spread_);
    form.addRow(tr("Trials"), trials_);
    form.addRow(tr("Seed"), seed_);
    controls_->addHeading(tr("Key"));
    form.addRow(
        noteLabel("supportsKey",
                  tr("A signal's support is the set of its S atoms. Thresholding and OMP are told S. ℓ₁ is the exact "
                     "fit with the least sum of sizes.\n\n"
                     "The coherence μ is the largest overlap of two atoms. Below S = (1 + 1/μ)/2, OMP and ℓ₁ "
                     "cannot fail.")));
    QPushButton* start =
        primaryButton("supportsRun", tr("Run"), tr("Plants signals, and searches for their atoms (Ctrl+R)."));
    controls_->addFooter(start);
    showOptions(supportsOverview());

    shell.activity.watch(jobs_);
    const auto markOutdated = [this] { panel_->setOutdated(hasResults()); };
    controls_->onAnyChange(markOutdated);
    connect(sparsities_, &QLineEdit::textEdited, this, markOutdated);
    connect(sparsities_, &QLineEdit::returnPressed, this, &SupportsPage::run);
    connect(start, &QPushButton::clicked, this, &SupportsPage::run);
    connect(&jobs_, &JobRunner::ended, this, &TheoryPage::resultsChanged);
}

void SupportsPage::greet() {
    if (!hasResults() && !jobs_.busy()) {
        run();
    }
}

void SupportsPage::run() try {
    const std::vector<double> sizes = phaseAxis("sparsity", sparsities_->text().toStdString()).values;
    const std::set<int> ascending(sizes.begin(), sizes.end());
    stage(SupportOptions{dimension_->value(),
                         atoms_->value(),
                         {ascending.begin(), ascending.end()},
                         trials_->value(),
                         static_cast<Truth>(truth_->currentIndex()),
                         spread_->value(),
                         static_cast<std::uint64_t>(seed_->value())});
    messages_.hide();
} catch (const Error& invalid) {
    messages_.showError(invalid.what());
}

void SupportsPage::stage(const Scene& staged) {
    validate(std::get<SupportOptions>(staged));
    started_ = std::get<SupportOptions>(staged);
    showOptions(started_);
    panel_->setOutdated(false);
    const std::optional<SupportResults> known = results_.supports.find(started_);
    showResults(known.value_or(SupportResults()));
    if (known) {
        jobs_.cancel();
        emit resultsChanged();
        return;
    }
    jobs_.start([this, options = started_](const Job& job) {
        const auto show = [&](const SupportResults& soFar) { job.post([this, soFar] { showResults(soFar); }); };
        results_.supports.store(options, findSupports(options, show, job.progress(tr("Searching"))));
    });
}

void SupportsPage::showOptions(const SupportOptions& options) {
    truth_->setCurrentIndex(static_cast<int>(options.truth));
    dimension_->setValue(options.dimension);
    atoms_->setValue(options.atoms);
    sparsities_->setText(QString::fromStdString(fmt::to_string(fmt::join(options.sparsities, ", "))));
    sparsities_->setCursorPosition(0);
    spread_->setValue(options.spread);
    trials_->setValue(options.trials);
    seed_->setValue(static_cast<int>(options.seed));
}

void SupportsPage::showResults(const SupportResults& results) {
    found_ = results;
    Plot plot{.title = tr("Supports found"),
              .xLabel = tr("atoms in the signal, S"),
              .yLabel = tr("found, in %"),
              .firstX = 0};
    if (hasResults()) {
        for (int coder = 0; const QString& name : {tr("thresholding"), tr("OMP"), tr("ℓ₁")}) {
            Curve& curve = plot.curves.emplace_back(Curve{name, seriesColour(coder)});
            for (std::size_t row = 0; row < results.found.size(); ++row) {
                curve.dots << QPointF(curve.xs.emplace_back(started_.sparsities[row]),
                                      curve.values.emplace_back(100 * results.found[row].at(coder)));
            }
            ++coder;
        }
        const double bound = std::min<double>(results.bound(), started_.dimension);
        plot.curves.push_back({tr("the bound from coherence"), {}, {100, 0}, true, {bound, bound}});
        plot.reading =
            tr("The share of the signals whose atoms were all found. Left of the dashed line, OMP and ℓ₁ cannot fail.");
    }
    plot_->setPlot(std::move(plot));
    emit numbersChanged();
}

Numbers SupportsPage::numbers() const {
    Numbers all{{"coherence", hasResults() ? QString::number(found_.coherence, 'f', 2) : unknownNumber()},
                {"bound", hasResults() ? QString::number(found_.bound(), 'f', 1) : unknownNumber()}};
    for (std::size_t row = 0; row < started_.sparsities.size(); ++row) {
        for (std::size_t coder = 0; coder < supportCoders.size(); ++coder) {
            all[QString("%1 at %2").arg(supportCoders.at(coder)).arg(started_.sparsities[row])] =
                row < found_.found.size() ? percentText(found_.found[row].at(coder)) : unknownNumber();
        }
    }
    return all;
}

std::string SupportsPage::command() const {
    return commandLine(started_);
}

} // namespace patchlab::ui
