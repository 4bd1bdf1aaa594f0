#pragma once

#include "core/io/atomic_file.h"
#include "core/workflow/packed_options.h"

namespace patchlab {

/// The options that a picture has had, for undoing.
struct EditHistory {
    std::vector<PackedOptions> steps; ///< None if it has not been opened yet.
    std::size_t present = 0;

    /// Drops what could be redone, and the oldest of many steps. Equal options add none.
    void add(const PackedOptions& options);
    [[nodiscard]] const PackedOptions& current() const { return steps.at(present); }

    bool operator==(const EditHistory&) const = default;
};

/// What is remembered of one picture of a shoot.
struct PictureRecord {
    EditHistory history;
    std::optional<PackedOptions> saved; ///< What its latest result was made with.
    /// Of the file that the strokes were made for. Its identity is left out, since that changes when a card is mounted.
    std::uint64_t size = 0;
    std::int64_t modified = 0;

    /// Drops the strokes and the result if the file has changed. Returns whether strokes that were in use went.
    bool follow(const FileStamp& stamp);
    /// Those that it opens with, if it has its own.
    [[nodiscard]] std::optional<PackedOptions> options() const;
    [[nodiscard]] bool isEdited() const { return options().value_or(PackedOptions()) != PackedOptions(); }
    [[nodiscard]] bool isSaved() const { return saved && saved == options(); }

    bool operator==(const PictureRecord&) const = default;
};

/// The files and folders that wait to be denoised.
struct QueueRecord {
    std::vector<std::string> inputs;
    bool recursive = false;

    bool operator==(const QueueRecord&) const = default;
};

/// Where in the folder of all shoots a picture's record lies. Each has a file, so that a change costs little, and
/// damage or a second window can spoil no other.
[[nodiscard]] std::filesystem::path recordPath(const std::filesystem::path& shoots,
                                               const std::filesystem::path& picture);

/// Both make the folder, and replace the file whole or not at all.
void writeRecord(const PictureRecord& record, const std::filesystem::path& path);
void writeRecord(const QueueRecord& record, const std::filesystem::path& path);

/// Both are empty if there is no such file.
/// @throws FileError if it is damaged or from a newer version.
[[nodiscard]] PictureRecord readPictureRecord(const std::filesystem::path& path);
[[nodiscard]] QueueRecord readQueueRecord(const std::filesystem::path& path);

/// Gives a file a name that is free and is never read, and returns that.
std::filesystem::path keepAside(const std::filesystem::path& path);

} // namespace patchlab
