#include "ui/model/timeline.h"

namespace patchlab::ui {
namespace {

constexpr int frameMilliseconds = 70;
constexpr int slowFrameMilliseconds = 600;

} // namespace

Timeline::Timeline(RunList& runs, QObject* parent) : QObject(parent), runs_(runs) {
    timer_.setInterval(frameMilliseconds);
    connect(&timer_, &QTimer::timeout, this, &Timeline::advance);
    connect(&runs, &RunList::started, this, [this] {
        position_ = 0;
        if (!std::exchange(held_, false)) {
            timer_.start();
        }
    });
    connect(&runs.jobs(), &JobRunner::failed, this, [this] { held_ = false; });
    connect(&runs, &RunList::restored, this, [this] { seek(length()); });
    connect(&runs, &RunList::iterated, this, &Timeline::changed);
    connect(&runs, &RunList::changed, this, [this] {
        position_ = std::min(position_, length());
        emit changed();
    });
}

int Timeline::reached() const {
    int last = 0;
    for (const Run& run : runs_.runs()) {
        const History& history = run.record.history;
        last = std::max(last, history.empty() ? 0 : history.latest().iteration);
    }
    return last;
}

int Timeline::length() const {
    int last = reached();
    for (const Run& run : runs_.runs()) {
        if (runs_.jobs().busy() && !run.record.measurements) {
            last = std::max(last, run.record.settings.recipe.learning.iterations);
        }
    }
    return last;
}

const Iterate* Timeline::shownIterate(const Run& run) const {
    return run.record.history.empty() ? nullptr : &run.record.history.at(position_);
}

void Timeline::play() {
    position_ = position_ < length() ? position_ : 0;
    timer_.start();
    emit changed();
}

void Timeline::pause() {
    timer_.stop();
    emit changed();
}

void Timeline::seek(int iteration) {
    position_ = std::clamp(iteration, 0, length());
    pause();
}

void Timeline::setSlow(bool slow) {
    slow_ = slow;
    timer_.setInterval(slow ? slowFrameMilliseconds : frameMilliseconds);
}

void Timeline::advance() {
    // Atoms change most at first, so the steps grow: a hundred iterations take three seconds, a thousand five.
    const int step = slow_ ? 1 : 1 + position_ / 16;
    position_ = std::max(position_, std::min(position_ + step, reached()));
    if (position_ >= length()) {
        timer_.stop();
    }
    emit changed();
}

} // namespace patchlab::ui
