#include "ui/model/trial.h"

#include <algorithm>

namespace patchlab::ui {

void computeTrials(const std::vector<RecoveryOptions>& variants, int seeds, const TrialsUpdate& update,
                   const Progress& progress) {
    std::ranges::for_each(variants, [](const RecoveryOptions& options) { validate(options); });
    update([variants, seeds](std::vector<Trial>& trials) {
        for (const RecoveryOptions& options : variants) {
            trials.push_back({options, std::vector<std::vector<RecoveryStep>>(seeds)});
        }
    });
    const std::size_t count = variants.size();
    update([count, floor = distanceFloor(variants.front(), progress.silent())](std::vector<Trial>& trials) {
        std::ranges::for_each(std::span(trials).last(count), [&](Trial& trial) { trial.floor = floor; });
    });
    for (int seed = 0; seed < seeds; ++seed) {
        for (std::size_t index = 0; index < count; ++index) {
            RecoveryOptions options = variants[index];
            options.seed += seed;
            const auto record = [&](RecoveryStep step) {
                step.crossGram = seed == 0 ? step.crossGram : Image();
                update([=](std::vector<Trial>& trials) {
                    std::span(trials).last(count)[index].seeds[seed].push_back(step);
                });
            };
            runRecovery(options, record, progress.step(seed, seeds).step(index, count));
        }
    }
}

} // namespace patchlab::ui
