#include "core/workflow/study_keys.h"

#include <algorithm>

namespace nlohmann {

template <typename T>
struct adl_serializer<std::optional<T>> {
    static void to_json(json& to, const std::optional<T>& value) { to = value ? json(*value) : json(); }
    static void from_json(const json& from, std::optional<T>& value) {
        value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
    }
};

} // namespace nlohmann

namespace patchlab {

// The quoted names below are the file format. A key that changes its meaning needs a new version and a migration.

namespace {

struct KeyWriter {
    template <typename T>
    void operator()(const char* key, const T& value, int /*sinceVersion*/ = 1) const {
        object[key] = value;
    }
    template <typename Choice>
    void operator()(const char* key, Choice value, const std::map<std::string, Choice>& names,
                    int /*sinceVersion*/ = 1) const {
        object[key] = nameOf(value, names);
    }
    Json& object;
};

/// A key that came with a later version may be missing, and its member then keeps its default.
struct KeyReader {
    template <typename T>
    void operator()(const char* key, T& value, int sinceVersion = 1) const {
        if (sinceVersion == 1 || object.contains(key)) {
            value = object.at(key).get<T>();
        }
    }
    template <typename Choice>
    void operator()(const char* key, Choice& value, const std::map<std::string, Choice>& names,
                    int sinceVersion = 1) const {
        if (sinceVersion == 1 || object.contains(key)) {
            value = names.at(object.at(key).get<std::string>());
        }
    }
    const Json& object;
};

template <typename T, typename Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

void keysOf(Is<AtomChange> auto& change, const auto& key) {
    using enum AtomChange::Kind;
    static const std::map<std::string, AtomChange::Kind> kinds{
        {"added", Added}, {"merged", Merged}, {"removed", Removed}};
    key("kind", change.kind, kinds);
    key("place", change.place);
}

void keysOf(Is<Iterate> auto& iterate, const auto& key) {
    key("dictionary", iterate.dictionary);
    key("iteration", iterate.iteration);
    key("sparsity", iterate.sparsity);
    key("patches", iterate.patches);
    key("places", iterate.places);
    key("changes", iterate.changes);
    key("unused", iterate.unused, 4);
    key("penalty", iterate.penalty, 4);
}

void keysOf(Is<LearningOptions> auto& options, const auto& key) {
    key("atoms", options.atoms);
    key("sparsity", options.sparsity);
    key("iterations", options.iterations);
    key("patchSize", options.patchSize);
    key("patches", options.patches);
    key("start", options.start);
    key("seed", options.seed);
    key("replace", options.replace);
    key("adaptive", options.adaptive);
    key("learner", options.learner, learnerNames(), 2);
    key("colour", options.colour, 2);
    key("refine", options.refine, 4);
    key("positive", options.positive, 4);
    key("penalty", options.penalty, 4);
}

void keysOf(Is<Recipe> auto& recipe, const auto& key) {
    key("preset", recipe.preset, presetNames());
    key("learning", recipe.learning);
    key("sigma", recipe.sigma);
    key("spaceTime", recipe.spaceTime, 2);
    key("prefilter", recipe.prefilter, 4);
    key("window", recipe.window, 4);
    key("whiten", recipe.whiten, 4);
}

void keysOf(Is<RunSettings> auto& settings, const auto& key) {
    key("addedSigma", settings.addedSigma);
    key("recipe", settings.recipe);
    key("depth", settings.depth);
    key("method", settings.method, methodNames());
    key("mask", settings.mask, 2);
    key("addedBlur", settings.addedBlur, 4);
}

void keysOf(Is<Decay> auto& decay, const auto& key) {
    key("coefficients", decay.coefficients);
    key("residuals", decay.residuals);
    key("errors", decay.errors);
}

void keysOf(Is<Measurements> auto& measured, const auto& key) {
    key("decay", measured.decay);
    key("dctDecay", measured.dctDecay);
    key("coherence", measured.coherence);
    key("conditionNumber", measured.conditionNumber);
    key("onNoisyImage", measured.onNoisyImage, 2);
    key("atomShares", measured.atomShares, 4);
}

void keysOf(Is<Quality> auto& quality, const auto& key) {
    key("psnr", quality.psnr);
    key("ssim", quality.ssim);
}

void keysOf(Is<CurvePoint> auto& point, const auto& key) {
    key("error", point.error);
    key("seconds", point.seconds);
}

void keysOf(Is<RunRecord> auto& run, const auto& key) {
    key("name", run.name);
    key("settings", run.settings);
    key("history", run.history);
    key("learningSeconds", run.learningSeconds);
    key("measurements", run.measurements);
    key("quality", run.quality);
    key("curve", run.curve, 2);
    key("ownName", run.ownName, 2);
}

void keysOf(Is<StartMix> auto& start, const auto& key) {
    key("truth", start.truth);
    key("noise", start.noise);
}

void keysOf(Is<RecoveryOptions> auto& options, const auto& key) {
    key("dimension", options.dimension);
    key("atoms", options.atoms);
    key("sparsity", options.sparsity);
    key("signals", options.signalCount);
    key("truth", options.truth, truthNames());
    key("noise", options.noise);
    key("start", options.start);
    key("startAtoms", options.startAtoms);
    key("startSparsity", options.startSparsity);
    key("iterations", options.iterations);
    key("replace", options.replace);
    key("adaptive", options.adaptive);
    key("seed", options.seed);
    key("decay", options.decay);
}

void keysOf(Is<ScenePicture> auto& picture, const auto& key) {
    key("path", picture.path);
    key("sample", picture.sample);
    key("page", picture.page);
    key("addedSigma", picture.addedSigma);
    key("mask", picture.mask);
    key("view", picture.view);
    key("addedBlur", picture.addedBlur, 4);
}

void keysOf(Is<ExploreScene> auto& scene, const auto& key) {
    using enum ExploreScene::Plot;
    using enum ExploreScene::Page;
    static const std::map<std::string, ExploreScene::Plot> plots{
        {"coefficients", Coefficients}, {"residuals", Residuals}, {"iterations", ErrorByIteration},
        {"seconds", ErrorBySeconds},    {"atoms", AtomCount},     {"sparsity", Sparsity}};
    static const std::map<std::string, ExploreScene::Page> pages{
        {"patch", Patch}, {"atom", Atom}, {"update", Update}, {"runs", Runs}, {"transfer", Transfer}};
    key("picture", scene.picture);
    key("runs", scene.runs);
    key("selected", scene.selected);
    key("iteration", scene.iteration);
    key("plot", scene.plot, plots);
    key("logarithmic", scene.logarithmic);
    key("panes", scene.panes);
    key("rebuildAtoms", scene.rebuildAtoms);
    key("page", scene.page, pages);
    key("pixel", scene.pixel);
    key("patchAtoms", scene.patchAtoms);
    key("rival", scene.rival, coderNames());
    key("atom", scene.atom);
    key("sidebar", scene.sidebar, 4);
}

void keysOf(Is<DenoiseScene> auto& scene, const auto& key) {
    key("picture", scene.picture);
    key("look", scene.look);
}

void keysOf(Is<RecoveryScene> auto& scene, const auto& key) {
    key("variants", scene.variants);
    key("seeds", scene.seeds);
    key("quantity", scene.quantity);
    key("iteration", scene.iteration);
}

void keysOf(Is<PhaseAxis> auto& axis, const auto& key) {
    key("name", axis.name);
    key("values", axis.values);
}

void keysOf(Is<PhaseDiagram> auto& diagram, const auto& key) {
    key("base", diagram.base);
    key("axes", diagram.axes);
    key("seeds", diagram.seeds);
}

void keysOf(Is<PlaneScene> auto& scene, const auto& key) {
    static const std::map<std::string, PlaneSignals> lines{{"three", PlaneSignals::ThreeLines},
                                                           {"commonAndRare", PlaneSignals::CommonAndRare}};
    key("lines", scene.lines, lines);
    key("atoms", scene.atoms);
    key("replace", scene.replace);
}

void keysOf(Is<BallScene> auto& scene, const auto& key) {
    key("line", scene.line);
    key("power", scene.power);
    key("growth", scene.growth);
}

void keysOf(Is<PathScene> auto& scene, const auto& key) {
    using enum PathScene::Atoms;
    static const std::map<std::string, PathScene::Atoms> atoms{
        {"cosines", Cosines}, {"cosinesAndWavelets", CosinesAndWavelets}, {"manyCosines", ManyCosines}};
    key("patch", scene.patch);
    key("atoms", scene.atoms, atoms);
    key("penalty", scene.penalty);
}

void keysOf(Is<SupportOptions> auto& options, const auto& key) {
    key("dimension", options.dimension);
    key("atoms", options.atoms);
    key("sparsities", options.sparsities);
    key("trials", options.trials);
    key("truth", options.truth, truthNames());
    key("spread", options.spread);
    key("seed", options.seed);
}

void keysOf(Is<LessonStep> auto& step, const auto& key) {
    key("title", step.title);
    key("caption", step.caption);
    key("scene", step.scene);
    key("panels", step.panels, 4);
    key("pointsAt", step.pointsAt, 4);
}

constexpr std::array<const char*, std::variant_size_v<Scene>> sceneKinds{"explore", "denoise", "recovery", "phase",
                                                                         "plane",   "ball",    "path",     "supports"};

template <typename T>
concept Keyed = requires(T& value, KeyWriter writer) { keysOf(value, writer); };

} // namespace

template <Keyed T>
void to_json(Json& to, const T& value) {
    keysOf(value, KeyWriter{to});
}

template <Keyed T>
void from_json(const Json& from, T& value) {
    keysOf(value, KeyReader{from});
}

void to_json(Json& to, const Scene& scene);
void from_json(const Json& from, Scene& scene);

void to_json(Json& to, const Dictionary& dictionary) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(dictionary.values().data());
    to = {{"dimension", dictionary.dimension()},
          {"values", Json::binary({bytes, bytes + dictionary.values().size_bytes()})}};
}

