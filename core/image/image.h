#pragma once

#include "core/support/aligned.h"
#include "core/support/progress.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace patchlab {

/// How a file stores its samples. In memory they are always floats, in the file's own units.
enum class SampleType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Half, Float, Double };

[[nodiscard]] constexpr bool isFloatingPoint(SampleType type) {
    return type == SampleType::Half || type == SampleType::Float || type == SampleType::Double;
}

/// What a file holds beside its pixels, carried along unread so that saving can restore it.
struct FileMetadata;

struct ImageInfo {
    SampleType sampleType = SampleType::Float;
    /// The value of white, such as 255, 4095 or 65535. Floats have none unless their file records one.
    std::optional<float> peak;
    /// The first three channels are red, green and blue. Otherwise the channels are unrelated measurements.
    bool rgb = false;
    /// The last channel is opacity. The others are not multiplied by it.
    bool alpha = false;
    /// The EXIF orientation, 1 to 8. Pixels stay as stored; a viewer turns them.
    int orientation = 1;
    std::vector<std::uint8_t> iccProfile;
    std::shared_ptr<const FileMetadata> metadata;
    /// Was subtracted from all but alpha, so that floats keep the detail of wider samples. Saving adds it again.
    double offset = 0;
    /// The value that the file keeps for pixels without data, in the file's units.
    std::optional<double> noData;
    /// The file says that its one channel is an undeveloped colour mosaic with a cell of 2×2 pixels.
    bool mosaic = false;
    /// The file shows its lowest value as white, and the samples are this number less the file's.
    std::optional<double> invertedFrom;
    /// Where a crop lies in the page that it was cut from, so that saving can move the file's coordinates with it.
    int cropX = 0;
    int cropY = 0;
    /// A JPEG's steps for the 8×8 DCT of its brightness, row by row, and then those for its colours if it has any.
    std::vector<std::uint16_t> quantisation;
};

/// A rectangle of pixels.
struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Region&) const = default;
};

/// Pixels as one row-major plane of floats per channel.
class Image {
public:
    Image() = default;
    /// A black image.
    Image(int width, int height, int channels = 1, ImageInfo info = {});

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int channels() const { return channels_; }
    /// The channels that make the picture: all but alpha.
    [[nodiscard]] int pictureChannels() const { return channels_ - (info_.alpha ? 1 : 0); }
    [[nodiscard]] std::size_t pixelCount() const { return static_cast<std::size_t>(width_) * height_; }
    [[nodiscard]] Region bounds() const { return {0, 0, width_, height_}; }

    [[nodiscard]] const ImageInfo& info() const { return info_; }
    [[nodiscard]] ImageInfo& info() { return info_; }

    /// All planes, one after the other.
    [[nodiscard]] std::span<const float> samples() const { return samples_; }
    [[nodiscard]] std::span<float> samples() { return samples_; }
    [[nodiscard]] std::span<const float> plane(int channel) const {
        return samples().subspan(channel * pixelCount(), pixelCount());
    }
    [[nodiscard]] std::span<float> plane(int channel) {
        return samples().subspan(channel * pixelCount(), pixelCount());
    }
    [[nodiscard]] float at(int x, int y, int channel = 0) const { return samples_[offset(x, y, channel)]; }
    [[nodiscard]] float& at(int x, int y, int channel = 0) { return samples_[offset(x, y, channel)]; }

    /// @throws InvalidOption if `region` leaves the image.
    [[nodiscard]] Image cropped(const Region& region, const Progress& progress = {}) const;

private:
    [[nodiscard]] std::size_t offset(int x, int y, int channel) const {
        return channel * pixelCount() + static_cast<std::size_t>(y) * width_ + x;
    }

    int width_ = 0;
    int height_ = 0;
    int channels_ = 0;
    ImageInfo info_;
    AlignedVector<float> samples_;
};

/// @throws InvalidOption if `region` leaves the image.
void requireInside(const Region& region, const Image& image);

} // namespace patchlab
