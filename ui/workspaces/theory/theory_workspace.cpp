#include "ui/workspaces/theory/theory_workspace.h"

#include "core/workflow/command_lines.h"
#include "ui/views/panel.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/theory/phase_page.h"
#include "ui/workspaces/theory/plane_page.h"
#include "ui/workspaces/theory/trial_plots.h"
#include "ui/workspaces/timeline_bar.h"

#include <QApplication>
#include <QClipboard>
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

TheoryWorkspace::TheoryWorkspace(const Shell& shell)
    : Workspace(shell), experiment_(shell.results), settings_(new TheorySettings), phases_(new PhasePage(shell)),
      plane_(new PlanePage), tabs_(new QButtonGroup(this)), pages_(new QStackedWidget),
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
    auto* footer = new TimelineBar(experiment_, [this] { return experiment_.trials().empty() || outdated(); });
    QSplitter* plots = splitterOf("theoryPlotsSplit", Qt::Horizontal, {{distance, 52}, {other, 48}});
    QSplitter* state = splitterOf("theoryStateSplit", Qt::Horizontal, {{grams, 52}, {theorem, 48}});
    layOut(splitterOf("theoryRowsSplit", Qt::Vertical, {{plots, 54}, {state, 46}}), footer);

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
    connect(&redraw_, &QTimer::timeout, this, &TheoryWorkspace::showCurves);
    connect(&experiment_, &Experiment::changed, this, &Workspace::numbersChanged);
    connect(phases_, &PhasePage::cellAdded, this, &Workspace::numbersChanged);
    connect(plane_, &PlanePage::changed, this, &Workspace::numbersChanged);
    connect(&experiment_, &Experiment::trialsChanged, this, [this] {
        if (!experiment_.jobs().busy()) {
            showCurves();
        } else if (!redraw_.isActive()) {
            redraw_.start();
        }
    });
    connect(settings_, &TheorySettings::runRequested, this, &TheoryWorkspace::run);
    connect(settings_, &TheorySettings::changed, this, &TheoryWorkspace::markOutdated);
    connect(footer, &TimelineBar::runRequested, this, &TheoryWorkspace::run);
    const auto redrawAfter = [this](const PlotView* view) {
        return [this, view] {
            lastUsed_ = view;
            showCurves();
        };
    };
    connect(logarithmic_, &QToolButton::toggled, this, redrawAfter(distance_));
    connect(quantity_, &QComboBox::currentIndexChanged, this, redrawAfter(other_));
    connect(pinned_, &QToolButton::clicked, &experiment_, &Experiment::setPinned);
    connect(&experiment_, &Experiment::changed, this, &TheoryWorkspace::showIteration);
    connect(phases_, &PhasePage::filled, this, &Workspace::resultsChanged);
    connect(phases_, &PhasePage::cellChosen, this, [this](const RecoveryOptions& options) {
        stage(RecoveryScene{.variants = {options}, .seeds = phases_->diagram().seeds, .quantity = 1});
    });
    showCurves();
}

void TheoryWorkspace::layOut(QWidget* recovery, QWidget* timeline) {
    auto* sidebars = new QStackedWidget;
    sidebars->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    sidebars->addWidget(settings_);
    sidebars->addWidget(plane_->controls());
    auto* area = new QWidget;
    auto* grid = new QGridLayout(area);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(2);
    for (int index = 0;
         const auto& [tab, contents] :
         {std::pair<QToolButton*, QWidget*>(
              toggleButton("recoveryTab", tr("One run"), tr("Follows one recovery through its iterations.")), recovery),
          {toggleButton("phaseTab", tr("Phase diagram"), tr("Maps where recovery works and where it fails.")), phases_},
          {toggleButton("planeTab", tr("The plane"), tr("Shows every signal and atom, in two dimensions.")), plane_}}) {
        tabs_->addButton(tab, index);
        grid->addWidget(asTool(tab), 0, index++);
        pages_->addWidget(contents);
    }
    grid->setColumnStretch(pages_->count(), 1);
    grid->addWidget(pages_, 1, 0, 1, -1);
    setContents(sidebars, area, timeline);
    tabs_->button(Recovery)->setChecked(true);
    connect(tabs_, &QButtonGroup::idClicked, this, [this](int index) {
        if (index == Phases && experiment_.trials().empty() && phases_->diagram().axes.empty()) {
            settings_->choosePhases();
        }
        turnTo(static_cast<Page>(index));
    });
    connect(pages_, &QStackedWidget::currentChanged, this, [this, sidebars, timeline] {
        sidebars->setCurrentIndex(page() == Plane ? 1 : 0);
        timeline->setVisible(page() == Recovery);
        emit resultsChanged();
    });
}

