#include "tests/scoreboard/scenes.h"

#include "core/image/planes.h"
#include "tests/calibration/scenes.h"
#include "tests/support/fixtures.h"

namespace patchlab::scoreboard {
namespace {

using namespace calibration;

const cv::Size pictureSize(192, 192);
const cv::Size pageSize(96, 96);
constexpr int filmFrames = 5;
constexpr int spectrumBands = 10;

/// The samples, which the meters were not fitted on.
std::span<const cv::Mat> photographs() {
    static const std::vector<cv::Mat> all = [] {
        std::vector<cv::Mat> read;
        for (const char* name : {"astronaut.png", "coffee.png", "camera.png"}) {
            const Image image = fixtures::load(fixtures::samplePath(name));
            const auto plane = [&](int channel) { return asMat(image, std::min(channel, image.channels() - 1)); };
            cv::merge(std::vector<cv::Mat>{plane(0), plane(1), plane(2)}, read.emplace_back());
        }
        return read;
    }();
    return all;
}

cv::Mat cutOut(cv::Size size, Dice& dice) {
    const cv::Mat& whole = photographs()[dice.below(static_cast<int>(photographs().size()))];
    const cv::Size taken(cv::Size2d(size) * dice.between(1, 2));
    cv::Mat part;
    cv::resize(whole({{dice.below(whole.cols - taken.width), dice.below(whole.rows - taken.height)}, taken}), part,
               size, 0, 0, cv::INTER_AREA);
    return part;
}

cv::Mat greyOrColour(const cv::Mat& scene, Dice& dice) {
    return dice.chance(0.6) ? greyOf(scene) : scene;
}

cv::Mat photographScene(Dice& dice) {
    return greyOrColour(cutOut(pictureSize, dice), dice);
}

cv::Mat textureScene(Dice& dice) {
    return greyOrColour(clipped(drawTexturedScene(photographs(), pictureSize, dice)), dice);
}

cv::Mat skyScene(Dice& dice) {
    cv::Mat sky;
    cv::resize(dice.normal({2, 2}, 1) * dice.between(0, 8), sky, pictureSize, 0, 0, cv::INTER_CUBIC);
    return greyOrColour(repeated(sky + dice.between(60, 180), 3), dice);
}

cv::Mat pointSources(cv::Size size, double density, double width, Dice& dice) {
    cv::Mat1f points = cv::Mat1f::zeros(size);
    for (int count = cvRound(size.area() * density); count > 0; --count) {
        points(dice.below(size.height), dice.below(size.width)) += static_cast<float>(dice.scaleBetween(0.1, 1));
    }
    cv::Mat spots = blurred(points, width);
    return spots / cv::norm(spots, cv::NORM_INF);
}

cv::Mat sparseScene(Dice& dice) {
    const double width = dice.scaleBetween(0.8, 2.5);
    const cv::Mat spots = pointSources(pictureSize, dice.scaleBetween(2e-4, 2e-3), width, dice);
    return spots * dice.between(60, 190) + 60;
}

cv::Mat crowdedScene(Dice& dice) {
    const double width = dice.scaleBetween(0.8, 1.8);
    return pointSources(pictureSize, dice.scaleBetween(0.02, 0.2), width, dice) * 225 + 30;
}

/// A lamp's spectrum, a forest of absorption lines, a line scan of something still, or a bar code.
cv::Mat lineScene(Dice& dice) {
    const cv::Size line(pictureSize.width, 1);
    const double width = dice.between(0.6, 1.3);
    const cv::Mat peaks = pointSources(line, dice.scaleBetween(0.05, 0.8), width, dice);
    const cv::Mat scan = greyOf(cutOut(pictureSize, dice)).row(pictureSize.height / 2);
    cv::Mat bars;
    cv::Mat(blurred(dice.normal(line, 1), 2 * width) > 0).convertTo(bars, CV_32F, 0.6, 50);
    const std::array<cv::Mat, 4> profiles{peaks * 220 + 30, 220 - peaks * 200, scan, bars};
    cv::Mat scene = cv::repeat(profiles.at(dice.below(4)), pictureSize.height, 1);
    const double falling = dice.chance(0.5) ? 0 : dice.between(0.1, 0.4);
    for (int y = 0; y < scene.rows; ++y) {
        scene.row(y) *= 1 - falling * std::pow(2.0 * y / scene.rows - 1, 2);
    }
    return dice.chance(0.5) ? scene : scene.t();
}

cv::Mat stainScene(Dice& dice) {
    return drawStains(photographs(), pictureSize, dice);
}

cv::Mat tonedScene(Dice& dice) {
    cv::Mat print;
    cv::multiply(repeated(greyOf(cutOut(pictureSize, dice)), 3), cv::Scalar(0.85, 0.78, 0.62), print);
    return print + cv::Scalar(35, 22, 10);
}

/// Every other line is displaced, as in a scan that runs both ways.
cv::Mat combScene(Dice& dice) {
    const int shift = 1 + dice.below(4);
    const cv::Mat view = blurred(greyOf(cutOut(pictureSize + cv::Size(shift, 0), dice)), 1);
    cv::Mat scene;
    for (int y = 0; y < view.rows; ++y) {
        scene.push_back(view({y % 2 * shift, y, pictureSize.width, 1}));
    }
    return scene;
}

cv::Mat filmScene(Dice& dice) {
    constexpr int fastest = 3;
    const cv::Mat view = greyOf(cutOut(pageSize + cv::Size(fastest, fastest) * filmFrames, dice));
    const cv::Point step = dice.chance(0.5) ? cv::Point() : cv::Point(dice.below(fastest + 1), 1);
    cv::Mat film;
    for (int frame = 0; frame < filmFrames; ++frame) {
        film.push_back(view({step * frame, pageSize}));
    }
    return film;
}

cv::Mat spectrumScene(Dice& dice) {
    constexpr int materials = 3;
    cv::Mat1f bands = cv::Mat1f::zeros(pageSize.height * spectrumBands, pageSize.width);
    for (int material = 0; material < materials; ++material) {
        const cv::Mat amount = greyOf(cutOut(pageSize, dice));
        for (int band = 0; band < spectrumBands; ++band) {
            const double away = (band + 0.5) / spectrumBands * materials - material - 0.5;
            bands.rowRange(band * pageSize.height, (band + 1) * pageSize.height) +=
                amount * (0.55 * std::exp(-away * away));
        }
    }
    return bands;
}

constexpr std::array<Scene, 13> sceneTable{{
    {"photographs", photographScene},
    {"even textures", textureScene},
    {"an empty sky", skyScene},
    {.name = "sparse spots", .draw = sparseScene, .spots = true},
    {"crowded spots", crowdedScene},
    {"lines", lineScene},
    {"stains", stainScene},
    {"toned prints", tonedScene},
    {.name = "in a border", .draw = photographScene, .framing = Framing::Border},
    {.name = "scattered gaps", .draw = photographScene, .framing = Framing::Gaps},
    {"combs", combScene},
    {"films", filmScene, filmFrames, AxisKind::Time},
    {"spectra", spectrumScene, spectrumBands, AxisKind::Channel},
}};

} // namespace

std::span<const Scene> allScenes() {
    return sceneTable;
}

} // namespace patchlab::scoreboard
