#include "core/workflow/noise_profile.h"

#include "core/io/atomic_file.h"
#include "core/workflow/noise_profile_text.h"
#include "core/workflow/noise_report.h"

#include <nlohmann/json.hpp>

namespace patchlab {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr const char* profileFormat = "PatchLab noise profile";
/// Version 2 lacks the tones and the enlargement, and version 1 also the two-dimensional spectrum and the field.
constexpr int profileVersion = 3;
constexpr std::size_t maxProfileBytes = std::size_t{16} << 20U;
constexpr int deepestNesting = 8;

template <typename Number>
std::optional<Number> optionalAt(const OrderedJson& object, const char* key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? std::nullopt : std::optional(found->get<Number>());
}

ChannelNoise channelOf(const OrderedJson& channel) {
    ChannelNoise noise{
        .curve = {}, .black = optionalAt<double>(channel, "black"), .ceiling = optionalAt<double>(channel, "ceiling")};
    for (const OrderedJson& point : channel.at("curve")) {
        noise.curve.push_back({point.at("level"), point.at("sigma")});
    }
    if (channel.at("spectrum").size() != noise.spectrum.size()) {
        throw InvalidOption(fmt::format("a spectrum must have {} values", noise.spectrum.size()));
    }
    channel.at("spectrum").get_to(noise.spectrum);
    noise.spectrum2d = optionalAt<std::vector<double>>(channel, "spectrum_2d").value_or(std::vector<double>());
    if (const OrderedJson field = channel.value("field", OrderedJson()); !field.is_null()) {
        noise.field = NoiseMap(field.at("columns"), field.at("rows"), field.at("factors"));
    }
    noise.tone = optionalAt<double>(channel, "tone").value_or(1);
    return noise;
}

} // namespace

NoiseModel parseProfile(std::string_view text) {
    const OrderedJson profile =
        OrderedJson::parse(text, [](int depth, OrderedJson::parse_event_t /*event*/, OrderedJson& /*value*/) {
            return depth <= deepestNesting ? true : throw InvalidOption("it is nested too deeply");
        });
    if (!profile.is_object() || profile.value("format", "") != profileFormat) {
        throw Error("it is not a PatchLab noise profile");
    }
    if (const OrderedJson& version = profile.at("version"); version != 1 && version != 2 && version != profileVersion) {
        throw Error(fmt::format("it is in version {} of the format; this PatchLab reads up to version {}",
                                version.dump(), profileVersion));
    }
    if (profile.at("frequencies") != OrderedJson(noiseFrequencies)) {
        throw InvalidOption("its frequencies are not those of its version");
    }
    NoiseModel model{
        .colour = profile.at("colour"), .mosaic = profile.at("mosaic"), .peak = optionalAt<float>(profile, "peak")};
    const auto* kind = std::ranges::find(enlargementNames, profile.value("enlargement", "none"));
    if (kind == enlargementNames.end()) {
        throw InvalidOption("its enlargement is not none, repeated or smooth");
    }
    model.enlargement = static_cast<Enlargement>(kind - enlargementNames.begin());
    std::ranges::transform(profile.at("channels"), std::back_inserter(model.channels), channelOf);
    validate(model);
    return model;
}

std::string profileText(const NoiseModel& model) {
    validate(model);
    OrderedJson profile{{"format", profileFormat}, {"version", profileVersion}, {"model", describe(model)}};
    profile.update(noiseAsJson(model));
    return profile.dump(2) + '\n';
}

void writeNoiseProfile(const NoiseModel& model, const std::filesystem::path& path, bool overwrite) {
    writeFile(path, profileText(model), overwrite);
}

NoiseModel readNoiseProfile(const std::filesystem::path& path) {
    return namingFile("read", path, [&] {
        const std::string text = readFile(path, maxProfileBytes);
        const auto damaged = [](std::string_view cause) {
            return Error(fmt::format("the noise profile is damaged: {}", cause));
        };
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
            throw Error("it was saved as UTF-16; save it as UTF-8");
        }
        try {
            return parseProfile(text);
        } catch (const OrderedJson::exception& error) {
            const std::string_view message = error.what();
            throw damaged(message.substr(message.find(' ') + 1)); // Without the library's own code for it.
        } catch (const InvalidOption& error) {
            throw damaged(error.what());
        }
    });
}

} // namespace patchlab
