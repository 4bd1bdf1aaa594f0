#include "core/denoise/auditing.h"

#include "core/denoise/probes.h"
#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {

cv::Mat1b unlikeNoise(const Grid& removed, const Spectrum& spectrum, double level) {
    constexpr int window = 3 * Audit::cellSide;
    constexpr double modelError = 1.25; // In the variance.
    constexpr double deviations = 4;
    const std::array<Probe, 2> probes{{{0}, {1.3}}};
    const std::vector<ProbeNoise> expected = noiseOfProbes(probes, spectrum);
    cv::Mat1b suspect(divideRoundingUp(removed.rows(), sumCell), divideRoundingUp(removed.columns(), sumCell),
                      std::uint8_t{0});
    const auto meansOf = [&](const auto& addRow) {
        cv::Mat1f means;
        cv::blur(asMat(cellMeans(asMat(removed).size(), {}, addRow)), means, {window / sumCell, window / sumCell});
        return means;
    };
    const cv::Mat1f shift = meansOf([&](int y, auto row) { row += rowOf(asMat(removed), y); });
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const double width = probes[i].width;
        const Grid blurred = width > 0 ? convolved(removed, gaussianFilter(width, cvRound(3 * width))) : Grid();
        const cv::Mat1f readings = asMat(width > 0 ? blurred : removed);
        const cv::Mat1f energy = meansOf([&](int y, auto row) { row += rowOf(readings, y).square(); });
        const double scatter = std::sqrt(2 * expected[i].area) / window; // Of a mean of squares.
        suspect |=
            energy - shift.mul(shift) > modelError * level * level * expected[i].variance * (1 + deviations * scatter);
    }
    return suspect;
}

std::string describe(const Audit& audit) {
    constexpr double byChance = 0.01;
    if (audit.suspect >= byChance) {
        return fmt::format("{} {:.0f}% of the picture",
                           audit.ofBlur ? "the blur does not fit" : "more than noise was removed in",
                           100 * audit.suspect);
    }
    return audit.littleNoise    ? "almost no noise was found"
           : audit.removed == 0 ? "nothing was removed"
                                : "what was removed looks like noise";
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
