#pragma once

#include <functional>
#include <stop_token>

namespace patchlab {

/// How long work tells its caller how far it is, and learns that it should stop. The default does neither.
class Progress {
public:
    /// Receives the finished fraction, 0 to 1. Calls come from any thread, but never two at once.
    using Observer = std::function<void(double fraction)>;

    Progress() = default;
    explicit Progress(std::stop_token stop, Observer observer = {});

    /// The progress of a step that fills the range from `begin` to `end` of this one.
    [[nodiscard]] Progress part(double begin, double end) const;
    /// The progress of one of `count` equal steps.
    [[nodiscard]] Progress step(std::size_t index, std::size_t count) const;
    /// Shares the stop request and reports nothing.
    [[nodiscard]] Progress silent() const { return Progress(stop_); }

    [[nodiscard]] bool stopRequested() const { return stop_.stop_requested(); }
    /// @throws Cancelled
    void throwIfStopped() const;
    void report(double fraction) const;

private:
    std::stop_token stop_;
    Observer observer_;
};

} // namespace patchlab
