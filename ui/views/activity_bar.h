#pragma once

#include "ui/model/job_runner.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace patchlab::ui {

/// What the workers are doing, how long it will take, and Cancel.
class ActivityBar : public QWidget {
    Q_OBJECT

public:
    explicit ActivityBar(QWidget* parent = nullptr);

    /// Of several busy runners, the one watched first is shown, and cancelled first.
    void watch(JobRunner& runner);
    void cancel();
    [[nodiscard]] bool busy() const { return shownRunner() != nullptr; }

signals:
    void cancelled();
    /// The last of the jobs has ended.
    void idle();
    void failed(const QString& cause);

private:
    [[nodiscard]] JobRunner* shownRunner() const;
    void refresh();

    std::vector<JobRunner*> runners_;
    QLabel* label_;
    QProgressBar* bar_;
    QPushButton* cancel_;
};

} // namespace patchlab::ui
