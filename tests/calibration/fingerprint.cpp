#include "tests/calibration/fingerprint.h"

#include "core/noise/evidence/blocks.h"
#include "core/support/random.h"
#include "tests/calibration/examples.h"

namespace patchlab::calibration {

std::vector<float> fingerprintOf(int channels, const Regression& curveRegression) {
    constexpr int shots = 120;
    constexpr int mostOutputs = 32;
    Dice painter(1);
    const std::array pictures{clipped(blurred(painter.normal({512, 512}, 3), 3) * 500 + cv::Scalar::all(128))};
    std::vector<std::vector<float>> seen; // For each statistic, its value in each shot.
    for (int index = 0; index < shots; ++index) {
        Dice dice(Random(0, Stream::Noise, channels, index).bits());
        const Shot shot = takeShot(pictures, channels, dice);
        std::size_t statistic = 0;
        for (std::optional<Example> example : {curveExample(shot), spectrumExample(shot, curveRegression)}) {
            if (!example) {
                break;
            }
            std::array<float, mostOutputs> slopes{};
            example->features.push_back(example->loss(std::array<float, mostOutputs>(), slopes));
            seen.resize(std::max(seen.size(), statistic + example->features.size()));
            for (const float feature : example->features) {
                seen[statistic++].push_back(feature);
            }
        }
    }
    // Another processor's rounding can flip a choice in one shot, which the median hardly feels.
    std::vector<float> sums(8);
    for (const std::vector<float>& values : seen) {
        const float median = quantile(values, 0.5);
        std::ranges::for_each(sums, [&](float& sum) { sum += painter.chance(0.5) ? median : -median; });
    }
    return sums;
}

} // namespace patchlab::calibration
