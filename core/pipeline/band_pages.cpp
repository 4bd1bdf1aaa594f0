#include "core/pipeline/band_pages.h"

#include "core/image/planes.h"
#include "core/pipeline/neighbours.h"
#include "core/support/error.h"

namespace patchlab {
namespace {

std::size_t channelAxisOf(const StackAxes& axes) {
    return std::ranges::find(axes.list(), AxisKind::Channel, &StackAxis::kind) - axes.list().begin();
}

/// How many pages lie from one band to the next, and how many bands there are.
std::pair<int, int> bandStepOf(const StackAxes& axes) {
    const std::size_t axis = channelAxisOf(axes);
    return {axes.pageWith(0, axis, 1), axes.list()[axis].size};
}

} // namespace

std::optional<Frames> bandsAsChannels(const Frames& frames, const DenoiseOptions& options) {
    constexpr std::size_t mostSamples = std::size_t{1} << 28U; // A gigabyte.
    std::vector<StackAxis> axes = frames.axes().list();
    const std::size_t axis = channelAxisOf(frames.axes());
    if (axis == axes.size() || frames.axes().doubted || axes[axis].size < fewestBands || axes[axis].size > mostBands ||
        options.channels != Channels::Auto || options.strength == 0 || options.noiseProfile || options.mask.any()) {
        return std::nullopt;
    }
    const int stride = bandStepOf(frames.axes()).first;
    const int bands = axes[axis].size;
    const int count = frames.pageCount() / bands;
    const std::shared_ptr<const Image> first = frames.page(0);
    if (first->channels() > 1 || first->pixelCount() * bands * std::min(count, 2 * framesEachSide + 1) > mostSamples) {
        return std::nullopt;
    }
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(axis));
    StackAxes others(axes, count);
    others.sliceStep = frames.axes().sliceStep;
    return Frames(count, others, [frames, first, stride, bands](int page, const Progress& progress) {
        Image all(first->width(), first->height(), bands, first->info());
        for (int band = 0; band < bands; ++band) {
            const auto one =
                likened(frames.peek((page / stride * bands + band) * stride + page % stride, progress), *first, {});
            if (!one) {
                throw Error("the channels differ in size or type; keep them separate");
            }
            asMat(*one, 0).copyTo(asMat(all, band));
        }
        return all;
    });
}

BandPlace bandPlaceOf(const Frames& frames, int page) {
    const auto [stride, bands] = bandStepOf(frames.axes());
    return {page / stride / bands * stride + page % stride, page / stride % bands};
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
