#include "core/noise/evidence/plain_area.h"

#include "core/noise/evidence/spectrum_meter.h"

namespace patchlab {
namespace {

/// Takes away the tilt that most pixels share.
void removeShading(Grid& piece) {
    cv::Mat1f plane = asMat(piece);
    const auto medianSlope = [&](cv::Point offset) {
        const cv::Rect first({}, plane.size() - cv::Size(offset));
        const cv::Mat1f rise = plane(first + offset) - plane(first);
        return quantile({rise.begin(), rise.end()}, 0.5) / static_cast<float>(offset.x + offset.y);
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
        spectrum[i] =
            scale > 0 && blocks[scale].size() < fewestBlocks
                ? spectrum[i + 1]
                : std::max(negligibleSigma,
                           std::sqrt(typicalEnergy(energiesIn(blocks[scale], {ring, ring}), ringSizes[ring])) *
                               (1 << scale));
    }
    if (!isCorrelated(spectrum)) {
        spectrum.fill(std::sqrt(pixelVariance(spectrum)));
    }
    return spectrum;
}

} // namespace

Account noiseOfPlainArea(const Survey& survey) {
    const double unit = survey.unit();
    Account channels;
    for (const Pieces& plane : survey.cut(survey.image(), survey.origin(), unit)) {
        const double sigma = unit * std::sqrt(pixelVariance(spectrumOf(survey, plane)));
        channels.push_back({.curve = {{survey.levels()[channels.size()].median, sigma}}});
    }
    const std::vector<Pieces> planes = stablePlanes(survey, survey.image(), channels);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        channels[i].spectrum = spectrumOf(survey, planes[i]);
    }
    normalise(channels);
    return channels;
}

} // namespace patchlab
