#include "core/noise/evidence/quantisation.h"

#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/model/spectrum.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

BlockMatrix brightnessAt(const Image& image, cv::Point corner) {
    constexpr std::array shares{0.299F, 0.587F, 0.114F};
    BlockMatrix block;
    for (int channel = 0; channel < image.channels(); ++channel) {
        const float share = image.channels() == 1 ? 1 : shares.at(channel);
        for (int i = 0; i < blockArea; ++i) {
            block.val[i] += share * image.at(corner.x + i % blockSide, corner.y + i / blockSide, channel);
        }
    }
    return block;
}

/// The corner of the first whole block at or after a pixel.
cv::Point firstBlock(const Image& image, cv::Point from) {
    const auto next = [](int at, int crop) { return at + (blockSide - (at + crop) % blockSide) % blockSide; };
    return {next(from.x, image.info().cropX), next(from.y, image.info().cropY)};
}

/// Whether most coefficients of a sample of blocks lie as near to whole steps as rounding the pixels leaves them.
bool isAsStored(const Image& image) {
    constexpr int samplesAcross = 16;
    constexpr float byRounding = 0.5F;
    const cv::Point first = firstBlock(image, {});
    const cv::Point blocks = (cv::Point(image.width(), image.height()) - first) / blockSide;
    int near = 0;
    for (int sample = 0; sample < samplesAcross * samplesAcross && blocks.x > 0 && blocks.y > 0; ++sample) {
        const cv::Point block(sample % samplesAcross * blocks.x / samplesAcross,
                              sample / samplesAcross * blocks.y / samplesAcross);
        const BlockMatrix values = dctOf(brightnessAt(image, first + blockSide * block));
        for (int i = 1; i < blockArea; ++i) {
            near += std::abs(std::remainder(values.val[i], image.info().quantisation[i])) < byRounding ? 1 : 0;
        }
    }
    return near > samplesAcross * samplesAcross * blockArea * 3 / 5;
}

/// Of white noise that does as much harm.
double deviationOfTable(std::span<const std::uint16_t> steps) {
    double mean = 0;
    for (int i = 0; i < 9; ++i) {
        mean += steps[i / 3 * blockSide + i % 3] / 9.0;
    }
    return std::sqrt(0.69 * std::pow(mean, 1.3));
}

} // namespace

std::optional<EvenErrors> readQuantisation(const Image& image) {
    constexpr double leastDeviation = 1.6; // Quality 90. Above it, the errors are those of whole grey levels.
    const std::span<const std::uint16_t> steps = image.info().quantisation;
    if ((image.channels() != 1 && image.channels() != 3) ||
        steps.size() != std::size_t{blockArea} * std::min(2, image.channels()) ||
        deviationOfTable(steps) < leastDeviation || !isAsStored(image)) {
        return std::nullopt;
    }
    constexpr double colourGain = 1.6; // Of the colour planes over Cb or Cr.
    return EvenErrors{deviationOfTable(steps), colourGain * deviationOfTable(steps.last(blockArea))};
}

BlockMatrix quantisationBounds(const Image& image, const NoiseModel& model) {
    const std::span<const std::uint16_t> steps = image.info().quantisation;
    const double brightnessGain = model.colour ? std::numbers::sqrt3 : 1;
    const double sensor = overallSigma(model, image);
    BlockMatrix bounds;
    for (int i = 0; i < blockArea; ++i) {
        constexpr double stepShare = 0.35; // Half a step is sure, but the truth is more often near.
        constexpr double noiseReach = 3;   // Deviations of what survived, which is less than there was.
        const auto [down, across] = std::div(i, blockSide);
        const double power = powerAt(Spectrum(model.channels.front()), 0, (across + 0.5) / (2 * blockSide),
                                     (down + 0.5) / (2 * blockSide));
        bounds.val[i] =
            static_cast<float>(stepShare * steps[i] + noiseReach * sensor * std::sqrt(power) / brightnessGain);
    }
    return bounds;
}

Region blocksAround(const Region& region, const Image& image) {
    const cv::Point reach(blockSide - 1, blockSide - 1);
    const cv::Point first = firstBlock(image, asRect(region).tl() + cv::Point(1, 1)) - reach - cv::Point(1, 1);
    return asRegion(cv::Rect(first, firstBlock(image, asRect(region).br())) & asRect(image.bounds()));
}

void keepWithin(const BlockMatrix& bounds, const Image& stored, const Region& region, Image& result,
                const Progress& progress) {
    const cv::Point origin = asRect(region).tl();
    const cv::Point first = firstBlock(stored, origin) - origin;
    parallelFor((region.height - first.y) / blockSide, progress.silent(), [&](int row) {
        for (cv::Point at(first.x, first.y + row * blockSide); at.x + blockSide <= region.width; at.x += blockSide) {
            BlockMatrix excess = dctOf(brightnessAt(result, at) - brightnessAt(stored, origin + at));
            for (int i = 0; i < blockArea; ++i) {
                excess.val[i] -= std::clamp(excess.val[i], -bounds.val[i], bounds.val[i]);
            }
            excess = inverseDctOf(excess);
            for (int i = 0; i < blockArea * result.channels() && std::isfinite(excess.val[0]); ++i) {
                float& value = result.at(at.x + i % blockSide, at.y + i % blockArea / blockSide, i / blockArea);
                value = std::clamp(value - excess.val[i % blockArea], 0.0F, 255.0F);
            }
        }
    });
}

} // namespace patchlab
