#include "core/workflow/batch_plan.h"

#include "core/io/atomic_file.h"
#include "core/io/image_pages.h"
#include "core/support/error.h"
#include "core/workflow/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace patchlab {
namespace {

namespace fs = std::filesystem;

/// One spelling for all the ways to name a file.
fs::path identityOf(const fs::path& path) {
    std::error_code unreadable;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path), unreadable);
    return unreadable ? fs::absolute(path).lexically_normal() : resolved;
}

bool isFolder(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable);
}

class Planner {
public:
    explicit Planner(const BatchLayout& layout) : layout_(layout) {}

    void addFile(const fs::path& input, const fs::path& outputFolder) {
        const fs::path output = outputFolder / resultName(input, layout_.suffix, layout_.format);
        if (seen_.emplace(identityOf(input), identityOf(output)).second) {
            items.push_back({input, output, {}});
        }
    }

    void addFolder(const fs::path& folder, const fs::path& outputFolder) {
        std::error_code error;
        const std::set<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
        if (error) {
            items.push_back(
                {folder, outputFolder, fmt::format("cannot list {}: {}", folder.string(), error.message())});
        }
        for (const fs::directory_entry& entry : entries) {
            const fs::path name = entry.path().filename();
            if (name.string().starts_with('.')) {
                continue;
            }
            const auto leave = [&](const char* why) {
                items.push_back(
                    {.input = entry, .exemption = fmt::format("{} is passed over: {}", entry.path().string(), why)});
            };
            if (entry.is_other(error)) {
                leave("it is a pipe or a device");
            } else if (!isFolder(entry)) {
                if (hasImageExtension(name)) {
                    addFile(entry, outputFolder);
                } else {
                    passOver(entry);
                }
            } else if (layout_.recursive && !fs::equivalent(entry, layout_.output, error) &&
                       !fs::equivalent(entry, layout_.removed, error)) {
                entry.is_symlink() ? leave("it is a link to a folder; name it to have it denoised")
                                   : addFolder(entry, outputFolder / name);
            }
        }
    }

    std::vector<BatchItem> items;

private:
    /// A picture that is not taken is named. Other files, such as notes and sidecars, are not.
    void passOver(const fs::directory_entry& entry) {
        try {
            if (const ImageFormat* format = recogniseFormat(entry);
                format != nullptr && !format->name.starts_with("gzipped")) {
                const std::string why =
                    format->open == nullptr
                        ? refusalOf(*format)
                        : fmt::format("its extension is not that of a {}; name it to have it denoised", format->name);
                items.push_back(
                    {.input = entry, .exemption = fmt::format("{} is passed over: {}", entry.path().string(), why)});
            }
        } catch (const Error&) {
            return; // Neither its name nor its contents show a picture.
        }
    }

    const BatchLayout& layout_;
    std::set<std::pair<fs::path, fs::path>> seen_;
};

/// An original may only be named like one. Where the format cannot tell, the file is at least never replaced.
bool mayBeResult(const fs::path& file, bool overwrite) {
    const ImageFormat* format = writableFormat(file);
    std::error_code unreadable;
    return fs::is_empty(file, unreadable) || isResult(file) ||
           (format != nullptr && !format->holds(Holds::Record) && !overwrite);
}

/// FITS has its first row at the bottom, so only another FITS file lines up with it.
fs::path removedPathOf(const BatchItem& item, const BatchLayout& layout) {
    const ImageFormat* format = writableFormat(item.output);
    fs::path path = layout.removed / item.output.lexically_relative(layout.output);
    return format != nullptr && format->holds(Holds::Cards) ? path : path.replace_extension(".tif");
}

/// With the output folder among the inputs, a second run would find the first run's results there.
void exemptOwnOutputs(std::vector<BatchItem>& items, const BatchLayout& layout) {
    std::map<fs::path, fs::path> sourceOf;
    for (const BatchItem& item : items) {
        if (item.exemption.empty() && identityOf(item.output) != identityOf(item.input)) {
            sourceOf.emplace(identityOf(item.output), item.input);
        }
        if (item.exemption.empty() && !layout.removed.empty() &&
            identityOf(removedPathOf(item, layout)) != identityOf(item.input)) {
            sourceOf.emplace(identityOf(removedPathOf(item, layout)), item.input);
        }
    }
    for (BatchItem& item : items) {
        const auto source = sourceOf.find(identityOf(item.input));
        if (source != sourceOf.end() && std::ranges::count(layout.inputs, item.input) == 0 &&
            mayBeResult(item.input, layout.overwrite)) {
            item.exemption =
                fmt::format("{} is taken for the result of {}", item.input.string(), source->second.string());
        }
    }
}

