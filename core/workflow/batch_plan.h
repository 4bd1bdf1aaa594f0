#pragma once

#include "core/denoise/denoise.h"

#include <filesystem>
#include <string>
#include <vector>

namespace patchlab {

struct BatchItem {
    std::filesystem::path input;
    std::filesystem::path output;          ///< Empty for a picture that is passed over.
    std::string refusal;                   ///< Why this file cannot be done, if that is known in advance.
    std::string exemption;                 ///< Why it need not be.
    std::filesystem::path removed;         ///< Where what was removed goes, if anywhere.
    std::optional<DenoiseOptions> options; ///< In place of the batch's, for this file.
};

struct BatchPlan {
    std::vector<BatchItem> items;
    /// An existing output is skipped in a folder, and an error for a single file.
    bool toFolder = false;
    /// Called when a file's turn has come, and may still change its options.
    std::function<void(BatchItem&)> atTurn;
};

struct BatchLayout {
    std::vector<std::filesystem::path> inputs; ///< Files and folders.
    /// A folder if there is a folder or several inputs, if it exists as one, or if it ends in a slash.
    std::filesystem::path output;
    std::string format; ///< An extension for the files in a folder; they keep their own if it is empty.
    bool recursive = false;
    bool overwrite = false;
    std::string suffix;            ///< Added to the names of the files in a folder, before the extension.
    std::filesystem::path removed; ///< For what was removed: a file or a folder, as `output` is.
};

/// Decides what is written where. Folders give their image files in name order, without hidden files, and the
/// batch's own outputs among them are exempt. Touches nothing.
/// @throws InvalidOption for a format that cannot be written, Error if there is no image at all.
[[nodiscard]] BatchPlan planBatch(const BatchLayout& layout);

} // namespace patchlab
