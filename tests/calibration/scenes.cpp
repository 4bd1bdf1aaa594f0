#include "tests/calibration/scenes.h"

#include <array>

namespace patchlab::calibration {
namespace {

using Pictures = std::span<const cv::Mat>;

/// Enlarged crops are as soft as a camera's own pixels, and reduced ones as busy as pictures on the web.
cv::Mat crop(Pictures pictures, cv::Size size, double zoom, Dice& dice) {
    const cv::Mat& picture = pictures[dice.below(static_cast<int>(pictures.size()))];
    const cv::Size wanted(std::min(picture.cols, cvRound(size.width / zoom)),
                          std::min(picture.rows, cvRound(size.height / zoom)));
    cv::Mat part =
        picture({{dice.below(picture.cols - wanted.width + 1), dice.below(picture.rows - wanted.height + 1)}, wanted})
            .clone();
    cv::resize(part, part, size, 0, 0,
               zoom > 1 ? cv::INTER_CUBIC : dice.oneOf({cv::INTER_AREA, cv::INTER_AREA, cv::INTER_LINEAR}));
    cv::flip(part, part, dice.below(3) - 1);
    return part;
}

/// Noise of every size, with a spectrum that falls as a power of the frequency.
cv::Mat powerLawField(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    const double growth = dice.between(0.75, 1.7);
    cv::Mat field = cv::Mat::zeros(1, 1, CV_32F);
    for (int octave = 5; octave >= 0; --octave) {
        const cv::Size level((size.width >> octave) + 1, (size.height >> octave) + 1);
        cv::resize(field, field, level, 0, 0, cv::INTER_CUBIC);
        field = field * growth + dice.normal(level, 1);
    }
    field = unitVariance(blurred(field, dice.between(0.2, 0.8))(cv::Rect({}, size)).clone());
    return dice.chance(0.5) ? field : unitVariance(field.mul(cv::abs(field)));
}

/// Pebbles, leaves or blades of grass that hide each other.
cv::Mat deadLeaves(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    cv::Mat1b canvas(size * 2, 128);
    const double smallest = dice.scaleBetween(2, 8);
    const bool blades = dice.chance(0.5);
    const double direction = dice.between(0, CV_PI);
    const double disorder = dice.between(0.2, 1.6);
    for (int count = cvRound(size.area() / (smallest * smallest)); count > 0; --count) {
        const cv::Point at(dice.below(canvas.cols), dice.below(canvas.rows));
        const double radius = smallest / std::sqrt(dice.between(0.02, 1));
        const double angle = direction + dice.between(-disorder, disorder);
        if (blades) {
            cv::line(canvas, at, at + cv::Point(cv::Point2d(std::cos(angle), std::sin(angle)) * 6 * radius),
                     dice.below(256));
        } else {
            cv::circle(canvas, at, cvRound(radius / 1.5), dice.below(256), cv::FILLED);
        }
    }
    cv::Mat field;
    cv::resize(cv::Mat1f(canvas), field, size, 0, 0, cv::INTER_AREA);
    return unitVariance(blurred(field, dice.between(0.2, 0.9)));
}

/// The detail of a much reduced photograph, with its contrast evened out.
cv::Mat photographedTexture(Pictures pictures, cv::Size size, Dice& dice) {
    const cv::Mat grey = greyOf(crop(pictures, size, dice.scaleBetween(0.3, 0.8), dice));
    const cv::Mat detail = grey - blurred(grey, dice.between(2, 5));
    return unitVariance(detail / (blurred(cv::abs(detail), 5) + 0.5));
}

/// Two crossed waves, as in cloth, grilles and printing screens.
cv::Mat waves(cv::Size size, Dice& dice) {
    const bool onGrid = dice.chance(0.6);
    const double angle = onGrid ? dice.below(2) * CV_PI / 4 : dice.between(0, CV_PI);
    const double frequency = 2 * CV_PI / (onGrid ? dice.oneOf({3, 4, 6, 8, 8, 12, 16}) : dice.scaleBetween(2.5, 14));
    const cv::Point2d wave = cv::Point2d(std::cos(angle), std::sin(angle)) * frequency;
    const int crossing = dice.below(3);
    cv::Mat1f field(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const cv::Point2d at(x + 0.5, y + 0.5);
            const float first = std::sin(static_cast<float>(wave.dot(at)));
            const float second = std::sin(static_cast<float>(wave.cross(at)));
            field(y, x) = std::array{first, first * second, (first + second) / 2}[crossing];
        }
    }
    return field;
}

cv::Mat lattice(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    return unitVariance(clipped(waves(size, dice) * dice.scaleBetween(1, 100), -1, 1));
}

cv::Mat blobs(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    return unitVariance(blurred(dice.normal(size, 1), dice.scaleBetween(1.2, 5)));
}

struct Texture {
    double weight;
    cv::Mat (*draw)(Pictures, cv::Size, Dice&);
    double faintest; ///< In grey levels. Fainter blobs would be the same thing as grain.
    double strongest;
};
constexpr std::array<Texture, 5> textures{{{3, powerLawField, 5, 45},
                                           {3, deadLeaves, 5, 45},
                                           {3, photographedTexture, 4, 35},
                                           {2.2, lattice, 5, 70},
                                           {2, blobs, 20, 55}}};

/// Texture is mostly a change of light, so it scales the scene's colour, and has a little colour of its own.
cv::Mat textured(const cv::Mat& scene, Pictures pictures, Dice& dice) {
    const Texture& texture = dice.rowOf(textures);
    cv::Mat field = texture.draw(pictures, scene.size(), dice) * dice.scaleBetween(texture.faintest, texture.strongest);
    if (dice.chance(0.5)) {
        cv::Mat unevenness;
        const int cells = dice.oneOf({3, 6, 12});
        cv::resize(dice.normal({cells, cells}, 1) * dice.between(0.1, 0.6), unevenness, scene.size(), 0, 0,
                   cv::INTER_CUBIC);
        cv::exp(unevenness, unevenness);
        field = field.mul(unevenness);
    }
    const cv::Scalar mean = cv::mean(scene);
    const double share = dice.chance(0.35) ? 0 : dice.between(0.3, 1);
    const cv::Mat base = scene * share + (mean * 0.5 + cv::Scalar::all(64)) * (1 - share);
    cv::Mat detail = repeated(field, 3);
    if (dice.chance(0.6)) {
        detail = detail.mul(base + cv::Scalar::all(20)) / (cv::mean(base.reshape(1))[0] + 20);
    }
    if (dice.chance(0.5)) {
        cv::Mat tinted;
        cv::multiply(repeated(powerLawField(pictures, scene.size(), dice), 3),
                     cv::Scalar(dice.between(-1, 1), dice.between(-0.4, 0.4), dice.between(-1, 1)), tinted);
        detail += tinted * dice.between(0, 0.4) * cv::mean(cv::abs(field))[0];
    }
    return base + detail;
}

/// Stars or fluorescent spots on a dark ground.
cv::Mat spotted(const cv::Mat& scene, Dice& dice) {
    cv::Mat1f spots = cv::Mat1f::zeros(scene.size());
    for (int count = cvRound(scene.size().area() * dice.scaleBetween(3e-4, 1e-2)); count > 0; --count) {
        spots(dice.below(spots.rows), dice.below(spots.cols)) += static_cast<float>(40 / dice.between(0.02, 1));
    }
    return scene * dice.between(0.05, 0.4) + repeated(blurred(spots, dice.between(0.6, 2)), 3);
}

/// Stars or molecules that leave no ground free.
cv::Mat crowd(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    cv::Mat1f emitters = cv::Mat1f::zeros(size);
    const double spread = dice.chance(0.4) ? 0 : dice.between(0.2, 1.2);
    for (int count = cvRound(size.area() * dice.scaleBetween(0.004, 0.4)); count > 0; --count) {
        emitters(dice.below(size.height), dice.below(size.width)) +=
            static_cast<float>(std::pow(dice.between(0.02, 1), -spread));
    }
    return unitVariance(blurred(emitters, dice.scaleBetween(0.65, 2.5)));
}

cv::Mat laserSpeckle(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    return unitVariance(speckleField(size, dice.scaleBetween(1.1, 3.5), dice));
}

cv::Mat fineBlobs(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    return unitVariance(blurred(dice.normal(size, 1), dice.scaleBetween(0.8, 3)));
}

/// Sharp cells in a grid, as of a test chart or an array of wells.
cv::Mat chequers(Pictures /*pictures*/, cv::Size size, Dice& dice) {
    const int cell = dice.oneOf({2, 3, 4, 5, 6, 8, 12});
    const int kind = dice.below(3);
    cv::Mat1f field(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            field(y, x) =
                static_cast<float>(std::array{x / cell + y / cell, x / cell * (y / cell), y / cell}[kind] % 2);
        }
    }
    return unitVariance(blurred(field, dice.chance(0.5) ? 0.1 : dice.between(0.3, 1)));
}

