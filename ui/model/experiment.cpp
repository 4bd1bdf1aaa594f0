#include "ui/model/experiment.h"

namespace patchlab::ui {

Experiment::Experiment() {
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
    jobs_.start([this, variants, seeds, kept](const Job& job) {
        const auto change = [&](const std::function<void()>& apply) {
            job.post([this, apply] {
                apply();
                emit trialsChanged();
            });
        };
        std::ranges::for_each(variants, [](const RecoveryOptions& options) { validate(options); });
        change([this, variants, seeds] {
            for (const RecoveryOptions& options : variants) {
                trials_.push_back({options, std::vector<std::vector<RecoveryStep>>(seeds)});
            }
            restart();
        });
        const Progress progress = job.progress(tr("Recovering"));
        change([this, kept, floor = distanceFloor(variants.front(), progress.silent())] {
            for (Trial& trial : std::span(trials_).subspan(kept)) {
                trial.floor = floor;
            }
        });
        for (int seed = 0; seed < seeds; ++seed) {
            for (std::size_t index = 0; index < variants.size(); ++index) {
                RecoveryOptions options = variants[index];
                options.seed += seed;
                const auto record = [&](RecoveryStep step) {
                    step.crossGram = seed == 0 ? step.crossGram : Image();
                    change([this, trial = kept + index, seed, step] { trials_[trial].seeds[seed].push_back(step); });
                };
                runRecovery(options, record, progress.step(seed, seeds).step(index, variants.size()));
            }
        }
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
