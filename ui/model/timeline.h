#pragma once

#include "ui/model/run_list.h"

#include <QTimer>

namespace patchlab::ui {

/// Which iteration is shown. Learning is usually faster than the eye, so it runs ahead while this plays it back.
class Timeline : public QObject {
    Q_OBJECT

public:
    explicit Timeline(RunList& runs, QObject* parent = nullptr);

    /// Plays on, or from the start if the end was reached.
    void play();
    void pause();
    /// Pauses at an iteration.
    void seek(int iteration);
    void setSlow(bool slow);
    /// The next run waits at its start instead of playing.
    void holdNextRun() { held_ = true; }

    [[nodiscard]] bool playing() const { return timer_.isActive(); }
    [[nodiscard]] int position() const { return position_; }
    /// The last iteration that exists so far.
    [[nodiscard]] int reached() const;
    /// The last iteration that there will be.
    [[nodiscard]] int length() const;
    /// What `run` looked like at the position; null before it has started.
    [[nodiscard]] const Iterate* shownIterate(const Run& run) const;

signals:
    void changed();

private:
    void advance();

    RunList& runs_;
    QTimer timer_;
    int position_ = 0;
    bool slow_ = false;
    bool held_ = false;
};

} // namespace patchlab::ui
