#include "ui/workspaces/explore/atoms_panel.h"

#include "ui/views/theme.h"

#include <utility>

namespace patchlab::ui {
namespace {

/// Puts each atom where its partner is, with its sign. Those without one follow.
void arrangeLike(Mosaic& mosaic, const std::vector<Partner>& partners) {
    const int atoms = mosaic.dictionary.atomCount();
    std::vector<bool> placed(atoms);
    mosaic.negated.assign(atoms, false);
    for (const auto& [atom, overlap] : partners) {
        mosaic.cells.push_back(atom);
        if (atom >= 0) {
            placed[atom] = true;
            mosaic.negated[atom] = overlap < 0;
        }
    }
    for (int atom = 0; atom < atoms; ++atom) {
        if (!placed[atom]) {
            mosaic.cells.push_back(atom);
        }
    }
}

} // namespace

AtomsPanel::AtomsPanel(RunList& runs, Timeline& timeline, Inspector& inspector)
    : Panel(tr("Atoms")), runs_(runs), timeline_(timeline), inspector_(inspector),
      view_(named(new MosaicView, "mosaics", {})), summary_(noteLabel("atomsSummary")),
      faintNote_(noteLabel("faintNote")),
      matched_(
          toggleButton("matched", tr("Match"),
                       tr("Puts each run's atoms in the order and sign of the most similar atoms of the first run."))),
      pinned_(toggleButton("pin", tr("Pin"), tr("Keeps this run for comparison when you run again."))) {
    offerAs("dictionaries", tr("The atoms"));
    summary_->setWordWrap(false);
    faintNote_->setWordWrap(false);
    faintNote_->setAlignment(Qt::AlignHCenter);
    matched_->setChecked(true);
    addLeadingTool(summary_);
    addTool(matched_);
    addTool(pinned_);
    addContents(view_);
    addContents(faintNote_, 0);
    connect(&timeline, &Timeline::changed, this, &AtomsPanel::refresh);
    connect(&inspector, &Inspector::changed, this, &AtomsPanel::refresh);
    connect(&runs, &RunList::changed, this, &AtomsPanel::matchRuns);
    connect(matched_, &QToolButton::toggled, this, &AtomsPanel::refresh);
    connect(pinned_, &QToolButton::clicked, this,
            [this](bool pinned) { runs_.setPinned(runs_.selected()->id, pinned); });
    connect(view_, &MosaicView::atomChosen, this, [this](int mosaic, int atom) {
        const int id = runs_.runs()[mosaic].id;
        const bool again = id == runs_.selected()->id && atom == inspector_.atom();
        runs_.select(id);
        inspector_.chooseAtom(again ? -1 : atom);
        emit atomChosen();
    });
    connect(view_, &MosaicView::atomHovered, this, [this](int mosaic, int atom) {
        // In another run's mosaic, it is the selected run's atom in the same cell.
        const int cell = atom >= 0 ? mosaics()[mosaic].cellOf(atom) : -1;
        const Mosaic* own = cell >= 0 ? &mosaics()[runs_.selected() - runs_.runs().data()] : nullptr;
        inspector_.hover(own != nullptr && cell < own->cellCount() ? own->atomIn(cell) : -1);
    });
    refresh();
}

void AtomsPanel::matchRuns() {
    std::vector<int> ids;
    std::vector<Dictionary> dictionaries;
    for (const Run& run : runs_.runs()) {
        if (run.record.measurements && !run.record.settings.recipe.learning.adaptive) {
            ids.push_back(run.id);
            dictionaries.push_back(run.record.history.latest().dictionary);
        }
    }
    if (std::exchange(matchedIds_, ids) == ids) {
        return;
    }
    jobs_.start([this, ids, dictionaries](const Job& job) {
        std::map<int, std::vector<Partner>> partners;
        for (std::size_t i = 1; i < ids.size(); ++i) {
            if (dictionaries[i].dimension() == dictionaries.front().dimension()) {
                partners[ids[i]] = matchAtomsGreedily(dictionaries.front(), dictionaries[i]);
            }
        }
        job.post([this, partners] {
            partners_ = partners;
            refresh();
        });
    });
}

Mosaic AtomsPanel::mosaicOf(const Run& run) const {
    Mosaic mosaic{run.title(), seriesColour(run.colour)};
    if (const Iterate* iterate = timeline_.shownIterate(run)) {
        mosaic.dictionary = iterate->dictionary;
        mosaic.changes = iterate->changes;
        mosaic.curves = inspector_.curves(mosaic.dictionary.dimension());
        for (int atom = 0; run.record.measurements && !timeline_.isBefore(run) && atom < mosaic.dictionary.atomCount();
             ++atom) {
            mosaic.faint.push_back(run.record.measurements->isIdle(atom));
        }
        for (const int atom : inspector_.ofSignals() ? iterate->unused : std::vector<int>()) {
            mosaic.faint.resize(mosaic.dictionary.atomCount());
            mosaic.faint.at(atom) = true;
        }
        if (matched_->isChecked() && partners_.contains(run.id)) {
            arrangeLike(mosaic, partners_.at(run.id));
            for (AtomChange& change : mosaic.changes) {
                change.place = static_cast<int>(std::ranges::find(mosaic.cells, change.place) - mosaic.cells.begin());
            }
        } else {
            mosaic.cells = run.record.history.cellsOf(*iterate);
        }
    }
    return mosaic;
}

void AtomsPanel::refresh() {
    std::vector<Mosaic> mosaics;
    for (const Run& run : runs_.runs()) {
        if (&run == runs_.selected()) {
            view_->setChoice({static_cast<int>(mosaics.size()), inspector_.atom()});
        }
        mosaics.push_back(mosaicOf(run));
    }
    const int marked =
        mosaics.empty() ? -1 : mosaics[runs_.selected() - runs_.runs().data()].cellOf(inspector_.hovered());
    for (Mosaic& mosaic : mosaics) {
        mosaic.marked = marked;
    }
    const bool anyFaint =
        std::ranges::any_of(mosaics, [](const Mosaic& mosaic) { return std::ranges::count(mosaic.faint, true) > 0; });
    faintNote_->setText(!anyFaint                ? QString()
                        : inspector_.ofSignals() ? tr("No signal used the faint ones.")
                                                 : tr("This picture hardly uses the faint ones."));
    faintNote_->setVisible(inspector_.ofSignals() || std::ranges::any_of(runs_.runs(), [](const Run& run) {
                               return run.record.settings.recipe.preset == Preset::Denoising;
                           }));
    view_->setMosaics(std::move(mosaics));
    const int atoms = inspector_.dictionary().atomCount();
    summary_->setText(atoms > 0 ? tr(" K = %1, S = %2").arg(atoms).arg(inspector_.sparsity()) : QString());
    matched_->setVisible(!partners_.empty());
    pinned_->setEnabled(runs_.selected() != nullptr);
    pinned_->setChecked(runs_.selected() != nullptr && runs_.selected()->pinned);
}

} // namespace patchlab::ui
