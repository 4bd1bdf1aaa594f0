#pragma once

#include "core/support/progress.h"

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <optional>

namespace patchlab::ui {

class JobRunner;

/// A worker's link to the GUI thread.
class Job {
public:
    /// Runs `delivery` on the GUI thread, unless the job has been cancelled or replaced by then.
    void post(std::function<void()> delivery) const;
    /// Shows `activity` with a progress bar, and carries the stop request.
    [[nodiscard]] Progress progress(const QString& activity) const;

private:
    friend class JobRunner;
    Job(JobRunner& runner, std::stop_token stop) : runner_(runner), stop_(std::move(stop)) {}

    JobRunner& runner_;
    std::stop_token stop_; ///< Also the job's identity: a stopped job is a stale one.
};

/// Runs one job at a time on a worker thread. A new job replaces the current one without waiting for it.
class JobRunner : public QObject {
    Q_OBJECT

public:
    struct Status {
        QString activity;
        double fraction = 0;
        QString timeLeft;
    };

    explicit JobRunner(QObject* parent = nullptr);
    ~JobRunner() override;

    /// `work` owns all that it reads. It touches the rest of the program only inside `Job::post`.
    void start(std::function<void(const Job&)> work);
    void cancel();

    [[nodiscard]] bool busy() const { return current_.has_value(); }
    [[nodiscard]] const Status& status() const { return status_; }

signals:
    void statusChanged();
    /// The job has done all its work; `ended` follows.
    void finished();
    /// The job has ended, by finishing, failing or being cancelled.
    void ended();
    void failed(const QString& cause);

private:
    friend class Job;
    void end(bool succeeded);

    std::optional<std::stop_source> current_;
    Status status_;
    QThreadPool threads_;
};

} // namespace patchlab::ui
