#include "ui/model/playback.h"

#include <utility>

namespace patchlab::ui {
namespace {

constexpr int frameMilliseconds = 70;
constexpr int slowFrameMilliseconds = 600;

} // namespace

Playback::Playback() {
    timer_.setInterval(frameMilliseconds);
    connect(&timer_, &QTimer::timeout, this, &Playback::advance);
}

void Playback::restart() {
    position_ = held_.value_or(0);
    std::exchange(held_, {}) ? timer_.stop() : timer_.start();
}

void Playback::follow() {
    position_ = std::min(position_, length());
    emit changed();
}

void Playback::play() {
    position_ = position_ < length() ? position_ : 0;
    timer_.start();
    emit changed();
}

void Playback::pause() {
    timer_.stop();
    emit changed();
}

void Playback::seek(int iteration) {
    position_ = std::clamp(iteration, 0, length());
    pause();
}

void Playback::setSlow(bool slow) {
    slow_ = slow;
    timer_.setInterval(slow ? slowFrameMilliseconds : frameMilliseconds);
}

void Playback::advance() {
    // Atoms change most at first, so the steps grow: a hundred iterations take three seconds, a thousand five.
    const int step = slow_ ? 1 : 1 + position_ / 16;
    position_ = std::max(position_, std::min(position_ + step, reached()));
    if (position_ >= length()) {
        timer_.stop();
    }
    emit changed();
}

} // namespace patchlab::ui
