#pragma once

#include "core/workflow/lesson.h"
#include "ui/model/results.h"

namespace patchlab::ui {

/// Computes what steps will show while the reader is still at another, so that they come ready.
class Rehearsal {
public:
    Rehearsal(Results& results, const SampleSources& samples) : results_(results), samples_(samples) {}

    /// In their order, and in place of any that are still to do.
    void prepare(std::vector<Scene> scenes);
    void stop() { jobs_.cancel(); }
    [[nodiscard]] bool busy() const { return jobs_.busy(); }

private:
    void prepare(const ExploreScene& scene, const Job& job) const;
    void prepare(const RecoveryScene& scene, const Job& job) const;
    void prepare(const PhaseDiagram& diagram, const Job& job) const;
    void prepare(const SupportOptions& options, const Job& job) const;
    void prepare(const auto& /*quickOrLive*/, const Job& /*job*/) const {}

    Results& results_;
    const SampleSources& samples_;
    JobRunner jobs_;
};

/// With the path that a sample has on this machine.
[[nodiscard]] ScenePicture located(ScenePicture picture, const SampleSources& samples);

/// What the sidebar shows in this scene. Studies of format 3 do not say, and their first learned run is the best guess.
[[nodiscard]] std::vector<RunSettings> sidebarOf(const ExploreScene& scene);

} // namespace patchlab::ui
