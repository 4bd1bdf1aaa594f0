#include "core/workflow/record.h"

#include "core/io/checksum.h"
#include "core/io/image_pages.h"

namespace patchlab {
namespace {

constexpr std::string_view originStart = " Its input was ";

} // namespace

std::string settingsFlags(const Settings& settings, const std::function<std::string(const Parameter&)>& fileWord) {
    std::string flags;
    for (const Parameter& parameter : parameterTable()) {
        if (const Parameter::Field& field = parameter.field; flags.empty() || !field.same(settings, {})) {
            flags += fmt::format("{}--{}", flags.empty() ? "" : " ", parameter.name);
            if (field.kind != Parameter::Kind::Switch) {
                flags += " " + (parameter.holdsFile(settings) ? fileWord(parameter) : field.get(settings));
            }
        }
    }
    return flags;
}

std::string settingsRecord(const Settings& settings, const std::filesystem::path& input) {
    constexpr std::size_t digits = 12;
    const auto fingerprint = [&](const Parameter& file) {
        return checksum(file.field.get(settings)).substr(0, digits);
    };
    const std::string origin =
        input.empty() ? "" : fmt::format("{}{}.", originStart, fileChecksum(input).substr(0, digits));
    return fmt::format("{}{} with {}.{}", recordStart, PATCHLAB_VERSION, settingsFlags(settings, fingerprint), origin);
}

Occupant occupantOf(const std::filesystem::path& file, std::string_view record) {
    constexpr std::size_t shortestSignature = 12;
    using enum Occupant;
    try {
        ImageReader reader(file);
        if (reader.hasRecord(originStart) && !reader.hasRecord(record.substr(record.rfind(originStart)))) {
            return OtherInput;
        }
        std::ignore = reader.read(reader.pageCount() - 1);
        return reader.hasRecord(record)                                                         ? Result
               : reader.hasRecord(originStart)                                                  ? OtherSettings
               : reader.hasRecord(recordStart) || !detectImageFormat(file).holds(Holds::Record) ? Unsigned
                                                                                                : Foreign;
    } catch (const Error& failure) {
        const std::string_view cause = std::string_view(failure.what()).substr(file.string().size());
        std::error_code unreadable;
        const bool cut = std::filesystem::file_size(file, unreadable) < shortestSignature ||
                         cause.find("truncated") != std::string::npos;
        return cut ? CutShort : Foreign;
    }
}

bool isResult(const std::filesystem::path& file) {
    try {
        return ImageReader(file).hasRecord(recordStart);
    } catch (const Error&) {
        return false;
    }
}

} // namespace patchlab
