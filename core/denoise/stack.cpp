#include "core/denoise/stack.h"

#include "core/image/mask_editing.h"
#include "core/image/patch_shape.h"
#include "core/image/planes.h"
#include "core/noise/frame_differences.h"
#include "core/support/error.h"

#include <fmt/format.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace patchlab {
namespace {

/// Under `pages`, whatever is no channel counts as time.
StackAxes axesFor(const Stack& stack, Across across) {
    std::vector<StackAxis> axes = stack.axes.list();
    if (across == Across::Pages && axes.empty()) {
        axes = {{AxisKind::Other, stack.pageCount}};
    }
    const auto named = [](const StackAxis& axis) {
        return axis.kind == AxisKind::Time || axis.kind == AxisKind::Depth;
    };
    if (const auto unnamed = std::ranges::find(axes, AxisKind::Other, &StackAxis::kind);
        across == Across::Pages && unnamed != axes.end() && std::ranges::none_of(axes, named)) {
        unnamed->kind = AxisKind::Time;
    }
    return across == Across::None ? StackAxes() : StackAxes(axes, stack.pageCount);
}

constexpr int framesEachSide = 5;

/// In time, unless that is too short for a window and depth is longer.
std::vector<int> lineOf(const StackAxes& axes, int page) {
    std::vector<int> time = axes.pagesAlong(page, {AxisKind::Time});
    std::vector<int> depth = axes.pagesAlong(page, {AxisKind::Depth});
    return std::ssize(time) > framesEachSide || time.size() >= depth.size() ? std::move(time) : std::move(depth);
}

/// Up to `count` pages of that line, with `page` as near their middle as can be.
std::vector<int> pagesAround(const StackAxes& axes, int page, std::ptrdiff_t count) {
    const std::vector<int> line = lineOf(axes, page);
    count = std::min(count, std::ssize(line));
    const auto first =
        line.begin() + std::clamp<std::ptrdiff_t>(std::ranges::find(line, page) - line.begin() - count / 2, 0,
                                                  std::ssize(line) - count);
    return {first, first + count};
}

bool areAlike(const Image& first, const Image& second) {
    const auto traits = [](const Image& image) {
        const ImageInfo& info = image.info();
        return std::tuple(image.bounds(), image.channels(), info.sampleType, info.peak, info.rgb, info.orientation);
    };
    return traits(first) == traits(second);
}

/// In the units of `like`, whose offset may be another.
Image inUnitsOf(Image frame, const Image& like) {
    if (const double shift = frame.info().offset - like.info().offset; shift != 0) {
        for (int channel = 0; channel < frame.pictureChannels(); ++channel) {
            asMat(frame, channel) += shift;
        }
    }
    return frame;
}

/// Bands from frames throughout a series, one below the other, and the same bands of each one's next frame. Large
/// frames each give another band, so that together they cover the field.
std::array<Image, 2> collagesOf(const Stack& stack, std::span<const int> series, const Image& like, bool wholeFrames,
                                const Progress& progress) {
    constexpr int pixels = 1'200'000;
    constexpr int mostFrames = 16;
    constexpr int alignment = 8; // Keeps a mosaic's cells and a JPEG's blocks in step.
    constexpr int leastBand = 128;
    const int count = std::min(mostFrames, static_cast<int>(series.size()));
    const int usable = like.height() >= alignment ? like.height() / alignment * alignment : like.height();
    const int band = wholeFrames
                         ? like.height()
                         : std::min(usable, std::max(leastBand, pixels / count / like.width() / alignment * alignment));
    const int bands = wholeFrames ? 1 : count;
    std::array collages{Image(like.width(), band * bands, like.channels(), like.info()), Image()};
    collages[1] = collages[0];
    for (int index = 0; index < bands; ++index) {
        const int page = series[(2 * index + 1) * series.size() / (2 * bands)];
        const std::vector<int> pair = pagesAround(stack.axes, page, 2);
        const int top = (like.height() - band) * index / std::max(1, bands - 1) / alignment * alignment;
        for (std::size_t side = 0; side < 2; ++side) {
            progress.throwIfStopped();
            const Image frame = inUnitsOf(stack.read(pair.at(side), progress), like);
            for (int channel = 0; channel < like.channels(); ++channel) {
                cv::Mat1f target = asMat(collages.at(side), channel).rowRange(index * band, (index + 1) * band);
                asMat(areAlike(frame, like) ? frame : like, channel).rowRange(top, top + band).copyTo(target);
            }
        }
    }
    return collages;
}

NoiseModel measureAcross(const Image& frames, const Image& next, const DenoiseOptions& options,
                         const Progress& progress) {
    const ImageNoise noise = noiseOf(frames, options, progress);
    return options.noiseRegion ? noise.model : boundedByDifferences(noise.model, noise.subject, frames, next);
}

} // namespace

