#include "core/noise/spectrum_fit.h"

#include "core/noise/block_energy.h"
#include "core/noise/stabilise.h"

#include "core/noise/curve_fit.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

using ScaleBlocks = std::array<std::vector<BlockEnergy>, scaleCount>;

std::vector<ScaleBlocks> measureScales(const Image& image, std::span<const Region> regions,
                                       const ChannelNoise& channels) {
    std::vector<ScaleBlocks> blocks(channels.planes());
    for (const Region& region : regions) {
        std::vector<Grid> planes = stabilise(image, channels, region);
        // One clipped colour weakens the noise, but a vivid photograph may have little else.
        cv::Mat1b inAll = deadPixels(image, channels.firstChannel, region);
        cv::Mat1b inAny = inAll.clone();
        for (int i = 1; i < channels.planes(); ++i) {
            const cv::Mat1b inOne = deadPixels(image, channels.firstChannel + i, region);
            inAll &= inOne;
            inAny |= inOne;
        }
        cv::Mat1b dead = widenedIfAffordable(inAll, inAny);
        for (int scale = 0; scale < scaleCount; ++scale) {
            for (int i = 0; i < channels.planes(); ++i) {
                measureBlocks(planes[i], dead, blocks[i][scale]);
                planes[i] = halved(planes[i]);
            }
            cv::resize(dead, dead, asMat(planes[0]).size(), 0, 0, cv::INTER_AREA);
        }
    }
    return blocks;
}

/// A quantile of one band's energy, over what that quantile is for unit noise (χ², by Wilson and Hilferty).
double floorOf(std::vector<BlockEnergy>& blocks, double BlockEnergy::* band, int frequencies, double normalQuantile) {
    if (blocks.empty()) {
        return 0;
    }
    const double share = std::erfc(-normalQuantile / std::sqrt(2)) / 2;
    const auto chosen = blocks.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(blocks.size()));
    std::ranges::nth_element(blocks, chosen, {}, band);
    const double spread = 2.0 / (9 * frequencies);
    return (*chosen).*band / std::pow(1 - spread + normalQuantile * std::sqrt(spread), 3);
}

/// Standard normal quantiles.
constexpr double percent1 = -2.33;
constexpr double percent10 = -1.28;
constexpr double percent30 = -0.52;

/// What a plane's quietest blocks hold, as variances of white noise at full size. It is noise and faint texture.
struct Floors {
    /// Where there are few photons, no curve evens the noise out, and the quietest blocks are merely the darkest.
    Floors(ScaleBlocks& blocks, bool fewPhotons)
        : fine(blocks[0].empty() ? 0
               : fewPhotons      ? typicalVariance(blocks[0])
                                 : quietest(blocks[0], 0.05).fine),
          lowestMiddle(floorOf(blocks[0], &BlockEnergy::middle, middleFrequencies, percent1)),
          commonMiddle(floorOf(blocks[0], &BlockEnergy::middle, middleFrequencies, percent30)) {
        for (int scale = 0; scale < scaleCount; ++scale) {
            const double coarse = floorOf(blocks[scale], &BlockEnergy::coarse, coarseFrequencies, percent10);
            excess[scale] = std::max(0.0, coarse * (1 << 2 * scale) - fine);
        }
        std::vector<double> means(blocks[0].size());
        std::ranges::transform(blocks[0], means.begin(), &BlockEnergy::mean);
        cv::Scalar deviation;
        if (!means.empty()) {
            cv::meanStdDev(means, cv::noArray(), deviation);
        }
        contrast = deviation[0] * deviation[0];
    }

    double fine;
    double lowestMiddle;
    double commonMiddle;
    double contrast = 0;                     ///< The variance of the blocks' means.
    std::array<double, scaleCount> excess{}; ///< Of the coarse band over the fine one.
};

/// From 0 at `none` to 1 at `full`, and 0 for NaN.
double ramp(double value, double none, double full) {
    return std::min(1.0, std::max(0.0, (value - none) / (full - none)));
}

/// How much of the brightness plane's excess is correlated noise, and not texture. Three things tell them apart.
double correlatedBrightness(const Floors& brightness, std::span<const Floors> colours) {
    // The spectrum of noise levels off towards low frequencies, while that of texture keeps rising.
    const double growth = brightness.excess[1] / brightness.excess[0];
    const double levelling = brightness.excess[0] * ramp(growth, 12, 1.8);

    // Noise is everywhere, so it shows in the middle band of even the quietest blocks, and alike in many of them.
    const double everywhere = 13 * std::max(0.0, brightness.lowestMiddle - 1.25 * brightness.fine);
    const double evenness = std::max(ramp(std::sqrt(brightness.commonMiddle / brightness.lowestMiddle), 2.25, 1.8),
                                     ramp(growth, 3.3, 2.65));

    // A camera's noise is coloured, while the texture of a scene is mostly grey.
    const double colourfulness =
        colours.empty() ? 1 : ramp(std::sqrt(colours.front().excess[0] / brightness.excess[0]), 0.1, 0.25);

    // Little harm comes of mistaking texture that is faint beside the picture's contrast, so that needs no more proof.
    const double likely = std::min(levelling, everywhere);
    return std::max(likely * std::pow(evenness * colourfulness, 2), std::min(likely, 0.003 * brightness.contrast));
}

/// Smaller copies hold ever more texture, so their noise is trusted only up to `growth` times that at full size.
NoiseSpectrum spectrumOf(const Floors& floors, double correlated, const std::array<double, scaleCount>& growth) {
    const auto deviation = [&](double excess) { return static_cast<float>(std::sqrt(floors.fine + excess)); };
    NoiseSpectrum spectrum{deviation(0), deviation(std::clamp(floors.commonMiddle - floors.fine, 0.0, correlated / 3))};
    for (int scale = 0; scale < scaleCount; ++scale) {
        spectrum.coarse[scale] = deviation(std::min(floors.excess[scale], growth[scale] * correlated));
    }
    return spectrum;
}

} // namespace

std::vector<NoiseSpectrum> fitSpectra(const Image& image, std::span<const Region> regions,
                                      const ChannelNoise& channels) {
    std::vector<Floors> floors;
    for (ScaleBlocks& blocks : measureScales(image, regions, channels)) {
        floors.emplace_back(blocks, channels.curves.front().slope > 0.25);
    }
    const std::span colours = std::span(floors).subspan(1);
    const double correlated = correlatedBrightness(floors.front(), colours);
    std::vector spectra{spectrumOf(floors.front(), correlated, {1, 2, 2.8})};
    for (const Floors& colour : colours) {
        spectra.push_back(spectrumOf(colour, std::min(colour.excess[0], 1.5 * correlated), {1, 5, 9}));
    }
    return spectra;
}

} // namespace patchlab
