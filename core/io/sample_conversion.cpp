#include "core/io/sample_conversion.h"

#include "core/io/encoding.h"
#include "core/io/sample_types.h"

#include <fmt/format.h>

namespace patchlab {

Image convertSamples(Image image, SampleType type, Warnings& warnings) {
    ImageInfo& info = image.info();
    if (type != info.sampleType && !isFloatingPoint(type)) {
        const std::optional<double> peak = knownPeak(info);
        const auto [low, high] = finiteRange(image, image.pictureChannels());
        const double top = highestOf(type);
        const bool stretch =
            !peak || info.offset != 0 || (low < 0 && !isFloatingPoint(info.sampleType) && lowestOf(type) == 0);
        const Scaling scaling = stretch ? stretching(low, high, top) : Scaling{0, top / *peak};
        if (stretch) {
            warnings.push_back(fmt::format("The values from {:g} to {:g} were stretched to fill {} bits.",
                                           low + info.offset, high + info.offset, bitsOf(type)));
        }
        for (int channel = 0; channel < image.channels(); ++channel) {
            const auto [offset, scale] =
                channel < image.pictureChannels() ? scaling : Scaling{0, top / peak.value_or(1)};
            for (float& value : image.plane(channel)) {
                value = static_cast<float>((value - offset) * scale);
            }
        }
        info.peak = top;
        info.offset = 0;
    }
    info.sampleType = type;
    return image;
}

} // namespace patchlab