void from_json(const Json& from, Dictionary& dictionary) {
    const Json::binary_t& bytes = from.at("values").get_binary();
    std::vector<float> values(bytes.size() / sizeof(float));
    std::copy_n(bytes.data(), values.size() * sizeof(float), reinterpret_cast<std::uint8_t*>(values.data()));
    dictionary = {from.at("dimension"), std::move(values)};
}

void to_json(Json& to, const std::variant<Start, Dictionary>& start) {
    const auto* given = std::get_if<Dictionary>(&start);
    to = given != nullptr ? Json(*given) : Json(nameOf(std::get<Start>(start), startNames()));
}

void from_json(const Json& from, std::variant<Start, Dictionary>& start) {
    if (from.is_string()) {
        start = startNames().at(from);
    } else {
        start = from.get<Dictionary>();
    }
}

/// Eight pixels to a byte, the first in its lowest bit.
void to_json(Json& to, const Mask& mask) {
    std::vector<std::uint8_t> bits((mask.flags().size() + 7) / 8);
    for (std::size_t pixel = 0; pixel < mask.flags().size(); ++pixel) {
        bits[pixel / 8] |= mask.flags()[pixel] & (1U << pixel % 8);
    }
    to = {{"width", mask.width()}, {"height", mask.height()}, {"bits", Json::binary(std::move(bits))}};
}

