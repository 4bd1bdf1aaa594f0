#pragma once

#include <QTimer>

#include <limits>
#include <optional>

namespace patchlab::ui {

/// Which iteration is shown. Learning is usually faster than the eye, so it runs ahead while this plays it back.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback();

    /// Plays on, or from the start if the end was reached.
    void play();
    void pause();
    /// Pauses at an iteration.
    void seek(int iteration);
    void setSlow(bool slow);
    static constexpr int theEnd = std::numeric_limits<int>::max();
    /// The next run waits at this iteration instead of playing.
    void holdNextRun(std::optional<int> iteration) { held_ = iteration; }
    /// Where it waits, unless that is the end.
    [[nodiscard]] std::optional<int> waitingAt() const {
        return playing() || position_ == length() ? std::nullopt : std::optional(position_);
    }

    [[nodiscard]] bool playing() const { return timer_.isActive(); }
    [[nodiscard]] int position() const { return position_; }
    /// The last iteration that exists so far.
    [[nodiscard]] virtual int reached() const = 0;
    /// The last iteration that there will be.
    [[nodiscard]] virtual int length() const = 0;

signals:
    void changed();

protected:
    /// A run has started.
    void restart();
    /// The iterations have changed.
    void follow();

private:
    void advance();

    QTimer timer_;
    int position_ = 0;
    bool slow_ = false;
    std::optional<int> held_;
};

} // namespace patchlab::ui
