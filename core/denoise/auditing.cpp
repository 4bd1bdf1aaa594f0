#include "core/denoise/auditing.h"

#include "core/denoise/probes.h"
#include "core/image/gaps.h"
#include "core/image/planes.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {

cv::Mat1b unlikeNoise(const cv::Mat1f& removed, const Spectrum& spectrum) {
    constexpr int window = 3 * Audit::cellSide;
    constexpr double modelError = 1.25; // In the variance.
    constexpr double deviations = 4;
    const std::array<Probe, 2> probes{{{0}, {1.3}}};
    const std::vector<ProbeNoise> expected = noiseOfProbes(probes, spectrum);
    cv::Mat1b suspect(removed.size(), 0);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        cv::Mat1f energy;
        cv::GaussianBlur(removed, energy, cv::Size(1, 1) * (2 * cvRound(3 * probes[i].width) + 1), probes[i].width);
        cv::blur(energy.mul(energy), energy, {window, window});
        const double scatter = std::sqrt(2 * expected[i].area) / window; // Of a mean of squares.
        suspect |= energy > modelError * expected[i].variance * (1 + deviations * scatter);
    }
    return suspect;
}

Audit auditOf(const Image& input, const Image& result, const Region& region, double sigma,
              const cv::Mat1b& suspectCells) {
    double before = 0;
    double lost = 0;
    double squares = 0;
    double count = 0;
    for (int channel = 0; channel < input.pictureChannels(); ++channel) {
        const DataTest hasData(input, channel);
        for (int y = 0; y < region.height; ++y) {
            const std::size_t first = std::size_t{1} * (region.y + y) * input.width() + region.x;
            const float* noisy = &input.plane(channel)[first];
            const float* clean = asMat(result, channel)[y];
            for (int x = 0; x < region.width; ++x) {
                if (const double change = noisy[x] - clean[x]; hasData(first + x)) {
                    before += noisy[x];
                    lost += change;
                    squares += change * change;
                    ++count;
                }
            }
        }
    }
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
