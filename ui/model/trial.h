#pragma once

#include "core/learning/recovery.h"

namespace patchlab::ui {

/// One variant of ITKrM on a planted dictionary.
struct Trial {
    RecoveryOptions options;
    /// For each seed from the options' own on. Only the first keeps its cross-Gram pictures.
    std::vector<std::vector<RecoveryStep>> seeds;
    double floor = 0; ///< Zero until it is known.
    bool pinned = false;

    [[nodiscard]] const std::vector<RecoveryStep>& steps() const { return seeds.front(); }
    /// κ of a step, unless it began at the floor.
    [[nodiscard]] std::optional<double> contractionOf(const RecoveryStep& step) const {
        return step.contraction && !isAtFloor(step.distance / *step.contraction, floor) ? step.contraction
                                                                                        : std::nullopt;
    }
};

/// Gets each change to the trials of one start. The first adds them.
using TrialsUpdate = std::function<void(std::function<void(std::vector<Trial>&)> change)>;

/// On a worker thread.
void computeTrials(const std::vector<RecoveryOptions>& variants, int seeds, const TrialsUpdate& update,
                   const Progress& progress);

} // namespace patchlab::ui
