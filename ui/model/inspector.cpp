#include "ui/model/inspector.h"

namespace patchlab::ui {

Inspector::Inspector(Document& document, RunList& runs, Timeline& timeline) : runs_(runs), timeline_(timeline) {
    connect(&timeline, &Timeline::changed, this, &Inspector::follow);
    connect(&document, &Document::sourceChanged, this, [this] {
        pixel_.reset();
        chooseAtom(-1);
    });
    for (JobRunner* jobs : {&useJobs_, &rebuildJobs_}) {
        connect(jobs, &JobRunner::failed, this, &Inspector::failed);
    }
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
    emit changed();
}

void Inspector::choosePixel(QPoint pixel) {
    pixel_ = pixel;
    explain();
    emit changed();
}

void Inspector::chooseAtom(int atom) {
    atom_ = atom;
    use_.reset();
    portray();
    emit changed();
}

void Inspector::setRebuildAtoms(std::optional<int> atoms) {
    wantedAtoms_ = atoms;
    rebuild();
}

void Inspector::explain() {
    story_.reset();
    if (input_ && pixel_) {
        story_ = explainPatch(input_->image(), dictionary(), pixel_->x(), pixel_->y(), maxPatchSteps);
    }
}

void Inspector::portray() {
    if (atom_ < 0 || atom_ >= dictionary().atomCount()) {
        useJobs_.cancel();
        portrait_.reset();
        use_.reset();
        return;
    }
    portrait_ = portrayAtom(dictionary(), atom_);
    useJobs_.start([this, input = input_, iterate = shown_, atom = atom_](const Job& job) {
        const auto use = std::make_shared<const AtomUse>(
            findAtomUse(input->image(), iterate.dictionary, atom, iterate.sparsity, job.progress({})));
        job.post([this, use] {
            use_ = use;
            emit changed();
        });
    });
}

void Inspector::rebuild() {
    if (!input_ || !wantedAtoms_) {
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