void from_json(const Json& from, Mask& mask) {
    const Json::binary_t& bits = from.at("bits").get_binary();
    const int width = from.at("width");
    const int height = from.at("height");
    std::vector<std::uint8_t> flags(std::min(8 * bits.size(), std::size_t{1} * width * height));
    for (std::size_t pixel = 0; pixel < flags.size(); ++pixel) {
        flags[pixel] = bits[pixel / 8] & (1U << pixel % 8);
    }
    mask = {width, height, std::move(flags)};
}

void to_json(Json& to, const History& history) {
    to = history.iterates();
}

void from_json(const Json& from, History& history) {
    for (const Json& iterate : from) {
        history.add(iterate.get<Iterate>());
    }
}

void to_json(Json& to, const Scene& scene) {
    std::visit([&](const auto& one) { to[sceneKinds.at(scene.index())] = one; }, scene);
}

void from_json(const Json& from, Scene& scene) {
    const std::array<Scene, sceneKinds.size()> blanks{ExploreScene(), DenoiseScene(),  RecoveryScene(),
                                                      PhaseDiagram(), PlaneScene(),    BallScene(),
                                                      PathScene(),    SupportOptions()};
    scene = blanks.at(std::ranges::find_if(sceneKinds, [&](const char* kind) { return from.contains(kind); }) -
                      sceneKinds.begin());
    std::visit([&](auto& one) { from.at(sceneKinds.at(scene.index())).get_to(one); }, scene);
}

void writeRunsAndSteps(const Study& study, Json& contents) {
    contents["runs"] = study.runs;
    contents["steps"] = study.steps;
}

void readRunsAndSteps(const Json& contents, Study& study) {
    const KeyReader key{contents};
    key("runs", study.runs);
    key("steps", study.steps, 3);
}

} // namespace patchlab
