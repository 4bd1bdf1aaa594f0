#include "core/pipeline/neighbours.h"

#include "core/image/mask_editing.h"
#include "core/image/patch_shape.h"
#include "core/image/planes.h"
#include "core/support/error.h"

#include <fmt/format.h>
#include <map>
#include <set>

namespace patchlab {
namespace {

using SharedImage = std::shared_ptr<const Image>;

/// Where time and depth both help, the many near frames leave little for far ones to add.
PerSide<int> pagesBeside(const StackAxes& axes, int page) {
    const auto stepped = [&](int from, AxisKind kind, int steps) {
        const std::vector<int> line = from < 0 ? std::vector<int>() : axes.pagesAlong(from, {kind});
        const auto at = std::ranges::find(line, from) - line.begin() + steps;
        return at >= 0 && at < std::ssize(line) ? line[at] : -1;
    };
    const bool timed = axes.pagesAlong(page, {AxisKind::Time}).size() > 1;
    PerSide<int> sides;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const auto [time, depth, from] = sideSteps.at(side);
        const int most = !timed ? framesEachSide : depth != 0 ? timedSlices : from != 0 ? 3 : framesEachSide;
        for (int count = 1; count <= most; ++count) {
            sides.at(side).push_back(
                stepped(stepped(page, AxisKind::Time, count * time), AxisKind::Depth, from + count * depth));
        }
        std::erase(sides.at(side), -1);
    }
    return sides;
}

/// Pages are asked for in their order, so all that lie between a window's ends are needed again.
int pagesToKeep(const std::set<int>& window, const Image& image) {
    constexpr std::size_t mostSamples = std::size_t{1} << 26U; // A quarter of a gigabyte, beyond one window.
    const std::size_t between = *window.rbegin() - *window.begin() + 1;
    return static_cast<int>(std::min(between, window.size() + mostSamples / image.samples().size()) + 1);
}

} // namespace

SharedImage likened(SharedImage frame, const Image& like, const Mask& mask) {
    const double shift = frame->info().offset - like.info().offset;
    if (traitsOf(*frame) != traitsOf(like)) {
        return nullptr;
    }
    if (shift == 0 && !mask.any()) {
        return frame;
    }
    Image copy = withGaps(*frame, mask);
    for (int channel = 0; channel < copy.pictureChannels(); ++channel) {
        asMat(copy, channel) += shift;
    }
    return std::make_shared<const Image>(std::move(copy));
}

FrameTraits traitsOf(const Image& image) {
    const ImageInfo& info = image.info();
    return {image.bounds(), image.channels(), info.sampleType, info.peak, info.rgb, info.orientation};
}

StackAxes axesFor(const Frames& frames, Across across) {
    if (!frames.axes().regular() && across != Across::None) {
        return frames.axes();
    }
    std::vector<StackAxis> axes = frames.axes().list();
    if (across == Across::Pages && axes.empty()) {
        axes = {{AxisKind::Other, frames.pageCount()}};
    }
    const auto named = [](const StackAxis& axis) {
        return axis.kind == AxisKind::Time || axis.kind == AxisKind::Depth;
    };
    if (const auto unnamed = std::ranges::find(axes, AxisKind::Other, &StackAxis::kind);
        across == Across::Pages && unnamed != axes.end() && std::ranges::none_of(axes, named)) {
        unnamed->kind = AxisKind::Time;
    }
    return across == Across::None ? StackAxes() : StackAxes(axes, frames.pageCount());
}

std::vector<int> pagesAround(const StackAxes& axes, int page, std::ptrdiff_t count) {
    const std::vector<int> time = axes.pagesAlong(page, {AxisKind::Time});
    const std::vector<int> depth = axes.pagesAlong(page, {AxisKind::Depth});
    const std::vector<int>& line = std::ssize(time) > framesEachSide || time.size() >= depth.size() ? time : depth;
    count = std::min(count, std::ssize(line));
    const auto first =
        line.begin() + std::clamp<std::ptrdiff_t>(std::ranges::find(line, page) - line.begin() - count / 2, 0,
                                                  std::ssize(line) - count);
    return {first, first + count};
}

PageInput inputOf(const Pictures& pictures, const StackAxes& axes, int page, const DenoiseOptions& options,
                  const Progress& progress) {
    const Frames& frames = pictures.frames;
    PageInput input{frames.page(page, progress), pictures.maskOf(page, options.mask)};
    const std::span own = std::as_bytes(input.image->samples());
    const PerSide<int> sides = pagesBeside(axes, page);
    std::set<int> window{page};
    for (const std::vector<int>& side : sides) {
        window.insert(side.begin(), side.end());
    }
    std::map<int, SharedImage> helping;
    for (const int other : window) {
        progress.throwIfStopped();
        const SharedImage read = frames.page(other, progress, pagesToKeep(window, *input.image));
        // The page itself, or a repeated one, brings no fresh noise.
        if (other != page && !std::ranges::equal(std::as_bytes(read->samples()), own)) {
            helping[other] = likened(read, *input.image, pictures.maskOf(other, options.mask));
        }
    }
    for (std::size_t side = 0; side < sides.size(); ++side) {
        for (const int other : sides.at(side)) {
            if (helping[other]) {
                input.neighbours.at(side).push_back(helping[other]);
            }
        }
    }
    input.sliceStep = frames.axes().sliceStep;
    input.voxel = frames.axes().voxel;
    input.volume = pictures.volumes;
    const std::vector<int> channels = frames.axes().pagesAlong(page, {AxisKind::Channel});
    input.channelPage = static_cast<int>(std::ranges::find(channels, page) - channels.begin());
    input.channelPages = static_cast<int>(channels.size());
    return input;
}

Image spaceTimeVolume(const Frames& frames, int page, const Progress& progress) {
    const std::vector<int> pages = pagesAround(axesFor(frames, Across::Pages), page, PatchShape::frames);
    const SharedImage middle = frames.page(page, progress);
    Image volume(middle->width(), middle->height(), PatchShape::frames,
                 {middle->info().sampleType, middle->info().peak});
    for (int index = 0; index < PatchShape::frames; ++index) {
        const SharedImage frame =
            index < std::ssize(pages) ? likened(frames.page(pages[index], progress), *middle, {}) : nullptr;
        if (!frame) {
            throw Error(
                fmt::format("space-time atoms need a stack of {} or more frames of one size", PatchShape::frames));
        }
        asMat(brightnessPlanes(*frame, frame->bounds()).front()).copyTo(asMat(volume, index));
    }
    return volume;
}

} // namespace patchlab
