#include "tests/calibration/spoilers.h"

#include "tests/calibration/camera.h"
#include "tests/calibration/scenes.h"

#include <array>

namespace patchlab::calibration {
namespace {

Shot none(const cv::Mat& scene, Dice& /*dice*/) {
    return {scene, scene};
}

Shot white(const cv::Mat& scene, Dice& dice) {
    cv::Mat noise = dice.normal(scene.size(), scene.channels()) * dice.scaleBetween(1.5, 60);
    if (dice.chance(0.15)) {
        cv::multiply(noise, channelGains(2, dice), noise);
    }
    return {.noisy = scene + noise, .reference = scene, .white = true};
}

/// Blurred noise of unit variance, from grey to fully coloured.
cv::Mat grainField(const cv::Mat& scene, Dice& dice) {
    const double blur = dice.scaleBetween(0.45, 1.6);
    const double colour = std::clamp(dice.between(-0.4, 1.4), 0.0, 1.0);
    const double colourBlur = dice.chance(0.5) ? blur : blur * dice.between(1, 2);
    const int channels = scene.channels();
    cv::Mat field = repeated(unitVariance(blurred(dice.normal(scene.size(), 1), blur)), channels);
    if (channels == 3) {
        field = field * (1 - colour) + unitVariance(blurred(dice.normal(scene.size(), 3), colourBlur)) * colour;
    }
    if (dice.chance(0.3)) {
        field += dice.normal(scene.size(), channels) * dice.scaleBetween(0.05, 0.6);
    }
    return unitVariance(field);
}

/// A smooth, positive function of the scene's values that may rise, fall or have a hump, as after a tone curve.
cv::Mat anyCurveOf(const cv::Mat& scene, Dice& dice) {
    const cv::Mat level = scene / 128 - cv::Scalar::all(1);
    cv::Mat curve;
    cv::exp(level * dice.between(-0.8, 0.8) + level.mul(level) * dice.between(-1.5, 0.3), curve);
    return curve;
}

Shot grain(const cv::Mat& scene, Dice& dice) {
    const cv::Mat noise = grainField(scene, dice) * dice.scaleBetween(2, 20);
    return {scene + (dice.chance(0.3) ? cv::Mat(noise.mul(anyCurveOf(scene, dice))) : noise), scene};
}

Shot toneCurved(const cv::Mat& scene, Dice& dice) {
    const cv::Mat noise = dice.normal(scene.size(), scene.channels()) * dice.scaleBetween(3, 35);
    return {.noisy = scene + noise.mul(anyCurveOf(scene, dice)), .reference = scene, .white = true};
}

Shot speckle(const cv::Mat& scene, Dice& dice) {
    // The cube of a normal variable is close to a gamma variable (Wilson and Hilferty).
    const double spread = 1 / (9 * dice.scaleBetween(2, 200));
    const cv::Mat root = dice.normal(scene.size(), scene.channels()) * std::sqrt(spread) + cv::Scalar::all(1 - spread);
    const cv::Mat lifted = scene + cv::Scalar::all(dice.between(0, 25));
    return {.noisy = lifted.mul(root.mul(root).mul(root)), .reference = lifted, .white = true};
}

/// A microscope's or telescope's detector.
Shot detected(const cv::Mat& scene, double gain, Dice& dice) {
    const cv::Mat light = dice.chance(0.5) ? scene : cv::Mat(raised(scene / 255, dice.between(1, 2.5)) * 255);
    cv::Mat noisy = photonCounts(light / gain, dice);
    if (dice.chance(0.25)) { // The gain of a photomultiplier varies from photon to photon.
        noisy += raised(noisy, 0.5).mul(dice.normal(scene.size(), scene.channels())) * dice.between(0.1, 0.5);
    }
    noisy *= gain;
    if (dice.chance(0.5)) {
        noisy += dice.normal(scene.size(), scene.channels()) * dice.scaleBetween(0.3, 10);
    }
    const cv::Scalar offset = cv::Scalar::all(dice.chance(0.5) ? 0 : dice.between(0, 30));
    Shot shot{.noisy = noisy + offset, .reference = light + offset, .white = dice.chance(0.75)};
    if (!shot.white) { // A slow amplifier smears each row, and resampling smears both ways.
        const double blur = dice.between(0.35, 0.8);
        for (const double down = dice.chance(0.5) ? blur : 0.1; cv::Mat * picture : {&shot.noisy, &shot.reference}) {
            cv::GaussianBlur(*picture, *picture, {}, blur, down);
        }
    }
    return shot;
}

Shot photons(const cv::Mat& scene, Dice& dice) {
    return detected(scene, 255 / dice.scaleBetween(0.15, 2000), dice);
}

/// OCT, ultrasound or radar: the grains are hardly larger than a pixel, and nothing finer lies on them.
Shot coherent(const cv::Mat& scene, Dice& dice) {
    const int looks = dice.oneOf({1, 1, 2, 4});
    const double grain = dice.scaleBetween(0.35, 1.2);
    const cv::Size drawn(cvRound(scene.cols * dice.oneOf({1, 1, 2})), cvRound(scene.rows / dice.between(1, 1.6)));
    cv::Mat field = cv::Mat::zeros(drawn, CV_32F);
    for (int look = 0; look < looks; ++look) {
        field += speckleField(drawn, grain, dice) / looks;
    }
    cv::resize(raised(field, dice.scaleBetween(0.15, 1)), field, scene.size());
    const cv::Mat lifted = scene * dice.between(0.3, 0.8) + cv::Scalar::all(dice.between(0, 40));
    return {lifted.mul(repeated(field / cv::mean(field)[0], scene.channels())), lifted};
}

/// The same as it is shown, on a logarithmic scale. The noise is then about as strong everywhere, with a dark tail.
Shot compressedEcho(const cv::Mat& scene, Dice& dice) {
    const int looks = dice.oneOf({1, 1, 2, 4});
    const double grain = dice.scaleBetween(0.25, 0.7);
    cv::Mat field = cv::Mat::zeros(scene.size(), CV_32F);
    for (int look = 0; look < looks; ++look) {
        field += speckleField(scene.size(), grain, dice) / looks;
    }
    // The tissue's own speckle is coarser than the detector's.
    const cv::Mat tissue = unitVariance(blurred(dice.normal(scene.size(), 1), dice.scaleBetween(0.7, 2.5)));
    const cv::Mat noise = unitVariance(raised(field, dice.scaleBetween(0.05, 0.3))) + tissue * dice.between(0, 0.4);
    const cv::Mat lifted = scene * dice.between(0.3, 0.8) + cv::Scalar::all(dice.between(20, 70));
    return {lifted + repeated(noise, scene.channels()) * dice.scaleBetween(10, 45), lifted};
}

/// A slow amplifier or a probe's feedback draws the noise out along the rows or the columns.
Shot scanned(const cv::Mat& scene, Dice& dice) {
    const double along = dice.scaleBetween(0.5, 3);
    const bool rows = dice.chance(0.7);
    cv::Mat noise;
    cv::GaussianBlur(dice.normal(scene.size(), scene.channels()), noise, {}, rows ? along : 0.1, rows ? 0.1 : along);
    noise = unitVariance(noise) + dice.normal(scene.size(), scene.channels()) * dice.between(0, 0.6);
    return {scene + noise * dice.scaleBetween(3, 30), scene};
}

/// After flat-fielding, or with a little left of stripes: too mild for the tests of either.
Shot uneven(const cv::Mat& scene, Dice& dice) {
    cv::Mat level;
    cv::resize(dice.normal({3, 3}, 1) * dice.between(0, 0.15), level, scene.size(), 0, 0, cv::INTER_CUBIC);
    cv::exp(level, level);
    const cv::Mat stripes = cv::repeat(dice.normal({scene.cols, 1}, 1), scene.rows, 1) * dice.between(0, 0.15);
    const cv::Mat noise = level.mul(dice.normal(scene.size(), 1)) + stripes;
    return {.noisy = scene + repeated(noise, scene.channels()) * dice.scaleBetween(3, 40),
            .reference = scene,
            .white = true};
}

/// A print's curve flattens the grain in its toe and its shoulder, and steepens it between them.
Shot printed(const cv::Mat& scene, double grain, Dice& dice) {
    const double middle = dice.between(90, 160);
    const double width = dice.scaleBetween(18, 50);
    Shot shot{scene + grainField(scene, dice) * dice.scaleBetween(1.5, 9) * grain, scene.clone()};
    const double sharpening = dice.chance(0.5) ? 0 : dice.between(0.3, 1.5);
    for (cv::Mat* picture : {&shot.noisy, &shot.reference}) {
        const cv::Mat grey = greyOf(*picture);
        cv::Mat odds;
        cv::exp(
            (cv::Scalar::all(middle) - *picture - repeated(grey - blurred(grey, 1), scene.channels()) * sharpening) /
                width,
            odds);
        *picture = 255 / (odds + cv::Scalar::all(1));
    }
    return shot;
}

Shot film(const cv::Mat& scene, Dice& dice) {
    return printed(scene, 1, dice);
}

/// Without these, a print's contrast alone would pass for a sign of grain.
Shot cleanPrint(const cv::Mat& scene, Dice& dice) {
    return printed(scene, 0, dice);
}

/// Blotches under a finer grain, as where a camera has smoothed some of its colours.
Shot mottled(const cv::Mat& scene, Dice& dice) {
    const cv::Mat blotches = unitVariance(blurred(dice.normal(scene.size(), scene.channels()), dice.between(1.5, 3.5)));
    return {scene + (grainField(scene, dice) + blotches * dice.between(0.15, 0.6)) * dice.scaleBetween(3, 20), scene};
}

/// The mean of so many exponential variables.
cv::Mat looksOf(const cv::Mat& scene, int looks, Dice& dice) {
    cv::Mat sum = cv::Mat::zeros(scene.size(), scene.type());
    for (int part = 0; part < 2 * looks; ++part) {
        const cv::Mat wave = dice.normal(scene.size(), scene.channels());
        sum += wave.mul(wave) / (2 * looks);
    }
    return sum;
}

/// The intensity of radar, whose fields differ by orders of magnitude.
Shot radar(const cv::Mat& scene, Dice& dice) {
    const cv::Mat fields = raised(scene / 255, dice.between(1, 2.5)) * 250 + cv::Scalar::all(dice.scaleBetween(1, 10));
    return {.noisy = fields.mul(looksOf(scene, dice.oneOf({1, 1, 2, 3}), dice)), .reference = fields, .white = true};
}

Shot tailed(const cv::Mat& scene, Dice& dice) {
    const cv::Mat other = dice.chance(0.5)
                              ? looksOf(scene, 1, dice)
                              : cv::Mat(dice.normal(scene.size(), scene.channels()) * dice.between(0.2, 1));
    const cv::Mat noise = unitVariance(looksOf(scene, 1, dice) - other) * dice.oneOf({-1, 1});
    return {.noisy = scene + noise * dice.scaleBetween(3, 35), .reference = scene, .white = true};
}

/// A deep well, whose noise is hundreds of times fainter than its range.
Shot brightlyLit(const cv::Mat& scene, Dice& dice) {
    const cv::Mat light = raised(blurred(scene, dice.scaleBetween(1, 12)) / 255, dice.between(1, 3)) * 255;
    const double gain = 255 / dice.scaleBetween(2000, 60'000);
    return {.noisy = photonCounts(light / gain, dice) * gain, .reference = light, .white = true};
}

/// Speckle looks like a fine scene, but has nothing finer on it.
Shot onFineScene(const cv::Mat& scene, Dice& dice) {
    return dice.chance(0.1)    ? none(scene, dice)
           : dice.chance(0.25) ? white(scene, dice)
                               : detected(scene, 255 / dice.scaleBetween(20, 30'000), dice);
}

Shot camera(const cv::Mat& scene, Dice& dice) {
    const auto [noisy, reference] = photograph(scene, dice);
    return {noisy, reference};
}

constexpr std::array<Spoiler, 18> kinds{{{"none", 16, 12, none, 0.6, false},
                                         {"white", 21, 26, white, 0.4, true},
                                         {"grain", 13, 15, grain, 0.3, true},
                                         {"curved", 4, 7, toneCurved, 0.3, true},
                                         {"speckle", 2, 4, speckle, 0.1, false},
                                         {"photons", 6, 24, photons, 0.1, false},
                                         {"echo", 0.5, 6, compressedEcho, 0.1, false},
                                         {"scanned", 1, 4, scanned, 0.1, true},
                                         {"uneven", 0, 2, uneven, 0.1, true},
                                         {"film", 6, 4, film, 0.5, false},
                                         {"print", 7, 3, cleanPrint, 0.6, false},
                                         {"mottled", 0, 3, mottled, 0.1, true},
                                         {"radar", 0, 2, radar, 0, false},
                                         {"tailed", 1.5, 2, tailed, 0, true},
                                         {"bright", 0, 2, brightlyLit, 0, false},
                                         {"coherent", 0, 2.5, coherent, 0, false},
                                         {"fine", 3, 14, onFineScene, 0, false},
                                         {"camera", 43, 16, camera, 0.55, false}}};

} // namespace

cv::Scalar channelGains(double spread, Dice& dice) {
    return {dice.scaleBetween(1 / spread, spread), dice.scaleBetween(1 / spread, spread),
            dice.scaleBetween(1 / spread, spread)};
}

cv::Mat photonCounts(const cv::Mat& means, Dice& dice) {
    constexpr float nearlyNormal = 20;
    cv::Mat counts = dice.normal(means.size(), means.channels());
    const auto* mean = means.ptr<float>();
    for (float& count : std::span(counts.ptr<float>(), counts.total() * counts.channels())) {
        const float expected = *mean++;
        if (expected > nearlyNormal) {
            count = std::max(0.0F, std::round(expected + std::sqrt(expected) * count + (count * count - 1) / 6));
            continue;
        }
        count = 0;
        double chance = std::exp(-expected);
        for (double left = dice.between(0, 1) - chance; left > 0 && chance > 0; left -= chance) {
            chance *= expected / ++count;
        }
    }
    return counts;
}

std::span<const Spoiler> spoilers() {
    return kinds;
}

Shot spoiledBy(std::string_view kind, const cv::Mat& scene, Dice& dice) {
    return std::ranges::find(kinds, kind, &Spoiler::kind)->spoil(scene, dice);
}

} // namespace patchlab::calibration
