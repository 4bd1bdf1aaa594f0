#pragma once

#include "core/io/formats/encoding.h"
#include "core/support/progress.h"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

// The only code that sees OpenImageIO. It moves pixels; the file of each format mends what comes out wrong.

namespace patchlab {

class Decoder {
public:
    /// `format` is OpenImageIO's name for it. No other of its readers is tried.
    /// If `bytes` are given they are read in place of the file, and must outlive the decoder.
    /// With `rawColour`, CMYK and YCbCr are not converted to RGB.
    Decoder(const char* format, const std::filesystem::path& path, std::string_view bytes = {}, bool rawColour = false);
    ~Decoder();

    /// The samples as OpenImageIO delivers them, with their type, its largest value as the peak, and the profile.
    /// Alpha and RGB are guessed from the number of channels.
    [[nodiscard]] Image read(int page, const Progress& progress);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// A whole file of the given format, without metadata.
[[nodiscard]] std::string encodePixels(const char* format, const Image& image, const Encoding& encoding,
                                       const Progress& progress, int jpegQuality = 95);

/// Converts floats to IEEE half precision.
[[nodiscard]] std::string toHalfBytes(std::string_view floats);

} // namespace patchlab
