#pragma once

#include "core/learning/recovery.h"
#include "ui/model/job_runner.h"
#include "ui/model/playback.h"

namespace patchlab::ui {

/// Variants of ITKrM run on planted dictionaries, and their playback.
class Experiment : public Playback {
    Q_OBJECT

public:
    static constexpr int maxTrials = 7;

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

    Experiment();

    /// Replaces the trials that are not pinned.
    void start(const std::vector<RecoveryOptions>& variants, int seeds);
    void setPinned(bool pinned);

    [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }
    [[nodiscard]] int reached() const override;
    [[nodiscard]] int length() const override;
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

signals:
    void trialsChanged();

private:
    std::vector<Trial> trials_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
