#include "ui/workspaces/explore/explore_workspace.h"

#include "ui/model/rehearsal.h"
#include "ui/workspaces/explore/atoms_panel.h"
#include "ui/workspaces/explore/decay_panel.h"
#include "ui/workspaces/explore/explore_numbers.h"
#include "ui/workspaces/explore/explore_settings.h"
#include "ui/workspaces/explore/image_panes.h"
#include "ui/workspaces/explore/inspector_panel.h"
#include "ui/workspaces/explore/signal_panel.h"
#include "ui/workspaces/explore/sweep_dialog.h"
#include "ui/workspaces/explore/transfer_page.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/mask_controls.h"
#include "ui/workspaces/timeline_bar.h"

namespace patchlab::ui {

ExploreWorkspace::ExploreWorkspace(const Shell& shell)
    : Workspace(shell), runs_(shell.document, shell.results), timeline_(runs_),
      inspector_(shell.document, runs_, timeline_), moment_(shell.document, runs_, timeline_),
      settings_(new ExploreSettings(shell.document, new MaskControls(shell, "explore", true))),
      panes_(new ImagePanes(shell.document, runs_, inspector_, moment_, shell.viewport)),
      signal_(new SignalPanel(shell.document, runs_, inspector_, moment_)),
      transfer_(new TransferPage(shell, [this] { return settings_->settings().front().recipe; })),
      inspectors_(new InspectorPanel(runs_, inspector_, transfer_)),
      atoms_(new AtomsPanel(runs_, timeline_, inspector_)), decay_(new DecayPanel(runs_, timeline_, moment_)),
      files_(*this, shell, runs_, *atoms_) {
    QSplitter* pictures =
        splitterOf("explorePicturesSplit", Qt::Vertical, {{panes_, 66}, {signal_, 66}, {inspectors_, 34}});
    QSplitter* results = splitterOf("exploreResultsSplit", Qt::Vertical, {{atoms_, 55}, {decay_, 45}});
    results->setProperty(turnsProperty, true);
    auto* bar = new TimelineBar(timeline_, [this] { return runs_.runs().empty() || learningDiffers(); });
    setContents(settings_, splitterOf("exploreColumnsSplit", Qt::Horizontal, {{pictures, 62}, {results, 38}}), bar);

    shell.activity.watch(runs_.jobs());
    connect(&shell.activity, &ActivityBar::cancelled, this, [this] {
        if (timeline_.playing() && !runs_.jobs().busy()) { // Playback keeps the workers busy too.
            timeline_.seek(timeline_.length());
        }
    });
    connect(settings_, &ExploreSettings::runRequested, this, &ExploreWorkspace::run);
    connect(bar, &TimelineBar::runRequested, this, &ExploreWorkspace::run);
    connect(settings_, &ExploreSettings::changed, this, &ExploreWorkspace::markOutdated);
    connect(&shell.document, &Document::inputChanged, this, &ExploreWorkspace::markOutdated);
    connect(panes_, &ImagePanes::pointedAt, this, &Workspace::told);
    connect(panes_, &ImagePanes::clicked, this, [this](QPoint pixel) {
        inspector_.choosePixel(pixel);
        inspectors_->turnTo(InspectorPanel::Page::Patch);
    });
    connect(atoms_, &AtomsPanel::atomChosen, this, [this] {
        if (inspectors_->page() != InspectorPanel::Page::Update) {
            inspectors_->turnTo(InspectorPanel::Page::Atom);
        }
    });
    connect(&inspector_, &Inspector::failed, &shell.messages, &MessageBar::showError);
    connect(&runs_, &RunList::started, this, [this] {
        startedWith_ = settings_->settings();
        inspector_.chooseAtom(-1);
        if (runs_.runs().size() > 1) {
            inspectors_->turnTo(InspectorPanel::Page::Runs);
        }
    });
    shell.document.addGuard(
        [this](Document::Loss, const std::function<void()>& proceed) { files_.askBeforeLosingRuns(proceed); });
    shell.document.addGuard([this](Document::Loss loss, const std::function<void()>& proceed) {
        loss >= Document::Loss::Study ? files_.askBeforeLosingSteps(proceed) : proceed();
    });
    connect(&runs_, &RunList::restored, this, [this] {
        settings_->adopt({runs_.selected()->record.settings});
        startedWith_ = settings_->settings();
        inspectors_->turnTo(InspectorPanel::Page::Runs);
    });
    connect(&runs_, &RunList::changed, this, &ExploreWorkspace::markOutdated);
    for (const auto signal : {&RunList::changed, &RunList::iterated}) {
        connect(&runs_, signal, this, &Workspace::resultsChanged);
    }
    signal_->hide();
    connect(&shell.document, &Document::sourceChanged, this, [this] {
        if (ofSignals_ != inspector_.ofSignals()) {
            ofSignals_ = !ofSignals_;
            panes_->setVisible(!ofSignals_);
            signal_->setVisible(ofSignals_);
            setFocusOn(focus());
        }
    });
    connect(this, &Workspace::refocused, this, [this] {
        (ofSignals_ ? static_cast<Panel*>(panes_) : signal_)->hide();
        moment_.setPictureWanted(ofSignals_ || panes_->isVisibleTo(this) || focus().text.contains("{PSNR"));
    });
    connect(&timeline_, &Timeline::changed, this, &Workspace::numbersChanged);
    connect(&inspector_, &Inspector::changed, this, &Workspace::numbersChanged);
    connect(&moment_, &Moment::changed, this, &Workspace::numbersChanged);
    connect(transfer_, &TransferPage::changed, this, &Workspace::numbersChanged);
    connect(findChild<QSlider*>("patchSteps"), &QSlider::valueChanged, this, &Workspace::numbersChanged);
}

void ExploreWorkspace::run() {
    runs_.start(settings_->settings());
}

void ExploreWorkspace::demonstrate() {
    run();
    const Region busy = busiestPatch(shell_.document.source().picture->image());
    inspector_.choosePixel({busy.x + busy.width / 2, busy.y + busy.height / 2});
}

Numbers ExploreWorkspace::numbers() const {
    Numbers all = runNumbers(shell_.document, runs_, timeline_, moment_);
    all.insert(inspectionNumbers(inspector_, inspectors_->patchAtoms()));
    all.insert(transfer_->numbers());
    return all;
}

bool ExploreWorkspace::settling() const {
    return inspector_.busy() || moment_.busy() || atoms_->matching();
}

std::vector<Figure> ExploreWorkspace::figures() const {
    const Run* run = runs_.selected();
    if (run == nullptr || std::ranges::any_of(std::array<const Panel*, 4>{panes_, inspectors_, atoms_, decay_},
                                              [this](const Panel* panel) { return !panel->isVisibleTo(this); })) {
        return Workspace::figures();
    }
    std::vector<Figure> all = panes_->figures();
    if (!run->record.settings.damaged()) {
        const Layer image{shell_.document.source().picture, shell_.document.displayRanges()};
        const bool luma = image.picture->image().info().rgb &&
                          std::ranges::all_of(atoms_->mosaics(),
                                              [](const Mosaic& mosaic) { return mosaic.dictionary.patchSize() > 0; });
        all = {figureOf(image, luma ? tr("Luma") : tr("Image"), image.bounds(), {}, luma)};
    }
    for (const Panel* panel : std::array<const Panel*, 2>{decay_, atoms_}) {
        std::ranges::move(panel->figures(), std::back_inserter(all));
    }
    return all;
}

Scene ExploreWorkspace::scene() const {
    ExploreScene shown{.iteration = timeline_.waitingAt(), .atom = inspector_.atom(), .sidebar = settings_->settings()};
    for (const Run& run : runs_.runs()) {
        shown.selected = &run == runs_.selected() ? static_cast<int>(shown.runs.size()) : shown.selected;
        shown.runs.push_back({.name = run.record.name, .settings = run.record.settings, .ownName = run.record.ownName});
        if (run.cancelled) {
            shown.runs.back().settings.recipe.learning.iterations = run.record.history.latest().iteration;
        }
    }
    if (const std::optional<QPoint> pixel = inspector_.pixel()) {
        shown.pixel = {pixel->x(), pixel->y()};
    }
    panes_->note(shown);
    inspectors_->note(shown);
    decay_->note(shown);
    return shown;
}

void ExploreWorkspace::stage(const Scene& staged) {
    const auto& wanted = std::get<ExploreScene>(staged);
    settings_->adopt(sidebarOf(wanted));
    if (!wanted.runs.empty()) {
        timeline_.holdNextRun(wanted.iteration.value_or(Playback::theEnd));
    }
    runs_.replay(wanted.runs, wanted.selected);
    panes_->stage(wanted);
    inspectors_->stage(wanted);
    decay_->stage(wanted);
    inspector_.chooseAtom(wanted.atom);
    if (wanted.pixel) {
        inspector_.choosePixel({wanted.pixel->front(), wanted.pixel->back()});
    }
    if (wanted.page == ExploreScene::Page::Transfer) {
        transfer_->fill(true);
    }
}

void ExploreWorkspace::offerSweep() {
    if (sweep_ == nullptr) {
        sweep_ = new SweepDialog(*this, shell_, [this] { return settings_->settings().front(); });
    }
    sweep_->show();
    sweep_->raise();
}

template <typename Setting>
bool ExploreWorkspace::differs(Setting setting) const {
    return !runs_.runs().empty() && !std::ranges::equal(settings_->settings(), startedWith_, {}, setting, setting);
}

bool ExploreWorkspace::learningDiffers() const {
    return differs(&RunSettings::recipe) || differs(&RunSettings::addedSigma) || differs(&RunSettings::addedBlur) ||
           (!runs_.runs().empty() && runs_.runs().back().record.settings.mask != shell_.document.input().mask);
}

void ExploreWorkspace::markOutdated() {
    const bool learning = learningDiffers();
    atoms_->setOutdated(learning);
    decay_->setOutdated(learning || differs(&RunSettings::depth));
    signal_->setOutdated(learning);
    panes_->setOutdated(learning || differs(&RunSettings::method));
}

bool ExploreWorkspace::canSaveImage() const {
    return !ofSignals_ && runs_.selected() != nullptr && runs_.selected()->result;
}

void ExploreWorkspace::saveImage() {
    offerToSave(
        tr("Save the denoised image"), suggestedImageName("denoised"), writableImageFilters(),
        [picture = runs_.selected()->result->denoised](const std::filesystem::path& path, const Progress& progress) {
            return writeImage(picture->image(), path, {.overwrite = true}, progress);
        });
}

const Plot* ExploreWorkspace::plot() const {
    return &decay_->plot();
}

bool ExploreWorkspace::hasResults() const {
    return runs_.selected() != nullptr && !runs_.selected()->record.history.empty();
}

void ExploreWorkspace::loadDictionary() {
    askToOpen(this, tr("Load a dictionary"), {tr("Dictionaries (*.npy *.mat)")},
              [this](const QString& path) { runs_.startWithDictionary(path, settings_->settings().front()); });
}

} // namespace patchlab::ui
