#include "core/pipeline/pictures.h"

#include "core/image/planes.h"
#include "core/pipeline/neighbours.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab {
namespace {

/// `order` has the pages as its frames. The result has the pictures, which lack one of the axes.
Pictures folded(const Pictures& order, std::vector<StackAxis> axes, std::ptrdiff_t axis,
                const std::shared_ptr<const Image>& first) {
    const int count = order.frames.pageCount() / order.bands;
    axes.erase(axes.begin() + axis);
    StackAxes others(axes, count);
    others.sliceStep = order.frames.axes().sliceStep;
    others.voxel = order.frames.axes().voxel;
    const auto read = [order, first](int picture, const Progress& reading) {
        Image all(first->width(), first->height(), order.bands, first->info());
        for (int band = 0; band < order.bands; ++band) {
            const auto one = likened(order.frames.peek(order.pageOf(picture, band), reading), *first, {});
            if (!one) {
                throw Error(order.volumes ? "the slices differ in size or type"
                                          : "the channels differ in size or type; keep them separate");
            }
            asMat(*one, 0).copyTo(asMat(all, band));
        }
        return all;
    };
    return {{count, others, read}, order.bands, order.stride, order.volumes};
}

} // namespace

Mask Pictures::maskOf(int picture, const Mask& mask) const {
    std::vector<Mask> masks(bands);
    for (int band = 0; band < bands; ++band) {
        masks[band] = mask.forPage(pageOf(picture, band), frames.pageCount() * bands);
    }
    return std::ranges::count(masks, masks.front()) == bands ? masks.front() : Mask::ofPages(masks);
}

std::optional<Pictures> bandsTogether(const Frames& frames, const DenoiseOptions& options, const Progress& progress) {
    std::vector<StackAxis> axes = frames.axes().list();
    const auto axis = std::ranges::find(axes, AxisKind::Channel, &StackAxis::kind);
    if (axis == axes.end() || frames.axes().doubted || axis->size < fewestBands || axis->size > mostBands ||
        options.channels != Channels::Auto || options.strength == 0 || options.noiseProfile) {
        return std::nullopt;
    }
    const Pictures order{frames, axis->size, frames.axes().pageWith(0, axis - axes.begin(), 1)};
    const int count = frames.pageCount() / order.bands;
    const std::shared_ptr<const Image> first = frames.page(0, progress);
    if (first->channels() > 1 ||
        first->pixelCount() * order.bands * std::min(count, 2 * framesEachSide + 1) > frames.roomForBands) {
        return std::nullopt;
    }
    for (int band = 1; band < order.bands; ++band) {
        if (traitsOf(*frames.peek(order.pageOf(0, band), progress)) != traitsOf(*first)) {
            return std::nullopt;
        }
    }
    return folded(order, axes, axis - axes.begin(), first);
}

std::optional<Pictures> slicesTogether(const Frames& frames, const DenoiseOptions& options, const Progress& progress) {
    const Psf* psf = std::get_if<Psf>(&options.psf);
    std::vector<StackAxis> axes = frames.axes().list();
    axes.resize(std::max<std::size_t>(1, axes.size()), {AxisKind::Other, frames.pageCount()});
    auto axis = std::ranges::find(axes, AxisKind::Depth, &StackAxis::kind);
    axis = axis == axes.end() && axes.size() == 1 && axes.front().kind == AxisKind::Other ? axes.begin() : axis;
    if ((!options.optics && (psf == nullptr || psf->depth() == 1)) || axis == axes.end() || axis->size == 1 ||
        !frames.axes().regular() || options.strength == 0) {
        return std::nullopt;
    }
    const std::shared_ptr<const Image> first = frames.page(0, progress);
    if (first->channels() > 1) {
        return std::nullopt;
    }
    if (axis->size > mostBands || first->pixelCount() * axis->size > frames.roomForBands) {
        throw Error(fmt::format(
            "a blur with depth is undone in volumes of up to {} slices and {} million voxels; crop this one", mostBands,
            frames.roomForBands / 1'000'000));
    }
    const int stride = StackAxes(axes, frames.pageCount()).pageWith(0, axis - axes.begin(), 1);
    return folded({frames, axis->size, stride, true}, axes, axis - axes.begin(), first);
}

Findings findingsOfBand(Findings all, int band, const Image& page) {
    all.model.channels = {ChannelNoise(all.model.channels.at(band))};
    all.model = withOffset(std::move(all.model), page.info().offset);
    all.sigma = overallSigma(all.model, page);
    return all;
}

DenoiseResult resultOfBand(const DenoiseResult& all, int band, const Image& page, const Region& region) {
    DenoiseResult result{findingsOfBand(all, band, page), page.cropped(region), all.audit};
    cv::add(asMat(all.image, band), all.image.info().offset - page.info().offset, asMat(result.image, 0));
    return result;
}

} // namespace patchlab
