#include "core/workflow/shoot_files.h"

#include "core/io/checksum.h"
#include "core/workflow/sealed_file.h"

// The quoted names below, and those of the parameter table, are the file format.

namespace patchlab {
namespace {

constexpr SealedKind shootKind{"shoot", 1};

std::vector<std::uint8_t> asBytes(const std::string& text) {
    return {text.begin(), text.end()};
}

std::string asText(const nlohmann::json& bytes) {
    return {bytes.get_binary().begin(), bytes.get_binary().end()};
}

void writeShootFile(const nlohmann::json& contents, const std::filesystem::path& path) {
    namingFile("write", path, [&] { std::filesystem::create_directories(path.parent_path()); });
    writeSealed(shootKind, contents, path);
}

template <typename Record>
Record readShootFile(const std::filesystem::path& path, Record (*parse)(const nlohmann::json&)) {
    if (std::error_code absent; !std::filesystem::exists(path, absent)) {
        return {};
    }
    constexpr std::size_t mostBytes = std::size_t{1} << 34U;
    return namingFile("read", path, [&] { return parse(unsealed(shootKind, readFile(path, mostBytes)).first); });
}

PictureRecord pictureRecordOf(const nlohmann::json& contents) {
    std::vector<PackedOptions::Text> texts;
    for (const nlohmann::json& text : contents.at("texts")) {
        texts.push_back(std::make_shared<const std::string>(asText(text)));
    }
    const auto optionsOf = [&](const nlohmann::json& indices) {
        PackedOptions options;
        for (const auto& [name, index] : indices.items()) {
            options.rows[name] = texts.at(index.get<std::size_t>());
        }
        return options;
    };
    PictureRecord record{.history = {.present = contents.at("present")},
                         .size = contents.at("size"),
                         .modified = contents.at("modified")};
    std::ranges::transform(contents.at("steps"), std::back_inserter(record.history.steps), optionsOf);
    if (contents.contains("saved")) {
        record.saved = optionsOf(contents.at("saved"));
    }
    if (record.history.present >= std::max<std::size_t>(1, record.history.steps.size())) {
        throw Error("it lacks its present step");
    }
    return record;
}

QueueRecord queueRecordOf(const nlohmann::json& contents) {
    QueueRecord record{.recursive = contents.at("recursive")};
    std::ranges::transform(contents.at("inputs"), std::back_inserter(record.inputs), asText);
    return record;
}

} // namespace

void EditHistory::add(const PackedOptions& options) {
    constexpr std::size_t mostSteps = 100;
    if (!steps.empty() && current() == options) {
        return;
    }
    steps.resize(std::min(steps.size(), present + 1));
    steps.push_back(options);
    if (steps.size() > mostSteps) {
        steps.erase(steps.begin());
    }
    present = steps.size() - 1;
}

bool PictureRecord::follow(const FileStamp& stamp) {
    const std::int64_t time = std::chrono::duration_cast<std::chrono::nanoseconds>(
                                  std::chrono::file_clock::to_sys(stamp.modified).time_since_epoch())
                                  .count();
    if (std::pair(std::exchange(size, stamp.size), std::exchange(modified, time)) == std::pair(stamp.size, time)) {
        return false;
    }
    const std::optional<PackedOptions> before = options();
    history = {};
    saved.reset();
    if (before) {
        history.add(before->withoutPlaces());
    }
    return before != options();
}

std::optional<PackedOptions> PictureRecord::options() const {
    return history.steps.empty() ? saved : history.current();
}

std::filesystem::path recordPath(const std::filesystem::path& shoots, const std::filesystem::path& picture) {
    std::error_code absent;
    const std::filesystem::path real = std::filesystem::weakly_canonical(picture.parent_path(), absent);
    return shoots / checksum((absent ? picture.parent_path() : real).string()) /
           (checksum(picture.filename().string()) + ".shoot");
}

void writeRecord(const PictureRecord& record, const std::filesystem::path& path) {
    nlohmann::json contents{{"size", record.size},
                            {"modified", record.modified},
                            {"present", record.history.present},
                            {"steps", nlohmann::json::array()},
                            {"texts", nlohmann::json::array()}};
    std::map<std::string_view, std::size_t> known;
    const auto indicesOf = [&](const PackedOptions& options) {
        nlohmann::json indices = nlohmann::json::object();
        for (const auto& [name, text] : options.rows) {
            const auto [entry, isNew] = known.try_emplace(*text, known.size());
            if (isNew) {
                contents["texts"].push_back(nlohmann::json::binary(asBytes(*text)));
            }
            indices[name] = entry->second;
        }
        return indices;
    };
    std::ranges::transform(record.history.steps, std::back_inserter(contents["steps"]), indicesOf);
    if (record.saved) {
        contents["saved"] = indicesOf(*record.saved);
    }
    writeShootFile(contents, path);
}

void writeRecord(const QueueRecord& record, const std::filesystem::path& path) {
    nlohmann::json contents{{"recursive", record.recursive}, {"inputs", nlohmann::json::array()}};
    for (const std::string& input : record.inputs) {
        contents["inputs"].push_back(nlohmann::json::binary(asBytes(input))); // A path need not be UTF-8.
    }
    writeShootFile(contents, path);
}

PictureRecord readPictureRecord(const std::filesystem::path& path) {
    return readShootFile(path, pictureRecordOf);
}

QueueRecord readQueueRecord(const std::filesystem::path& path) {
    return readShootFile(path, queueRecordOf);
}

std::filesystem::path keepAside(const std::filesystem::path& path) {
    for (int number = 1;; ++number) {
        if (const std::filesystem::path aside = fmt::format("{}.unread-{}", path.string(), number);
            !std::filesystem::exists(aside)) {
            std::filesystem::rename(path, aside);
            return aside;
        }
    }
}

} // namespace patchlab
