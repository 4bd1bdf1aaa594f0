#include "core/denoise/scales.h"

#include "core/denoise/flattening.h"
#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Only the lower of the half-size copy's frequencies are taken: its highest hold the denoiser's ringing. Correlated
/// noise has most to gain, and gets more of them.
void takeLowFrequencies(const Grid& half, bool correlated, Grid& full) {
    cv::Mat1f correction = asMat(half) - asMat(halved(full));
    cv::GaussianBlur(correction, correction, {7, 7}, correlated ? 0.65 : 1.15);
    cv::resize(correction, correction, {}, 2, 2, cv::INTER_CUBIC);
    asMat(full) += correction(cv::Rect(0, 0, full.columns(), full.rows()));
}

std::vector<Grid> removeAtScale(std::vector<Grid> planes, cv::Point origin, std::span<const PlaneNoise> noise,
                                const Grid& shares, int scale, const MethodSetup& setup, const Progress& progress) {
    constexpr float negligibleSigma = 1e-3F;
    NoisyPlanes flat{{}, {}, origin / (1 << scale), shares.rows() > 0 ? &shares : nullptr};
    std::vector<Flattening> flattenings;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Flattening& flattening = flattenings.emplace_back(noise[i].spectrum, scale);
        flat.planes.push_back(flattening.idle() ? std::move(planes[i]) : flattening.flattened(planes[i], progress));
        flat.sigmas.push_back(std::max(negligibleSigma, noise[i].strength * flattening.sigma()));
    }
    std::vector<Grid> cleaned = removeWhiteNoise(flat, setup, progress);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        // Only what was removed takes the way back, so the filters' small errors never touch the picture.
        if (!flattenings[i].idle()) {
            asMat(flat.planes[i]) -= asMat(cleaned[i]);
            cv::subtract(asMat(planes[i]), asMat(flattenings[i].unflattened(flat.planes[i], progress)),
                         asMat(cleaned[i]));
        }
    }
    return cleaned;
}

} // namespace

int scalesFor(std::span<const PlaneNoise> noise, const MethodSettings& method) {
    return std::ranges::any_of(noise, isCorrelated, &PlaneNoise::spectrum) ? scaleCount : method.whiteScales;
}

std::vector<Grid> removeNoise(std::vector<Grid> planes, cv::Point origin, std::span<const PlaneNoise> noise,
                              const MethodSetup& setup, const Progress& progress, Grid shares) {
    const int scales = scalesFor(noise, setup.method);
    std::vector<std::vector<Grid>> denoised;
    for (int scale = 0; scale < scales && std::min(planes[0].rows(), planes[0].columns()) >= setup.patchSize; ++scale) {
        std::vector<Grid> halves(planes.size());
        if (scale + 1 < scales) {
            std::ranges::transform(planes, halves.begin(), halved);
        }
        const auto pixelsBefore = [&](int end) { return (1 - std::pow(0.25, end)) / (1 - std::pow(0.25, scales)); };
        denoised.push_back(removeAtScale(std::exchange(planes, std::move(halves)), origin, noise, shares, scale, setup,
                                         progress.part(pixelsBefore(scale), pixelsBefore(scale + 1))));
        shares = shares.rows() > 0 ? halved(shares) : Grid();
    }
    for (std::size_t scale = denoised.size() - 1; scale > 0; --scale) {
        for (std::size_t i = 0; i < noise.size(); ++i) {
            takeLowFrequencies(denoised[scale][i], isCorrelated(noise[i].spectrum), denoised[scale - 1][i]);
        }
    }
    return std::move(denoised.front());
}

} // namespace patchlab
