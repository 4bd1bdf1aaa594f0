#include "ui/workspaces/theory/theory_workspace.h"

#include "ui/views/panel.h"
#include "ui/views/theme.h"

#include <QHeaderView>

namespace patchlab::ui {
namespace {

int variantOf(const RecoveryOptions& options) {
    return options.adaptive ? 2 : options.replace ? 1 : 0;
}

QString variantName(const RecoveryOptions& options) {
    return std::array{QObject::tr("Plain"), QObject::tr("Replacing"), QObject::tr("Adaptive")}.at(variantOf(options));
}

Plot plotOf(const Experiment& experiment, const QString& label, double (*quantity)(const RecoveryStep&)) {
    Plot plot{.xLabel = QObject::tr("iteration"), .yLabel = label, .firstX = 0};
    for (const auto& [options, steps] : experiment.trials()) {
        Curve& curve = plot.curves.emplace_back(Curve{variantName(options), seriesColour(variantOf(options))});
        std::ranges::transform(steps, std::back_inserter(curve.values), quantity);
        curve.values.resize(options.iterations + 1, qQNaN());
    }
    return plot;
}

struct Condition {
    const char* statement;
    const char* meaning;
    Scaled RecoveryStep::* quantity;
};

constexpr std::array<Condition, 5> theoremConditions{{
    {"Coherence ≲ 1/log K", "μ(Ψ), the largest overlap of two learned atoms.", &RecoveryStep::coherence},
    {"‖Ψ‖² ≲ K/(S log K)", "The squared operator norm: how much the atoms crowd in one direction.",
     &RecoveryStep::operatorNorm},
    {"Near: distance ≲ 1/√log K", "The theorem needs this, or else diagonal dominance.", &RecoveryStep::closeness},
    {"Far: diagonal ≳ the rest",
     "min |⟨φₖ, ψₖ⟩| against max(μ̂ log K, ‖Ψ‖ √(S log K / K)), where μ̂ is the largest entry off the diagonal.",
     &RecoveryStep::dominance},
    {"N ≳ S² K log K", "The number of signals per iteration.", &RecoveryStep::sampleSize},
}};

QString sidesOf(const Scaled& quantity) {
    const auto text = [](double value) { return QString::number(value, 'f', value < 100 ? 2 : 0); };
    return text(quantity.value) + " / " + text(quantity.scale);
}

Panel* panelWith(const QString& title, QWidget* contents) {
    auto* panel = new Panel(title);
    panel->addContents(contents);
    return panel;
}

} // namespace

TheoryWorkspace::TheoryWorkspace(const Shell& shell)
    : Workspace(shell), settings_(new TheorySettings),
      distance_(
          named(new PlotView(tr("Press Run to plant a dictionary and watch it being recovered.")), "distancePlot", {})),
      logarithmic_(toggleButton("logarithmic", tr("Log"), tr("Uses a logarithmic vertical axis."))),
      quantity_(choiceBox("quantity",
                          {tr("Contraction factor κ"), tr("Atoms recovered"), tr("Atoms K"), tr("Sparsity S")},
                          tr("κ is the distance after an iteration over the distance before. An atom is recovered when "
                             "a learned one overlaps it by 0.99."))),
      other_(named(new PlotView(tr("Below 1, an iteration has come closer to the truth.")), "otherPlot", {})),
      grams_(named(new TilesView(tr("True atoms against learned ones. Recovery is a bright diagonal.")), "crossGrams",
                   {})),
      conditions_(named(new QTreeWidget, "conditions", {})),
      iteration_(sliderOf("iteration", 0, 0, tr("The iteration that the heat maps and the table show."))),
      position_(plainLabel()) {
    Panel* distance = panelWith(tr("Distance to the truth"), distance_);
    distance->addTool(logarithmic_);
    logarithmic_->setChecked(true);
    Panel* other = panelWith({}, other_);
    other->addLeadingTool(quantity_);
    Panel* theorem = panelWith(tr("Theorem III.1"), conditions_);
    theorem->addContents(noteLabel("caveat", tr("Left side over right side. The theorem's constants are unspecified, "
                                                "so no ratio proves that it holds.")),
                         0);
    conditions_->setRootIsDecorated(false);
    conditions_->setFrameShape(QFrame::NoFrame);
    conditions_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* footer = new QWidget;
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(0, 2, 0, 0);
    row->addWidget(iteration_, 1);
    row->addWidget(position_);
    position_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("iteration 1000")));
    QSplitter* plots = splitterOf("theoryPlotsSplit", Qt::Horizontal, {{distance, 52}, {other, 48}});
    QSplitter* state = splitterOf("theoryStateSplit", Qt::Horizontal,
                                  {{panelWith(tr("Cross-Gram matrix |ΦᵀΨ|"), grams_), 52}, {theorem, 48}});
    setContents(settings_, splitterOf("theoryRowsSplit", Qt::Vertical, {{plots, 52}, {state, 48}}), footer);

    shell.activity.watch(experiment_.jobs());
    redraw_.setSingleShot(true);
    redraw_.setInterval(80); // Iterations arrive faster than a chart can be drawn.
    connect(&redraw_, &QTimer::timeout, this, &TheoryWorkspace::showCurves);
    connect(&experiment_, &Experiment::changed, this, [this] {
        if (!redraw_.isActive()) {
            redraw_.start();
        }
    });
    connect(&experiment_.jobs(), &JobRunner::ended, this, &TheoryWorkspace::showCurves);
    connect(settings_, &TheorySettings::runRequested, this, &TheoryWorkspace::run);
    connect(settings_, &TheorySettings::changed, this, &TheoryWorkspace::markOutdated);
    connect(logarithmic_, &QToolButton::toggled, this, &TheoryWorkspace::showCurves);
    connect(quantity_, &QComboBox::currentIndexChanged, this, &TheoryWorkspace::showCurves);
    connect(iteration_, &QSlider::valueChanged, this, &TheoryWorkspace::showIteration);
    showCurves();
}

