#include "core/workflow/record.h"

#include "core/io/checksum.h"
#include "core/io/image_pages.h"
#include "core/workflow/presets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace patchlab {
namespace {

std::string fingerprint(std::string_view bytes) {
    constexpr std::size_t digits = 12;
    return checksum(bytes).substr(0, digits);
}

std::string fingerprint(const Dictionary& dictionary) {
    return fingerprint({reinterpret_cast<const char*>(dictionary.values().data()), dictionary.values().size_bytes()});
}

std::string fingerprint(const Mask& mask) {
    return fingerprint({reinterpret_cast<const char*>(mask.flags().data()), mask.flags().size()});
}

std::string fingerprint(const NoiseModel& model) {
    std::string text = fmt::format("{} {}", model.colour, model.mosaic);
    for (const ChannelNoise& channel : model.channels) {
        text += fmt::format(";{} {} {}", fmt::join(channel.spectrum, " "), channel.black.value_or(NAN),
                            channel.ceiling.value_or(NAN));
        for (const NoisePoint& point : channel.curve) {
            text += fmt::format(" {} {}", point.level, point.sigma);
        }
    }
    return fingerprint(text);
}

} // namespace

std::string settingsFlags(const DenoiseOptions& denoise, const SaveOptions& save) {
    std::string flags = "--method " + nameOf(denoise.method, methodNames());
    const auto add = [&](std::string_view flag, const auto& value, const auto& usual) {
        flags += value == usual ? "" : fmt::format(" --{} {}", flag, value);
    };
    const DenoiseOptions usual;
    add("sigma", denoise.sigma.value_or(-1), -1);
    if (const std::optional<Region>& region = denoise.noiseRegion) {
        flags += fmt::format(" --noise-region {},{},{},{}", region->x, region->y, region->width, region->height);
    }
    if (const std::optional<CameraNoise>& camera = denoise.camera) {
        flags += fmt::format(" --gain {} --offset {} --read-noise {}", camera->gain, camera->offset, camera->readNoise);
    }
    add("channels", nameOf(denoise.channels, channelsNames()), "auto");
    add("across", nameOf(denoise.across, acrossNames()), "auto");
    flags += denoise.hotPixels ? " --hot-pixels" : "";
    add("strength", denoise.strength, usual.strength);
    add("colour-strength", denoise.colourStrength, usual.colourStrength);
    add("keep-grain", denoise.keepGrain, usual.keepGrain);
    add("seed", denoise.seed, usual.seed);
    add("type", nameOf(save.sampleType, sampleTypeNames()), "same");
    add("quality", save.quality, SaveOptions().quality);
    return flags;
}

std::string settingsRecord(const DenoiseOptions& denoise, const SaveOptions& save, bool oneDictionary) {
    return fmt::format("{}{} with {}{}{}{}{}.", recordStart, PATCHLAB_VERSION, settingsFlags(denoise, save),
                       denoise.noiseProfile ? " --noise-profile " + fingerprint(*denoise.noiseProfile) : "",
                       denoise.dictionary ? " --dictionary " + fingerprint(*denoise.dictionary) : "",
                       denoise.mask.any() ? " --mask " + fingerprint(denoise.mask) : "",
                       oneDictionary ? " --one-dictionary" : "");
}

Warnings doubtsAbout(const std::filesystem::path& result, std::string_view record) {
    try {
        if (ImageReader(result).mayHaveRecord(record)) {
            return {};
        }
        return {"It was not made by this version with these settings; overwrite it to make it again."};
    } catch (const Error& failure) {
        return {fmt::format("It is no whole result ({}); overwrite it to make it again.", failure.what())};
    }
}

} // namespace patchlab