StackDenoiser::StackDenoiser(Stack stack, DenoiseOptions options)
    : stack_(std::move(stack)), options_(std::move(options)) {
    stack_.axes = axesFor(stack_, options_.across);
    if (options_.mask.any()) {
        stack_.read = [read = stack_.read, mask = options_.mask](int page, const Progress& progress) {
            return withGaps(read(page, progress), mask);
        };
    }
}

DenoiseOptions StackDenoiser::sharedOptions(int page, const Image& image, const Progress& progress) {
    const std::vector<int> series = stack_.axes.pagesAlong(page, {AxisKind::Time, AxisKind::Depth});
    const Image first = series.front() == page ? image : stack_.read(series.front(), progress);
    DenoiseOptions options = options_;
    if (!areAlike(first, image)) {
        return options;
    }
    const bool measured = !options.sigma && !options.camera && !options.noiseProfile;
    const std::scoped_lock lock(mutex_);
    if (!shared_.contains(series.front())) {
        const auto [frames, next] = collagesOf(stack_, series, first, options.noiseRegion.has_value(), progress);
        DenoiseOptions planning = options;
        planning.mask = {};
        if (measured && !options.noiseRegion) {
            planning.noiseProfile = measureAcross(frames, next, options, progress.part(0, measuringShare));
        }
        const DenoisePlan plan = planDenoising(frames, planning, progress.part(measuringShare, 1));
        shared_[series.front()] = {plan.noise.model, plan.dictionary};
    }
    const auto& [model, dictionary] = shared_.at(series.front());
    options.dictionary = dictionary;
    options.noiseRegion.reset();
    if (measured) {
        options.noiseProfile = withOffset(model, image.info().offset);
    }
    return options;
}

DenoisePlan StackDenoiser::plan(int page, const Image& image, const Progress& progress) {
    const std::vector<int> window = pagesAround(stack_.axes, page, 2 * framesEachSide + 1);
    if (window.size() == 1 || options_.strength == 0) {
        return planDenoising(image, options_, progress);
    }
    const DenoiseOptions shared = sharedOptions(page, image, progress);
    // The shared model is not checked against this frame's range, as a profile would be: a frame may be dark.
    DenoisePlan plan{shared.noiseProfile == options_.noiseProfile
                         ? noiseAroundMask(image, shared, progress.silent())
                         : noiseWith(image, *shared.noiseProfile, progress.silent())};
    const auto own = std::ranges::find(window, page);
    for (const int& other : window) {
        progress.throwIfStopped();
        if (Image frame = other == page || std::abs(&other - &*own) > framesEachSide
                              ? Image()
                              : inUnitsOf(stack_.read(other, progress), image);
            areAlike(frame, image)) {
            // A repeated frame brings no fresh noise.
            if (std::memcmp(frame.samples().data(), image.samples().data(), image.samples().size_bytes()) != 0) {
                std::vector<Image>& side = plan.neighbours.at(other < page ? 0 : 1);
                side.insert(other < page ? side.begin() : side.end(), std::move(frame));
            }
        }
    }
    return completePlan(image, std::move(plan), shared, progress.silent());
}

DenoiseResult StackDenoiser::denoise(int page, const Image& image, const DenoiseOptions& options,
                                     const Progress& progress) {
#ifdef __GLIBC__
    // Aligned blocks leave slivers that keep freed memory from being reused, a megabyte with every frame.
    malloc_trim(0);
#endif
    const double planning = planningShare(image);
    return denoiseAsPlanned(image, plan(page, image, progress.part(0, planning)), options, progress.part(planning, 1));
}

NoiseModel measureSeries(const Stack& stack, const NoiseOptions& options, const Progress& progress) {
    const std::vector<int> series = stack.axes.pagesAlong(0, {AxisKind::Time, AxisKind::Depth});
    const auto [frames, next] =
        collagesOf(stack, series, stack.read(0, progress), options.region.has_value(), progress);
    return measureAcross(frames, next, {.channels = options.channels, .noiseRegion = options.region}, progress);
}

std::vector<int> lineThrough(const Stack& stack, int page) {
    return lineOf(axesFor(stack, Across::Pages), page);
}

Image spaceTimeVolume(const Stack& stack, int page, const Progress& progress) {
    const std::vector<int> pages = pagesAround(axesFor(stack, Across::Pages), page, PatchShape::frames);
    const Image middle = stack.read(page, progress);
    Image volume(middle.width(), middle.height(), PatchShape::frames, {middle.info().sampleType, middle.info().peak});
    for (int index = 0; index < PatchShape::frames; ++index) {
        const Image frame = index < std::ssize(pages) ? inUnitsOf(stack.read(pages[index], progress), middle) : Image();
        if (!areAlike(frame, middle)) {
            throw Error(
                fmt::format("space-time atoms need a stack of {} or more frames of one size", PatchShape::frames));
        }
        asMat(brightnessPlanes(frame, frame.bounds()).front()).copyTo(asMat(volume, index));
    }
    return volume;
}

} // namespace patchlab
