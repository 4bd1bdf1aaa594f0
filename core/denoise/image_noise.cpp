#include "core/denoise/image_noise.h"

#include "core/noise/bayer.h"
#include "core/noise/estimate.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/transform/enlargement.h"
#include "core/noise/transform/stabiliser.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab {
namespace {

/// The camera's constants are in the file's units, which the samples may be shifted or inverted from.
std::vector<NoisePoint> curveOf(const CameraNoise& camera, const Levels& levels, const ImageInfo& info) {
    const double black = (info.invertedFrom ? *info.invertedFrom - camera.offset : camera.offset) - info.offset;
    if (camera.gain == 0) {
        return {{black, camera.readNoise}};
    }
    const double rise = std::max(info.invertedFrom ? black - levels.lowest : levels.highest - black,
                                 std::abs(camera.offset - info.offset) + camera.gain);
    const NoisePoint dark{black, camera.readNoise};
    const NoisePoint bright{info.invertedFrom ? black - rise : black + rise,
                            std::sqrt(camera.gain * rise + camera.readNoise * camera.readNoise)};
    return info.invertedFrom ? std::vector{bright, dark} : std::vector{dark, bright};
}

/// Files of floats state no range, so their values must at least be of the profile's size.
void requireSameRange(const NoiseModel& profile, const Image& image, std::span<const Levels> levels) {
    if (const std::optional<float> peak = image.info().peak; peak && profile.peak) {
        if (*peak != *profile.peak) {
            throw Error(fmt::format("the noise profile was made for the range 0 to {:g}, and the image's is 0 to {:g}",
                                    *profile.peak, *peak));
        }
        return;
    }
    double made = 0;
    double found = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        for (const NoisePoint& point : profile.channels[i].curve) {
            made = std::max(made, std::abs(point.level + profile.offset) + 2 * point.sigma);
        }
        found = std::max(
            {found, std::abs(levels[i].usualLow + profile.offset), std::abs(levels[i].usualHigh + profile.offset)});
    }
    constexpr double otherUnits = 50; // Well below the 255 between the usual scales, and above a change of exposure.
    if (made > 0 && found > 0 && std::max(made / found, found / made) > otherUnits) {
        throw Error(fmt::format("the noise profile was made for another range: values up to about {:.3g}, "
                                "where the image's reach {:.3g}",
                                made, found));
    }
}

NoiseModel suitedProfile(NoiseModel profile, const Image& image, const NoiseSubject& subject,
                         const DenoiseOptions& options) {
    const Channels channels = options.channels;
    const Psf* psf = std::get_if<Psf>(&options.psf);
    // Under a blur with depth the channels are the slices of a volume, and one profile serves all.
    const bool slices = !image.info().rgb && (options.optics || (psf != nullptr && psf->depth() > 1));
    const int count = profile.mosaic ? 1 : static_cast<int>(profile.channels.size());
    if (count != image.pictureChannels() && !(count == 1 && slices)) {
        throw Error(fmt::format("the noise profile was made for {} channel{}, and the image has {}", count,
                                count == 1 ? "" : "s", image.pictureChannels()));
    }
    if (channels != Channels::Auto && profile.colour != (channels == Channels::Colour)) {
        throw Error(fmt::format("the noise profile was made for {} channels; measure it again with the same choice",
                                profile.colour ? "colour" : "separate"));
    }
    // A dark frame does not show its mosaic, but its noise is that of every site.
    profile.mosaic = subject.mosaic();
    profile.enlargement = subject.enlargement();
    profile.channels.resize(subject.levels().size(), ChannelNoise(profile.channels.front()));
    requireSameRange(profile, image, subject.levels());
    for (ChannelNoise& channel : profile.channels) {
        channel.rowStripes = channel.columnStripes = {};
    }
    return profile;
}

