#include "app/lesson/scenes.h"

#include "core/image/mask_editing.h"
#include "core/io/image_file.h"

namespace patchlab {
namespace {

using Steps = std::map<std::string, LessonStep>;
using Explore = ExploreScene;
using enum ExploreScene::Plot;
using enum ExploreScene::Page;

ScenePicture sample(const std::string& name, double addedSigma = 0) {
    return {name + ".png", true, 0, addedSigma};
}

LessonStep step(const Scene& scene, const std::vector<std::string>& panels, const std::string& pointsAt = {}) {
    return {.scene = scene, .panels = panels, .pointsAt = pointsAt};
}

RunRecord named(const std::string& name, RunRecord run) {
    run.name = name;
    run.ownName = true;
    return run;
}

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

RunRecord cameraRun(Learner learner = Learner::Itkrm) {
    return paperRun({.iterations = 40, .patches = 50'000, .learner = learner});
}

Steps codingSteps() {
    const ScenePicture camera = sample("camera");
    const RunRecord cosines = paperRun({.iterations = 0, .start = Start::Dct});
    const RunRecord wavelets = named("Wavelets", paperRun({.iterations = 0, .start = Start::Wavelets}));
    const std::array edgeOfCoat{69, 150};
    const std::array legOfTripod{291, 237};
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
        {"Wavelets", step(Explore{.picture = sample("page"), .runs = {wavelets}, .panes = {"original"}},
                          {"pictures", "dictionaries", "plot"})},
        {"Thresholding", step(PathScene{.penalty = 0.15}, {"thresholding"}, "pathPenalty")},
        {"More atoms than pixels", step(BallScene{.power = 2, .growth = 0.3}, {"ball"}, "ballGrow")},
        {"Why ℓ₁ gives zeros", step(BallScene{.power = 1}, {"ball"})},
        {"Below 1", step(BallScene{.power = 0.5}, {"ball"}, "ballPower")},
        {"The LASSO path", step(PathScene{.penalty = 0.3}, {"lasso"}, "pathPenalty")},
        {"One atom at a time", step(PathScene{}, {"lasso", "pursuit"}, "pathPenalty")},
        {"Three ways to choose", step(Explore{.picture = camera,
                                              .runs = {paperRun({.atoms = 256, .iterations = 0, .start = Start::Dct})},
                                              .panes = {"original"},
                                              .page = Patch,
                                              .pixel = legOfTripod},
                                      {"inspector"}, "patchSteps")},
        {"When pursuit fails", step(supportsOverview(), {"supports"})},
        {"Large and small", step(supportsOverview(30), {"supports"})}};
}

Steps learningSteps() {
    const ScenePicture camera = sample("camera");
    const RunRecord learned = named("Learned", cameraRun());
    const std::vector race{cameraRun(), cameraRun(Learner::Ksvd), cameraRun(Learner::Mod), cameraRun(Learner::Pca)};
    const RecoveryOptions stuck{.iterations = 40};
    const RecoveryOptions rescued{.iterations = 40, .replace = true};
    return {
        {"Learning",
         step(
             Explore{
                 .picture = camera, .runs = {learned}, .iteration = 0, .plot = ErrorByIteration, .panes = {"original"}},
             {"dictionaries", "plot", "timelineBar"}, "timelineBar")},
        {"The plane", step(planeStart(PlaneStart::Good), {"plane"}, "planeStep")},
        {"One update", step(Explore{.picture = camera,
                                    .runs = {cameraRun()},
                                    .iteration = 1,
                                    .panes = {"original"},
                                    .page = Update,
                                    .atom = 9},
                            {"dictionaries", "inspector", "timelineBar"}, "timelineBar")},
        {"Was it worth it?", step(Explore{.picture = camera,
                                          .runs = {learned, named("Random", paperRun({.iterations = 0}))},
                                          .panes = {"original"}},
                                  {"plot"})},
        {"Does it generalise?",
         step(Explore{.picture = camera, .runs = {cameraRun()}, .panes = {"original"}, .page = Transfer},
              {"inspector"})},
        {"The race",
         step(Explore{.picture = camera, .runs = race, .plot = ErrorBySeconds, .panes = {"original"}}, {"plot"})},
        {"The theorem", step(RecoveryScene{{{.start = startAtDistance(1.2), .iterations = 10}}},
                             {"distancePlotPanel", "crossGramsPanel", "timelineBar"}, "timelineBar")},
        {"Getting stuck", step(planeStart(PlaneStart::Stuck), {"plane"}, "planePlay")},
        {"Stuck in 64 dimensions",
         step(RecoveryScene{.variants = {stuck, rescued}, .quantity = 1}, {"otherPlotPanel", "crossGramsPanel"})},
        {"Where it fails", step(PhaseDiagram{{.dimension = 32, .atoms = 48, .iterations = 40, .replace = true},
                                             {{"signals", {125, 250, 500, 1000}}, {"sparsity", {4, 6, 7, 12}}},
                                             3},
                                {"phase"})}};
}

Steps mendingSteps(const std::filesystem::path& samples) {
    const RunRecord learned = named("Learned", denoisingRun());
    const RunRecord cosines = named("Cosines", denoisingRun(Start::Dct));
    RunRecord fromPrint = learned;
    fromPrint.settings.recipe.prefilter = false; // A first result would blur the letters.
    ScenePicture print = sample("page", 25);
    print.view = {2, 110, 80};
    ScenePicture erased = sample("camera");
    erased.mask = erasedAtRandom({}, readImage(samples / erased.path), 0.5, 0);
    ScenePicture blurred = sample("page", 2);
    RunRecord sharpening = cosines;
    sharpening.settings.addedSigma = blurred.addedSigma;
    sharpening.settings.addedBlur = blurred.addedBlur = 1;
    blurred.view = print.view;
    return {
        {"Denoising", step(Explore{.picture = sample("camera", 25), .runs = {learned}}, {"pictures"})},
        {"Do the atoms matter?", step(Explore{.picture = sample("camera", 25),
                                              .runs = {learned, cosines, named("Random", denoisingRun(Start::Random))}},
                                      {"dictionaries"})},
        {"Where learning pays",
         step(Explore{.picture = print, .runs = {fromPrint, cosines}}, {"pictures", "dictionaries"})},
        {"Missing pixels",
         step(Explore{.picture = erased, .runs = {paperRun({.iterations = 40, .patches = 20'000}, erased.mask)}},
              {"pictures"})},
        {"Blur", step(Explore{.picture = blurred, .runs = {sharpening}}, {"pictures"})}};
}

Steps featureSteps() {
    const auto atomsOf = [](const std::string& picture, const std::vector<RunRecord>& runs) {
        return step(Explore{.picture = sample(picture), .runs = runs, .plot = ErrorByIteration, .panes = {"original"}},
                    {"dictionaries"});
    };
    const auto whitened = [](const std::string& name, Learner learner) {
        RunRecord run = paperRun(
            {.atoms = 100, .sparsity = 5, .iterations = 20, .patchSize = 12, .patches = 20'000, .learner = learner});
        run.settings.recipe.whiten = true;
        return named(name, run);
    };
    const RunRecord convolutional =
        paperRun({.atoms = 16, .iterations = 20, .patches = 20'000, .learner = Learner::Convolutional});
    return {{"Shifted atoms",
             step(Explore{.picture = sample("brick"),
                          .runs = {paperRun({.atoms = 36, .sparsity = 1, .iterations = 40, .patches = 50'000})},
                          .panes = {"original"}},
                  {"pictures", "dictionaries"})},
            {"Convolution",
             atomsOf("camera", {named("At every shift", convolutional), named("Side by side", cameraRun())})},
            {"Olshausen and Field",
             atomsOf("astronaut", {whitened("Sparse", Learner::Online), whitened("PCA", Learner::Pca)})},
            {"Sparse autoencoders",
             atomsOf("astronaut", {whitened("Autoencoder", Learner::TopK), whitened("ITKrM", Learner::Itkrm)})}};
}

} // namespace

std::map<std::string, LessonStep> scenesByTitle(const std::filesystem::path& samples) {
    Steps all = codingSteps();
    all.merge(learningSteps());
    all.merge(mendingSteps(samples));
    all.merge(featureSteps());
    return all;
}

} // namespace patchlab
