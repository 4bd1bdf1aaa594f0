#include "tests/calibration/camera.h"

namespace patchlab::calibration {
namespace {

constexpr double gamma = 2.2;

/// Red, green, green and blue.
int colourAt(int x, int y) {
    return x % 2 + y % 2;
}

struct Camera {
    int demosaicing = 0;
    double borrowedDetail = 0; ///< Good demosaicing gives red and blue the detail of green.
    cv::Matx33f correction;
    double toe = 0; ///< Flattens the gamma curve near black.

    [[nodiscard]] cv::Mat develop(const cv::Mat1f& mosaic) const {
        // Headroom on both sides lets noise below black average out before it is cut.
        constexpr double scale = 32768;
        constexpr double pedestal = 16384;
        cv::Mat picture;
        mosaic.convertTo(picture, CV_16U, scale, pedestal);
        cv::cvtColor(picture, picture, demosaicing);
        picture.convertTo(picture, CV_32F, 1 / scale, -pedestal / scale);
        if (borrowedDetail > 0) {
            const cv::Mat grey = repeated(greyOf(picture), 3);
            picture = grey + blurred(picture - grey, borrowedDetail);
        }
        cv::transform(picture, picture, correction);
        const double black = std::pow(toe, 1 / gamma);
        return (raised(clipped(picture, 0, 1) + cv::Scalar::all(toe), 1 / gamma) - cv::Scalar::all(black)) *
               (255 / (std::pow(1 + toe, 1 / gamma) - black));
    }

    /// The light that `develop` turns into the scene.
    [[nodiscard]] cv::Mat lightOf(const cv::Mat& scene) const {
        const double black = std::pow(toe, 1 / gamma);
        cv::Mat light = raised(scene * ((std::pow(1 + toe, 1 / gamma) - black) / 255) + cv::Scalar::all(black), gamma) -
                        cv::Scalar::all(toe);
        cv::transform(light, light, correction.inv());
        return clipped(light, 0, 1);
    }
};

/// Raises the saturation, and keeps grey.
cv::Matx33f colourCorrection(Dice& dice) {
    const double strength = dice.chance(0.25) ? 0 : dice.between(0.2, 1);
    const auto leak = [&](double usual) { return static_cast<float>(-strength * usual * dice.between(0.5, 1.5)); };
    cv::Matx33f matrix{0, leak(0.7), leak(0.1), leak(0.25), 0, leak(0.35), leak(0.05), leak(0.65), 0};
    for (int row = 0; row < 3; ++row) {
        matrix(row, row) = 1 - matrix(row, 0) - matrix(row, 1) - matrix(row, 2);
    }
    return matrix;
}

/// From 0 where the picture is plain to 1 where its detail outweighs the noise.
cv::Mat busyness(const cv::Mat& picture, double variance) {
    const cv::Mat grey = greyOf(picture);
    const cv::Mat detail = grey - blurred(grey, 1.5);
    const cv::Mat energy = blurred(detail.mul(detail), 1.5);
    return repeated(energy / (energy + variance + 1e-9), 3);
}

/// A camera's own noise reduction leaves the blotches. It spares edges and texture, and mostly the noise on them too.
cv::Mat reducedNoise(const cv::Mat& noise, const cv::Mat& reference, Dice& dice) {
    const cv::Mat grey = repeated(greyOf(noise), 3);
    const double keptGrey = dice.chance(0.4) ? 1 : dice.scaleBetween(0.1, 1);
    const cv::Mat smoothGrey = blurred(grey, dice.scaleBetween(0.6, 2.5));
    const cv::Mat smoothColour = blurred(noise - grey, dice.scaleBetween(0.7, 5));
    cv::Mat removed = (grey - smoothGrey) * (1 - keptGrey);
    if (dice.chance(0.75)) {
        removed -= removed.mul(busyness(reference, cv::mean(grey.mul(grey))[0] * dice.scaleBetween(0.1, 2)));
    }
    return grey - removed + smoothColour * dice.between(0.5, 1);
}

} // namespace

cv::Mat1f mosaicOf(const cv::Mat3f& colours) {
    cv::Mat1f mosaic(colours.size());
    for (int y = 0; y < mosaic.rows; ++y) {
        for (int x = 0; x < mosaic.cols; ++x) {
            mosaic(y, x) = colours(y, x)[colourAt(x, y)];
        }
    }
    return mosaic;
}

std::pair<cv::Mat, cv::Mat> photograph(const cv::Mat& scene, Dice& dice) {
    const Camera camera{dice.oneOf({cv::COLOR_BayerBG2RGB, cv::COLOR_BayerBG2RGB_EA}),
                        dice.chance(0.5) ? 0 : dice.between(0.5, 1.2), colourCorrection(dice),
                        dice.scaleBetween(1e-4, 2e-2)};
    const cv::Mat1f mosaic = mosaicOf(camera.lightOf(scene));
    // White balance amplifies red and blue, and their noise.
    const double gain = dice.scaleBetween(1e-4, 2e-2);
    const cv::Vec3f balance =
        dice.chance(0.2) ? cv::Vec3d(1, 1, 1) : cv::Vec3d(dice.between(1.2, 2.4), 1, dice.between(1.2, 2.4));
    const cv::Mat1f gains = mosaicOf(cv::Mat3f(scene.size(), balance * gain));
    cv::Mat deviation;
    cv::sqrt(gains.mul(mosaic) + gains.mul(gains) * dice.scaleBetween(0.3, 10), deviation);
    cv::Mat exposed = mosaic + deviation.mul(dice.normal(scene.size(), 1));
    if (dice.chance(0.6)) {
        exposed = clipped(exposed, 0, 1);
    }
    cv::Mat reference = camera.develop(mosaic);
    cv::Mat noisy = camera.develop(exposed);
    if (dice.chance(0.55)) {
        noisy = reference + reducedNoise(noisy - reference, reference, dice);
    }
    if (dice.chance(0.4)) {
        const double radius = dice.between(0.6, 1.8);
        const double amount = dice.between(0.3, 1.5);
        for (cv::Mat* picture : {&noisy, &reference}) {
            const cv::Mat grey = greyOf(*picture);
            *picture += repeated(grey - blurred(grey, radius), 3) * amount;
        }
    }
    return {clipped(noisy), clipped(reference)};
}

} // namespace patchlab::calibration
