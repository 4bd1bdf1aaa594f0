#include "ui/workspaces/explore/inspector_panel.h"

#include "core/sparse/mosaic.h"
#include "ui/views/mosaic.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/explore/runs_table.h"

namespace patchlab::ui {

InspectorPanel::InspectorPanel(RunList& runs, Inspector& inspector, QWidget* transfer)
    : Panel({}), inspector_(inspector), tabs_(new QButtonGroup(this)), pages_(new QStackedWidget),
      summary_(noteLabel("inspectorSummary")),
      steps_(sliderOf("patchSteps", 0, Inspector::maxPatchSteps,
                      tr("Builds the patch atom by atom. OMP picks the atom that best fits what is left; thresholding "
                         "takes those that best fit the patch itself. Coefficients are shares of the patch's norm."))),
      rival_(choiceBox("rival", {tr("OMP alone"), tr("Thresholding"), tr("LASSO")},
                       tr("The coder below OMP. LASSO penalises the sum of the coefficients' sizes, which makes them "
                          "smaller. Enlarged, the panel shows all three."))),
      patch_(named(new PatchView, "patchView", {})),
      atom_(named(new TilesView(tr("Click an atom to see it up close, and where it is used.")), "atomView", {})),
      update_(named(new UpdateView, "updateView",
                    tr("The labels give each term's length, where the new atom has length 1."))) {
    for (int page = 0;
         QToolButton * tab :
         {toggleButton("patchTab", tr("Patch"),
                       tr("How the patch that you clicked, less its mean, is built from atoms.")),
          toggleButton("atomTab", tr("Atom"), tr("The atom that you clicked, and where it is used.")),
          toggleButton("updateTab", tr("Update"), tr("What the next iteration does to the atom that you clicked.")),
          toggleButton("runsTab", tr("Runs"), tr("Compares the runs. Pinned ones stay when you run again.")),
          toggleButton("transferTab", tr("Transfer"),
                       tr("Tries dictionaries on pictures that they were not learned on."))}) {
        tabs_->addButton(tab, page++);
        addLeadingTool(tab);
    }
    summary_->setWordWrap(false);
    steps_->setFixedWidth(90);
    addControl(summary_);
    addControl(asPart(steps_, tr("Atoms for this patch")));
    addTool(rival_);
    offerAs("inspector", tr("The inspector"));
    for (QWidget* page : std::initializer_list<QWidget*>{patch_, atom_, update_, new RunsTable(runs), transfer}) {
        pages_->addWidget(page);
    }
    addContents(pages_);
    steps_->setValue(3);
    rival_->setCurrentIndex(static_cast<int>(Coder::Omp));
    connect(tabs_, &QButtonGroup::idClicked, this, [this](int page) { turnTo(static_cast<Page>(page)); });
    connect(steps_, &QSlider::valueChanged, this, &InspectorPanel::refresh);
    connect(&inspector, &Inspector::changed, this, &InspectorPanel::refresh);
    connect(rival_, &QComboBox::currentIndexChanged, this, &InspectorPanel::refresh);
    connect(patch_, &PatchView::atomHovered, &inspector, &Inspector::hover);
    turnTo(Page::Patch);
}

void InspectorPanel::note(ExploreScene& scene) const {
    scene.page = page();
    scene.patchAtoms = steps_->value();
    scene.rival = static_cast<Coder>(rival_->currentIndex());
}

void InspectorPanel::stage(const ExploreScene& scene) {
    steps_->setValue(scene.patchAtoms);
    rival_->setCurrentIndex(static_cast<int>(scene.rival));
    turnTo(scene.page);
}

void InspectorPanel::turnTo(Page page) {
    tabs_->button(static_cast<int>(page))->setChecked(true);
    pages_->setCurrentIndex(static_cast<int>(page));
    setBareTitle(QStringList{tr("One patch"), tr("One atom"), tr("One atom's update"), tr("The runs"),
                             tr("Errors on other pictures")}
                     .at(static_cast<int>(page)));
    inspector_.setUpdateWanted(page == Page::Update);
    if (page != Page::Atom && page != Page::Update) {
        inspector_.chooseAtom(-1); // Its highlight would go on dimming the image.
    }
    refresh();
}

std::vector<TilesView::Tile> InspectorPanel::atomTiles() const {
    const std::optional<AtomPortrait>& portrait = inspector_.portrait();
    if (!portrait) {
        return {};
    }
    const auto pictureOf = [&](int atom) {
        return atomImage(signedGreyLevels(inspector_.dictionary().atom(atom)), false);
    };
    return {
        {pictureOf(inspector_.portrayed()), tr("Atom %1").arg(inspector_.portrayed())},
        {heatMap(portrait->spectrum, qRound(std::sqrt(portrait->spectrum.size()))), tr("Spectrum\nzero in the middle")},
        {pictureOf(portrait->nearest),
         tr("Nearest: atom %1\noverlap %2").arg(portrait->nearest).arg(portrait->overlap, 0, 'f', 2)}};
}

std::vector<TilesView::Tile> InspectorPanel::signalTiles() const {
    const int atom = inspector_.portrayed();
    const int length = inspector_.dictionary().dimension();
    if (atom < 0 || !inspector_.signalUse()) {
        return {};
    }
    const auto pictureOf = [&](std::span<const float> values) {
        return atomImage(signedGreyLevels(values), inspector_.curves(length));
    };
    std::vector<TilesView::Tile> tiles{{pictureOf(inspector_.dictionary().atom(atom)), tr("Atom %1").arg(atom)}};
    const Image& rows = inspector_.input()->image();
    for (const auto& [row, start, coefficient] : inspector_.signalUse()->strongest) {
        const QString place = rows.width() == length ? tr("Row %1").arg(row + 1)
                              : rows.height() == 1   ? tr("At %1").arg(start)
                                                     : tr("Row %1 at %2").arg(row + 1).arg(start);
        tiles.push_back({pictureOf(rows.cropped({start, row, length, 1}).samples()),
                         place + "\n× " + QString::number(coefficient, 'g', 3).replace('-', "−")});
    }
    return tiles;
}

void InspectorPanel::refresh() {
    const bool ofSignals = inspector_.ofSignals();
    const bool curves = inspector_.curves(inspector_.dictionary().dimension());
    tabs_->button(static_cast<int>(Page::Patch))->setText(ofSignals ? tr("Signal") : tr("Patch"));
    tabs_->button(static_cast<int>(Page::Transfer))->setEnabled(!ofSignals);
    if (ofSignals && page() == Page::Transfer) {
        turnTo(Page::Patch);
    }
    patch_->setSignals(ofSignals, curves);
    patch_->setStory(inspector_.story(), inspector_.dictionary());
    patch_->setSteps(steps_->value());
    patch_->setRival(static_cast<Coder>(rival_->currentIndex()));
    patch_->setHovered(inspector_.hovered());
    atom_->setTiles(ofSignals ? signalTiles() : atomTiles());
    update_->setUpdate(inspector_.update(),
                       !inspector_.updateObstacle().isEmpty()
                           ? tr("Nothing to show: %1.").arg(inspector_.updateObstacle())
                       : inspector_.atom() < 0 ? tr("Click an atom to see what the next iteration does to it.")
                                               : tr("Working…"),
                       curves);
    update_->setMarked(inspector_.hovered() == inspector_.atom());
    const bool patchShown = page() == Page::Patch && inspector_.story();
    const AtomUse* use = inspector_.use();
    steps_->setVisible(patchShown);
    rival_->setVisible(patchShown);
    if (patchShown) {
        summary_->setText(atomCountText(steps_->value()));
    } else if (inspector_.update()) {
        summary_->setText(tr("atom %1, from iteration %2 to %3")
                              .arg(inspector_.atom())
                              .arg(inspector_.iteration())
                              .arg(inspector_.iteration() + 1));
    } else if (use != nullptr) {
        summary_->setText(tr("used in %L1 of %L2 patches").arg(use->uses).arg(use->patches));
    } else if (const std::optional<SignalUse>& among = inspector_.signalUse()) {
        summary_->setText(tr("used in %L1 of %L2 signals").arg(among->uses).arg(among->total));
    } else {
        summary_->clear();
    }
}

} // namespace patchlab::ui
