#include "core/noise/portraits.h"

#include "core/noise/model/spectrum.h"

#include <cmath>

namespace patchlab {
namespace {

NoiseMap portraitOf(int side, const std::function<double(int, int)>& valueAt) {
    std::vector<float> values;
    values.reserve(std::size_t{1} * side * side);
    for (int i = 0; i < side * side; ++i) {
        values.push_back(static_cast<float>(valueAt(i % side, i / side)));
    }
    const float highest = std::ranges::max(values);
    std::ranges::transform(values, values.begin(), [&](float value) { return value / highest; });
    return {side, side, std::move(values)};
}

} // namespace

NoiseMap fieldPortrait(const ChannelNoise& noise, int side) {
    return portraitOf(side, [&](int x, int y) { return noise.field.at(x, y, {0, 0, side, side}); });
}

NoiseMap spectrumPortrait(const ChannelNoise& noise, int side) {
    const Spectrum spectrum(noise);
    return portraitOf(side, [&](int x, int y) {
        return std::sqrt(powerAt(spectrum, 0, (x + 0.5) / side - 0.5, (y + 0.5) / side - 0.5));
    });
}

} // namespace patchlab
