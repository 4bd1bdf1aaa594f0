#include "ui/workspaces/theory/recovery_page.h"

#include "core/workflow/command_lines.h"
#include "ui/views/panel.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/theory/trial_plots.h"

#include <QHeaderView>

namespace patchlab::ui {
namespace {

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
    panel->offerAs(contents->objectName() + "Panel", title.isEmpty() ? Panel::tr("The second plot") : title);
    panel->addContents(contents);
    return panel;
}

} // namespace

RecoveryPage::RecoveryPage(const Shell& shell, Experiment& experiment, TheorySettings& settings)
    : messages_(shell.messages), experiment_(experiment), settings_(settings),
      distance_(named(new PlotView({}), "distancePlot", {})),
      logarithmic_(toggleButton("logarithmic", tr("Log"), tr("Uses a logarithmic vertical axis."))),
      quantity_(choiceBox("quantity",
                          {tr("Contraction factor κ"), tr("Atoms recovered"), tr("Atoms K"), tr("Sparsity S")},
                          tr("κ is the distance after an iteration over the distance before. It ends at the noise "
                             "floor, where the distance only scatters. An atom is recovered when "
                             "a learned one overlaps it by 0.99."))),
      other_(named(new PlotView(tr("Below 1, an iteration has come closer to the truth.")), "otherPlot", {})),
      grams_(named(new TilesView(tr("True atoms against learned ones. Recovery is a bright diagonal.")), "crossGrams",
                   {})),
      conditions_(named(new QTreeWidget, "conditions", {})),
      pinned_(toggleButton("pin", tr("Pin"), tr("Keeps these runs for comparison when you run again."))),
      lastUsed_(distance_) {
    layOut();
    shell.activity.watch(experiment_.jobs());
    shell.document.addGuard([this](Document::Loss loss, const std::function<void()>& proceed) {
        loss == Document::Loss::Window&& std::ranges::any_of(experiment_.trials(), &Trial::pinned)
            ? askBeforeLosing(
                  this, tr("Pinned runs"),
                  tr("Theory has pinned runs. To keep them, cancel and export their plots or copy their commands."),
                  proceed)
            : proceed();
    });
    redraw_.setSingleShot(true);
    redraw_.setInterval(80); // Iterations arrive faster than a chart can be drawn.
    connect(&redraw_, &QTimer::timeout, this, &RecoveryPage::showCurves);
    connect(&experiment_, &Experiment::changed, this, &TheoryPage::numbersChanged);
    connect(&experiment_, &Experiment::trialsChanged, this, [this] {
        if (!experiment_.jobs().busy()) {
            showCurves();
        } else if (!redraw_.isActive()) {
            redraw_.start();
        }
    });
    connect(&settings_, &TheorySettings::changed, this, &RecoveryPage::markOutdated);
    const auto redrawAfter = [this](const PlotView* view) {
        return [this, view] {
            lastUsed_ = view;
            showCurves();
        };
    };
    connect(logarithmic_, &QToolButton::toggled, this, redrawAfter(distance_));
    connect(quantity_, &QComboBox::currentIndexChanged, this, redrawAfter(other_));
    connect(pinned_, &QToolButton::clicked, &experiment_, &Experiment::setPinned);
    connect(&experiment_, &Experiment::changed, this, &RecoveryPage::showIteration);
    showCurves();
}

void RecoveryPage::layOut() {
    Panel* distance = panelWith(tr("Distance to the truth"), distance_);
    distance->addTool(pinned_);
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
    Panel* grams = panelWith(tr("Cross-Gram matrix |ΦᵀΨ|"), grams_);
    grams->addTool(new ColourBar);
    QSplitter* plots = splitterOf("theoryPlotsSplit", Qt::Horizontal, {{distance, 52}, {other, 48}});
    QSplitter* state = splitterOf("theoryStateSplit", Qt::Horizontal, {{grams, 52}, {theorem, 48}});
    setContents(splitterOf("theoryRowsSplit", Qt::Vertical, {{plots, 54}, {state, 46}}));
}

void RecoveryPage::run() {
    if (const std::vector<RecoveryOptions> variants = settings_.variantsToRun(messages_); !variants.empty()) {
        startedWith_ = {variants, settings_.seeds()};
        experiment_.start(variants, settings_.seeds());
        showCurves();
    }
}

Scene RecoveryPage::scene() const {
    return RecoveryScene{startedWith_.first, startedWith_.second, quantity_->currentIndex(), experiment_.waitingAt()};
}

void RecoveryPage::stage(const Scene& staged) {
    if (const auto& wanted = std::get<RecoveryScene>(staged); !wanted.variants.empty()) {
        settings_.adopt(wanted.variants, wanted.seeds);
        logarithmic_->setChecked(true);
        quantity_->setCurrentIndex(std::clamp(wanted.quantity, 0, quantity_->count() - 1));
        experiment_.holdNextRun(wanted.iteration.value_or(Playback::theEnd));
        startedWith_ = {settings_.variants(), settings_.seeds()};
        experiment_.start(wanted.variants, wanted.seeds);
        showCurves();
    }
}

