#include "core/pipeline/stages.h"

#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/orientation.h"
#include "core/image/planes.h"
#include "core/noise/bayer.h"
#include "core/repair/stripes.h"

namespace patchlab {
namespace {

/// For the rows and the columns as they are stored. Without a value, it is for the evidence to say.
using Directions = std::array<std::optional<bool>, 2>;

Directions directionsFor(const Page& page, const DenoiseOptions& options) {
    if (options.stripes != Stripes::Auto) {
        const bool rows = options.stripes == Stripes::Rows || options.stripes == Stripes::Both;
        const bool columns = options.stripes == Stripes::Columns || options.stripes == Stripes::Both;
        return orientationOf(page.image->info().orientation).transposes ? Directions{columns, rows}
                                                                        : Directions{rows, columns};
    }
    if (!isMeasured(options)) {
        return {false, false};
    }
    if (!page.series) {
        return {};
    }
    const auto found = [&](auto stripes) {
        return std::ranges::any_of(page.series->model.channels,
                                   [&](const ChannelNoise& one) { return !(one.*stripes).empty(); });
    };
    return {found(&ChannelNoise::rowStripes), found(&ChannelNoise::columnStripes)};
}

Lines linesOf(const Image& image, const NoiseSubject& subject, int channel, bool columns) {
    const Levels& levels = subject.levels()[channel];
    // A hot pixel would leave the other values no digits.
    const double margin = 10 * levels.spread();
    return {asMat(image, channel), columns, std::max(levels.lowest, levels.usualLow - margin),
            std::min(levels.highest, levels.usualHigh + margin)};
}

/// What has no data becomes NaN.
Image withAllGaps(const Image& image, const Mask& mask, const Mask& padding) {
    Image copy = withGaps(withGaps(image, mask), padding);
    for (int channel = 0; channel < copy.pictureChannels(); ++channel) {
        asMat(copy, channel).setTo(NAN, gapsOf(image, channel, image.bounds()));
    }
    return copy;
}

/// A few channels speak for all.
bool showsStripes(const Image& image, const NoiseSubject& subject, bool columns) {
    constexpr int mostVotes = 3;
    const Image& channels = subject.channelsOf(image);
    const int votes = image.info().rgb ? 1 : std::min(mostVotes, channels.pictureChannels());
    int striped = 0;
    for (int vote = 0; vote < votes; ++vote) {
        const int channel = image.info().rgb ? 1 : vote * channels.pictureChannels() / votes;
        striped += areStriped(linesOf(channels, subject, channel, columns)) ? 1 : 0;
    }
    return 2 * striped > votes;
}

/// Replaces the picture. `holed` is the same with its gaps.
StripeOffsets unstripe(std::shared_ptr<const Image>& picture, Image holed, bool mosaic, const Directions& directions,
                       const Progress& progress) {
    const NoiseSubject subject(holed, mosaic, progress);
    std::optional<Image> sites = mosaic ? std::optional(subject.channelsOf(holed)) : std::nullopt;
    const Image& channels = sites ? *sites : holed;
    StripeOffsets offsets(channels.pictureChannels());
    for (int index = 0; index < 2 * channels.pictureChannels(); ++index) {
        progress.throwIfStopped();
        if (const int columns = 1 - index % 2, channel = index / 2; directions.at(columns) == true) {
            offsets[channel].at(columns) = removeStripes(linesOf(channels, subject, channel, columns == 1)).offsets;
        }
    }
    if (sites) {
        joinMosaic(*sites, holed.bounds(), holed);
    }
    std::ranges::transform(holed.samples(), picture->samples(), holed.samples().begin(),
                           [](float mended, float original) { return std::isnan(mended) ? original : mended; });
    picture = std::make_shared<const Image>(std::move(holed));
    return offsets;
}

} // namespace

/// Comes before the noise is measured, since the meters would take stripes for the scene's texture.
void unstripeStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    requireSuitable(page.mask, *page.image);
    if (options.strength == 0) {
        return;
    }
    const EdgeAreas areas = edgeAreasOf(*page.imageWithGaps());
    page.padding = areas.padding;
    page.highlights = areas.highlights;
    Directions directions = directionsFor(page, options);
    if (directions == Directions{false, false}) {
        return;
    }
    const std::shared_ptr<const Image> holed = page.imageWithGaps();
    const bool mosaic = isMosaic(*holed);
    page.stripesArePlain = options.stripes == Stripes::Auto;
    if (!directions[0].has_value() || !page.stripesArePlain) {
        const NoiseSubject subject(*holed, mosaic, progress.silent());
        const Directions shown{showsStripes(*holed, subject, false), showsStripes(*holed, subject, true)};
        directions = directions[0].has_value() ? directions : subject.xTrans() ? Directions{false, false} : shown;
        page.stripesArePlain =
            directions != Directions{false, false} && (shown[0] >= directions[0] && shown[1] >= directions[1]);
        if (directions == Directions{false, false}) {
            return;
        }
    }
    const auto mend = [&](std::shared_ptr<const Image>& frame, const Mask& mask) {
        return unstripe(frame, withAllGaps(*frame, mask, page.padding), mosaic, directions, progress.silent());
    };
    Image taken = *page.image;
    page.stripes = mend(page.image, page.mask);
    std::ranges::transform(taken.samples(), page.image->samples(), taken.samples().begin(),
                           [](float before, float after) { return std::isfinite(before) ? before - after : 0; });
    page.stripePart = std::make_shared<const Image>(std::move(taken));
    for (auto& side : page.neighbours) {
        std::ranges::for_each(side, [&](std::shared_ptr<const Image>& frame) { mend(frame, {}); });
    }
}

} // namespace patchlab
