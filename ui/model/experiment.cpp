#include "ui/model/experiment.h"

namespace patchlab::ui {

void Experiment::start(const std::vector<RecoveryOptions>& variants) {
    jobs_.start([this, variants](const Job& job) {
        std::vector<Trial> fresh;
        for (const RecoveryOptions& options : variants) {
            validate(options);
            fresh.push_back({options});
        }
        job.post([this, fresh] {
            trials_ = fresh;
            emit changed();
        });
        const Progress progress = job.progress(tr("Recovering"));
        for (std::size_t index = 0; index < variants.size(); ++index) {
            const auto record = [&](const RecoveryStep& step) {
                job.post([this, index, step] {
                    trials_[index].steps.push_back(step);
                    emit changed();
                });
            };
            runRecovery(variants[index], record, progress.step(index, variants.size()));
        }
    });
}

} // namespace patchlab::ui