const Plot* RecoveryPage::plot() const {
    return &(lastUsed_->isVisible() ? lastUsed_ : (other_->isVisible() ? other_ : distance_))->plot();
}

Numbers RecoveryPage::numbers() const {
    return trialNumbers(experiment_.trials(), experiment_.position());
}

std::string RecoveryPage::command() const {
    std::string lines;
    for (const Trial& trial : experiment_.trials()) {
        for (RecoveryOptions options = trial.options; options.seed < trial.options.seed + trial.seeds.size();
             ++options.seed) {
            lines += commandLine(options);
        }
    }
    return lines;
}

bool RecoveryPage::outdated() const {
    return !experiment_.trials().empty() && startedWith_ != std::pair(settings_.variants(), settings_.seeds());
}

void RecoveryPage::markOutdated() {
    for (Panel* panel : findChildren<Panel*>()) {
        panel->setOutdated(outdated());
    }
}

void RecoveryPage::showCurves() {
    const std::vector<Trial>& trials = experiment_.trials();
    Plot distance = trialPlot(trials, [](const Trial&, const RecoveryStep& step) { return step.distance; });
    distance.title = tr("Distance to the truth");
    distance.yLabel = tr("max ‖φ − ψ‖²");
    distance.logarithmic = logarithmic_->isChecked();
    for (std::size_t index = 0; index < trials.size(); ++index) {
        if (const double floor = trials[index].floor; floor > 0 && (index == 0 || floor != trials[index - 1].floor)) {
            distance.curves.push_back({index == 0 ? tr("noise floor") : QString(), distance.curves[index].colour,
                                       std::vector(distance.curves[index].values.size(), floor), true});
        }
    }
    distance.reading = tr("How far the worst atom is from its true one. At the dashed line it can come no nearer.");
    distance_->setPlaceholder(experiment_.jobs().busy()
                                  ? tr("Working…")
                                  : tr("Press Run to plant a dictionary and watch it being recovered."));
    distance_->setPlot(std::move(distance));
    constexpr std::array<TrialQuantity, 4> quantities{
        [](const Trial& trial, const RecoveryStep& step) { return trial.contractionOf(step).value_or(qQNaN()); },
        [](const Trial&, const RecoveryStep& step) -> double { return step.recovered; },
        [](const Trial&, const RecoveryStep& step) -> double { return step.atoms; },
        [](const Trial&, const RecoveryStep& step) -> double { return step.sparsity; }};
    const int chosen = quantity_->currentIndex();
    Plot other = trialPlot(trials, quantities.at(chosen));
    other.title = quantity_->currentText();
    other.yLabel = QStringList{"κ", tr("recovered"), "K", "S"}[chosen];
    other.reading =
        QStringList{tr("Below 1, an iteration has come closer to the truth."),
                    tr("The true atoms that a learned one all but equals."), tr("Only an adaptive run changes this."),
                    tr("Only an adaptive run changes this.")}[chosen];
    findChild<Panel*>("otherPlotPanel")->setBareTitle(other.title);
    other_->setPlot(std::move(other));
    pinned_->setEnabled(!trials.empty());
    pinned_->setChecked(!trials.empty() && trials.back().pinned);
    showIteration();
    markOutdated();
    emit resultsChanged();
}

void RecoveryPage::showIteration() {
    std::vector<TilesView::Tile> tiles;
    std::vector<const RecoveryStep*> shown;
    QStringList headers{tr("Condition")};
    QStringList contraction{tr("κ of this iteration")};
    const QStringList names = trialNames(experiment_.trials());
    for (int index = 0; const Trial& trial : experiment_.trials()) {
        if (const std::vector<RecoveryStep>& steps = trial.steps(); !steps.empty()) {
            const RecoveryStep* step =
                shown.emplace_back(&steps[std::min<std::size_t>(experiment_.position(), steps.size() - 1)]);
            headers << names[index];
            const std::optional<double> factor = trial.contractionOf(*step);
            contraction << (factor ? QString::number(*factor, 'g', 2) : step->contraction ? tr("at the floor") : "–");
            tiles.push_back(
                {heatMap(step->crossGram.samples(), step->crossGram.width()),
                 tr("%1\n%2 of %3 recovered").arg(headers.last()).arg(step->recovered).arg(trial.options.atoms)});
        }
        ++index;
    }
    grams_->setTiles(std::move(tiles));
    distance_->setMarker(experiment_.position());
    other_->setMarker(experiment_.position());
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
    conditions_->addTopLevelItem(new QTreeWidgetItem(contraction));
}

} // namespace patchlab::ui
