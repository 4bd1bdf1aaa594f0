#include "tests/scoreboard/damage.h"

#include "tests/calibration/camera.h"
#include "tests/calibration/spoilers.h"

namespace patchlab::scoreboard {
namespace {

using namespace calibration;

Damaged noDamage(const cv::Mat& scene, int /*pageHeight*/, Dice& /*dice*/) {
    return {scene, scene, DenoiseOptions{.sigma = 0}};
}

Damaged whiteNoise(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const double sigma = dice.scaleBetween(3, 50);
    return {scene + dice.normal(scene.size(), scene.channels()) * sigma, scene, DenoiseOptions{.sigma = sigma}};
}

/// With so many photons at white.
Damaged counted(const cv::Mat& scene, double photons, Dice& dice) {
    const double gain = 255 / photons;
    return {photonCounts(scene / gain, dice) * gain, scene, DenoiseOptions{.camera = CameraNoise{gain}}};
}

Damaged fewPhotons(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return counted(scene, dice.scaleBetween(0.03, 3), dice);
}

Damaged manyPhotons(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return counted(scene, dice.scaleBetween(3, 1000), dice);
}

/// Exponential variables with a mean of 1.
cv::Mat exponentials(const cv::Mat& like, Dice& dice) {
    const cv::Mat real = dice.normal(like.size(), like.channels());
    const cv::Mat imaginary = dice.normal(like.size(), like.channels());
    return (real.mul(real) + imaginary.mul(imaginary)) / 2;
}

/// Each photon gives a pulse of its own height, which the amplifier may draw out along the row.
Damaged pulses(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const double gain = 255 / dice.scaleBetween(2, 30);
    cv::Mat heights = photonCounts(scene / gain, dice);
    for (float& height : std::span(heights.ptr<float>(), heights.total() * heights.channels())) {
        double logarithms = 0;
        for (int half = 2 * cvRound(height); half > 0; --half) {
            logarithms += std::log(1 - dice.between(0, 1));
        }
        height = static_cast<float>(-gain * logarithms / 2);
    }
    Damaged damaged{heights, scene.clone()};
    for (const double along = dice.between(0.2, 0.7); cv::Mat * picture : {&damaged.noisy, &damaged.reference}) {
        cv::GaussianBlur(*picture, *picture, {5, 1}, along);
    }
    return damaged;
}

Damaged asCalibrated(std::string_view kind, const cv::Mat& scene, Dice& dice) {
    const Shot shot = spoiledBy(kind, scene, dice);
    return {shot.noisy, shot.reference};
}

Damaged speckled(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return asCalibrated(dice.chance(0.6) ? "speckle" : "echo", scene, dice);
}

/// Laplace's distribution, or Gaussian noise with a tail on one side.
Damaged heavyTails(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const cv::Mat tail = exponentials(scene, dice);
    const cv::Mat other =
        dice.chance(0.5) ? exponentials(scene, dice) : dice.normal(scene.size(), scene.channels()) / 2;
    const double sign = dice.chance(0.5) ? 1 : -1;
    return {scene + unitVariance(tail - other) * (sign * dice.scaleBetween(4, 30)), scene};
}

Damaged filmGrain(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return asCalibrated("grain", scene, dice);
}

cv::Mat inColour(const cv::Mat& scene) {
    return scene.channels() == 3 ? scene : repeated(scene, 3);
}

Damaged rawMosaic(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    cv::Mat light;
    cv::multiply(inColour(scene), cv::Scalar(0.45, 1, 0.6), light);
    const cv::Mat mosaic = mosaicOf(light);
    const CameraNoise sensor{.gain = dice.scaleBetween(0.1, 5), .readNoise = dice.scaleBetween(0.5, 5)};
    const cv::Mat counts = photonCounts(mosaic / sensor.gain, dice);
    return {counts * sensor.gain + dice.normal(scene.size(), 1) * sensor.readNoise, mosaic,
            DenoiseOptions{.camera = sensor}};
}

Damaged cameraJpeg(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const auto [noisy, reference] = photograph(inColour(scene), dice);
    return {noisy, reference, {}, 70 + dice.below(28)};
}

/// Developed from a RAW file, with little done to it after the tone curve.
Damaged developed(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const auto [noisy, reference] = photograph(inColour(scene), dice);
    return {inGreyLevels(noisy), reference};
}

Damaged enlarging(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const double zoom = dice.between(1.3, 2.4);
    cv::Mat small;
    cv::resize(scene, small, {}, 1 / zoom, 1 / zoom, cv::INTER_AREA);
    const double sigma = dice.scaleBetween(4, 30);
    Damaged damaged{small + dice.normal(small.size(), small.channels()) * sigma, small};
    for (cv::Mat* picture : {&damaged.noisy, &damaged.reference}) {
        cv::resize(picture->clone(), *picture, scene.size(), 0, 0, cv::INTER_CUBIC);
    }
    return damaged;
}

Damaged striping(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const bool columns = dice.chance(0.5);
    const cv::Size lines = columns ? cv::Size(scene.cols, 1) : cv::Size(1, scene.rows);
    const cv::Mat offsets = cv::repeat(dice.normal(lines, 1), scene.rows / lines.height, scene.cols / lines.width);
    const double sigma = dice.scaleBetween(3, 20);
    const double strength = dice.scaleBetween(2, 12);
    return {scene + repeated(offsets, scene.channels()) * strength +
                dice.normal(scene.size(), scene.channels()) * sigma,
            scene, DenoiseOptions{.sigma = sigma, .stripes = columns ? Stripes::Columns : Stripes::Rows}};
}

Damaged unevenNoise(const cv::Mat& scene, int pageHeight, Dice& dice) {
    cv::Mat1f level;
    cv::resize(unitVariance(dice.normal({3, 3}, 1)) * 0.45, level, {scene.cols, pageHeight}, 0, 0, cv::INTER_CUBIC);
    cv::exp(level, level);
    level *= dice.scaleBetween(4, 20);
    const cv::Mat levels = repeated(cv::repeat(level, scene.rows / pageHeight, 1), scene.channels());
    return {scene + levels.mul(dice.normal(scene.size(), scene.channels())), scene,
            DenoiseOptions{.noiseMap = {level.cols, level.rows, std::vector<float>(level.begin(), level.end())}}};
}

Damaged alongTheScan(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return asCalibrated("scanned", scene, dice);
}

Damaged printedGrain(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return asCalibrated("film", scene, dice);
}

/// A scanner's black point lies above the darkest tones of some colours.
Damaged crushedShadows(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    Damaged damaged = asCalibrated("film", scene, dice);
    const cv::Scalar black = channelGains(2, dice) * dice.between(8, 25);
    for (cv::Mat* picture : {&damaged.noisy, &damaged.reference}) {
        *picture = clipped(*picture - black);
    }
    return {inGreyLevels(damaged.noisy), damaged.reference};
}

Damaged fewLooks(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    return asCalibrated("radar", scene, dice);
}

/// Pixels are doubled, or enlarged four times.
Damaged screenshot(const cv::Mat& scene, int /*pageHeight*/, Dice& dice) {
    const int zoom = dice.oneOf({2, 4});
    cv::Mat small;
    cv::resize(scene, small, scene.size() / zoom, 0, 0, cv::INTER_AREA);
    const double sigma = dice.scaleBetween(4, 30);
    Damaged damaged{small + dice.normal(small.size(), small.channels()) * sigma, small};
    for (cv::Mat* picture : {&damaged.noisy, &damaged.reference}) {
        cv::resize(picture->clone(), *picture, scene.size(), 0, 0, zoom == 2 ? cv::INTER_NEAREST : cv::INTER_CUBIC);
    }
    return damaged;
}

/// The light from beyond each page's rim is that of the rim, which the solver is not told.
Damaged blurredBy(const cv::Mat1f& kernel, const PsfChoice& asked, const cv::Mat& scene, int pageHeight, Dice& dice) {
    cv::Mat1f turned;
    cv::flip(kernel / cv::sum(kernel)[0], turned, -1);
    cv::Mat picture(scene.size(), scene.type());
    for (int top = 0; top < scene.rows; top += pageHeight) {
        cv::filter2D(scene.rowRange(top, top + pageHeight), picture.rowRange(top, top + pageHeight), -1, turned,
                     {-1, -1}, 0, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    }
    const double sigma = dice.scaleBetween(1.5, 8);
    return {picture + dice.normal(scene.size(), scene.channels()) * sigma, scene, DenoiseOptions{.sigma = sigma}, 0,
            asked};
}

/// A hand's trail keeps its direction for a while.
Damaged shaken(const cv::Mat& scene, int pageHeight, Dice& dice) {
    constexpr int side = 17;
    cv::Mat1f trail = cv::Mat1f::zeros(side, side);
    cv::Point2d at(side / 2.0, side / 2.0);
    double direction = dice.between(0, 2 * CV_PI);
    for (int step = 0; step < 60 && cv::Rect(1, 1, side - 2, side - 2).contains(at); ++step) {
        ++trail(cv::Point(at));
        direction += dice.between(-0.5, 0.5);
        at += cv::Point2d(std::cos(direction), std::sin(direction)) / 4;
    }
    trail = blurred(trail, 0.5);
    return blurredBy(trail, Psf(side, side, 1, 1, {trail.begin(), trail.end()}), scene, pageHeight, dice);
}

Damaged softLens(const cv::Mat& scene, int pageHeight, Dice& dice) {
    const cv::Mat taps = cv::getGaussianKernel(17, dice.between(1, 2.2), CV_32F);
    return blurredBy(taps * taps.t(), AutoPsf(), scene, pageHeight, dice);
}

Damaged sharpLens(const cv::Mat& scene, int pageHeight, Dice& dice) {
    return blurredBy(cv::Mat1f::ones(1, 1), AutoPsf(), scene, pageHeight, dice);
}

constexpr std::array<Damage, 22> damageTable{{
    {"none", noDamage},
    {"white", whiteNoise},
    {"0.03 to 3 photons", fewPhotons},
    {"3 to 1000 photons", manyPhotons},
    {"pulses", pulses},
    {"speckle", speckled},
    {"heavy tails", heavyTails},
    {"film grain", filmGrain},
    {"camera RAW", rawMosaic, true},
    {"camera JPEG", cameraJpeg, true},
    {"enlarged", enlarging},
    {"stripes", striping},
    {"uneven", unevenNoise},
    {"along the scan", alongTheScan},
    {"a print's grain", printedGrain},
    {"radar", fewLooks},
    {"a screenshot", screenshot},
    {"a told shake", shaken, true, 2},
    {"soft with auto", softLens, true, 2},
    {"sharp with auto", sharpLens, true, 2},
    {"crushed shadows", crushedShadows},
    {"camera PNG", developed, true},
}};

} // namespace

std::span<const Damage> allDamage() {
    return damageTable;
}

} // namespace patchlab::scoreboard
