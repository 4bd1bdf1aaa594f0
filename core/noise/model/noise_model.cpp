#include "core/noise/noise_model.h"

#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/noise/levels.h"
#include "core/noise/model/channel_groups.h"
#include "core/noise/model/spectrum.h"
#include "core/support/validation.h"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numeric>
#include <utility>

namespace patchlab {
namespace {

/// The largest level and deviation whose squares leave room in a double's sums.
constexpr double largestValue = 1e36;

void validateChannel(const ChannelNoise& noise) {
    constexpr std::size_t mostPoints = 256;
    requireInRange("the number of points on a noise curve", noise.curve.size(), 1, mostPoints);
    for (const NoisePoint& point : noise.curve) {
        requireInRange("a noise curve's level", point.level, -largestValue, largestValue);
        requireInRange("a noise curve's sigma", point.sigma, 0, largestValue);
    }
    if (std::ranges::adjacent_find(noise.curve, std::greater_equal(), &NoisePoint::level) != noise.curve.end()) {
        throw InvalidOption("a noise curve's levels must rise");
    }
    if (!noise.spectrum2d.empty() && noise.spectrum2d.size() != Spectrum::gridSize) {
        throw InvalidOption(fmt::format("a two-dimensional spectrum must have {} values", Spectrum::gridSize));
    }
    for (const std::span<const double> amplitudes : {std::span<const double>(noise.spectrum), {noise.spectrum2d}}) {
        for (const double amplitude : amplitudes) {
            requireInRange("a noise spectrum's value", amplitude, 1e-4, 1e4);
        }
    }
    requireInRange("a colour's tone", noise.tone, 0.01, 100);
    for (const float factor : noise.field.values()) {
        requireInRange("a noise field's value", factor, 1e-4F, 1e4F);
    }
    for (const std::optional<double>& limit : {noise.black, noise.ceiling}) {
        requireInRange("the level at which noise is cut off", limit.value_or(0), -largestValue, largestValue);
    }
}

std::string_view trendOf(const std::vector<NoisePoint>& curve) {
    constexpr double notable = 1.2;
    const auto [least, most] = std::ranges::minmax(curve, {}, &NoisePoint::sigma);
    if (most.sigma <= notable * least.sigma) {
        return "";
    }
    // A curve that ends nearer its peak than its trough, on a scale of ratios, has that trend.
    const auto high = [middle = least.sigma * most.sigma](const NoisePoint& end) {
        return end.sigma * end.sigma > middle;
    };
    if (high(curve.front()) == high(curve.back())) {
        return " that varies with brightness";
    }
    return high(curve.back()) ? " that grows with brightness" : " that falls with brightness";
}

std::string_view kindOf(std::span<const ChannelNoise> planes) {
    if (const Spectrum spectrum(planes.front()); !spectrum.grid.empty()) {
        constexpr double fine = 0.4;
        return powerAt(spectrum, 0, fine, 0) < powerAt(spectrum, 0, 0, fine) ? "noise drawn out along the rows"
                                                                             : "noise drawn out along the columns";
    }
    return std::ranges::any_of(planes, isCorrelated, &ChannelNoise::spectrum) ? "spatially correlated noise"
                                                                              : "white noise";
}

std::string_view stripesOf(const NoiseModel& model) {
    const auto any = [&](auto stripes) {
        return std::ranges::any_of(model.channels, [&](const ChannelNoise& one) { return !(one.*stripes).empty(); });
    };
    constexpr std::array words{"", ", with striped rows", ", with striped columns", ", with striped rows and columns"};
    return words.at((any(&ChannelNoise::rowStripes) ? 1 : 0) + (any(&ChannelNoise::columnStripes) ? 2 : 0));
}

} // namespace

double sigmaAt(const ChannelNoise& noise, double level) {
    const std::vector<NoisePoint>& curve = noise.curve;
    if (curve.size() == 1 || level <= curve.front().level) {
        return curve.front().sigma;
    }
    const auto upper = std::ranges::lower_bound(curve.begin() + 1, curve.end() - 1, level, {}, &NoisePoint::level);
    const NoisePoint& lower = upper[-1];
    const double share = (level - lower.level) / (upper->level - lower.level);
    return std::sqrt(std::lerp(lower.sigma * lower.sigma, upper->sigma * upper->sigma,
                               upper->sigma > lower.sigma ? share : std::min(share, 1.0)));
}

double overallSigma(const NoiseModel& model, const Image& image) {
    double variance = 0;
    for (int channel = 0; channel < std::ssize(model.channels); ++channel) {
        const ChannelNoise& noise = model.channels[channel];
        // A mosaic's sites are not told apart here: one sensor has one curve.
        const std::vector<float> values = sampleValues(image, model.mosaic ? 0 : channel);
        double sum = 0;
        for (const float value : values) {
            sum += std::pow(sigmaAt(noise, value), 2);
        }
        if (const std::span<const float> factors = noise.field.values(); !factors.empty()) {
            sum *= std::inner_product(factors.begin(), factors.end(), factors.begin(), 0.0) /
                   static_cast<double>(factors.size());
        }
        variance += values.empty() ? 0 : sum / static_cast<double>(values.size());
    }
    return std::sqrt(variance / static_cast<double>(model.channels.size()));
}

Image noiseMapOf(const NoiseModel& model, const Image& image) {
    Image map(image.width(), image.height(), 1, {.orientation = image.info().orientation});
    const int count = image.pictureChannels();
    const NoiseModel shifted = withOffset(model, image.info().offset);
    for (int channel = 0; channel < count; ++channel) {
        const ChannelNoise& noise = shifted.channels.at(channel);
        Grid levels = finitePlane(image, channel, image.bounds());
        cv::blur(asMat(levels), asMat(levels), model.mosaic ? cv::Size(1, 1) : cv::Size(5, 5));
        forEachSlab(map.height(), {}, [&](cv::Range slab) {
            for (int y = slab.start; y < slab.end; ++y) {
                for (int x = 0; x < map.width(); ++x) {
                    const double sigma = sigmaAt(noise, levels.row(y)[x]) * noise.field.at(x, y, map.bounds());
                    map.at(x, y) = static_cast<float>(std::hypot(map.at(x, y), sigma / std::sqrt(count)));
                }
            }
        });
    }
    return map;
}

NoiseModel withOffset(NoiseModel model, double offset) {
    const double shift = std::exchange(model.offset, offset) - offset;
    for (ChannelNoise& channel : model.channels) {
        for (NoisePoint& point : channel.curve) {
            point.level += shift;
        }
        for (std::optional<double>* limit : {&channel.black, &channel.ceiling}) {
            *limit = *limit ? std::optional(**limit + shift) : std::nullopt;
        }
    }
    return model;
}

std::string describe(const NoiseModel& model) {
    const std::vector<ChannelGroup> groups = noisyGroups(model);
    if (groups.empty()) {
        return fmt::format("no measurable noise{}", stripesOf(model));
    }
    const auto strength = [&](ChannelGroup group) {
        return std::ranges::max(model.channels[group.first].curve, {}, &NoisePoint::sigma).sigma;
    };
    const std::span noisiest = std::ranges::max(groups, {}, strength).of(model.channels);
    const std::array<std::pair<bool, std::string_view>, 5> traits{
        {{!noisiest.front().field.empty(), ", stronger in some places"},
         {model.staying > 0, ", partly the same from frame to frame"},
         {model.quantised, ", with JPEG's artefacts"},
         {model.enlargement != Enlargement::None, ", enlarged"},
         {model.mosaic, ", on a colour mosaic"}}};
    std::string words = fmt::format("{}{}{}", kindOf(noisiest), trendOf(noisiest.front().curve), stripesOf(model));
    for (const auto& [holds, trait] : traits) {
        words += holds ? trait : "";
    }
    return words;
}

void validate(const NoiseModel& model) {
    const std::size_t count = model.channels.size();
    if (count == 0 || (model.colour && count < 3) || (model.mosaic && (count != 4 || model.colour))) {
        throw InvalidOption(fmt::format("{} cannot have {} channels",
                                        model.mosaic   ? "a mosaic"
                                        : model.colour ? "colour"
                                                       : "a noise model",
                                        count));
    }
    if (model.mosaic && model.enlargement != Enlargement::None) {
        throw InvalidOption("a mosaic cannot be enlarged");
    }
    requireInRange("a noise model's offset", model.offset, -largestValue, largestValue);
    requireInRange("the share of the noise that stays", model.staying, 0, 1);
    std::ranges::for_each(model.channels, validateChannel);
}

} // namespace patchlab
