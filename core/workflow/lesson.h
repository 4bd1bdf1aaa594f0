#pragma once

#include "core/learning/plane.h"
#include "core/pursuit/ball.h"
#include "core/pursuit/patch_path.h"
#include "core/pursuit/supports.h"
#include "core/workflow/phase_diagram.h"
#include "core/workflow/run.h"

#include <filesystem>

// A lesson's steps hold settings and no results. Those are computed again, and come out the same.

namespace patchlab {

struct ScenePicture {
    std::filesystem::path path; ///< Only the file's name for a sample, which lies elsewhere on each machine.
    bool sample = false;
    int page = 0;
    double addedSigma = 0;
    Mask mask;
    std::optional<std::array<double, 3>> view; ///< The zoom and the pixel in the middle, unless all is in view.
    double addedBlur = 0;

    bool operator==(const ScenePicture&) const = default;
};

struct ExploreScene {
    enum class Plot { Coefficients, Residuals, ErrorByIteration, ErrorBySeconds, AtomCount, Sparsity };
    enum class Page { Patch, Atom, Update, Runs, Transfer };

    ScenePicture picture;
    std::vector<RunRecord> runs; ///< Their names and settings.
    int selected = 0;
    std::optional<int> iteration; ///< The timeline waits there. Otherwise it is at the end.
    Plot plot = Plot::Residuals;
    bool logarithmic = false;
    std::vector<std::string> panes{"noisy", "denoised"};
    int rebuildAtoms = 1;
    Page page = Page::Runs;
    std::optional<std::array<int, 2>> pixel;
    int patchAtoms = 3;
    Coder rival = Coder::Thresholding; ///< Shown below OMP, unless it is that.
    int atom = -1;
    std::vector<RunSettings> sidebar; ///< What Run would start. If empty, that follows from the runs.

    bool operator==(const ExploreScene&) const = default;
};

struct DenoiseScene {
    ScenePicture picture;
    std::map<std::string, std::string> look; ///< By the names of the parameter table.

    bool operator==(const DenoiseScene&) const = default;
};

struct RecoveryScene {
    std::vector<RecoveryOptions> variants;
    int seeds = 1;
    int quantity = 0; ///< Of the second plot: κ, the atoms recovered, K or S.
    std::optional<int> iteration;

    bool operator==(const RecoveryScene&) const = default;
};

using Scene = std::variant<ExploreScene, DenoiseScene, RecoveryScene, PhaseDiagram, PlaneScene, BallScene, PathScene,
                           SupportOptions>;

struct LessonStep {
    std::string title;
    std::string caption; ///< Markdown, in which a name in braces stands for a number on screen.
    Scene scene;
    std::vector<std::string> panels; ///< The names of those that are shown. If there are none, all are.
    std::string pointsAt;            ///< The name of the panel or control that has a ring around it, if one has.

    bool operator==(const LessonStep&) const = default;
};

/// Null for a scene without one.
[[nodiscard]] inline ScenePicture* scenePicture(Scene& scene) {
    auto* explore = std::get_if<ExploreScene>(&scene);
    auto* denoise = std::get_if<DenoiseScene>(&scene);
    return explore != nullptr ? &explore->picture : denoise != nullptr ? &denoise->picture : nullptr;
}

} // namespace patchlab
