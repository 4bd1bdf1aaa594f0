#include "ui/model/timeline.h"

namespace patchlab::ui {

Timeline::Timeline(RunList& runs) : runs_(runs) {
    connect(&runs, &RunList::started, this, &Timeline::restart);
    connect(&runs.jobs(), &JobRunner::failed, this, [this] { holdNextRun({}); });
    connect(&runs, &RunList::restored, this, [this] { seek(length()); });
    connect(&runs, &RunList::iterated, this, &Timeline::changed);
    connect(&runs, &RunList::changed, this, &Timeline::follow);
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
        if (runs_.jobs().busy() && !run.record.measurements && !run.cancelled) {
            last = std::max(last, iterationsOf(run.record.settings.recipe));
        }
    }
    return last;
}

const Iterate* Timeline::shownIterate(const Run& run) const {
    return run.record.history.empty() ? nullptr : &run.record.history.at(position());
}

bool Timeline::isBefore(const Run& run) const {
    return !run.record.history.empty() && position() < run.record.history.latest().iteration;
}

} // namespace patchlab::ui
