#include "ui/model/inspector.h"

#include <utility>

namespace patchlab::ui {

Inspector::Inspector(Document& document, RunList& runs, Timeline& timeline)
    : document_(document), runs_(runs), timeline_(timeline) {
    connect(&timeline, &Timeline::changed, this, &Inspector::follow);
    connect(&document, &Document::sourceChanged, this, [this] {
        pixel_ = ofSignals() ? std::optional(QPoint()) : std::nullopt;
        chooseAtom(-1);
    });
    for (JobRunner* jobs : {&useJobs_, &rebuildJobs_}) {
        connect(jobs, &JobRunner::failed, this, &Inspector::failed);
    }
    connect(&updateJobs_, &JobRunner::failed, this, [this](const QString& cause) {
        update_.reset();
        updateObstacle_ = cause;
        emit changed();
    });
}

void Inspector::follow() {
    const Run* run = runs_.selected();
    const Iterate* iterate = run != nullptr && run->noisyPatches ? timeline_.shownIterate(*run) : nullptr;
    if (iterate == nullptr ? input_ == nullptr : *iterate == shown_ && run->noisyPatches == input_) {
        return;
    }
    shown_ = iterate != nullptr ? *iterate : Iterate();
    input_ = iterate != nullptr ? run->noisyPatches : nullptr;
    explain();
    portray();
    rebuild();
    traceUpdate();
    emit changed();
}

void Inspector::choosePixel(QPoint pixel) {
    pixel_ = pixel;
    explain();
    emit changed();
}

void Inspector::chooseAtom(int atom) {
    atom_ = atom;
    hovered_ = -1;
    use_.reset();
    signalUse_.reset();
    update_.reset();
    portray();
    traceUpdate();
    emit changed();
}

void Inspector::hover(int atom) {
    if (const int before = portrayed(); std::exchange(hovered_, atom) != atom) {
        if (portrayed() != before) {
            portray();
        }
        emit changed();
    }
}

void Inspector::setUpdateWanted(bool wanted) {
    if (std::exchange(updateWanted_, wanted) != wanted) {
        traceUpdate();
    }
}

void Inspector::traceUpdate() {
    constexpr int examples = 600; // The view shows a few, spread over these. The very strongest overlap each other.
    updateObstacle_.clear();
    if (!updateWanted_ || atom_ < 0 || atom_ >= dictionary().atomCount()) {
        updateJobs_.cancel();
        update_.reset();
        return;
    }
    updateJobs_.start([this, input = input_, recipe = recipeOf(runs_.selected()->record.settings), iterate = shown_,
                       atom = atom_](const Job& job) {
        job.post([this, update = std::make_shared<const AtomUpdate>(
                            explainUpdate(input->image(), recipe, iterate, atom, examples, job.progress({})))] {
            update_ = update;
            emit changed();
        });
    });
}

void Inspector::setRebuildAtoms(std::optional<int> atoms) {
    wantedAtoms_ = atoms;
    rebuild();
}

void Inspector::setAsPictures(bool pictures) {
    asPictures_ = pictures;
    emit changed();
}

bool Inspector::curves(int length) const {
    const int side = qRound(std::sqrt(length));
    return ofSignals() && !(asPictures_ && side * side == length);
}

void Inspector::explain() {
    story_.reset();
    if (input_ && pixel_) {
        story_ = (ofSignals() ? explainSignal : explainPatch)(input_->image(), dictionary(), pixel_->x(), pixel_->y(),
                                                              maxPatchSteps);
    }
}

void Inspector::portray() {
    const int atom = portrayed();
    if (atom < 0 || atom >= dictionary().atomCount()) {
        useJobs_.cancel();
        portrait_.reset();
        use_.reset();
        signalUse_.reset();
        return;
    }
    if (ofSignals()) {
        signalUse_.reset();
        useJobs_.start([this, input = input_, iterate = shown_, atom](const Job& job) {
            job.post([this, use = findSignalUse(input->image(), iterate.dictionary, atom, iterate.sparsity,
                                                job.progress({}))] {
                signalUse_ = use;
                emit changed();
            });
        });
        return;
    }
    portrait_ = portrayAtom(dictionary(), atom);
    useJobs_.start([this, input = input_, iterate = shown_, atom](const Job& job) {
        const auto use = std::make_shared<const AtomUse>(
            findAtomUse(input->image(), iterate.dictionary, atom, iterate.sparsity, job.progress({})));
        job.post([this, use] {
            use_ = use;
            emit changed();
        });
    });
}

void Inspector::rebuild() {
    if (!input_ || !wantedAtoms_ || ofSignals()) {
        rebuildJobs_.cancel();
        rebuilt_.reset();
        return;
    }
    rebuildJobs_.start([this, input = input_, atoms = dictionary(), count = *wantedAtoms_](const Job& job) {
        const Progress progress = job.progress({});
        job.post([this, count, picture = makePicture(rebuildImage(input->image(), atoms, count, progress), progress)] {
            rebuilt_ = picture;
            rebuiltAtoms_ = count;
            emit changed();
        });
    });
}

} // namespace patchlab::ui
