#include "core/io/raw/clipping.h"

#include <numeric>

namespace patchlab {
namespace {

using Histogram = std::vector<std::int64_t>;

/// Where values pile up with hardly any above: more narrowly than photon noise would let a bright surface.
std::optional<int> plateauIn(const Histogram& counts, int white) {
    constexpr double lowestShare = 0.66; // Of the stated level.
    constexpr std::int64_t fewestPiled = 16;
    constexpr std::int64_t steepness = 8;
    const int width = std::max(1, white / 512);
    Histogram before(counts.size() + 1);
    std::partial_sum(counts.begin(), counts.end(), before.begin() + 1);
    const auto between = [&](int from, int to) {
        return before[std::min<std::size_t>(to, counts.size())] -
               before[std::clamp<std::ptrdiff_t>(from, 0, std::ssize(counts))];
    };
    for (int level = white; level > lowestShare * white; --level) {
        const std::int64_t piled = between(level, level + width);
        // A tone curve leaves gaps between the values, so the ground is taken over several widths.
        const std::int64_t ground = between(level - 4 * width, level) / 4 + between(level + width, INT_MAX);
        if (piled >= fewestPiled && piled > steepness * ground && counts[level] > 0) {
            return level;
        }
    }
    return std::nullopt;
}

} // namespace

void markClipped(const Raster& samples, RawSource& source) {
    Sensor& sensor = source.sensor;
    const std::span values(reinterpret_cast<const std::uint16_t*>(samples.row(0)),
                           samples.rowBytes() / 2 * samples.height);
    std::vector<Histogram> counts(4, Histogram(std::size_t{1} << 16U));
    const std::uint16_t* value = values.data();
    for (int y = 0; y < samples.height; ++y) {
        for (int x = 0; x < samples.width; ++x) {
            for (int channel = 0; channel < samples.channels; ++channel) {
                ++counts[channel + sensor.pattern[y % Sensor::cellSide][x % Sensor::cellSide]][*value++];
            }
        }
    }
    const int stated = sensor.white;
    for (const Histogram& colour : counts) {
        sensor.white = std::min(sensor.white, plateauIn(colour, stated).value_or(stated));
    }
    source.clipped.resize(values.size());
    std::transform(values.begin(), values.end(), source.clipped.begin(), [&](int one) { return one >= sensor.white; });
}

} // namespace patchlab
