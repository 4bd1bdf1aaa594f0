#include "core/noise/add_noise.h"

#include "core/noise/sigma.h"
#include "core/support/parallel.h"
#include "core/support/random.h"

namespace patchlab {

Image addNoise(Image image, double sigma, std::uint64_t seed, const Progress& progress) {
    requireValidSigma(sigma);
    parallelFor(image.height(), progress, [&](int y) {
        for (int channel = 0; channel < image.pictureChannels(); ++channel) {
            Random random(seed, Stream::Noise, channel, y);
            for (float& value : std::span(&image.at(0, y, channel), image.width())) {
                value += static_cast<float>(sigma * random.normal());
            }
        }
    });
    image.info().sampleType = SampleType::Float;
    return image;
}

} // namespace patchlab
