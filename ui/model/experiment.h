#pragma once

#include "core/learning/recovery.h"
#include "ui/model/job_runner.h"

namespace patchlab::ui {

/// Variants of ITKrM run on one planted dictionary.
class Experiment : public QObject {
    Q_OBJECT

public:
    struct Trial {
        RecoveryOptions options;
        std::vector<RecoveryStep> steps;
    };

    void start(const std::vector<RecoveryOptions>& variants);

    [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

signals:
    void changed();

private:
    std::vector<Trial> trials_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
