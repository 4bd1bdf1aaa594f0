#pragma once

#include "core/io/image_format.h"

#include <string>
#include <string_view>
#include <vector>

namespace patchlab {

/// How an image's floats become a file's samples: (value − offset) × scale, rounded and clipped for integers.
struct Encoding {
    static constexpr int black = -1; ///< In `sources`: a channel of zeros.
    static constexpr int luma = -2;  ///< In `sources`: BT.601 luma of the first three.

    int width = 0;
    int height = 0;
    std::vector<int> sources; ///< For each channel of the file, that of the image.
    bool alpha = false;       ///< The image's opacity is among the sources, and takes `alphaScale` alone.
    int orientation = 1;      ///< To apply to the pixels, for a format that cannot record it.
    SampleType type = SampleType::UInt8;
    double offset = 0;
    double scale = 1;
    double alphaScale = 1;
    double lowest = 0;
    double highest = 255;
    /// What pixels without data are stored as, which no other pixel may become.
    std::optional<double> noData;

    [[nodiscard]] int channels() const { return static_cast<int>(sources.size()); }
};

/// Calls `put` with each row of the file in turn, from the top or from the bottom.
void encodeRows(const Image& image, const Encoding& encoding, bool bottomUp, const Progress& progress,
                const std::function<void(std::string& row)>& put);

/// The value of white, which floats need not have.
[[nodiscard]] std::optional<double> knownPeak(const ImageInfo& info);

/// (value − offset) × scale.
struct Scaling {
    double offset = 0;
    double scale = 1;
};

/// Takes `low` to zero and `high` to `top`. A flat image has no range to stretch, and becomes middle grey.
[[nodiscard]] Scaling stretching(double low, double high, double top);

/// Keeps every channel, and the image's sample type and scale.
[[nodiscard]] Encoding exactEncoding(const Image& image, const ImageFormat& format, Warnings& warnings);

/// Keeps as much as `format` can hold, and warns of the rest.
[[nodiscard]] Encoding fitEncoding(const Image& image, const ImageFormat& format, Warnings& warnings);

/// Row `y` of the file, with channels interleaved and in the machine's byte order.
[[nodiscard]] std::string encodeRow(const Image& image, const Encoding& encoding, int y);

} // namespace patchlab
