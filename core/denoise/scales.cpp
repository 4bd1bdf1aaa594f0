#include "core/denoise/scales.h"

#include "core/denoise/flattening.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace patchlab {
namespace {

/// Of a half-size copy's frequencies, the highest hold the denoiser's ringing and are blurred away. Pilots and
/// correlated noise have most to gain, and get more of them.
constexpr double narrowBlur = 0.65;
constexpr double wideBlur = 1.2;

/// Adds a half-size plane, after a filter.
void addEnlarged(const Grid& half, const EvenFilter& filter, Grid& full, const Progress& progress) {
    const Grid filtered = convolved(half, filter, progress);
    forEachSlab(full.rows(), progress, [&](cv::Range slab) {
        constexpr int cubicReach = 2;
        const cv::Range read(std::max(0, slab.start / 2 - cubicReach),
                             std::min(half.rows(), slab.end / 2 + cubicReach));
        cv::Mat1f part;
        cv::resize(asMat(filtered).rowRange(read), part, {}, 2, 2, cv::INTER_CUBIC);
        asMat(full).rowRange(slab) += part(cv::Rect(0, slab.start - 2 * read.start, full.columns(), slab.size()));
    });
}

void takeLowFrequencies(const Grid& half, double blur, Grid& full, const Progress& progress) {
    Grid correction = halved(full);
    cv::subtract(asMat(half), asMat(correction), asMat(correction));
    addEnlarged(correction, gaussianFilter(blur, 3), full, progress);
}

/// The variance of a pixel's noise at the frequencies that a half-size copy lacks.
double fineVariance(const Spectrum& spectrum) {
    return pixelVariance(spectrum) - varianceBelow(spectrum, 0.25);
}

double fineShare(const PlaneNoise& noise) {
    return fineVariance(noise.spectrum) / pixelVariance(noise.spectrum);
}

/// Cameras blur their colour planes, and JPEG stores them at half size. Then the smaller copies hold most of the noise.
bool isMostlyCoarse(const PlaneNoise& noise) {
    constexpr double largestShare = 0.3; // Up to here, simulated noise over the CC0 pictures loses 0.05 dB at most.
    return fineShare(noise) < largestShare;
}

/// The plane becomes its denoised half-size copy, and keeps its fine detail where that exceeds the noise.
void followHalf(const Grid& half, const PlaneNoise& noise, const Grid& shares, Grid& plane, const Progress& progress) {
    constexpr double margin = 2.5; // For the aliases of halving, and the scatter of a local energy.
    const EvenFilter none = gaussianFilter(1, 0);
    Grid coarse = halved(plane);
    asMat(coarse) *= -1;
    addEnlarged(coarse, none, plane, progress);
    const auto variance = static_cast<float>(margin * noise.strength * noise.strength * fineVariance(noise.spectrum));
    const cv::Mat1f detail = asMat(plane);
    cv::Mat1f energy;
    cv::sqrBoxFilter(detail, energy, CV_32F, {5, 5});
    forEachRow(plane.rows(), progress, [&](int y) {
        const auto row = [&](const float* values) { return Eigen::ArrayXf::Map(values, plane.columns()); };
        const Eigen::ArrayXf bar = shares.rows() > 0 ? Eigen::ArrayXf(variance * row(shares.row(y)).square())
                                                     : Eigen::ArrayXf::Constant(plane.columns(), variance);
        Eigen::ArrayXf::Map(plane.row(y), plane.columns()) -= row(detail[y]) * bar / row(energy[y]).max(bar + 1e-20F);
    });
    addEnlarged(half, none, plane, progress);
}

/// One of the sizes at which the planes are denoised.
struct Scale {
    int halvings = 0;
    cv::Point origin;
    std::vector<Grid> planes; ///< Noisy at first, and then denoised.
    Grid shares;
};

/// Denoises the brightness, or else the colour planes with the denoised brightness as their guide.
void removeAtScale(Scale& scale, cv::Range range, const Scale* coarser, std::span<const PlaneNoise> noise,
                   const MethodSetup& setup, const Progress& progress) {
    constexpr float negligibleSigma = 1e-3F;
    const MethodSettings& method = setup.method;
    NoisyPlanes flat{{}, {}, scale.origin, scale.shares.rows() > 0 ? &scale.shares : nullptr};
    std::vector<Flattening> flattenings;
    for (int i = range.start; i < range.end; ++i) {
        const Flattening& flattening = flattenings.emplace_back(noise[i].spectrum, scale.halvings);
        flat.planes.push_back(flattening.idle() ? std::move(scale.planes[i])
                                                : flattening.flattened(scale.planes[i], progress));
        flat.sigmas.push_back(std::max(negligibleSigma, noise[i].strength * flattening.sigma()));
    }
    const bool colour = range.start > 0;
    constexpr double lightShare = 0.5; // Below it, the cheaper passes lose 0.15 dB at most on the CC0 simulations.
    const bool coarse = scale.halvings > 0 || (coarser != nullptr && fineShare(noise.front()) < lightShare);
    const Filtering& filtering = colour || (coarse && method.coarseAsColour) ? method.colour : method.brightness;
    std::vector<Grid> cleaned = codeSparsely(flat, setup, filtering.thinning, progress.part(0, method.codingTime));
    for (int i = 0; i < range.size() && coarser != nullptr && !filtering.passes.empty(); ++i) {
        if (flattenings[i].idle()) {
            takeLowFrequencies(coarser->planes[range.start + i], narrowBlur, cleaned[i], progress);
        }
    }
    const PlaneNoise& brightness = noise.front();
    const Guide guide = colour ? Guide{&scale.planes.front(),
                                       brightness.strength * Flattening(brightness.spectrum, scale.halvings).sigma()}
                               : Guide();
    cleaned = filterGroups(flat, std::move(cleaned), guide, filtering, scale.halvings > 0 ? method.coarseCoverage : 1,
                           progress.part(method.codingTime, 1));
    for (int i = 0; i < range.size(); ++i) {
        Grid& plane = scale.planes[range.start + i];
        if (flattenings[i].idle()) {
            plane = std::move(cleaned[i]);
        } else {
            // Only what was removed takes the way back, so the filters' small errors never touch the picture.
            asMat(flat.planes[i]) -= asMat(cleaned[i]);
            asMat(plane) -= asMat(flattenings[i].unflattened(flat.planes[i], progress));
        }
        if (coarser != nullptr) {
            takeLowFrequencies(coarser->planes[range.start + i],
                               isCorrelated(noise[range.start + i].spectrum) ? narrowBlur : wideBlur, plane, progress);
        }
    }
}

} // namespace

