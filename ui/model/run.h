#pragma once

#include "core/workflow/run.h"
#include "ui/model/job_runner.h"
#include "ui/model/source.h"

namespace patchlab::ui {

/// The image denoised with the atoms of one iteration.
struct RunResult {
    /// On a worker thread.
    RunResult(RunPicture made, int madeAt, const Progress& progress)
        : denoised(makePicture(std::move(made.denoised), progress)), quality(made.quality),
          removedDeviation(made.removedDeviation), iteration(madeAt) {}

    Picture denoised;
    std::optional<Quality> quality;
    double removedDeviation;
    int iteration;
};

struct Run {
    int id = 0;
    int colour = 0; ///< An index that no other run in the list has.
    bool pinned = false;
    RunRecord record;
    Picture input; ///< The noisy image that the run saw.
    /// What its patches come from, without and with the noise: the image, or a volume for space-time atoms.
    Picture cleanPatches;
    Picture noisyPatches;
    std::optional<RunResult> result;
    bool cancelled = false; ///< Before its last iteration.
    bool stored = false;    ///< A file has it as it is.

    [[nodiscard]] QString name() const { return QString::fromStdString(record.name); }
    [[nodiscard]] QString title() const { return cancelled ? QObject::tr("%1 (cancelled)").arg(name()) : name(); }
};

/// Gets each change to a run, and whether that is only one more iterate.
using RunUpdate = std::function<void(std::function<void(Run&)> change, bool iterated)>;

/// On a worker thread: does whatever the run lacks.
void computeRun(Run run, const Source& source, const Job& job, const RunUpdate& update);

} // namespace patchlab::ui
