#include "ui/model/experiment.h"

namespace patchlab::ui {

Experiment::Experiment(Results& results) : results_(results) {
    connect(this, &Experiment::trialsChanged, this, &Experiment::follow);
    connect(&jobs_, &JobRunner::ended, this, &Experiment::trialsChanged);
    connect(&jobs_, &JobRunner::failed, this, [this] { holdNextRun({}); });
}

void Experiment::start(const std::vector<RecoveryOptions>& variants, int seeds) {
    const std::size_t kept = std::ranges::count(trials_, true, &Trial::pinned);
    if (kept + variants.size() > maxTrials) {
        emit jobs_.failed(tr("At most %1 runs can be compared. Unpin the others first.").arg(maxTrials));
        return;
    }
    std::erase_if(trials_, [](const Trial& trial) { return !trial.pinned; });
    if (const auto known = results_.trials.find({variants, seeds})) {
        jobs_.cancel();
        trials_.insert(trials_.end(), known->begin(), known->end());
        restart();
        emit trialsChanged();
        return;
    }
    jobs_.start([this, variants, seeds, kept](const Job& job) {
        const auto update = [&](std::function<void(std::vector<Trial>&)> change) {
            job.post([this, kept, change = std::move(change)] {
                const bool first = trials_.size() == kept;
                change(trials_);
                if (first) {
                    restart();
                }
                emit trialsChanged();
            });
        };
        computeTrials(variants, seeds, update, job.progress(tr("Recovering")));
        job.post([this, variants, seeds, kept] {
            std::vector<Trial> own(trials_.begin() + static_cast<std::ptrdiff_t>(kept), trials_.end());
            std::ranges::for_each(own, [](Trial& trial) { trial.pinned = false; });
            results_.trials.store({variants, seeds}, own);
        });
    });
}

void Experiment::setPinned(bool pinned) {
    for (Trial& trial : trials_) {
        trial.pinned = pinned;
    }
    emit trialsChanged();
}

int Experiment::reached() const {
    int last = 0;
    for (const Trial& trial : trials_) {
        last = std::max(last, static_cast<int>(trial.steps().size()) - 1);
    }
    return last;
}

int Experiment::length() const {
    return std::max(reached(), jobs_.busy() && !trials_.empty() ? trials_.back().options.iterations : 0);
}

} // namespace patchlab::ui
