#include "core/workflow/study.h"

#include "core/io/atomic_file.h"
#include "core/io/checksum.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cstring>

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

using Json = nlohmann::json;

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
}

void keysOf(Is<Recipe> auto& recipe, const auto& key) {
    key("preset", recipe.preset, presetNames());
    key("learning", recipe.learning);
    key("sigma", recipe.sigma);
    key("spaceTime", recipe.spaceTime, 2);
}

void keysOf(Is<RunSettings> auto& settings, const auto& key) {
    key("addedSigma", settings.addedSigma);
    key("recipe", settings.recipe);
    key("depth", settings.depth);
    key("method", settings.method, methodNames());
    key("mask", settings.mask, 2);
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

namespace {

constexpr std::string_view studyMagic = "PatchLab study ";
constexpr int studyVersion = 2;
constexpr std::size_t maxStudyBytes = std::size_t{1} << 30U;

std::string_view takeLine(std::string_view& bytes) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
    return line;
}

std::pair<Json, int> parseStudy(std::string_view bytes) {
    if (!bytes.starts_with(studyMagic)) {
        throw Error("it is not a PatchLab study");
    }
    const std::string_view number = takeLine(bytes).substr(studyMagic.size());
    int version = 0;
    std::from_chars(number.data(), number.data() + number.size(), version);
    if (version > studyVersion) {
        throw Error(fmt::format("it was saved by a newer PatchLab, in format {}; this one reads format {}", version,
                                studyVersion));
    }
    const std::string_view expected = takeLine(bytes);
    if (version < 1 || expected != checksum(bytes)) {
        throw Error("it is truncated or damaged");
    }
    return {Json::from_cbor(bytes), version};
}

} // namespace

void writeStudy(const Study& study, const std::filesystem::path& path) {
    const std::filesystem::path image = std::filesystem::absolute(study.image);
    const Json contents{
        {"image", image.string()},
        {"relativeImage", image.lexically_proximate(std::filesystem::absolute(path).parent_path()).string()},
        {"page", study.page},
        {"pixelChecksum", study.pixelChecksum},
        {"runs", study.runs}};
    std::string bytes;
    Json::to_cbor(contents, bytes);
    writeFile(path, fmt::format("{}{}\n{}\n", studyMagic, studyVersion, checksum(bytes)) + bytes, true);
}

Study readStudy(const std::filesystem::path& path) {
    return namingFile("read", path, [&] {
        const auto [contents, version] = parseStudy(readFile(path, maxStudyBytes));
        Study study{contents.at("image").get<std::string>(), contents.at("page"), contents.at("pixelChecksum"),
                    contents.at("runs")};
        const std::filesystem::path beside =
            (std::filesystem::absolute(path).parent_path() / contents.at("relativeImage").get<std::string>())
                .lexically_normal();
        if (std::error_code unreadable; std::filesystem::exists(beside, unreadable)) {
            study.image = beside;
        }
        for (RunRecord& run : study.runs) {
            validate(run.settings.recipe.learning);
            run.ownName = run.ownName || version == 1;
            if (version == 1 && run.measurements) {
                run.measurements->onNoisyImage = run.settings.addedSigma > 0;
            }
        }
        return study;
    });
}

bool isStudy(const std::filesystem::path& path) {
    return lowerCaseExtension(path) == ".patchlab";
}

} // namespace patchlab
