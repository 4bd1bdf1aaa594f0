#pragma once

#include "core/io/signal_file.h"
#include "core/workflow/run.h"
#include "ui/model/job_runner.h"
#include "ui/model/playback.h"

namespace patchlab::ui {

/// The signals of a file, a dictionary being learned from them, and its playback.
class SignalRun : public Playback {
    Q_OBJECT

public:
    SignalRun();

    /// If that fails, the signals and the run stay.
    void open(const QString& path);
    void start(const LearningOptions& options);

    /// Null until a file has been read.
    [[nodiscard]] const SignalMatrix* rows() const { return rows_.get(); }
    [[nodiscard]] const RunRecord& record() const { return record_; }
    [[nodiscard]] int reached() const override {
        return record_.history.empty() ? 0 : record_.history.latest().iteration;
    }
    [[nodiscard]] int length() const override;
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

signals:
    void opened(const QString& path, const Warnings& warnings);
    void ended();

private:
    std::shared_ptr<const SignalMatrix> rows_;
    RunRecord record_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