void TheoryWorkspace::turnTo(Page wanted) {
    if (wanted != page()) {
        setFocusOn({.bare = focus().bare});
    }
    tabs_->button(wanted)->setChecked(true);
    pages_->setCurrentIndex(wanted);
}

void TheoryWorkspace::run() {
    if (page() == Plane) {
        plane_->play();
        return;
    }
    if (settings_->variants().empty()) {
        shell_.messages.showError(tr("Choose at least one of Plain, With replacement and Adaptive."));
        return;
    }
    shell_.messages.hide();
    if (page() == Phases) {
        phases_->start(settings_->variants().back(), settings_->seeds());
        return;
    }
    startedWith_ = {settings_->variants(), settings_->seeds()};
    experiment_.start(startedWith_.first, startedWith_.second);
    showCurves();
}

Scene TheoryWorkspace::scene() const {
    if (page() == Recovery) {
        return RecoveryScene{startedWith_.first, startedWith_.second, quantity_->currentIndex(),
                             experiment_.waitingAt()};
    }
    return page() == Phases ? Scene(phases_->diagram()) : Scene(plane_->scene());
}

void TheoryWorkspace::stage(const Scene& staged) {
    if (const auto* plane = std::get_if<PlaneScene>(&staged)) {
        turnTo(Plane);
        plane_->stage(*plane);
    } else if (const auto* diagram = std::get_if<PhaseDiagram>(&staged)) {
        turnTo(Phases);
        settings_->adopt({diagram->base}, diagram->seeds);
        phases_->stage(*diagram);
    } else if (const auto& wanted = std::get<RecoveryScene>(staged); turnTo(Recovery), !wanted.variants.empty()) {
        settings_->adopt(wanted.variants, wanted.seeds);
        logarithmic_->setChecked(true);
        quantity_->setCurrentIndex(std::clamp(wanted.quantity, 0, quantity_->count() - 1));
        experiment_.holdNextRun(wanted.iteration.value_or(Playback::theEnd));
        startedWith_ = {settings_->variants(), settings_->seeds()};
        experiment_.start(wanted.variants, wanted.seeds);
        showCurves();
    }
}

bool TheoryWorkspace::hasResults() const {
    return page() == Recovery ? experiment_.reached() > 0 : page() == Plane || !phases_->cells().empty();
}

const Plot* TheoryWorkspace::plot() const {
    if (page() != Recovery) {
        return nullptr;
    }
    return &(lastUsed_->isVisible() ? lastUsed_ : (other_->isVisible() ? other_ : distance_))->plot();
}

/// With all its panels in view, a run's figure is its two plots.
std::vector<Figure> TheoryWorkspace::figures() const {
    std::vector<Figure> all = Workspace::figures();
    all.resize(all.size() == 4 ? 2 : all.size());
    return all;
}

Numbers TheoryWorkspace::numbers() const {
    if (page() != Recovery) {
        return page() == Phases ? phases_->numbers() : plane_->numbers();
    }
    return trialNumbers(experiment_.trials(), experiment_.position());
}

void TheoryWorkspace::copyCommand() {
    std::string lines;
    for (const Trial& trial : experiment_.trials()) {
        for (RecoveryOptions options = trial.options; options.seed < trial.options.seed + trial.seeds.size();
             ++options.seed) {
            lines += commandLine(options);
        }
    }
    QApplication::clipboard()->setText(
        QString::fromStdString(page() == Phases ? commandLine(phases_->diagram()) : lines));
    emit told(tr("Copied the commands that repeat these runs."));
}

bool TheoryWorkspace::outdated() const {
    return !experiment_.trials().empty() && startedWith_ != std::pair(settings_->variants(), settings_->seeds());
}

void TheoryWorkspace::markOutdated() {
    for (Panel* panel : pages_->widget(Recovery)->findChildren<Panel*>()) {
        panel->setOutdated(outdated());
    }
}

void TheoryWorkspace::showCurves() {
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

void TheoryWorkspace::showIteration() {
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
