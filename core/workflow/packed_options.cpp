#include "core/workflow/packed_options.h"

#include "core/image/importing.h"
#include "core/pipeline/parameters.h"
#include "core/support/error.h"
#include "core/workflow/noise_profile_text.h"

#include <fmt/format.h>

#include <cstring>

namespace patchlab {
namespace {

/// The width and the height, and then each run as its length times 256 plus its byte: all in 32 bits, low byte first.
std::string runsOf(int width, int height, std::span<const std::uint8_t> bytes) {
    constexpr std::size_t longest = (std::size_t{1} << 24U) - 1;
    constexpr std::size_t leap = 64;
    std::vector<std::uint32_t> words{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    for (std::size_t start = 0, end = 0; start < bytes.size(); start = end) {
        const std::size_t last = std::min(bytes.size(), start + longest);
        for (++end; end < last && bytes[end] == bytes[start];) {
            end += end + leap < last && std::memcmp(&bytes[end], &bytes[end + 1], leap) == 0 ? leap : 1;
        }
        words.push_back(static_cast<std::uint32_t>(end - start) << 8U | bytes[start]);
    }
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

template <typename Overlay>
Overlay fromRuns(std::string_view text) {
    std::vector<std::uint32_t> words(text.size() / sizeof(std::uint32_t));
    std::copy_n(text.begin(), words.size() * sizeof(std::uint32_t), reinterpret_cast<char*>(words.data()));
    const auto width = static_cast<int>(words.at(0));
    const auto height = static_cast<int>(words.at(1));
    requireWithinLimits(width, height, 1);
    const std::size_t pixels = std::size_t{1} * width * height;
    std::vector<std::uint8_t> bytes;
    bytes.reserve(pixels);
    for (std::size_t i = 2; i < words.size() && bytes.size() <= pixels; ++i) {
        bytes.insert(bytes.end(), words[i] >> 8U, static_cast<std::uint8_t>(words[i]));
    }
    return {width, height, std::move(bytes)};
}

/// For a row of the table that stands for a file.
struct FilePacking {
    std::string (*pack)(const DenoiseOptions&);
    void (*unpack)(std::string_view, DenoiseOptions&);
    void (*copy)(const DenoiseOptions&, DenoiseOptions&);
};

const FilePacking& packingOf(std::string_view name) {
    using Options = DenoiseOptions;
    static const std::map<std::string_view, FilePacking> packings{
        {"mask",
         {[](const Options& from) { return runsOf(from.mask.width(), from.mask.height(), from.mask.flags()); },
          [](std::string_view text, Options& to) { to.mask = fromRuns<Mask>(text); },
          [](const Options& from, Options& to) { to.mask = from.mask; }}},
        {"strength-map",
         {[](const Options& from) {
              return runsOf(from.strengthMap.width(), from.strengthMap.height(), from.strengthMap.levels());
          },
          [](std::string_view text, Options& to) { to.strengthMap = fromRuns<StrengthMap>(text); },
          [](const Options& from, Options& to) { to.strengthMap = from.strengthMap; }}},
        {"noise-profile",
         {[](const Options& from) { return profileText(from.noiseProfile.value()); },
          [](std::string_view text, Options& to) { to.noiseProfile = parseProfile(text); },
          [](const Options& from, Options& to) { to.noiseProfile = from.noiseProfile; }}}};
    return packings.contains(name) ? packings.at(name) : throw InvalidOption(fmt::format("a {} cannot be kept", name));
}

} // namespace

PackedOptions::PackedOptions(const DenoiseOptions& options, const DenoiseOptions& earlier,
                             const PackedOptions& earlierPacked) {
    const Settings now{options};
    const Settings before{earlier};
    for (const Parameter& parameter : parameterTable()) {
        if (const Parameter::Field& field = parameter.field; !field.same(now, {})) {
            const auto known = earlierPacked.rows.find(parameter.name);
            rows[std::string(parameter.name)] =
                known != earlierPacked.rows.end() && field.same(now, before)
                    ? known->second
                    : std::make_shared<const std::string>(field.kind == Parameter::Kind::File
                                                              ? packingOf(parameter.name).pack(options)
                                                              : field.get(now));
        }
    }
}

DenoiseOptions PackedOptions::unpacked(const DenoiseOptions& earlier, const PackedOptions& earlierPacked) const {
    Settings settings;
    for (const auto& [name, text] : rows) {
        if (const Parameter& parameter = parameterNamed(name); parameter.field.kind != Parameter::Kind::File) {
            parameter.set(settings, *text);
        } else if (earlierPacked.rows.contains(name) && *earlierPacked.rows.at(name) == *text) {
            packingOf(name).copy(earlier, settings.denoise);
        } else {
            packingOf(name).unpack(*text, settings.denoise);
        }
    }
    return settings.denoise;
}

PackedOptions PackedOptions::withPlacesOf(const PackedOptions& other) const {
    PackedOptions mixed = *this;
    // A plain area excludes every other way to tell the noise.
    const bool told = std::ranges::any_of(std::array{"sigma", "gain", "noise-profile"},
                                          [&](const char* name) { return rows.contains(name); });
    for (const std::string name : {"mask", "strength-map", "noise-region"}) {
        mixed.rows.erase(name);
        if (other.rows.contains(name) && !(told && name == "noise-region")) {
            mixed.rows[name] = other.rows.at(name);
        }
    }
    return mixed;
}

bool PackedOptions::operator==(const PackedOptions& other) const {
    return std::ranges::equal(rows, other.rows, [](const auto& one, const auto& two) {
        return one.first == two.first && (one.second == two.second || *one.second == *two.second);
    });
}

} // namespace patchlab