constexpr std::array<Texture, 6> finePatterns{{{5, crowd, 6, 45},
                                               {1.5, laserSpeckle, 10, 45},
                                               {1.5, fineBlobs, 15, 45},
                                               {1, lattice, 10, 70},
                                               {1, chequers, 10, 90},
                                               {0.5, deadLeaves, 15, 45}}};

cv::Mat recoloured(const cv::Mat& scene, Dice& dice) {
    cv::Matx33f mix = cv::Matx33f::zeros();
    const int turn = dice.chance(0.3) ? dice.below(3) : 0;
    const double saturation = dice.chance(0.12) ? dice.between(0, 0.1) : dice.between(0.5, 1.4);
    for (int row = 0; row < 3; ++row) {
        const double tint = dice.between(0.85, 1.1);
        for (int column = 0; column < 3; ++column) {
            mix(row, column) =
                static_cast<float>(tint * ((1 - saturation) / 3 + (column == (row + turn) % 3 ? saturation : 0)));
        }
    }
    cv::Mat result;
    cv::transform(scene, result, mix);
    return result;
}

} // namespace

cv::Mat drawScene(Pictures pictures, cv::Size size, Dice& dice) {
    const double zoom = dice.chance(0.55) ? dice.scaleBetween(0.35, 1) : dice.scaleBetween(1, 6);
    cv::Mat scene = recoloured(crop(pictures, size, zoom, dice), dice);
    if (dice.chance(zoom < 1 ? 0.55 : 0.15)) {
        scene = textured(scene, pictures, dice);
    } else if (dice.chance(0.06)) {
        scene = spotted(scene, dice);
    }
    if (dice.chance(0.3)) {
        scene += (scene - blurred(scene, dice.between(0.6, 1.5))) * dice.between(0.2, 1.2);
    }
    if (dice.chance(0.3)) {
        scene = raised(scene / 255, dice.scaleBetween(0.6, 2.5)) * 255;
    }
    if (dice.chance(0.35)) {
        scene = scene * dice.between(0.2, 1.4) + cv::Scalar::all(dice.between(-10, 30));
    }
    if (dice.chance(0.02)) {
        const cv::Mat screen = waves(size, dice) * dice.oneOf({0, 128, 128}) + 128;
        cv::Mat(repeated(greyOf(scene) > screen, 3)).convertTo(scene, CV_32F);
    }
    if (dice.chance(0.05)) {
        scene.colRange(0, dice.below(size.width / 2) + 1) = cv::Scalar::all(dice.oneOf({0, 255}));
    }
    return clipped(scene);
}

