#include "tests/calibration/examples.h"

#include "core/noise/evidence/curve_meter.h"
#include "core/noise/evidence/spectrum_meter.h"

#include <numeric>

namespace patchlab::calibration {
namespace {

/// In grey levels. Fainter noise counts as this, so that a clean picture has a logarithm.
double faintestSigma(const Shot& shot) {
    return shot.white ? 0.02 : 0.15;
}

/// In grey levels: 48 dB. A smaller error is invisible, and guarding clean pictures against it would leave faint noise.
constexpr double invisibleError = 1;

Image imageOf(const cv::Mat& picture) {
    Image image(picture.cols, picture.rows, picture.channels());
    for (int channel = 0; channel < picture.channels(); ++channel) {
        cv::extractChannel(picture, asMat(image, channel), channel);
    }
    return image;
}

std::optional<Survey> surveyOf(const Image& image) {
    const std::vector<Levels> levels = levelsOf(image);
    Survey survey(image, {0, image.channels()}, levels, {image.bounds()});
    const bool constant = std::ranges::min(levels, {}, &Levels::spread).spread() == 0;
    return survey.empty() || constant ? std::nullopt : std::optional(std::move(survey));
}

/// |error|, rounded off near zero.
float absoluteLoss(float error, float weight, float& slope) {
    constexpr float rounding = 0.05F;
    const float size = std::hypot(error, rounding);
    slope += weight * error / size;
    return weight * (size - rounding);
}

float verdictLoss(float logOdds, bool truth, float weight, float& slope) {
    const float margin = truth ? logOdds : -logOdds;
    slope += weight * (truth ? -1.0F : 1.0F) / (1 + std::exp(margin));
    return weight * (std::max(0.0F, -margin) + std::log1p(std::exp(-std::abs(margin))));
}

/// The output for which the features give this deviation.
float outputFor(double sigma, const Features& features) {
    return static_cast<float>(std::clamp(std::log(sigma / features.sigmaOf(0)), -10.0, 6.0));
}

struct CurveTruth {
    std::array<float, CurveMeter::binCount> outputs{};
    std::array<float, CurveMeter::binCount> shares{};
    bool constant = false;
    std::optional<bool> cutOff; ///< Unknown where nothing reached a limit.

    /// The shape counts most, since the spectrum meter measures the level again.
    float operator()(std::span<const float> guess, std::span<float> slopes) const {
        constexpr float levelWeight = 0.15F;
        float offset = 0;
        for (int bin = 0; bin < CurveMeter::binCount; ++bin) {
            offset += shares[bin] * (guess[bin] - outputs[bin]);
        }
        float offsetSlope = 0;
        float loss = absoluteLoss(offset, levelWeight, offsetSlope);
        for (int bin = 0; bin < CurveMeter::binCount; ++bin) {
            loss += absoluteLoss(guess[bin] - outputs[bin] - offset, shares[bin], slopes[bin]);
            offsetSlope -= slopes[bin];
        }
        for (int bin = 0; bin < CurveMeter::binCount; ++bin) {
            slopes[bin] += shares[bin] * offsetSlope;
        }
        loss += verdictLoss(guess[CurveMeter::Constant], constant, 0.05F, slopes[CurveMeter::Constant]);
        return loss + (cutOff ? verdictLoss(guess[CurveMeter::CutOff], *cutOff, 0.05F, slopes[CurveMeter::CutOff]) : 0);
    }
};

/// One ring of one plane, in the quiet, the middling or the busy third of the blocks of one brightness. A camera
/// leaves more noise in the busy ones, and there it matters most.
struct Stratum {
    float noise = 0;
    float signal = 0;
};

struct RingTruth {
    float output = 0;
    float share = 0; ///< Of all the frequencies of all planes.
    std::array<Stratum, 12> strata;
};

struct SpectrumTruth {
    std::vector<RingTruth> rings;
    float errorFloor = 0; ///< What no filter removes.
    bool white = false;
    bool stains = false;

