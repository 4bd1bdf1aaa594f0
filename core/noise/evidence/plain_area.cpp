#include "core/noise/evidence/plain_area.h"

#include "core/noise/evidence/readings.h"
#include "core/noise/evidence/spectrum_meter.h"

namespace patchlab {
namespace {

/// The median energy, which a speck of dust does not sway, over what it is for unit noise (χ², by Wilson and Hilferty).
double typicalEnergy(std::span<const Block> blocks, int ring) {
    constexpr std::array half{0.5};
    return quantiles(energiesIn(blocks, {ring, ring}), half).front() / std::pow(1 - 2.0 / (9 * ringSizes[ring]), 3);
}

/// Takes away the tilt that most pixels share.
void removeShading(Grid& piece) {
    cv::Mat1f plane = asMat(piece);
    const auto medianSlope = [&](cv::Point offset) {
        const cv::Rect first({}, plane.size() - cv::Size(offset));
        const cv::Mat1f rise = plane(first + offset) - plane(first);
        constexpr std::array half{0.5};
        return quantiles({rise.begin(), rise.end()}, half).front() / static_cast<float>(offset.x + offset.y);
    };
    const cv::Point2f slope(medianSlope({plane.cols / 2, 0}), medianSlope({0, plane.rows / 2}));
    for (int y = 0; y < plane.rows; ++y) {
        for (int x = 0; x < plane.cols; ++x) {
            plane(y, x) -= slope.dot(cv::Point(x, y));
        }
    }
}

NoiseSpectrum spectrumOf(const Survey& survey, Pieces plane) {
    constexpr std::size_t fewestBlocks = 25; // With fewer, the next frequency up is the better guess.
    constexpr double negligibleSigma = 1e-6;
    std::ranges::for_each(plane, removeShading);
    const ScaleBlocks blocks = survey.blocksOf(std::move(plane));
    NoiseSpectrum spectrum{};
    for (std::size_t i = spectrum.size(); i-- > 0;) {
        const auto [scale, ring] = spectrumRings[i];
        spectrum[i] = scale > 0 && blocks[scale].size() < fewestBlocks
                          ? spectrum[i + 1]
                          : std::max(negligibleSigma, std::sqrt(typicalEnergy(blocks[scale], ring)) * (1 << scale));
    }
    if (!isCorrelated(spectrum)) {
        spectrum.fill(std::sqrt(pixelVariance(spectrum)));
    }
    return spectrum;
}

} // namespace

std::vector<ChannelNoise> noiseOfPlainArea(const Survey& survey) {
    const double unit = survey.unit();
    std::vector<ChannelNoise> channels;
    for (const Pieces& plane : survey.cut(survey.image(), survey.origin(), unit)) {
        const double sigma = unit * std::sqrt(pixelVariance(spectrumOf(survey, plane)));
        channels.push_back({.curve = {{survey.levels()[channels.size()].median, sigma}}});
    }
    const std::vector<Pieces> planes = stablePlanes(survey, survey.image(), channels);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        channels[i].spectrum = spectrumOf(survey, planes[i]);
    }
    return channels;
}

void raiseToPlainPicture(const Survey& survey, std::span<ChannelNoise> channels) {
    constexpr double mostOfIt = 0.7;
    constexpr double notable = 1.15; // In the variance.
    // Where the spectrum falls steeply, even a faint scene outweighs the noise in the middle rings.
    if (const NoiseSpectrum& spectrum = channels.front().spectrum; 2 * spectrum[5] < spectrum[3]) {
        return;
    }
    const Pieces brightness = stablePlanes(survey, survey.image(), channels).front();
    const std::vector<Block> blocks = measureBlocks(survey.patchesOf(brightness));
    const NoiseSpectrum read = channels.front().spectrum;
    constexpr std::size_t firstRing = read.size() - ringCount;
    const auto excessAmong = [&](int ring, double share) {
        const int chooser = ring == 0 ? 1 : 0;
        return typicalEnergy(picked(blocks, smallest(energiesIn(blocks, {chooser, chooser}), share)), ring) /
               std::pow(read.at(firstRing + ring), 2);
    };
    const auto excessIn = [&](int ring) { return excessAmong(ring, mostOfIt); };
    constexpr double furthest = 2;
    // A scene makes a block's lowest rings strong together, and noise does not. Without one, each ring reads itself.
    constexpr double quietest = 0.2;
    constexpr double together = 1.15;
    constexpr double slight = 1.3; // More may be an even texture.
    constexpr std::size_t enoughToTell = 2000;
    // An even texture under white noise passes that test too, but is neither steep nor skewed.
    if (channels.size() == 1 && blocks.size() > enoughToTell &&
        (2 * read.back() < read.front() || isSkewed(survey, brightness)) &&
        excessIn(1) < std::min(slight, together * excessAmong(1, quietest))) {
        for (std::size_t ring = 0; ring < read.size(); ++ring) {
            constexpr double margin = 1.15; // With next to no scene, too high a level costs nothing.
            const double excess = margin * excessIn(static_cast<int>(std::max(ring, firstRing) - firstRing));
            channels.front().spectrum.at(ring) *= std::sqrt(std::clamp(excess, 1.0, furthest));
        }
        normalise(channels);
    } else if (const double middle = (excessIn(2) + excessIn(3)) / 2;
               isCorrelated(read) && middle > notable && middle < furthest && excessIn(1) < middle) {
        for (ChannelNoise& channel : channels) {
            for (NoisePoint& point : channel.curve) {
                point.sigma *= std::sqrt(middle);
            }
        }
    }
}

} // namespace patchlab
