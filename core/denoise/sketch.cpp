#include "core/denoise/sketch.h"

#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// The shares of the coarse and the fine noise that go, and of the way to a blurred result. Both constants were read
/// off CC0 pictures with σ of 6 and 20.
Sketch::Weights effectOf(const DenoiseOptions& options, bool colour, bool dark) {
    constexpr double removalPower = 1.6;
    constexpr double smoothingPerStrength = 0.6;
    const double coarse =
        options.strength * (colour ? options.colourStrength : 1) * (dark ? options.shadowStrength : 1);
    const double fine = coarse * options.fineStrength;
    const double share = colour ? 1 : 1 - options.keepGrain;
    return {share * std::pow(std::min(1.0, coarse), removalPower), share * std::pow(std::min(1.0, fine), removalPower),
            share * std::clamp(smoothingPerStrength * (fine - 1), 0.0, 1.0)};
}

Sketch::Weights weightsBetween(const Sketch::Weights& before, const Sketch::Weights& after) {
    constexpr double leastKnown = 0.05; // Of the noise. Less than that is mostly rounding.
    const auto returned = [&](int part) {
        return (before.at(part) - after.at(part)) / std::max(leastKnown, before.at(part));
    };
    return {returned(0), returned(1), after[2] - before[2]};
}

cv::Mat1f changeBy(const Sketch::Weights& weights, const cv::Mat1f& noisy, const cv::Mat1f& denoised) {
    const auto [coarse, fine, smoothing] = weights;
    const cv::Matx13f mean = cv::Matx13f::all(1.0F / 3); // A box filter's running sums would spread the gaps.
    cv::Mat1f change;
    cv::addWeighted(noisy, fine, denoised, -fine - smoothing, 0, change);
    if (coarse != fine || smoothing != 0) {
        cv::Mat1f blurred;
        cv::addWeighted(noisy, coarse - fine, denoised, smoothing - coarse + fine, 0, blurred);
        cv::sepFilter2D(blurred, blurred, -1, mean, mean);
        change += blurred;
    }
    cv::patchNaNs(change);
    return change;
}

} // namespace

std::optional<Sketch> sketchBetween(const DenoiseOptions& before, const DenoiseOptions& after) {
    DenoiseOptions slid = before;
    for (const auto slider :
         {&DenoiseOptions::strength, &DenoiseOptions::colourStrength, &DenoiseOptions::shadowStrength,
          &DenoiseOptions::fineStrength, &DenoiseOptions::keepGrain}) {
        slid.*slider = after.*slider;
    }
    if (slid != after || before == after || before.psf != PsfChoice() || before.optics) {
        return std::nullopt;
    }
    const auto weights = [&](bool colour, bool dark) {
        return weightsBetween(effectOf(before, colour, dark), effectOf(after, colour, dark));
    };
    return Sketch{{weights(false, false), weights(true, false)}, {weights(false, true), weights(true, true)}};
}

Image sketched(const Sketch& sketch, const Pyramid& noisy, const Pyramid& denoised, int level, const Region& region) {
    Image result = denoised.levels().at(level).cropped(region);
    const auto givenIn = [&](int channel) -> cv::Mat1f {
        return asMat(noisy.levels().at(level), channel)(asRect(region));
    };
    const int together = result.info().rgb ? 3 : 1;
    for (int first = 0; first + together <= result.pictureChannels(); first += together) {
        const auto brightnessOf = [&](const auto& plane) {
            return together == 1 ? plane(first) : cv::Mat1f((plane(first) + plane(first + 1) + plane(first + 2)) / 3);
        };
        const cv::Mat1f given = brightnessOf(givenIn);
        const cv::Mat1f clean = brightnessOf([&](int channel) { return asMat(result, channel); });
        const auto changesOf = [&](Sketch::Tone tone) {
            for (Sketch::Weights* weights : {&tone.brightness, &tone.colour}) {
                weights->back() /= 1 << 2 * level; // A smaller copy has lost that much of what a blur takes.
            }
            // Each channel changes as colour does, and the brightness makes up the difference.
            if (together > 1) {
                std::ranges::transform(tone.brightness, tone.colour, tone.brightness.begin(), std::minus{});
            }
            std::vector<cv::Mat1f> changes(together, changeBy(tone.brightness, given, clean));
            for (int index = 0; together > 1 && index < together; ++index) {
                cv::Mat1f own = changeBy(tone.colour, givenIn(first + index), asMat(result, first + index));
                changes[index] = own += changes[index];
            }
            return changes;
        };
        const std::vector<cv::Mat1f> light = changesOf(sketch.light);
        if (sketch.dark != sketch.light) {
            const std::vector<cv::Mat1f> dark = changesOf(sketch.dark);
            const DisplayRange range = stretchedRanges(denoised.levels().back()).at(first);
            const cv::Mat1f depth = cv::min(cv::max(1 - 2 * (clean - range.black) / (range.white - range.black), 0), 1);
            for (int index = 0; index < together; ++index) {
                asMat(result, first + index) += depth.mul(dark[index] - light[index]);
            }
        }
        for (int index = 0; index < together; ++index) {
            asMat(result, first + index) += light[index];
        }
    }
    return result;
}

} // namespace patchlab
