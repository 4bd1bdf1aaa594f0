#include "tests/calibration/shots.h"

#include "tests/calibration/scenes.h"

#include <opencv2/imgcodecs.hpp>

namespace patchlab::calibration {
namespace {

cv::Mat throughJpeg(const cv::Mat& picture, int quality, bool fullColour) {
    const auto roundTrip = [quality](const cv::Mat& bytes) {
        std::vector<std::uint8_t> file;
        cv::imencode(".jpg", bytes, file, {cv::IMWRITE_JPEG_QUALITY, quality});
        return cv::imdecode(file, cv::IMREAD_UNCHANGED);
    };
    cv::Mat bytes;
    picture.convertTo(bytes, CV_8U);
    if (picture.channels() == 1) {
        return inGreyLevels(roundTrip(bytes));
    }
    if (fullColour) { // OpenCV's encoder always halves the colour, so each plane goes alone.
        cv::cvtColor(bytes, bytes, cv::COLOR_RGB2YCrCb);
        std::vector<cv::Mat> planes;
        cv::split(bytes, planes);
        std::ranges::transform(planes, planes.begin(), roundTrip);
        cv::merge(planes, bytes);
        cv::cvtColor(bytes, bytes, cv::COLOR_YCrCb2RGB);
    } else {
        cv::cvtColor(bytes, bytes, cv::COLOR_RGB2BGR);
        cv::cvtColor(roundTrip(bytes), bytes, cv::COLOR_BGR2RGB);
    }
    return inGreyLevels(bytes);
}

/// Returns whether the picture was compressed.
bool edit(Shot& shot, Dice& dice) {
    shot.white = false;
    const bool resized = dice.chance(0.3);
    const bool compressed = !resized || dice.chance(0.4);
    const double zoom = dice.chance(0.75) ? dice.between(1.2, 2.4) : dice.between(0.6, 0.9);
    const int method = dice.oneOf({cv::INTER_LINEAR, cv::INTER_CUBIC, cv::INTER_CUBIC, cv::INTER_LANCZOS4});
    const int quality = cvRound(100 - dice.scaleBetween(2, 55));
    const bool fullColour = quality > 85 && dice.chance(0.4);
    const cv::Rect source({}, cv::Size(cv::Size2d(shot.noisy.size()) / std::max(1.0, zoom)));
    for (cv::Mat* picture : {&shot.noisy, &shot.reference}) {
        cv::Mat edited = picture->clone();
        if (resized) {
            cv::resize((*picture)(source), edited, {}, zoom, zoom, method);
        }
        *picture = compressed ? throughJpeg(edited, quality, fullColour) : edited;
    }
    return compressed;
}

Shot toned(Shot shot, Dice& dice) {
    const cv::Scalar tone = dice.chance(0.7) ? cv::Scalar(1, dice.between(0.75, 0.95), dice.between(0.45, 0.8))
                                             : channelGains(1.4, dice) / 1.4;
    for (cv::Mat* picture : {&shot.noisy, &shot.reference}) {
        cv::multiply(repeated(*picture, 3), tone, *picture);
    }
    return {inGreyLevels(shot.noisy), clipped(shot.reference)};
}

Shot ordinaryShot(std::span<const cv::Mat> pictures, int channels, Dice& dice) {
    const int side = dice.oneOf({40, 64, 96, 96, 128, 128, 128, 160, 160, 192, 256, channels == 1 ? 384 : 256});
    const cv::Size size(side, side);
    std::vector<Spoiler> choices(spoilers().begin(), spoilers().end());
    const bool stains = channels == 3 && dice.chance(0.05);
    for (Spoiler& choice : choices) {
        // Stains are grey pictures side by side, of the kinds that colour has too.
        choice.weight = channels == 1 || (stains && choice.weight > 0) ? choice.weightForGrey : choice.weight;
        choice.weight *= stains && (choice.kind == "camera" || choice.kind == "grain" || choice.kind == "film") ? 0 : 1;
    }
    const Spoiler& spoiler = dice.rowOf(choices);
    const auto draw = stains                                    ? drawStains
                      : spoiler.kind == "fine"                  ? drawFineScene
                      : dice.chance(channels == 1 ? 0.1 : 0.04) ? drawInstrumentScene
                                                                : drawScene;
    const cv::Mat scene = clipped(draw(pictures, size, dice), 0, 1e9);
    Shot shot = spoiler.spoil(channels == 1 && spoiler.kind != "camera" ? greyOf(scene) : scene, dice);
    shot.stains = stains;
    if (shot.noisy.channels() > channels) { // A colour camera on a microscope gives one stain in each colour.
        for (const int colour = dice.below(6); cv::Mat * picture : {&shot.noisy, &shot.reference}) {
            cv::extractChannel(colour < 3 ? picture->clone() : greyOf(*picture), *picture, colour < 3 ? colour : 0);
        }
    } else if (stains && dice.chance(0.6)) {
        cv::Mat noise;
        cv::multiply(shot.noisy - shot.reference, channelGains(2.5, dice), noise);
        shot.noisy = shot.reference + noise;
    }
    shot.compressed = !stains && dice.chance(spoiler.editedShare) && edit(shot, dice);
    if (!shot.compressed && dice.chance(spoiler.additive || spoiler.editedShare > 0.1 ? 0.65 : 0.3)) {
        shot.uncut = spoiler.additive ? shot.noisy : cv::Mat();
        shot.noisy = inGreyLevels(shot.noisy);
        shot.reference = spoiler.kind == "none" || spoiler.kind == "print" ? shot.noisy : clipped(shot.reference);
    }
    return shot;
}

/// The hardest to tell apart: a crowded field under any noise, and grain on a field that is next to empty.
Shot lookAlikeShot(std::span<const cv::Mat> pictures, Dice& dice) {
    const int side = dice.oneOf({96, 128, 128, 192, 256});
    if (dice.chance(0.25)) {
        const cv::Mat scene = drawInstrumentScene(pictures, {side, side}, dice);
        Shot shot = dice.chance(0.4) ? spoiledBy("camera", scene, dice)
                                     : spoiledBy(dice.chance(0.5) ? "grain" : "mottled", greyOf(scene), dice);
        for (cv::Mat* picture : {&shot.noisy, &shot.reference}) {
            cv::extractChannel(picture->clone(), *picture, 0);
        }
        return shot;
    }
    const cv::Mat scene = drawCrowd({side, side}, dice);
    Shot shot = spoiledBy(dice.chance(0.15) ? "grain" : "fine", scene, dice);
    if (dice.chance(0.15)) {
        for (const double zoom = dice.between(1.2, 2.4); cv::Mat * picture : {&shot.noisy, &shot.reference}) {
            cv::resize((*picture)(cv::Rect({}, scene.size() * 2 / 3)).clone(), *picture, {}, zoom, zoom,
                       cv::INTER_CUBIC);
        }
        shot.white = false;
    }
    return shot;
}

} // namespace

Shot takeShot(std::span<const cv::Mat> pictures, int channels, Dice& dice) {
    if (channels == 3 && dice.chance(0.025)) {
        return toned(ordinaryShot(pictures, 1, dice), dice);
    }
    return channels == 1 && dice.chance(0.17) ? lookAlikeShot(pictures, dice) : ordinaryShot(pictures, channels, dice);
}

} // namespace patchlab::calibration
