// Usage: write_lesson SOURCE_FOLDER STUDY. Joins the words of lesson.md with the scenes below, for the window.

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
    RunRecord run{.settings = {.addedSigma = 25,
                               .recipe = {Preset::Denoising, presetOptions(Preset::Denoising), {}, false, !unlearned}}};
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
    const std::array edgeOfCoat{69, 150};
    const std::array legOfTripod{291, 237};
    const RunRecord cosines = paperRun({.iterations = 0, .start = Start::Dct});
    const RunRecord learned = paperRun({.iterations = 40, .patches = 50'000});
    std::vector<RunRecord> race;
    for (const Learner learner : {Learner::Itkrm, Learner::Ksvd, Learner::Mod, Learner::Pca}) {
        race.push_back(paperRun({.iterations = 40, .patches = 50'000, .learner = learner}));
    }
    const auto named = [](RunRecord run, const std::string& name) {
        run.name = name;
        run.ownName = true;
        return run;
    };
    const RunRecord fromNoisy = named(denoisingRun(), "Learned");
    RunRecord fromPrint = fromNoisy;
    fromPrint.settings.recipe.prefilter = false; // A first result would blur the letters.
    const RunRecord noisyCosines = named(denoisingRun(Start::Dct), "Cosines");
    const auto step = [](const Scene& scene, const std::vector<std::string>& panels, const std::string& pointsAt = {}) {
        return LessonStep{.scene = scene, .panels = panels, .pointsAt = pointsAt};
    };
    using Explore = ExploreScene;
    return {
        {"Patches", step(Explore{.picture = camera,
                                 .runs = {cosines},
                                 .panes = {"original"},
                                 .page = Patch,
                                 .pixel = edgeOfCoat,
                                 .rival = Coder::Omp},
                         {"pictures", "dictionaries", "inspector"}, "patchSteps")},
        {"A few atoms are enough",
         step(Explore{.picture = camera, .runs = {cosines}, .panes = {"original", "rebuilt"}, .rebuildAtoms = 3},
              {"pictures"}, "rebuildAtoms")},
        {"Learning", step(Explore{.picture = camera,
                                  .runs = {named(learned, "Learned")},
                                  .iteration = 0,
                                  .plot = ErrorByIteration,
                                  .panes = {"original"}},
                          {"dictionaries", "plot", "timelineBar"}, "timelineBar")},
        {"The plane", step(planeStart(PlaneStart::Good), {"plane"}, "planeStep")},
        {"One update", step(Explore{.picture = camera,
                                    .runs = {learned},
                                    .iteration = 1,
                                    .panes = {"original"},
                                    .page = Update,
                                    .atom = 9},
                            {"dictionaries", "inspector", "timelineBar"})},
        {"Choosing atoms",
         step(Explore{.picture = camera, .runs = {learned}, .panes = {"original"}, .page = Patch, .pixel = legOfTripod},
              {"inspector"}, "patchSteps")},
        {"Was it worth it?",
         step(Explore{.picture = camera,
                      .runs = {named(learned, "Learned"), named(paperRun({.iterations = 0}), "Random")},
                      .panes = {"original"}},
              {"plot"})},
        {"Denoising", step(Explore{.picture = {camera.path, true, 0, 25}, .runs = {fromNoisy}}, {"pictures"})},
        {"Do the atoms matter?",
         step(Explore{.picture = {camera.path, true, 0, 25},
                      .runs = {fromNoisy, noisyCosines, named(denoisingRun(Start::Random), "Random")}},
              {"dictionaries"})},
        {"Where learning pays",
         step(Explore{.picture = {"page.png", true, 0, 25, {}, {{2, 110, 80}}}, .runs = {fromPrint, noisyCosines}},
              {"pictures", "dictionaries"})},
        {"Does it generalise?",
         step(Explore{.picture = camera, .runs = {learned}, .panes = {"original"}, .page = Transfer}, {"inspector"})},
        {"Missing pixels", step(Explore{.picture = {camera.path, true, 0, 0, erased},
                                        .runs = {paperRun({.iterations = 40, .patches = 20'000}, erased)}},
                                {"pictures"})},
        {"The race",
         step(Explore{.picture = camera, .runs = race, .plot = ErrorBySeconds, .panes = {"original"}}, {"plot"})},
        {"The theorem", step(RecoveryScene{{{.start = startAtDistance(1.2), .iterations = 10}}},
                             {"distancePlotPanel", "crossGramsPanel", "timelineBar"})},
        {"Getting stuck", step(planeStart(PlaneStart::Stuck), {"plane"}, "planePlay")},
        {"Where it fails", step(PhaseDiagram{{.dimension = 32, .atoms = 48, .iterations = 40, .replace = true},
                                             {{"signals", {125, 250, 500, 1000}}, {"sparsity", {4, 6, 7, 12}}},
                                             3},
                                {"phase"})}};
}

} // namespace

int main(int argc, char** argv) try {
    const std::filesystem::path source = argc == 3 ? argv[1] : throw Error("usage: write_lesson SOURCE_FOLDER STUDY");
    const std::map<std::string, LessonStep> scenes = scenesByTitle(source);
    Study study;
    std::istringstream page(readFile(source / "app/lesson/lesson.md", SIZE_MAX));
    for (std::string line; std::getline(page, line);) {
        if (const std::string title = line.starts_with("## ") ? line.substr(3) : ""; !title.empty()) {
            study.steps.push_back(scenes.contains(title) ? scenes.at(title)
                                                         : throw Error("no scene is named " + title));
            study.steps.back().title = title;
        } else if (!study.steps.empty()) {
            study.steps.back().caption += line + '\n';
        }
    }
    writeStudy(study, argv[2]);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
