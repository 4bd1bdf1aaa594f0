#include "core/workflow/record.h"

#include "core/io/checksum.h"
#include "core/io/image_pages.h"

namespace patchlab {

std::string settingsFlags(const Settings& settings, const std::function<std::string(const Parameter&)>& fileWord) {
    std::string flags;
    for (const Parameter& parameter : parameterTable()) {
        if (const Parameter::Field& field = parameter.field; flags.empty() || !field.same(settings, {})) {
            flags += fmt::format("{}--{}", flags.empty() ? "" : " ", parameter.name);
            if (field.kind != Parameter::Kind::Switch) {
                flags += " " + (field.kind == Parameter::Kind::File ? fileWord(parameter) : field.get(settings));
            }
        }
    }
    return flags;
}

std::string settingsRecord(const Settings& settings) {
    constexpr std::size_t digits = 12;
    const auto fingerprint = [&](const Parameter& file) {
        return checksum(file.field.get(settings)).substr(0, digits);
    };
    return fmt::format("{}{} with {}.", recordStart, PATCHLAB_VERSION, settingsFlags(settings, fingerprint));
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
