#include "core/noise/fit.h"

#include "core/noise/model/spectrum.h"

#include <numbers>

namespace patchlab {

NoiseModel fitWith(NoiseModel model, std::span<const Scaling> scalings) {
    for (const Scaling& scaling : scalings) {
        model.staying = std::max(model.staying, scaling.staying);
        for (ChannelNoise& channel : scaling.group.of(model.channels)) {
            std::ranges::for_each(channel.curve, [&](NoisePoint& point) { point.sigma *= std::sqrt(scaling.factor); });
        }
    }
    return model;
}

NoiseModel fitAbove(NoiseModel model, const NoiseFloor& floor, const Image& image) {
    const double sensor = overallSigma(model, image);
    for (const ChannelGroup group : channelGroups(image.channels(), model.colour)) {
        const std::span planes = group.of(model.channels);
        const bool sensorLeads = sensor > floor.brightness && std::ranges::all_of(planes, isNoisy);
        const double unit = sensorLeads ? sensor : floor.brightness;
        for (int plane = 0; ChannelNoise & noise : planes) {
            // The brightness plane is the sum of three colours over √3.
            const double least =
                plane++ > 0 ? floor.colour : (model.colour ? std::numbers::sqrt3 : 1) * floor.brightness;
            for (double& amplitude : noise.spectrum) {
                amplitude = std::max(sensor * amplitude, least) / unit;
            }
            if (!sensorLeads) {
                noise = {.curve = {{0, unit}}, .spectrum = noise.spectrum};
            }
        }
        normalise(planes);
    }
    model.quantised = true;
    return model;
}

} // namespace patchlab
