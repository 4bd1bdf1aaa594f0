#pragma once

#include "core/io/metadata/file_metadata.h"

namespace patchlab {

/// Interleaved samples as a codec delivers them. Its memory is untouched until they arrive, so a file that only
/// claims to be large costs nothing.
class Raster {
public:
    /// With two or four channels the last is taken for alpha, and with three or four the first for RGB.
    /// @throws Error naming the limit that the size exceeds.
    Raster(std::uint64_t columns, std::uint64_t rows, std::uint64_t count, SampleType type);

    [[nodiscard]] std::size_t rowBytes() const { return sampleBytes * channels * width; }
    [[nodiscard]] std::uint8_t* row(int y) const { return bytes_.get() + rowBytes() * y; }

    /// Gives the image `info` and `metadata`. Wide samples get an offset if floats would lose their detail.
    /// @throws Error if floats would lose it even so.
    [[nodiscard]] Image toImage(const Progress& progress);

    int width;
    int height;
    int channels;
    std::size_t sampleBytes;
    ImageInfo info; ///< Its sample type may be changed to one that the stored samples fit.
    FileMetadata metadata;
    bool premultiplied = false;
    bool inks = false; ///< The first four channels are CMYK.

private:
    template <typename T>
    Image convert(const Progress& progress);

    SampleType stored_;
    std::unique_ptr<std::uint8_t[]> bytes_;
};

} // namespace patchlab
