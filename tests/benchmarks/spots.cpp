// Prints as CSV what becomes of faint spots, against the signal-to-noise ratio at which a matched filter finds them.

#include "core/denoise/denoise.h"
#include "core/noise/add_noise.h"
#include "tests/support/spot_field.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>

using namespace patchlab;
using fixtures::SpotField;

namespace {

constexpr double skySigma = 10;
constexpr double spotWidth = 1.5;

Image nonLocalMeans(const Image& noisy) {
    Image result = noisy;
    cv::Mat bytes;
    asMat(noisy, 0).convertTo(bytes, CV_8U);
    cv::fastNlMeansDenoising(bytes.clone(), bytes, skySigma, 7, 21);
    bytes.convertTo(asMat(result, 0), CV_32F);
    return result;
}

/// The share of the spots that the matched filter finds at four deviations of the raw noise, and its other finds in a
/// megapixel.
std::pair<double, double> findsIn(const Image& image, const SpotField& field) {
    const double bar = SpotField::ground + 4 * skySigma / (2 * std::sqrt(std::numbers::pi) * spotWidth);
    cv::Mat1f score;
    cv::GaussianBlur(asMat(image, 0), score, {}, spotWidth, spotWidth, cv::BORDER_REFLECT);
    cv::Mat1f highest;
    cv::dilate(score, highest, cv::Mat::ones(7, 7, CV_8U));
    std::vector<cv::Point> peaks;
    cv::findNonZero((score == highest) & (score > bar), peaks);
    const auto real = static_cast<double>(std::ranges::count_if(field.places, [&](cv::Point2d place) {
        return std::ranges::any_of(peaks, [&](cv::Point2d peak) { return cv::norm(peak - place) < 3; });
    }));
    return {real / static_cast<double>(field.places.size()),
            (static_cast<double>(peaks.size()) - real) / static_cast<double>(image.pixelCount()) * 1e6};
}

} // namespace

int main() try {
    fmt::print("snr,data,flux,found,false\n");
    for (const int snr : {2, 3, 4, 5, 6, 8, 12}) {
        const SpotField field(25, snr, skySigma, spotWidth);
        const Image noisy = addNoise(field.clean, skySigma, snr);
        const std::array<std::pair<const char*, Image>, 4> results{
            {{"Raw", noisy},
             {"PatchLab", denoise(noisy).image},
             {"With --keep-flux", denoise(noisy, {.keepFlux = true}).image},
             {"Non-local means", nonLocalMeans(noisy)}}};
        for (const auto& [name, image] : results) {
            const auto [found, others] = findsIn(image, field);
            fmt::print("{},{},{:.3f},{:.3f},{:.0f}\n", snr, name, field.fluxIn(image) / field.fluxIn(field.clean),
                       found, others);
        }
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
