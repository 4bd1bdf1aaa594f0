#include "core/noise/noise_model.h"

#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/noise/curve_fit.h"
#include "core/noise/spectrum_fit.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

#include <numeric>

namespace patchlab {
namespace {

/// `curves` has one for each channel but alpha. Colours are kept together if all three are noisy.
std::vector<ChannelNoise> groupChannels(const Image& image, const std::vector<NoiseCurve>& curves) {
    std::vector<ChannelNoise> parts;
    if (image.info().rgb && !hasColour(image)) {
        parts.push_back({0, 3, {curves[0]}, {{}}});
    } else if (image.info().rgb && curves[0].sigma > 0 && curves[1].sigma > 0 && curves[2].sigma > 0) {
        parts.push_back({0, 1, {curves.begin(), curves.begin() + 3}, {{}, {}, {}}});
    }
    for (int channel = parts.empty() ? 0 : 3; channel < image.pictureChannels(); ++channel) {
        parts.push_back({channel, 1, {curves[channel]}, {{}}});
    }
    return parts;
}

/// The median of a few thousand pixels: taking it away leaves float's digits for the detail.
double typicalLevel(std::span<const float> plane) {
    std::vector<float> values;
    for (std::size_t i = 0; i < plane.size(); i += plane.size() / 4093 + 1) {
        if (std::abs(plane[i]) <= largestMeasurement) {
            values.push_back(plane[i]);
        }
    }
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

/// Curves that differ would turn grey edges into coloured ones, so colours with similar noise share one.
void shareSimilarCurves(std::span<const std::vector<BlockEnergy>> blocks, std::span<NoiseCurve> curves) {
    const auto [least, most] = std::ranges::minmax(curves, {}, &NoiseCurve::sigma);
    if (most.sigma < 2.5 * least.sigma) {
        std::vector<BlockEnergy> pooled;
        for (const std::vector<BlockEnergy>& channel : blocks) {
            pooled.insert(pooled.end(), channel.begin(), channel.end());
        }
        std::ranges::fill(curves, fitCurve(std::move(pooled)));
    }
}

double varianceOf(const ChannelNoise& part) {
    double curves = 0;
    double spectra = 0;
    for (int plane = 0; plane < part.planes(); ++plane) {
        curves += std::pow(part.curves[plane].sigma, 2);
        spectra += std::pow(part.spectra[plane].overall(), 2);
    }
    return part.copies * curves * spectra / part.planes();
}

} // namespace

float NoiseSpectrum::overall() const {
    return std::sqrt((fineFrequencies * fine * fine + middleFrequencies * middle * middle +
                      coarseFrequencies * coarse[0] * coarse[0] + coarse[1] * coarse[1]) /
                     (blockSide * blockSide));
}

void requireValidSigma(double sigma) {
    requireInRange("sigma", sigma, 0, 1e30);
}

NoiseModel whiteNoise(const Image& image, double sigma) {
    requireValidSigma(sigma);
    std::vector<NoiseCurve> curves(image.pictureChannels());
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        curves[channel] = {typicalLevel(image.plane(channel)), sigma};
    }
    return {groupChannels(image, curves), sigma};
}

NoiseModel estimateNoise(const Image& image, const Progress& progress) {
    const int channels = image.pictureChannels();
    const std::vector<Region> regions = sampleRegions(image);
    std::vector<NoiseCurve> curves(channels);
    std::vector<std::vector<BlockEnergy>> colourBlocks(image.info().rgb ? 3 : 0);
    parallelFor(channels, progress.part(0, 0.4), [&](int channel) {
        std::vector<BlockEnergy> blocks;
        for (const Region& region : regions) {
            measureBlocks(finitePlane(image, channel, region), deadPixels(image, channel, region), blocks);
        }
        curves[channel] = fitCurve(blocks);
        if (channel < std::ssize(colourBlocks)) {
            colourBlocks[channel] = std::move(blocks);
        }
    });
    if (image.info().rgb && hasColour(image)) {
        shareSimilarCurves(colourBlocks, std::span(curves).first(3));
    }

    NoiseModel model{groupChannels(image, curves)};
    parallelFor(static_cast<int>(model.parts.size()), progress.part(0.4, 1), [&](int index) {
        if (ChannelNoise& part = model.parts[index]; part.noisy()) {
            part.spectra = fitSpectra(image, regions, part);
        }
    });
    model.sigma = std::sqrt(
        std::transform_reduce(model.parts.begin(), model.parts.end(), 0.0, std::plus(), varianceOf) / channels);
    return model;
}

NoiseModel noiseOf(const Image& image, std::optional<double> sigma, const Progress& progress) {
    return sigma ? whiteNoise(image, *sigma) : estimateNoise(image, progress);
}

std::string describe(const NoiseModel& model) {
    if (model.sigma == 0) {
        return "no measurable noise";
    }
    const ChannelNoise& noisiest = *std::ranges::max_element(model.parts, {}, varianceOf);

    const auto growsWithBrightness = [](const NoiseCurve& curve) { return curve.slope > 0; };
    std::string words = std::ranges::any_of(noisiest.spectra, &NoiseSpectrum::correlated) ? "spatially correlated noise"
                                                                                          : "white noise";
    return std::ranges::any_of(noisiest.curves, growsWithBrightness) ? words + " that grows with brightness" : words;
}

} // namespace patchlab