/// The curve is for the noisy places, but not for the few with which a map marks bad pixels.
ChannelNoise noiseOfMap(const NoiseMap& map, const Image& image) {
    if (map.columns() != image.width() || map.rows() != image.height()) {
        throw Error(fmt::format("the noise map is {}×{}, and the image is {}×{}", map.columns(), map.rows(),
                                image.width(), image.height()));
    }
    std::vector<float> factors(map.values().begin(), map.values().end());
    const float strong = quantile(factors, 0.99);
    const float sigma = strong > 0 ? strong : std::ranges::max(factors);
    constexpr float weakest = 1e-3F;
    constexpr float strongest = 4;
    for (float& factor : factors) {
        factor = sigma > 0 ? std::clamp(factor / sigma, weakest, strongest) : 1;
    }
    return {.curve = {{0, sigma}}, .field = {map.columns(), map.rows(), std::move(factors)}};
}

NoiseModel modelOf(const Image& image, const NoiseSubject& subject, const DenoiseOptions& options,
                   const Progress& progress, const Image* next) {
    if (options.noiseProfile) {
        return suitedProfile(withOffset(*options.noiseProfile, image.info().offset), image, subject, options);
    }
    if (!options.noiseMap.empty()) {
        NoiseModel model = blankModel(image, subject, options.channels);
        std::ranges::fill(model.channels, noiseOfMap(options.noiseMap, image));
        return model;
    }
    if (!options.sigma && !options.camera) {
        return measureNoise(image, subject, {options.noiseRegion, options.channels}, progress, next);
    }
    NoiseModel model = blankModel(image, subject, options.channels);
    CameraNoise camera = options.camera.value_or(CameraNoise{.readNoise = options.sigma.value_or(0)});
    for (std::size_t i = 0; i < model.channels.size(); ++i) {
        model.channels[i].curve = options.camera ? curveOf(camera, subject.levels()[i], image.info())
                                                 : std::vector{NoisePoint{0, camera.readNoise}};
    }
    return model;
}

} // namespace

std::vector<ChannelGroup> ImageNoise::groups() const {
    std::vector<ChannelGroup> found = noisyGroups(model);
    std::erase_if(found,
                  [&](ChannelGroup group) { return subject.greyAsColour() && group.first > 0 && group.first < 3; });
    return found;
}

Stabiliser ImageNoise::stabiliser(ChannelGroup group) const {
    if (!weights.empty()) {
        std::vector<ChannelNoise> even(group.count);
        std::ranges::transform(group.of(weights), even.begin(),
                               [](double weight) { return ChannelNoise{{{0, weight}}}; });
        return {group, even, group.of(subject.levels())};
    }
    return {group, group.of(model.channels), group.of(subject.levels())};
}

Grid ImageNoise::fieldIn(ChannelGroup group, const Region& region, const Region& picture) const {
    const std::span channels = group.of(model.channels);
    // One band's field does not speak for a spectrum.
    const bool even = std::ranges::any_of(channels, &NoiseMap::empty, &ChannelNoise::field);
    Grid factors = even ? Grid() : Grid(region.height, region.width);
    for (int y = 0; y < factors.rows(); ++y) {
        for (int x = 0; x < region.width; ++x) {
            factors.row(y)[x] = channels.front().field.at(region.x + x, region.y + y, picture);
        }
    }
    return factors;
}

ImageNoise noiseWith(const Image& image, NoiseModel model, const Progress& progress) {
    NoiseSubject subject(image, model.mosaic, progress, model.enlargement);
    const double sigma = overallSigma(model, image);
    return {std::move(subject), std::move(model), sigma};
}

ImageNoise noiseOf(const Image& image, const DenoiseOptions& options, const Progress& progress, const Image* next) {
    const bool toldMosaic = options.noiseProfile && options.noiseProfile->mosaic && image.channels() == 1;
    const bool mosaic = toldMosaic || isMosaic(image);
    const Enlargement enlargement = mosaic                                        ? Enlargement::None
                                    : options.noiseProfile                        ? options.noiseProfile->enlargement
                                    : isMeasured(options) && !options.noiseRegion ? enlargementOf(image)
                                                                                  : Enlargement::None;
    NoiseSubject subject(image, mosaic, progress, enlargement);
    NoiseModel model = modelOf(image, subject, options, progress, next);
    const double sigma = options.sigma ? *options.sigma : overallSigma(model, image);
    return {std::move(subject), std::move(model), sigma};
}

} // namespace patchlab