cv::Mat drawTexturedScene(Pictures pictures, cv::Size size, Dice& dice) {
    return textured(crop(pictures, size, 1, dice), pictures, dice);
}

cv::Mat speckleField(cv::Size size, double grain, Dice& dice) {
    std::vector<cv::Mat> wave;
    cv::split(unitVariance(blurred(dice.normal(size, 2), grain)), wave);
    return (wave[0].mul(wave[0]) + wave[1].mul(wave[1])) / 2;
}

cv::Mat drawFineScene(Pictures pictures, cv::Size size, Dice& dice) {
    const Texture& pattern = dice.rowOf(finePatterns);
    cv::Mat field = pattern.draw(pictures, size, dice) * dice.scaleBetween(pattern.faintest, pattern.strongest);
    double lowest = 0;
    cv::minMaxLoc(field, &lowest);
    field = repeated(field - lowest, 3);
    const cv::Mat light = blurred(crop(pictures, size, dice.scaleBetween(1, 6), dice), dice.scaleBetween(0.5, 8));
    const double share = dice.chance(0.55) ? 0 : dice.between(0.2, 1);
    const cv::Mat ground =
        light * (dice.chance(0.6) ? 0 : dice.between(0, 0.4)) + cv::Scalar::all(dice.scaleBetween(0.5, 60));
    return recoloured(field.mul(light * (share / 128) + cv::Scalar::all(1 - share)) + ground, dice);
}

cv::Mat drawCrowd(cv::Size size, Dice& dice) {
    const cv::Mat field = (dice.chance(0.75) ? crowd : fineBlobs)({}, size, dice) * dice.scaleBetween(10, 60);
    double lowest = 0;
    cv::minMaxLoc(field, &lowest);
    return field - lowest + dice.scaleBetween(1, 60);
}

cv::Mat drawInstrumentScene(Pictures pictures, cv::Size size, Dice& dice) {
    cv::Mat scene = drawScene(pictures, size, dice);
    const double kind = dice.between(0, 1);
    if (kind < 0.55) { // Next to nothing, or nothing in focus.
        cv::resize(scene, scene, {2 + dice.below(8), 2 + dice.below(8)}, 0, 0, cv::INTER_AREA);
        cv::resize(scene, scene, size, 0, 0, cv::INTER_CUBIC);
        const double contrast = dice.scaleBetween(0.02, 1.5);
        return clipped(scene * contrast + cv::Scalar::all(dice.between(0, 170) * std::max(0.0, 1 - contrast)));
    }
    if (kind < 0.85) { // A spectrum's lines, or a line scan.
        const cv::Mat line = (dice.chance(0.5) ? scene : drawFineScene(pictures, size, dice)).row(size.height / 2);
        scene = cv::repeat(line, size.height, 1);
    } else { // Every other line is displaced.
        scene = blurred(scene, dice.between(0.3, 1.5));
        for (int y = 0, shift = 1 + dice.below(5); y < size.height; y += 2) {
            scene.row(y).colRange(shift, size.width).clone().copyTo(scene.row(y).colRange(0, size.width - shift));
        }
    }
    return clipped(dice.chance(0.5) ? scene : scene.t());
}

cv::Mat drawStains(Pictures pictures, cv::Size size, Dice& dice) {
    std::vector<cv::Mat> stains(3);
    std::ranges::generate(stains, [&] { return greyOf(drawScene(pictures, size, dice)) * dice.scaleBetween(0.15, 1); });
    cv::Mat scene;
    cv::merge(stains, scene);
    return scene;
}

} // namespace patchlab::calibration
