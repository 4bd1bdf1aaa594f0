#pragma once

#include "core/io/image_file.h"

#include <string>
#include <string_view>
#include <vector>

namespace patchlab {

/// What a format can hold.
struct Capabilities {
    std::string_view name;
    int bits = 8; ///< 8 or 16 for integers, 32 for floats.
    bool grey = true;
    bool colour = true;
    bool alpha = false;
    bool greyWithAlpha = false;
    bool orientation = false;
};

/// How an image's floats become a file's samples: (value − offset) × scale, rounded and clipped for integers.
struct Encoding {
    static constexpr int black = -1; ///< In `sources`: a channel of zeros.
    static constexpr int luma = -2;  ///< In `sources`: BT.601 luma of the first three.

    int width = 0;
    int height = 0;
    std::vector<int> sources; ///< For each channel of the file, that of the image.
    bool alpha = false;       ///< The last source is opacity, and takes `alphaScale` alone.
    int orientation = 1;      ///< To apply to the pixels, for a format that cannot record it.
    SampleType type = SampleType::UInt8;
    double offset = 0;
    double scale = 1;
    double alphaScale = 1;
    double lowest = 0;
    double highest = 255;

    [[nodiscard]] int channels() const { return static_cast<int>(sources.size()); }
};

/// The value of white, which floats need not have.
[[nodiscard]] std::optional<double> knownPeak(const ImageInfo& info);

/// Of the finite samples in the first channels; zeros if there are none.
[[nodiscard]] std::pair<double, double> finiteRange(const Image& image, int channels);

/// (value − offset) × scale.
struct Scaling {
    double offset = 0;
    double scale = 1;
};

/// Takes `low` to zero and `high` to `top`. A flat image has no range to stretch, and becomes middle grey.
[[nodiscard]] Scaling stretching(double low, double high, double top);

/// Keeps every channel, and the image's sample type and scale.
[[nodiscard]] Encoding exactEncoding(const Image& image, Warnings& warnings);

/// Keeps as much as `format` can hold, and warns of the rest.
[[nodiscard]] Encoding fitEncoding(const Image& image, const Capabilities& format, Warnings& warnings);

/// Row `y` of the file, with channels interleaved and in the machine's byte order. Halves come as floats.
[[nodiscard]] std::string encodeRow(const Image& image, const Encoding& encoding, int y);

} // namespace patchlab
