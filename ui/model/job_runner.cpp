#include "ui/model/job_runner.h"

#include "core/support/error.h"
#include "core/support/stopwatch.h"
#include "core/support/time_left.h"

namespace patchlab::ui {

void Job::post(std::function<void()> delivery) const {
    const auto deliverIfCurrent = [stop = stop_, delivery = std::move(delivery)] {
        if (!stop.stop_requested()) {
            delivery();
        }
    };
    QMetaObject::invokeMethod(&runner_, deliverIfCurrent, Qt::QueuedConnection);
}

Progress Job::progress(const QString& activity) const {
    const auto show = [job = *this, activity, elapsed = Stopwatch()](double fraction) {
        const JobRunner::Status status{activity, fraction,
                                       QString::fromStdString(timeLeftText(elapsed.seconds(), fraction))};
        job.post([runner = &job.runner_, status] {
            runner->status_ = status;
            emit runner->statusChanged();
        });
    };
    show(0);
    return Progress(stop_, [show, sinceShown = std::make_shared<Stopwatch>()](double fraction) {
        if (sinceShown->seconds() > 0.04) {
            *sinceShown = {};
            show(fraction);
        }
    });
}

JobRunner::JobRunner(QObject* parent) : QObject(parent) {
    threads_.setMaxThreadCount(2); // One for the current job, one for a replaced job that is winding down.
}

JobRunner::~JobRunner() {
    if (current_) {
        current_->request_stop();
    }
    threads_.waitForDone();
}

void JobRunner::start(std::function<void(const Job&)> work) {
    if (current_) {
        current_->request_stop();
    }
    const Job job(*this, current_.emplace().get_token());
    threads_.start([this, job, work = std::move(work)] {
        QString cause;
        try {
            Progress(job.stop_).throwIfStopped();
            work(job);
        } catch (const std::bad_alloc&) {
            cause = tr("There is not enough memory.");
        } catch (const std::exception& failure) {
            cause = QString::fromUtf8(failure.what());
        }
        job.post([this, cause] {
            end(cause.isEmpty());
            if (!cause.isEmpty()) {
                emit failed(cause);
            }
        });
    });
    status_ = {};
    emit statusChanged();
}

void JobRunner::cancel() {
    if (current_) {
        current_->request_stop();
        end(false);
    }
}

void JobRunner::end(bool succeeded) {
    current_.reset();
    emit statusChanged();
    if (succeeded) {
        emit finished();
    }
    emit ended();
}

} // namespace patchlab::ui
