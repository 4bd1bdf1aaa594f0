#pragma once

#include "ui/model/job_runner.h"
#include "ui/model/playback.h"
#include "ui/model/results.h"

namespace patchlab::ui {

/// Variants of ITKrM run on planted dictionaries, and their playback.
class Experiment : public Playback {
    Q_OBJECT

public:
    static constexpr int maxTrials = 7;

    explicit Experiment(Results& results);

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
    Results& results_;
    std::vector<Trial> trials_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
