#include "tests/scoreboard/scoring.h"

#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"
#include "core/pipeline/pipeline.h"
#include "tests/calibration/dice.h"

namespace patchlab::scoreboard {
namespace {

using calibration::blurred;

constexpr double roundingVariance = 1.0 / 12;

/// One channel of one page. Where it is not judged, the three are zero.
struct Planes {
    cv::Mat1f reference;
    cv::Mat1f noisy;
    cv::Mat1f result;
    cv::Mat1f judged; ///< 1 or 0.

    /// The mean of the judged pixels around each.
    [[nodiscard]] cv::Mat1f smoothed(const cv::Mat1f& plane, double width) const {
        return blurred(plane, width) / (blurred(judged, width) + 1e-9);
    }

    [[nodiscard]] cv::Mat1f deviationAround(const cv::Mat1f& plane) const {
        return calibration::raised(smoothed(plane.mul(plane).mul(judged), 8), 0.5);
    }
};

std::vector<Planes> planesOf(const Specimen& specimen, std::span<const DenoiseResult> results) {
    std::vector<Planes> all;
    for (std::size_t page = 0; page < results.size(); ++page) {
        for (int channel = 0; channel < results[page].image.pictureChannels(); ++channel) {
            const cv::Mat1f reference = asMat(specimen.reference[page], channel);
            const cv::Mat1b judged = cv::abs(reference) < INFINITY;
            const auto masked = [&](const cv::Mat& plane) {
                cv::Mat1f copy(plane.size(), 0);
                plane.copyTo(copy, judged);
                return copy;
            };
            all.push_back({masked(reference), masked(asMat(specimen.noisy[page], channel)),
                           masked(asMat(results[page].image, channel)), masked(cv::Mat1f::ones(reference.size()))});
        }
    }
    return all;
}

double perPixel(std::span<const Planes> all, const std::function<double(const Planes&)>& sumOf) {
    double sum = 0;
    double count = 0;
    for (const Planes& planes : all) {
        sum += sumOf(planes);
        count += cv::sum(planes.judged)[0];
    }
    return sum / count;
}

double squaredError(std::span<const Planes> all, const std::function<cv::Mat(const Planes&)>& estimate) {
    return perPixel(all, [&](const Planes& planes) {
        return cv::norm(cv::Mat(estimate(planes) - planes.reference).mul(planes.judged), cv::NORM_L2SQR);
    });
}

double errorOfBestBlur(std::span<const Planes> all) {
    double best = INFINITY;
    for (const double width : {0.1, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0}) {
        best = std::min(best,
                        squaredError(all, [&](const Planes& planes) { return planes.smoothed(planes.noisy, width); }));
    }
    return best;
}

/// Peaks that stand a fifth of the noise's deviation, and a grey level, above the truth, and three times as high.
double falseDots(const Planes& planes) {
    const auto relief = [&](const cv::Mat1f& plane) {
        return cv::Mat1f(cv::abs(planes.smoothed(plane, 0.7) - planes.smoothed(plane, 2.5)).mul(planes.judged));
    };
    const cv::Mat1f found = relief(planes.result);
    const cv::Mat1f real = relief(planes.reference);
    cv::Mat1f highest;
    cv::dilate(found, highest, cv::Mat::ones(7, 7, CV_8U));
    const cv::Mat1f height = cv::max(planes.deviationAround(planes.noisy - planes.reference) / 5, 1);
    return cv::countNonZero((found == highest) & (found - real > height) & (found > 3 * real));
}

double fluxOfSpots(const Planes& planes) {
    constexpr double width = 1.5;
    const cv::Mat1f spots = planes.reference - quantile({planes.reference.begin(), planes.reference.end()}, 0.5);
    cv::Mat1b apertures =
        blurred(spots, width) > 5 * planes.deviationAround(blurred(planes.noisy - planes.reference, width)) + 1;
    cv::dilate(apertures, apertures, cv::getStructuringElement(cv::MORPH_ELLIPSE, {7, 7}));
    return 1 + cv::mean(planes.result - planes.noisy, apertures)[0] / cv::mean(spots, apertures)[0];
}

} // namespace

std::vector<DenoiseResult> denoised(const Specimen& specimen, const DenoiseOptions& options) {
    const auto count = static_cast<int>(specimen.noisy.size());
    const Frames frames(count, StackAxes({{specimen.axis, count}}, count),
                        [&](int page, const Progress& /*progress*/) { return specimen.noisy[page]; });
    const Pipeline pipeline(frames, options);
    std::vector<DenoiseResult> results(count);
    for (int page = 0; page < count; ++page) {
        results[page] = pipeline.render(page);
    }
    return results;
}

Figures score(const Specimen& specimen) {
    const std::vector<DenoiseResult> results = denoised(specimen, {.psf = specimen.told.psf});
    DenoiseOptions told = specimen.told;
    told.dictionary = results.front().dictionary; // Learning takes most of the time, and hardly depends on the noise.
    const std::vector<Planes> blind = planesOf(specimen, results);
    const double before = squaredError(blind, &Planes::noisy);
    const double after = squaredError(blind, &Planes::result);
    const auto lostTo = [&](double other) {
        return 10 * std::log10((after + roundingVariance) / (other + roundingVariance));
    };
    const double deviation = std::sqrt(std::max(before, roundingVariance));
    const double shift =
        perPixel(blind, [](const Planes& planes) { return cv::sum(planes.result - planes.reference)[0]; });
    return {std::sqrt(after) / deviation,
            lostTo(squaredError(planesOf(specimen, denoised(specimen, told)), &Planes::result)),
            lostTo(errorOfBestBlur(blind)),
            1e6 * perPixel(blind, falseDots),
            specimen.spots ? fluxOfSpots(blind.front()) : NAN,
            std::abs(shift) / deviation};
}

} // namespace patchlab::scoreboard
