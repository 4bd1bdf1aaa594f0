#include "core/noise/evidence/perceptron.h"

#include "core/support/error.h"

#include <numeric>

namespace patchlab {
namespace {

// These define colourCurve and colourSpectrum, and greyCurve and greySpectrum.
#include "core/noise/evidence/colour_calibration.inc"
#include "core/noise/evidence/grey_calibration.inc"

} // namespace

std::vector<float> Regression::operator()(std::span<const float> features) const {
    if (std::ssize(features) != sizes.front()) {
        throw Error("the noise meter's calibration was made for other statistics; run scripts/calibrate");
    }
    std::vector<float> mean(sizes.back());
    float count = 0;
    for (auto weight = weights.begin(); weight != weights.end();) {
        std::vector<float> input(features.begin(), features.end());
        for (std::size_t layer = 1; layer < sizes.size(); ++layer) {
            std::vector<float> output(sizes[layer]);
            for (float& unit : output) {
                const double sum =
                    std::inner_product(input.begin(), input.end(), weight, double{weight[sizes[layer - 1]]});
                unit = static_cast<float>(layer + 1 < sizes.size() ? std::max(0.0, sum) : sum);
                weight += sizes[layer - 1] + 1;
            }
            input = std::move(output);
        }
        std::ranges::transform(mean, input, mean.begin(), [share = 1 / ++count](float before, float output) {
            return std::lerp(before, output, share);
        });
    }
    return mean;
}

const Calibration& calibrationFor(int channels) {
    static constexpr Calibration grey{greyCurve, greySpectrum};
    static constexpr Calibration colour{colourCurve, colourSpectrum};
    return channels == 3 ? colour : grey;
}

} // namespace patchlab
