#include "core/support/progress.h"

#include "core/support/error.h"

#include <cmath>
#include <utility>

namespace patchlab {

Progress::Progress(std::stop_token stop, Observer observer) : stop_(std::move(stop)), observer_(std::move(observer)) {}

Progress Progress::part(double begin, double end) const {
    return Progress(stop_, [whole = *this, begin, end](double done) { whole.report(std::lerp(begin, end, done)); });
}

Progress Progress::step(std::size_t index, std::size_t count) const {
    const auto steps = static_cast<double>(count);
    return part(static_cast<double>(index) / steps, static_cast<double>(index + 1) / steps);
}

void Progress::throwIfStopped() const {
    if (stopRequested()) {
        throw Cancelled();
    }
}

void Progress::report(double fraction) const {
    if (observer_) {
        observer_(fraction);
    }
}

} // namespace patchlab
