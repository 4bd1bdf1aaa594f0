#pragma once

#include "ui/model/playback.h"
#include "ui/model/run_list.h"

namespace patchlab::ui {

/// Plays back the learning of Explore's runs.
class Timeline : public Playback {
    Q_OBJECT

public:
    explicit Timeline(RunList& runs);

    [[nodiscard]] int reached() const override;
    [[nodiscard]] int length() const override;
    /// What `run` looked like at the position; null before it has started.
    [[nodiscard]] const Iterate* shownIterate(const Run& run) const;
    /// Whether the run's own results belong to a later iteration than the one shown.
    [[nodiscard]] bool isBefore(const Run& run) const;

private:
    RunList& runs_;
};

} // namespace patchlab::ui