void TheoryWorkspace::run() {
    if (settings_->variants().empty()) {
        shell_.messages.showError(tr("Choose at least one of Plain, With replacement and Adaptive."));
        return;
    }
    shell_.messages.hide();
    iteration_->setValue(iteration_->maximum());
    experiment_.start(settings_->variants());
}

void TheoryWorkspace::markOutdated() {
    const std::vector<Experiment::Trial>& trials = experiment_.trials();
    const bool outdated =
        !trials.empty() && !std::ranges::equal(trials, settings_->variants(), {}, &Experiment::Trial::options);
    for (Panel* panel : findChildren<Panel*>()) {
        panel->setOutdated(outdated);
    }
}

void TheoryWorkspace::showCurves() {
    Plot distance = plotOf(experiment_, tr("max ‖φ − ψ‖²"), [](const RecoveryStep& step) { return step.distance; });
    distance.logarithmic = logarithmic_->isChecked();
    distance_->setPlot(std::move(distance));
    constexpr std::array<double (*)(const RecoveryStep&), 4> quantities{
        [](const RecoveryStep& step) { return step.contraction.value_or(qQNaN()); },
        [](const RecoveryStep& step) -> double { return step.recovered; },
        [](const RecoveryStep& step) -> double { return step.atoms; },
        [](const RecoveryStep& step) -> double { return step.sparsity; }};
    const int chosen = quantity_->currentIndex();
    other_->setPlot(plotOf(experiment_, QStringList{"κ", tr("recovered"), "K", "S"}[chosen], quantities.at(chosen)));

    int last = 0;
    for (const Experiment::Trial& trial : experiment_.trials()) {
        last = std::max(last, static_cast<int>(trial.steps.size()) - 1);
    }
    const bool following = iteration_->value() == iteration_->maximum();
    iteration_->setMaximum(last);
    iteration_->setValue(following ? last : iteration_->value());
    showIteration();
    markOutdated();
    emit resultsChanged();
}

void TheoryWorkspace::showIteration() {
    std::vector<TilesView::Tile> tiles;
    std::vector<const RecoveryStep*> shown;
    QStringList headers{tr("Condition")};
    for (const auto& [options, steps] : experiment_.trials()) {
        if (!steps.empty()) {
            const RecoveryStep* step =
                shown.emplace_back(&steps[std::min<std::size_t>(iteration_->value(), steps.size() - 1)]);
            headers << variantName(options);
            tiles.push_back({heatMap(step->crossGram.samples(), step->crossGram.width()),
                             tr("%1\n%2 of %3 recovered").arg(headers.last()).arg(step->recovered).arg(options.atoms)});
        }
    }
    grams_->setTiles(std::move(tiles));
    position_->setText(tr("iteration %1").arg(iteration_->value()));
    if (shown.size() == 1) {
        headers << tr("Sides");
    }
    conditions_->clear();
    conditions_->setColumnCount(static_cast<int>(headers.size()));
    conditions_->setHeaderLabels(headers);
    for (const Condition& condition : theoremConditions) {
        auto* item = new QTreeWidgetItem(conditions_, {condition.statement});
        item->setToolTip(0, condition.meaning);
        for (int column = 1; const RecoveryStep* step : shown) {
            const Scaled& quantity = step->*condition.quantity;
            item->setText(column, QString::number(quantity.ratio(), 'f', 2));
            if (shown.size() == 1) {
                item->setText(2, sidesOf(quantity));
            }
            item->setToolTip(column++, sidesOf(quantity));
        }
    }
}

} // namespace patchlab::ui
