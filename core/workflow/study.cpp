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

// The names below are the file format. A member that is renamed or added needs a new version and a migration.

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

NLOHMANN_JSON_SERIALIZE_ENUM(Preset, {{Preset::Paper, "paper"}, {Preset::Denoising, "denoising"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Method,
                             {{Method::Sparse, "sparse"}, {Method::Balanced, "balanced"}, {Method::Best, "best"}})
NLOHMANN_JSON_SERIALIZE_ENUM(AtomChange::Kind, {{AtomChange::Kind::Added, "added"},
                                                {AtomChange::Kind::Merged, "merged"},
                                                {AtomChange::Kind::Removed, "removed"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AtomChange, kind, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Iterate, dictionary, iteration, sparsity, patches, places, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LearningOptions, atoms, sparsity, iterations, patchSize, patches, start, seed,
                                   replace, adaptive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, preset, learning, sigma)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSettings, addedSigma, recipe, depth, method)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Decay, coefficients, residuals, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurements, decay, dctDecay, coherence, conditionNumber)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quality, psnr, ssim)

void to_json(Json& to, const History& history) {
    to = history.iterates();
}

void from_json(const Json& from, History& history) {
    for (const Json& iterate : from) {
        history.add(iterate.get<Iterate>());
    }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, name, settings, history, learningSeconds, measurements, quality)

namespace {

constexpr std::string_view studyMagic = "PatchLab study ";
constexpr int studyVersion = 1;
constexpr std::size_t maxStudyBytes = std::size_t{1} << 30U;

std::string_view takeLine(std::string_view& bytes) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
    return line;
}

Json parseStudy(std::string_view bytes) {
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
    return Json::from_cbor(bytes);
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
        const Json contents = parseStudy(readFile(path, maxStudyBytes));
        Study study{contents.at("image").get<std::string>(), contents.at("page"), contents.at("pixelChecksum"),
                    contents.at("runs")};
        const std::filesystem::path beside =
            (std::filesystem::absolute(path).parent_path() / contents.at("relativeImage").get<std::string>())
                .lexically_normal();
        if (std::error_code unreadable; std::filesystem::exists(beside, unreadable)) {
            study.image = beside;
        }
        for (const RunRecord& run : study.runs) {
            validate(run.settings.recipe.learning);
        }
        return study;
    });
}

bool isStudy(const std::filesystem::path& path) {
    return lowerCaseExtension(path) == ".patchlab";
}

} // namespace patchlab
