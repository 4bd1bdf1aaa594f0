#include "core/pipeline/frames.h"

#include "core/support/validation.h"

#include <tbb/task_arena.h>

#include <list>
#include <mutex>

#include <algorithm>

namespace patchlab {

struct Frames::Cache {
    Reader read;
    std::list<std::pair<int, std::shared_ptr<const Image>>> pages; ///< The last one used comes first.
    int capacity = 1;
    std::mutex mutex;

    /// While the reader waits for its own tasks, its thread must take up none that asks for the lock which it holds.
    std::shared_ptr<Image> fetch(int index, const Progress& progress) const {
        return tbb::this_task_arena::isolate([&] { return std::make_shared<Image>(read(index, progress.silent())); });
    }
};

Frames::Frames(std::shared_ptr<const Image> picture) : Frames(1, {}, {}) {
    cache_->pages.emplace_back(0, std::move(picture));
}

Frames::Frames(int pageCount, StackAxes axes, Reader read)
    : pageCount_(pageCount), axes_(std::move(axes)), cache_(std::make_shared<Cache>()) {
    cache_->read = std::move(read);
}

std::shared_ptr<const Image> Frames::page(int index, const Progress& progress, int keep) const {
    requireInRange("the page", index, 0, pageCount_ - 1);
    const std::scoped_lock lock(cache_->mutex);
    auto& pages = cache_->pages;
    cache_->capacity = std::max(cache_->capacity, keep);
    if (const auto kept = std::ranges::find(pages, index, [](const auto& entry) { return entry.first; });
        kept != pages.end()) {
        pages.splice(pages.begin(), pages, kept);
    } else {
        pages.resize(std::min<std::size_t>(pages.size(), cache_->capacity - 1));
        pages.emplace_front(index, cache_->fetch(index, progress));
    }
    return pages.front().second;
}

std::shared_ptr<const Image> Frames::peek(int index, const Progress& progress) const {
    requireInRange("the page", index, 0, pageCount_ - 1);
    const std::scoped_lock lock(cache_->mutex);
    const auto kept = std::ranges::find(cache_->pages, index, [](const auto& entry) { return entry.first; });
    return kept != cache_->pages.end() ? kept->second : cache_->fetch(index, progress);
}

std::shared_ptr<Image> Frames::take(int index, const Progress& progress) const {
    if (!cache_->read) {
        return {};
    }
    const std::shared_ptr<const Image> image = page(index, progress);
    const std::scoped_lock lock(cache_->mutex);
    cache_->pages.remove({index, image});
    return std::const_pointer_cast<Image>(image);
}

} // namespace patchlab
