#include "ui/workspaces/explore/atoms_panel.h"

#include "ui/views/controls.h"
#include "ui/views/theme.h"

namespace patchlab::ui {

AtomsPanel::AtomsPanel(RunList& runs, Timeline& timeline)
    : Panel(tr("Atoms")), runs_(runs), timeline_(timeline), view_(named(new MosaicView, "mosaics", {})),
      summary_(noteLabel("atomsSummary")) {
    summary_->setWordWrap(false);
    addTool(summary_);
    addContents(view_);
    connect(&timeline, &Timeline::changed, this, &AtomsPanel::refresh);
    connect(view_, &MosaicView::atomChosen, this, [this](int mosaic) { runs_.select(runs_.runs()[mosaic].id); });
}

void AtomsPanel::refresh() {
    std::vector<Mosaic> mosaics;
    summary_->clear();
    for (const Run& run : runs_.runs()) {
        const Iterate* iterate = timeline_.shownIterate(run);
        if (&run == runs_.selected() && iterate != nullptr) {
            view_->setChoice({static_cast<int>(mosaics.size())});
            summary_->setText(tr("iteration %1").arg(iterate->iteration));
        }
        mosaics.push_back(
            {run.name(), seriesColour(run.colour), iterate != nullptr ? iterate->dictionary : Dictionary()});
    }
    view_->setMosaics(std::move(mosaics));
}

} // namespace patchlab::ui
