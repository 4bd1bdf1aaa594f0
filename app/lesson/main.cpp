// Usage: write_lesson SOURCE_FOLDER STUDY. Joins the words of docs/lesson.md with the scenes below, for the window.

#include "core/image/mask_editing.h"
#include "core/io/atomic_file.h"
#include "core/io/image_file.h"
#include "core/workflow/study.h"

#include <sstream>

using namespace patchlab;

namespace {

RunRecord paperRun(const LearningOptions& learning, const Mask& mask = {}) {
    return {.settings = {.recipe = {Preset::Paper, learning}, .mask = mask}};
}

/// Learned from the noisy picture, or else left at that start.
RunRecord denoisingRun(std::optional<Start> unlearned = {}) {
    RunRecord run{.settings = {.addedSigma = 25, .recipe = {Preset::Denoising, presetOptions(Preset::Denoising)}}};
    if (unlearned) {
        run.settings.recipe.learning.start = *unlearned;
        run.settings.recipe.learning.iterations = 0;
    }
    return run;
}

/// By the titles of the steps.
std::map<std::string, LessonStep> scenesByTitle(const std::filesystem::path& source) {
    using enum ExploreScene::Plot;
    using enum ExploreScene::Page;
    const ScenePicture camera{"camera.png", true};
    const Mask erased = erasedAtRandom({}, readImage(source / "sample_images" / camera.path), 0.5, 0);
    const std::vector<std::string> rebuilding{"original", "rebuilt"};
    const std::array edgeOfCoat{69, 150};
    const std::array legOfTripod{291, 237};
    const RunRecord learned = paperRun({.iterations = 40});
    std::vector<RunRecord> race;
    for (const Learner learner : {Learner::Itkrm, Learner::Ksvd, Learner::Mod, Learner::Pca}) {
        race.push_back(paperRun({.iterations = 40, .patches = 50'000, .learner = learner}));
    }
    const auto explore = [](const ExploreScene& scene, const std::string& enlarged = {}) {
        return LessonStep{.scene = scene, .enlarged = enlarged};
    };
    return {
        {"Patches", explore({.picture = camera,
                             .runs = {paperRun({.iterations = 0, .start = Start::Dct})},
                             .plot = Coefficients,
                             .panes = rebuilding,
                             .rebuildAtoms = 3,
                             .page = Patch,
                             .pixel = edgeOfCoat})},
        {"Learning", explore({.picture = camera,
                              .runs = {learned},
                              .iteration = 0,
                              .plot = ErrorByIteration,
                              .panes = rebuilding,
                              .rebuildAtoms = 3})},
        {"The plane", {.scene = planeStart(PlaneStart::Good)}},
        {"One update", explore({.picture = camera,
                                .runs = {learned},
                                .iteration = 1,
                                .plot = ErrorByIteration,
                                .panes = rebuilding,
                                .rebuildAtoms = 3,
                                .page = Update,
                                .atom = 9})},
        {"Three coders", explore({.picture = camera,
                                  .runs = {learned},
                                  .panes = rebuilding,
                                  .rebuildAtoms = 3,
                                  .page = Patch,
                                  .pixel = legOfTripod})},
        {"Decay", explore({.picture = camera,
                           .runs = {learned, paperRun({.iterations = 0})},
                           .panes = rebuilding,
                           .rebuildAtoms = 3})},
        {"Denoising", explore({.picture = {camera.path, true, 0, 25},
                               .runs = {denoisingRun(), denoisingRun(Start::Dct), denoisingRun(Start::Random)}})},
        {"Where learning pays", explore({.picture = {"page.png", true, 0, 25, {}, {{2, 110, 80}}},
                                         .runs = {denoisingRun(), denoisingRun(Start::Dct)}})},
        {"Does it generalise?", explore({.picture = camera,
                                         .runs = {paperRun({.iterations = 40, .patches = 50'000})},
                                         .panes = rebuilding,
                                         .page = Transfer},
                                        "inspector")},
        {"Missing pixels", explore({.picture = {camera.path, true, 0, 0, erased},
                                    .runs = {paperRun({.iterations = 40, .patches = 20'000}, erased)},
                                    .plot = ErrorByIteration,
                                    .page = Patch,
                                    .pixel = legOfTripod})},
        {"The race",
         explore({.picture = camera, .runs = race, .plot = ErrorBySeconds, .panes = rebuilding, .rebuildAtoms = 3})},
        {"The theorem", {.scene = RecoveryScene{{{.start = startAtDistance(1.2), .iterations = 14}}, 3}}},
        {"Getting stuck", {.scene = planeStart(PlaneStart::Stuck)}},
        {"Where it fails",
         {.scene = PhaseDiagram{{.dimension = 32, .atoms = 48, .iterations = 40},
                                {{"signals", {250, 500, 2000, 8000}}, {"sparsity", {2, 4, 6, 8, 10, 12}}}}}}};
}

} // namespace

int main(int argc, char** argv) try {
    const std::filesystem::path source = argc == 3 ? argv[1] : throw Error("usage: write_lesson SOURCE_FOLDER STUDY");
    const std::map<std::string, LessonStep> scenes = scenesByTitle(source);
    Study study;
    std::istringstream page(readFile(source / "docs" / "lesson.md", SIZE_MAX));
    for (std::string line; std::getline(page, line);) {
        if (const std::string title = line.starts_with("## ") ? line.substr(3) : ""; !title.empty()) {
            study.steps.push_back(scenes.contains(title) ? scenes.at(title)
                                                         : throw Error("no scene is named " + title));
            study.steps.back().title = title;
        } else if (!study.steps.empty() && !line.empty() && !line.starts_with("![")) {
            std::erase(line, '*');
            std::string& caption = study.steps.back().caption;
            caption += (caption.empty() ? "" : " ") + line;
        }
    }
    writeStudy(study, argv[2]);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
