#include "core/noise/estimate.h"

#include "core/image/orientation.h"
#include "core/noise/bayer.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/evidence/heard_part.h"
#include "core/noise/fit.h"
#include "core/support/error.h"

#include <fmt/format.h>

#include <utility>

namespace patchlab {
namespace {

Region checkedArea(const Region& region, const Image& image, bool mosaic) {
    const int smallestSide = (mosaic ? 4 : 2) * blockSide;
    if (std::min(region.width, region.height) < smallestSide) {
        throw InvalidOption(fmt::format("the noise region must be at least {0}×{0} pixels, not {1}×{2}", smallestSide,
                                        region.width, region.height));
    }
    const Orientation orientation = orientationOf(image.info().orientation);
    if (const Region whole = orientation.uprightBounds(image); region.x < 0 || region.y < 0 ||
                                                               region.width > whole.width - region.x ||
                                                               region.height > whole.height - region.y) {
        throw InvalidOption(fmt::format("the noise region leaves the {}×{} image", whole.width, whole.height));
    }
    const Region stored = orientation.stored(region, image);
    return mosaic ? cellsOf(stored) : stored;
}

} // namespace

NoiseModel blankModel(const Image& image, const NoiseSubject& subject, Channels channels) {
    if (channels == Channels::Colour && image.pictureChannels() < 3) {
        throw InvalidOption(fmt::format("colour needs three channels, and the image has {}", image.pictureChannels()));
    }
    const bool colour = channels == Channels::Auto ? image.info().rgb : channels == Channels::Colour;
    return {.channels = std::vector<ChannelNoise>(subject.levels().size()),
            .colour = colour && !subject.greyAsColour(),
            .mosaic = subject.mosaic(),
            .peak = image.info().peak,
            .offset = image.info().offset,
            .enlargement = subject.enlargement()};
}

NoiseModel measureNoise(const Image& image, const NoiseSubject& subject, const NoiseOptions& options,
                        const Progress& progress, const Image* next) {
    NoiseModel model = blankModel(image, subject, options.channels);
    const Image nextChannels = next != nullptr ? subject.split(*next, progress.silent()) : Image();
    NoiseSample sample{.image = &image, .subject = &subject, .next = next != nullptr ? &nextChannels : nullptr};
    if (options.region) {
        sample.plainArea = checkedArea(*options.region, image, model.mosaic);
    }
    std::optional<HeardPart> heard = heardPartOf(image, subject, options.region.has_value());
    if (!heard) {
        return fitNoise(sample, std::move(model), options.channels, progress);
    }
    if (subject.mosaic()) {
        joinMosaic(std::exchange(heard->image, image), image.bounds(), heard->image);
    }
    const NoiseSubject heardSubject(heard->image, subject.mosaic(), progress.silent());
    return fitNoise({&heard->image, &heardSubject, sample.plainArea, sample.next, heard->bridged}, std::move(model),
                    options.channels, progress);
}

} // namespace patchlab