void refuseClashes(std::vector<BatchItem>& items, bool overwrite) {
    const auto needed = [](const BatchItem& item) { return item.exemption.empty(); };
    std::set<fs::path> originals;
    for (const BatchItem& item : items | std::views::filter(needed)) {
        originals.insert(identityOf(item.input));
    }
    std::map<fs::path, BatchItem*> writers;
    for (BatchItem& item : items | std::views::filter(needed)) {
        const auto [entry, isFirst] = writers.emplace(identityOf(item.output), &item);
        const bool inPlace = overwrite && entry->first == identityOf(item.input) && !isRawFile(item.input);
        if (!isFirst) {
            BatchItem& other = *entry->second;
            other.refusal = item.refusal = fmt::format("{} and {} would both be written to {}", other.input.string(),
                                                       item.input.string(), item.output.string());
        } else if (originals.contains(entry->first) && !inPlace) {
            item.refusal = fmt::format("the result would replace the original {}", item.output.string());
        }
    }
}

/// A camera saves a RAW file and a JPEG under one name. If both would get one format, the former's extension joins it.
void keepRawTwinsApart(std::vector<BatchItem>& items) {
    std::map<fs::path, int> writers;
    for (const BatchItem& item : items) {
        ++writers[item.output];
    }
    for (BatchItem& item : items) {
        if (isRawFile(item.input) && writers[item.output] > 1) {
            item.output.replace_filename(resultName(item.output, "-" + lowerCaseExtension(item.input).substr(1)));
        }
    }
}

void placeRemovedParts(BatchPlan& plan, const BatchLayout& layout) {
    if (const ImageFormat* format = writableFormat(layout.removed);
        !plan.toFolder && (format == nullptr || format->bits < 32)) {
        throw InvalidOption("what was removed is saved as floats, so its file must be tif, fits or pfm");
    }
    std::set<fs::path> taken;
    for (const BatchItem& item : plan.items) {
        taken.insert({identityOf(item.input), identityOf(item.output.empty() ? item.input : item.output)});
    }
    for (BatchItem& item :
         plan.items | std::views::filter([](const BatchItem& one) { return one.exemption.empty(); })) {
        item.removed = plan.toFolder ? removedPathOf(item, layout) : layout.removed;
        if (!taken.insert(identityOf(item.removed)).second) {
            item.refusal = fmt::format("what was removed would replace {}", item.removed.string());
        }
    }
}

} // namespace

BatchPlan planBatch(const BatchLayout& layout) {
    if (!layout.format.empty() && writableFormat(fs::path("image").replace_extension(layout.format)) == nullptr) {
        throw InvalidOption(fmt::format("format must be {}, not {}", writableExtensions(), layout.format));
    }
    if (layout.suffix.find('/') != std::string::npos) {
        throw InvalidOption("the suffix is part of a file's name, and cannot hold a /");
    }
    if (layout.output.empty()) {
        throw InvalidOption("the output needs a name");
    }
    BatchPlan plan;
    plan.toFolder = layout.inputs.size() != 1 || isFolder(layout.inputs.front()) || isFolder(layout.output) ||
                    !layout.output.has_filename();
    if (plan.toFolder) {
        std::error_code unreadable;
        if (fs::exists(layout.output, unreadable) && !isFolder(layout.output)) {
            throw Error(fmt::format("{} is a file, but several results need a folder", layout.output.string()));
        }
        Planner planner(layout);
        for (const fs::path& input : layout.inputs) {
            if (isFolder(input)) {
                planner.addFolder(input, layout.output);
            } else {
                planner.addFile(input, layout.output);
            }
        }
        plan.items = std::move(planner.items);
        keepRawTwinsApart(plan.items);
        if (!layout.overwrite || !layout.suffix.empty()) {
            exemptOwnOutputs(plan.items, layout);
        }
    } else if (!layout.suffix.empty()) {
        throw InvalidOption(fmt::format("suffix is for folders; end {} in / to make it one", layout.output.string()));
    } else if (!layout.format.empty() && lowerCaseExtension(layout.output) !=
                                             lowerCaseExtension(fs::path("image").replace_extension(layout.format))) {
        throw InvalidOption(
            fmt::format("format is for folders; end {0} in / to make it one, or give it the extension {1}",
                        layout.output.string(), layout.format));
    } else {
        plan.items.push_back({layout.inputs.front(), layout.output, {}});
    }
    if (std::ranges::all_of(plan.items, [](const BatchItem& item) { return item.output.empty(); })) {
        if (!plan.items.empty()) {
            throw Error("found no image files that can be read; " + plan.items.front().exemption);
        }
        throw Error(layout.recursive ? "found no image files" : "found no image files (subfolders were not searched)");
    }
    refuseClashes(plan.items, layout.overwrite);
    if (!layout.removed.empty()) {
        placeRemovedParts(plan, layout);
    }
    return plan;
}

} // namespace patchlab
