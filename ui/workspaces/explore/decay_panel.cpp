#include "ui/workspaces/explore/decay_panel.h"

#include "ui/views/theme.h"

#include <QTimer>

namespace patchlab::ui {

namespace {

enum Quantity { Coefficients, Residuals, AtomCount, Sparsity };

std::vector<Curve> sizeCurves(const std::vector<Run>& runs, bool sparsity) {
    std::vector<Curve> curves;
    for (const Run& run : runs) {
        const History& history = run.record.history;
        Curve& curve = curves.emplace_back(Curve{run.name(), seriesColour(run.colour)});
        for (int iteration = 0; !history.empty() && iteration <= history.latest().iteration; ++iteration) {
            curve.values.push_back(sparsity ? history.at(iteration).sparsity
                                            : history.at(iteration).dictionary.atomCount());
        }
    }
    return curves;
}

} // namespace

DecayPanel::DecayPanel(RunList& runs)
    : Panel({}), runs_(runs),
      quantity_(choiceBox("quantity", {tr("Coefficient decay"), tr("Residual"), tr("Atoms K"), tr("Sparsity S")},
                          tr("The decay is the mean size of a patch's largest, second largest… coefficient. The "
                             "residual is what remains of a patch after each atom, and the fairer way to compare. "
                             "K and S change only in adaptive runs."))),
      logarithmic_(toggleButton("logarithmic", tr("Log"), tr("Uses a logarithmic vertical axis."))),
      view_(named(new PlotView(tr("Press Run to see how few atoms a patch needs.")), "decayPlot", {})),
      caveat_(noteLabel("caveat")) {
    addLeadingTool(quantity_);
    addTool(logarithmic_);
    addContents(view_);
    addContents(caveat_, 0);
    connect(quantity_, &QComboBox::currentIndexChanged, this, &DecayPanel::refresh);
    connect(logarithmic_, &QToolButton::toggled, this, &DecayPanel::refresh);
    connect(&runs, &RunList::changed, this, &DecayPanel::refresh);
    auto* redraw = new QTimer(this); // Iterations arrive faster than a chart can be drawn.
    redraw->setSingleShot(true);
    redraw->callOnTimeout(this, &DecayPanel::refresh);
    connect(&runs, &RunList::iterated, this, [this, redraw] {
        if (quantity_->currentIndex() >= AtomCount && !redraw->isActive()) {
            redraw->start(150);
        }
    });
    connect(&runs, &RunList::started, this, [this] {
        if (runs_.selected()->record.settings.recipe.learning.adaptive && quantity_->currentIndex() < AtomCount) {
            quantity_->setCurrentIndex(AtomCount);
        }
    });
    refresh();
}

void DecayPanel::refresh() {
    if (const int chosen = quantity_->currentIndex(); chosen >= AtomCount) {
        caveat_->hide();
        view_->setPlot({.title = quantity_->currentText(),
                        .xLabel = tr("iteration"),
                        .yLabel = chosen == Sparsity ? "S" : "K",
                        .firstX = 0,
                        .logarithmic = logarithmic_->isChecked(),
                        .curves = sizeCurves(runs_.runs(), chosen == Sparsity)});
        return;
    }
    const bool residual = quantity_->currentIndex() == Residuals;
    const auto quantity = residual ? &Decay::residuals : &Decay::coefficients;
    Plot plot{.title = quantity_->currentText(),
              .xLabel = residual ? tr("atoms used") : tr("rank"),
              .yLabel = residual ? tr("‖r‖ / ‖y‖") : tr("|x| / ‖y‖"),
              .logarithmic = logarithmic_->isChecked()};
    const Measurements* reference = nullptr;
    for (const Run& run : runs_.runs()) {
        if (const auto& measured = run.record.measurements) {
            plot.curves.push_back({run.name(), seriesColour(run.colour), measured->decay.*quantity});
            reference = reference == nullptr || &run == runs_.selected() ? &*measured : reference;
        }
    }
    const bool inflated = reference != nullptr && !residual && reference->decay.coefficientsInflated();
    caveat_->setVisible(inflated);
    if (inflated) {
        caveat_->setText(tr("Condition number %1: nearly dependent atoms need huge coefficients that cancel. Compare "
                            "the residuals instead.")
                             .arg(reference->conditionNumber, 0, 'g', 5));
    }
    if (reference != nullptr) {
        plot.curves.push_back({tr("DCT"), {}, reference->dctDecay.*quantity, true});
    }
    view_->setPlot(std::move(plot));
}

} // namespace patchlab::ui
