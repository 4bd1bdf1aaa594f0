#include "ui/workspaces/explore/inspector_panel.h"

#include "core/sparse/mosaic.h"
#include "ui/views/mosaic.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/explore/runs_table.h"

namespace patchlab::ui {

InspectorPanel::InspectorPanel(RunList& runs, Inspector& inspector)
    : Panel({}), inspector_(inspector), tabs_(new QButtonGroup(this)), pages_(new QStackedWidget),
      summary_(noteLabel("inspectorSummary")),
      steps_(sliderOf("patchSteps", 0, Inspector::maxPatchSteps,
                      tr("Builds the patch atom by atom. OMP picks the atom that best fits what is left; thresholding "
                         "takes those that best fit the patch itself. Coefficients are shares of the patch's norm."))),
      patch_(named(new PatchView, "patchView", {})),
      atom_(
          named(new TilesView(tr("Click an atom to see it up close, and where the image uses it.")), "atomView", {})) {
    tabs_->addButton(toggleButton("patchTab", tr("Patch"), tr("How the patch that you clicked is built from atoms.")),
                     PatchPage);
    tabs_->addButton(toggleButton("atomTab", tr("Atom"), tr("The atom that you clicked, and where it is used.")),
                     AtomPage);
    tabs_->addButton(toggleButton("runsTab", tr("Runs"), tr("Compares the runs. Pinned ones stay when you run again.")),
                     RunsPage);
    for (QAbstractButton* tab : tabs_->buttons()) {
        addLeadingTool(tab);
    }
    summary_->setWordWrap(false);
    steps_->setFixedWidth(130);
    addTool(summary_);
    addTool(steps_);
    for (QWidget* page : std::initializer_list<QWidget*>{patch_, atom_, new RunsTable(runs)}) {
        pages_->addWidget(page);
    }
    addContents(pages_);
    steps_->setValue(3);
    connect(tabs_, &QButtonGroup::idClicked, this, [this](int page) { turnTo(static_cast<Page>(page)); });
    connect(steps_, &QSlider::valueChanged, this, &InspectorPanel::refresh);
    connect(&inspector, &Inspector::changed, this, &InspectorPanel::refresh);
    turnTo(PatchPage);
}

void InspectorPanel::turnTo(Page page) {
    tabs_->button(page)->setChecked(true);
    pages_->setCurrentIndex(page);
    if (page != AtomPage) {
        inspector_.chooseAtom(-1); // Its highlight would go on dimming the image.
    }
    refresh();
}

std::vector<TilesView::Tile> InspectorPanel::atomTiles() const {
    const std::optional<AtomPortrait>& portrait = inspector_.portrait();
    if (!portrait) {
        return {};
    }
    const auto pictureOf = [&](int atom) { return patchImage(signedGreyLevels(inspector_.dictionary().atom(atom))); };
    return {
        {pictureOf(inspector_.atom()), tr("Atom %1").arg(inspector_.atom())},
        {heatMap(portrait->spectrum, qRound(std::sqrt(portrait->spectrum.size()))), tr("Spectrum\nzero in the middle")},
        {pictureOf(portrait->nearest),
         tr("Nearest: atom %1\noverlap %2").arg(portrait->nearest).arg(portrait->overlap, 0, 'f', 2)}};
}

void InspectorPanel::refresh() {
    patch_->setStory(inspector_.story(), inspector_.dictionary());
    patch_->setSteps(steps_->value());
    atom_->setTiles(atomTiles());
    const bool patchShown = pages_->currentIndex() == PatchPage && inspector_.story();
    const AtomUse* use = inspector_.use();
    steps_->setVisible(patchShown);
    if (patchShown) {
        summary_->setText(
            tr("mean %1 + %2").arg(inspector_.story()->mean, 0, 'g', 3).arg(atomCountText(steps_->value())));
    } else if (use != nullptr) {
        summary_->setText(tr("used in %L1 of %L2 patches").arg(use->uses).arg(use->patches));
    } else {
        summary_->clear();
    }
}

} // namespace patchlab::ui
