#include "core/noise/model/noise_sum.h"

#include "core/noise/model/channel_groups.h"
#include "core/noise/model/spectrum.h"

#include <numbers>

namespace patchlab {

NoiseModel sumOf(NoiseModel sensor, const EvenErrors& errors, const Image& image) {
    const double sigma = overallSigma(sensor, image);
    for (const ChannelGroup group : channelGroups(image.channels(), sensor.colour)) {
        const std::span planes = group.of(sensor.channels);
        const bool sensorLeads = sigma > errors.brightness && std::ranges::all_of(planes, isNoisy);
        const double unit = sensorLeads ? sigma : errors.brightness;
        for (int plane = 0; ChannelNoise & noise : planes) {
            // The brightness plane is the sum of three colours over √3.
            const double added =
                plane++ > 0 ? errors.colour : (sensor.colour ? std::numbers::sqrt3 : 1) * errors.brightness;
            for (double& amplitude : noise.spectrum) {
                amplitude = std::hypot(sigma * amplitude, added) / unit;
            }
            if (!sensorLeads) {
                noise = {.curve = {{0, unit}}, .spectrum = noise.spectrum};
            }
        }
        normalise(planes);
    }
    return sensor;
}

} // namespace patchlab
