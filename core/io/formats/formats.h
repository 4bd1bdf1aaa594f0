#pragma once

#include "core/io/encoding.h"

// The readers and writers that the table of formats lists.

namespace patchlab {

inline constexpr std::size_t maxWholeFileBytes = 8'100'000'000; ///< The largest page as floats.

using PictureReader = Image(std::string_view bytes, const Progress& progress);
using PictureWriter = void(const Image& image, const Encoding& encoding, Destination& destination,
                           const Progress& progress);

PictureReader readPng, readJpeg, readWebP, readHeif, readBmp, readPnm;
PictureWriter writePng, writeJpeg, writeWebP, writeBmp, writePnm, writePbm, writeDng;

[[nodiscard]] std::unique_ptr<PageReader> openRaw(const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<PageReader> openTiff(const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<PageReader> openFits(const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<PageWriter> createTiff(Destination& destination);
[[nodiscard]] std::unique_ptr<PageWriter> createFits(Destination& destination);

/// For a format with one page, which is decoded from memory.
inline std::unique_ptr<PageReader> openWholeWith(const std::filesystem::path& path,
                                                 std::function<PictureReader> decode) {
    struct Reader final : PageReader {
        Reader(std::string contents, std::function<PictureReader> how)
            : bytes(std::move(contents)), decode(std::move(how)) {}
        Image read(int /*page*/, const Progress& progress) override { return decode(bytes, progress); }
        bool hasRecord(std::string_view record) override { return bytes.find(record) != std::string::npos; }
        std::string bytes;
        std::function<PictureReader> decode;
    };
    return std::make_unique<Reader>(readFile(path, maxWholeFileBytes), std::move(decode));
}

template <PictureReader* Read>
std::unique_ptr<PageReader> openWhole(const std::filesystem::path& path) {
    return openWholeWith(path, Read);
}

/// For a format with one page, to whose abilities the image is fitted.
template <PictureWriter* Write>
std::unique_ptr<PageWriter> createFitted(Destination& destination) {
    struct Writer final : PageWriter {
        explicit Writer(Destination& target) : to(target) {}
        void write(const Image& page, const Progress& progress) override {
            const Encoding encoding = fitEncoding(page, to.format, to.warnings);
            to.storedType = encoding.type;
            Write(page, encoding, to, progress);
        }
        Destination& to;
    };
    return std::make_unique<Writer>(destination);
}

/// @throws Error for pixels that a library could not decode.
[[noreturn]] inline void throwDamaged(std::string_view complaint) {
    throw Error(fmt::format("the file is truncated or damaged ({})", complaint));
}

} // namespace patchlab
