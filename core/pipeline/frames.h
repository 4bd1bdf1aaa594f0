#pragma once

#include "core/image/image.h"
#include "core/image/stack_axes.h"

namespace patchlab {

/// Pages with named axes. They are read when they are needed and only the latest are kept, so a stack of any length
/// takes the same memory. Copies share those, and so may threads.
class Frames {
public:
    /// It is called from one thread at a time.
    using Reader = std::function<Image(int page, const Progress& progress)>;

    explicit Frames(std::shared_ptr<const Image> picture);
    /// `axes` is empty if the meaning of the pages is unknown.
    Frames(int pageCount, StackAxes axes, Reader read);

    [[nodiscard]] int pageCount() const { return pageCount_; }
    [[nodiscard]] const StackAxes& axes() const { return axes_; }
    /// From then on, the last `keep` pages are kept.
    /// @throws InvalidOption if there is no such page.
    [[nodiscard]] std::shared_ptr<const Image> page(int index, const Progress& progress = {}, int keep = 0) const;
    /// For one look at a page out of turn, which displaces none of those that are kept.
    [[nodiscard]] std::shared_ptr<const Image> peek(int index, const Progress& progress = {}) const;
    /// Gives a page away, and reads it again if it is asked for later. Null for a picture that was not read here.
    [[nodiscard]] std::shared_ptr<Image> take(int index, const Progress& progress = {}) const;

    /// The most samples that are read together for the sake of a spectrum: a gigabyte.
    std::size_t roomForBands = std::size_t{1} << 28U;

private:
    struct Cache;

    int pageCount_ = 1;
    StackAxes axes_;
    std::shared_ptr<Cache> cache_;
};

struct Series;
/// With several `channels`, those are pages too, and change fastest.
[[nodiscard]] Frames framesOf(const Series& series, int channels = 1);

} // namespace patchlab