int scalesFor(std::span<const PlaneNoise> noise, const MethodSettings& method) {
    return std::ranges::any_of(noise, isCorrelated, &PlaneNoise::spectrum) ? scaleCount : method.whiteScales;
}

std::vector<Grid> removeNoise(std::vector<Grid> planes, cv::Point origin, std::span<const PlaneNoise> noise,
                              const MethodSetup& setup, const Progress& progress, Grid shares) {
    const auto count = static_cast<int>(planes.size());
    std::vector<Scale> scales;
    scales.push_back({0, origin, std::move(planes), std::move(shares)});
    for (int halvings = 1; halvings < scalesFor(noise, setup.method); ++halvings) {
        const Scale& finer = scales.back();
        Scale half{halvings, origin / (1 << halvings), std::vector<Grid>(count),
                   finer.shares.rows() > 0 ? halved(finer.shares) : Grid()};
        std::ranges::transform(finer.planes, half.planes.begin(), halved);
        if (std::min(half.planes[0].rows(), half.planes[0].columns()) < setup.patchSize) {
            break;
        }
        scales.push_back(std::move(half));
    }
    const double brightnessTime = count > 1 ? 0.6 : 1;
    for (Scale& scale : scales | std::views::reverse) {
        const Scale* coarser = &scale == &scales.back() ? nullptr : &scale + 1;
        const double area = std::pow(0.25, scale.halvings);
        const Progress step = progress.part(coarser != nullptr ? area / 4 : 0, area);
        removeAtScale(scale, {0, 1}, coarser, noise, setup, step.part(0, brightnessTime));
        if (count > 1 && scale.halvings == 0 && coarser != nullptr && setup.method.halvesColour &&
            std::ranges::all_of(noise.subspan(1), isMostlyCoarse)) {
            parallelFor(count - 1, step.part(brightnessTime, 1), [&](int i) {
                followHalf(coarser->planes[i + 1], noise[i + 1], scale.shares, scale.planes[i + 1], step);
            });
        } else if (count > 1) {
            removeAtScale(scale, {1, count}, coarser, noise, setup, step.part(brightnessTime, 1));
        }
    }
    return std::move(scales.front().planes);
}

} // namespace patchlab
