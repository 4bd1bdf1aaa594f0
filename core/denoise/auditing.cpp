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
    cv::Mat1b suspect(divideRoundingUp(removed.rows(), sumCell), divideRoundingUp(removed.columns(), sumCell),
                      std::uint8_t{0});
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const double width = probes[i].width;
        const Grid blurred = width > 0 ? convolved(removed, gaussianFilter(width, cvRound(3 * width))) : Grid();
        const cv::Mat1f readings = asMat(width > 0 ? blurred : removed);
        const Grid cells = cellMeans(readings.size(), {}, [&](int y, auto row) { row += rowOf(readings, y).square(); });
        cv::Mat1f energy;
        cv::blur(asMat(cells), energy, {window / sumCell, window / sumCell});
        const double scatter = std::sqrt(2 * expected[i].area) / window; // Of a mean of squares.
        suspect |= energy > modelError * expected[i].variance * (1 + deviations * scatter);
    }
    return suspect;
}

void RemovedSums::add(const Image& input, const Image& result, const Region& region) {
    for (int channel = 0; channel < input.pictureChannels(); ++channel) {
        const DataTest hasData(input, channel);
        reduceBands(region.height, {}, [&](cv::Range band) -> Merge {
            double level = 0;
            double change = 0;
            double squares = 0;
            double count = 0;
            for (int y = band.start; y < band.end; ++y) {
                const std::size_t first = std::size_t{1} * (region.y + y) * input.width() + region.x;
                const float* noisy = &input.plane(channel)[first];
                const float* clean = asMat(result, channel)[y];
                for (int x = 0; x < region.width; ++x) {
                    if (hasData(first + x)) {
                        const double lost = noisy[x] - clean[x];
                        level += noisy[x];
                        change += lost;
                        squares += lost * lost;
                        ++count;
                    }
                }
            }
            const cv::Vec4d sums(level + count * input.info().offset, change, squares, count);
            return [this, sums] { total += sums; };
        });
    }
}

Audit auditOf(const RemovedSums& sums, const Region& region, double sigma, const cv::Mat1b& suspectCells) {
    const auto [before, lost, squares, count] = sums.total.val;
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
