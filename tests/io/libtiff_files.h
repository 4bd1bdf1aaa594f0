#pragma once

#include <tiffio.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace patchlab::testing {

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

inline TiffHandle openTiff(const std::filesystem::path& path, const char* mode = "r") {
    TIFFSetWarningHandler(nullptr);
    return {TIFFOpen(path.c_str(), mode), TIFFClose};
}

struct TiffPage {
    int width = 1;
    int height = 1;
    int channels = 1;
    int bits = 8;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int sampleFormat = SAMPLEFORMAT_UINT;
    std::string samples;
    std::vector<std::uint16_t> extraSamples;
    std::function<void(TIFF*)> moreTags;
};

inline std::filesystem::path makeTiff(const std::filesystem::path& path, std::vector<TiffPage> pages,
                                      const char* mode = "w") {
    const TiffHandle file = openTiff(path, mode);
    for (TiffPage& page : pages) {
        TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, page.width);
        TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, page.height);
        TIFFSetField(file.get(), TIFFTAG_SAMPLESPERPIXEL, page.channels);
        TIFFSetField(file.get(), TIFFTAG_BITSPERSAMPLE, page.bits);
        TIFFSetField(file.get(), TIFFTAG_PHOTOMETRIC, page.photometric);
        TIFFSetField(file.get(), TIFFTAG_SAMPLEFORMAT, page.sampleFormat);
        TIFFSetField(file.get(), TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        if (!page.extraSamples.empty()) {
            TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, page.extraSamples.size(), page.extraSamples.data());
        }
        if (page.moreTags) {
            page.moreTags(file.get());
        }
        const auto write = TIFFIsTiled(file.get()) != 0 ? TIFFWriteRawTile : TIFFWriteRawStrip;
        const tmsize_t size =
            std::ssize(page.samples) / (TIFFIsTiled(file.get()) != 0 ? TIFFNumberOfTiles(file.get()) : 1);
        for (tmsize_t at = 0; at < std::ssize(page.samples); at += size) {
            write(file.get(), at / size, &page.samples[at], size);
        }
        TIFFWriteDirectory(file.get());
    }
    return path;
}

/// Every strip or tile of the current page, decompressed.
inline std::string tiffSamples(const TiffHandle& file) {
    const bool tiled = TIFFIsTiled(file.get()) != 0;
    std::string samples;
    std::string block(tiled ? TIFFTileSize(file.get()) : TIFFStripSize(file.get()), '\0');
    for (std::uint32_t i = 0; i < (tiled ? TIFFNumberOfTiles(file.get()) : TIFFNumberOfStrips(file.get())); ++i) {
        samples +=
            block.substr(0, (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file.get(), i, block.data(), -1));
    }
    return samples;
}

template <typename T = std::uint16_t>
T tiffField(const TiffHandle& file, int id) {
    T value{};
    TIFFGetFieldDefaulted(file.get(), id, &value);
    return value;
}

} // namespace patchlab::testing