    /// The logarithm of the error that a Wiener filter would leave if it believed the guess. So a wrong level costs
    /// what it would cost the picture, in either direction, and the true one costs least.
    float operator()(std::span<const float> guess, std::span<float> slopes) const {
        constexpr float accuracyWeight = 0.5F;
        float error = errorFloor;
        for (std::size_t i = 0; i < rings.size(); ++i) {
            const float believed = std::exp(2 * std::min(guess[i], 10.0F));
            const float share = rings[i].share / static_cast<float>(rings[i].strata.size());
            for (const auto& [noise, signal] : rings[i].strata) {
                const float removed = std::min(1.0F, believed / (signal + noise + 1e-12F));
                error += share * (signal * removed * removed + noise * (1 - removed) * (1 - removed));
                slopes[i] += removed < 1 ? share * 4 * removed * (signal * removed - noise * (1 - removed)) : 0;
            }
        }
        float loss = std::log(error / errorFloor);
        for (std::size_t i = 0; i < rings.size(); ++i) {
            slopes[i] /= error;
            loss +=
                absoluteLoss(guess[i] - rings[i].output, accuracyWeight / static_cast<float>(rings.size()), slopes[i]);
        }
        const std::size_t whiteAt = rings.size() + SpectrumMeter::White;
        const std::size_t unrelatedAt = rings.size() + SpectrumMeter::Unrelated;
        return loss + verdictLoss(guess[whiteAt], white, 0.15F, slopes[whiteAt]) +
               verdictLoss(guess[unrelatedAt], stains, 0.15F, slopes[unrelatedAt]);
    }
};

constexpr std::size_t thirds = 3;

/// Gives the thirds of each brightness their mean noise.
void poolThirds(RingTruth& ring) {
    for (std::size_t first = 0; first < ring.strata.size(); first += thirds) {
        const std::span alike = std::span(ring.strata).subspan(first, thirds);
        const float mean = (alike[0].noise + alike[1].noise + alike[2].noise) / 3;
        std::ranges::for_each(alike, [&](Stratum& stratum) { stratum.noise = mean; });
    }
}

/// Energies are multiplied by `gain`. The output is left to the caller.
RingTruth ringTruth(std::span<const Block> clean, std::span<const Block> noise, std::span<const int> order, int ring,
                    double gain) {
    const auto partOf = [](auto all, std::size_t index, std::size_t count) {
        return all.subspan(index * all.size() / count, std::max<std::size_t>(1, all.size() / count));
    };
    RingTruth truth;
    for (std::size_t first = 0; first < truth.strata.size(); first += thirds) {
        std::vector<Stratum> blocks;
        for (const int member : partOf(order, first / thirds, truth.strata.size() / thirds)) {
            blocks.push_back({static_cast<float>(gain * noise[member].energy[ring]),
                              static_cast<float>(gain * clean[member].energy[ring])});
        }
        for (std::size_t third = 0; third < thirds; ++third) {
            const std::span part = partOf(std::span(blocks), third, thirds);
            std::ranges::nth_element(std::span(part.data(), std::to_address(blocks.end())), part.end(), {},
                                     &Stratum::signal);
            std::ranges::nth_element(part, part.begin() + std::ssize(part) / 2, {}, &Stratum::signal);
            Stratum& stratum = truth.strata[first + third] = {0, part[part.size() / 2].signal};
            for (const Stratum& block : part) {
                stratum.noise += block.noise / static_cast<float>(part.size());
            }
        }
    }
    return truth;
}

} // namespace

std::optional<Example> curveExample(const Shot& shot) {
    const Image noisy = imageOf(shot.noisy);
    const std::optional<Survey> survey = surveyOf(noisy);
    if (!survey) {
        return {};
    }
    const CurveMeter meter(*survey);
    std::vector<Block> noise;
    for (const Pieces& plane :
         survey->cut(imageOf((shot.uncut.empty() ? shot.noisy : shot.uncut) - shot.reference), 0, 1)) {
        std::ranges::copy(measureBlocks(survey->patchesOf(plane)), std::back_inserter(noise));
    }
    CurveTruth truth;
    std::size_t total = 0;
    for (int bin = 0; bin < CurveMeter::binCount; ++bin) {
        total += meter.bin(bin).size();
    }
    for (int bin = 0; bin < CurveMeter::binCount; ++bin) {
        const std::vector<float> energies = energiesIn(picked(noise, meter.bin(bin)), {});
        const double sigma = std::hypot(std::sqrt(cv::mean(energies)[0]), faintestSigma(shot));
        truth.outputs[bin] = outputFor(sigma / meter.unit(), meter.features());
        truth.shares[bin] = static_cast<float>(energies.size()) / static_cast<float>(total);
    }
    const float mean = std::inner_product(truth.shares.begin(), truth.shares.end(), truth.outputs.begin(), 0.0F);
    const float variation =
        std::transform_reduce(truth.shares.begin(), truth.shares.end(), truth.outputs.begin(), 0.0F, std::plus(),
                              [&](float share, float output) { return share * std::abs(output - mean); });
    constexpr float unnoticeableVariation = 0.04F;
    truth.constant = variation < unnoticeableVariation;
    const cv::Mat samples = shot.noisy.reshape(1);
    if (500 * static_cast<std::size_t>(cv::countNonZero((samples == 0) | (samples == 255))) > samples.total()) {
        truth.cutOff = !shot.uncut.empty();
    }
    return Example{{meter.features().values().begin(), meter.features().values().end()}, truth};
}

std::optional<Example> spectrumExample(const Shot& shot, const Regression& curveRegression) {
    const Image noisy = imageOf(shot.noisy);
    std::optional<Survey> survey = surveyOf(noisy);
    if (!survey) {
        return {};
    }
    const std::vector<ChannelNoise> curves = CurveMeter(*survey).read(curveRegression);
    survey->avoidCutBlack(curves);
    const SpectrumMeter meter(*survey, curves);
    const Features& features = meter.features();
    const std::vector<Pieces> clean = stablePlanes(*survey, imageOf(shot.reference), curves);
    std::vector<Pieces> noise = stablePlanes(*survey, noisy, curves);

    const double greyLevel = 1 / sigmaAt(curves.front(), survey->levels().front().median);
    const double gain = std::pow(features.sigmaOf(0), -2);
    SpectrumTruth truth{.errorFloor = static_cast<float>(gain * std::pow(greyLevel * invisibleError, 2)),
                        .stains = shot.stains};
    std::array<std::vector<int>, scaleCount> orders;
    double variance = 0;
    for (std::size_t plane = 0; plane < clean.size(); ++plane) {
        asMat(noise[plane].front()) -= asMat(clean[plane].front());
        const ScaleBlocks cleanBlocks = survey->blocksOf(clean[plane]);
        const ScaleBlocks noiseBlocks = survey->blocksOf(noise[plane]);
        for (auto [scale, ring] : spectrumRings) {
            // The lowest ring of a smaller copy stands for the frequencies that the larger one's means hide.
            const double share = ringSizes[ring] / std::pow(4, scale + 3) / static_cast<double>(clean.size());
            while (cleanBlocks[scale].empty()) {
                --scale;
            }
            if (orders[scale].empty()) {
                orders[scale] = byBrightness(cleanBlocks[scale]);
            }
            RingTruth& measured = truth.rings.emplace_back(
                ringTruth(cleanBlocks[scale], noiseBlocks[scale], orders[scale], ring, gain * std::pow(4, scale)));
            // In busy blocks a JPEG's reference has errors of its own. Counted as noise, they make colour too smooth.
            if (shot.compressed && clean.size() == 3) {
                poolThirds(measured);
            }
            double power = 0;
            for (const Stratum& stratum : measured.strata) {
                power += stratum.noise / gain / static_cast<double>(measured.strata.size());
            }
            measured.share = static_cast<float>(share);
            measured.output = outputFor(std::hypot(std::sqrt(power), faintestSigma(shot) * greyLevel), features);
            variance += share * power;
        }
    }
    constexpr double unremovedShare = 0.03;
    truth.errorFloor += static_cast<float>(unremovedShare * gain * variance);
    truth.white = shot.white;
    return Example{{features.values().begin(), features.values().end()}, truth};
}

} // namespace patchlab::calibration
