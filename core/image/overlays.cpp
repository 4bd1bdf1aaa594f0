#include "core/image/overlays.h"

#include "core/image/orientation.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab {

std::vector<std::uint8_t> storedLike(const cv::Mat1b& bytes, const Image& picture, const Image& image,
                                     std::string_view role) {
    const Orientation from = orientationOf(picture.info().orientation);
    const Orientation to = orientationOf(image.info().orientation);
    const Region upright = from.uprightBounds(picture);
    if (const Region needed = to.uprightBounds(image); upright != needed) {
        throw Error(fmt::format("the {}'s size is {}×{}, and the image's {}×{}", role, upright.width, upright.height,
                                needed.width, needed.height));
    }
    std::vector<std::uint8_t> turned(image.pixelCount());
    for (int y = 0; y < upright.height; ++y) {
        for (int x = 0; x < upright.width; ++x) {
            turned[to.storedIndex(x, y, image)] = bytes.data[from.storedIndex(x, y, picture)];
        }
    }
    return turned;
}

Image pictureOfBytes(std::span<const std::uint8_t> bytes, const Image& image) {
    Image picture(image.width(), image.height(), 1,
                  {.sampleType = SampleType::UInt8, .peak = 255, .orientation = image.info().orientation});
    std::ranges::copy(bytes, picture.samples().begin());
    return picture;
}

} // namespace patchlab
