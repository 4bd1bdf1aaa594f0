#include "core/denoise/auditing.h"

#include "core/denoise/probes.h"
#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {

cv::Mat1b unlikeNoise(const Grid& removed, const Spectrum& spectrum) {
    constexpr int window = 3 * Audit::cellSide;
    constexpr double modelError = 1.25; // In the variance.
    constexpr double deviations = 4;
    const std::array<Probe, 2> probes{{{0}, {1.3}}};
    const std::vector<ProbeNoise> expected = noiseOfProbes(probes, spectrum);
    cv::Mat1b suspect(removed.rows(), removed.columns(), std::uint8_t{0});
    cv::Mat1f energy;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const double width = probes[i].width;
        const Grid blurred = width > 0 ? convolved(removed, gaussianFilter(width, cvRound(3 * width))) : Grid();
        cv::multiply(asMat(width > 0 ? blurred : removed), asMat(width > 0 ? blurred : removed), energy);
        cv::blur(energy, energy, {window, window});
        const double scatter = std::sqrt(2 * expected[i].area) / window; // Of a mean of squares.
        suspect |= energy > modelError * expected[i].variance * (1 + deviations * scatter);
    }
    return suspect;
}

Audit auditOf(const Image& input, const Image& result, const Region& region, double sigma,
              const cv::Mat1b& suspectCells) {
    constexpr int bandHeight = 64;
    cv::Vec4d total;
    parallelReduce(input.pictureChannels() * divideRoundingUp(region.height, bandHeight), {}, [&](int index) -> Merge {
        const auto [band, channel] = std::div(index, input.pictureChannels());
        const DataTest hasData(input, channel);
        cv::Vec4d sums;
        for (int y = band * bandHeight; y < std::min(region.height, (band + 1) * bandHeight); ++y) {
            const std::size_t first = std::size_t{1} * (region.y + y) * input.width() + region.x;
            const float* noisy = &input.plane(channel)[first];
            const float* clean = asMat(result, channel)[y];
            for (int x = 0; x < region.width; ++x) {
                if (const double change = noisy[x] - clean[x]; hasData(first + x)) {
                    sums += cv::Vec4d(noisy[x], change, change * change, 1);
                }
            }
        }
        return [&total, sums] { total += sums; };
    });
    auto [before, lost, squares, count] = total.val;
    before += count * input.info().offset;
    const cv::Point last = asRect(region).br() - cv::Point(1, 1);
    const cv::Rect cells(asRect(region).tl() / Audit::cellSide, last / Audit::cellSide + cv::Point(1, 1));
    const double deviation =
        std::sqrt(std::max(0.0, squares - lost * lost / std::max(1.0, count)) / std::max(1.0, count));
    return {before == 0 ? 1 : 1 - lost / before, sigma > 0 ? deviation / sigma : 0,
            cells.empty() ? 0 : cv::mean(suspectCells(cells))[0] / 255, toMask(suspectCells)};
}

std::string describe(const Audit& audit) {
    constexpr double byChance = 0.01;
    return audit.removed == 0 ? "nothing was removed"
           : audit.suspect < byChance
               ? "what was removed looks like noise"
               : fmt::format("more than noise was removed in {:.0f}% of the picture", 100 * audit.suspect);
}

Image removedPart(const Image& input, const Image& result) {
    Image removed(input.width(), input.height(), input.pictureChannels(),
                  {.rgb = input.info().rgb, .orientation = input.info().orientation});
    for (int channel = 0; channel < removed.channels(); ++channel) {
        cv::subtract(asMat(input, channel), asMat(result, channel), asMat(removed, channel));
        asMat(removed, channel).setTo(NAN, gapsOf(input, channel, input.bounds()));
    }
    return removed;
}

} // namespace patchlab
