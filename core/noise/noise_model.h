#pragma once

#include "core/noise/noise_map.h"
#include "core/support/progress.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace patchlab {

/// The radial frequencies at which a spectrum is given, in cycles per pixel. They are the middles of rings of an 8×8
/// DCT, whose coefficient k holds the power from k/16 to (k + 1)/16.
inline constexpr std::array noiseFrequencies{0.027, 0.055, 0.11, 0.196, 0.286, 0.387, 0.481, 0.582};

/// At each of those frequencies, the deviation of the white noise that would be as strong there, over the curve's.
using NoiseSpectrum = std::array<double, noiseFrequencies.size()>;
inline constexpr NoiseSpectrum whiteSpectrum{1, 1, 1, 1, 1, 1, 1, 1};

/// The deviation of a pixel's noise at one brightness, both in the image's own units.
struct NoisePoint {
    double level = 0;
    double sigma = 0;

    bool operator==(const NoisePoint&) const = default;
};

struct ChannelNoise {
    /// By rising level; never empty. The variance is linear between the points and constant below the first. Above the
    /// last it goes on rising, if it was.
    std::vector<NoisePoint> curve{{}};
    NoiseSpectrum spectrum = whiteSpectrum;
    /// The levels at which the noise was cut off, if it was. That shifts the mean nearby, which denoising undoes.
    std::optional<double> black;
    std::optional<double> ceiling;
    /// Unless it is empty, the noise differs by direction and this replaces `spectrum`, which then holds its means over
    /// rings: the same ratio for each frequency of an 8×8 DCT, row by row.
    std::vector<double> spectrum2d;
    NoiseMap field; ///< Unless it is empty, a factor on the curve at each place.
    /// The offsets that were found in the rows and in the columns as they are stored, if any. A profile keeps none.
    std::vector<double> rowStripes;
    std::vector<double> columnStripes;
    double tone =
        1; ///< The colour's part in the brightness. The three differ in a toned print, which has no other axis.

    bool operator==(const ChannelNoise&) const = default;
};

/// An enlarged image holds no more than its means of 2×2 pixels. The model is then of those, and they are denoised.
enum class Enlargement { None, Repeated, Smooth };

/// One model for noise that is white or correlated, and depends on brightness and on place.
struct NoiseModel {
    std::vector<ChannelNoise> channels; ///< All but alpha.
    /// The first three channels are filtered together. Their spectra are then those of the brightness, of red against
    /// blue, and of green against both.
    bool colour = false;
    /// The image is an undeveloped colour mosaic, and the channels are the four sites of its 2×2 cell, row by row.
    bool mosaic = false;
    std::optional<float> peak; ///< That of the image which the model was made for.
    double offset = 0;         ///< That image's `ImageInfo::offset`, which the levels lack as its samples do.
    bool quantised = false;    ///< It includes what a JPEG's quantisation did.
    double staying = 0;        ///< The share of the variance that a series' next frame has too.
    Enlargement enlargement = Enlargement::None;

    bool operator==(const NoiseModel&) const = default;
};

/// How the first three channels are treated.
enum class Channels {
    Auto,     ///< As colours if the file says so and the measurement does not show them to be unrelated.
    Colour,   ///< As red, green and blue.
    Separate, ///< Each alone, as for stains or bands.
};

/// A sensor's constants, in the image's own units: variance = gain·(value − offset) + readNoise².
struct CameraNoise {
    double gain = 0;
    double offset = 0;
    double readNoise = 0;

    bool operator==(const CameraNoise&) const = default;
};

struct NoiseOptions {
    /// A plain area of the upright picture. All variation in it but smooth shading is taken for noise.
    std::optional<Region> region;
    Channels channels = Channels::Auto;

    bool operator==(const NoiseOptions&) const = default;
};

/// Measures the noise of an image.
/// @throws InvalidOption if the options do not suit the image.
[[nodiscard]] NoiseModel estimateNoise(const Image& image, const NoiseOptions& options = {},
                                       const Progress& progress = {});

/// The deviation of a pixel's noise at a brightness.
[[nodiscard]] double sigmaAt(const ChannelNoise& noise, double level);

/// The root mean square of that deviation over the pixels of an image that the model suits.
[[nodiscard]] double overallSigma(const NoiseModel& model, const Image& image);

/// That deviation at each pixel, as the root mean square over the channels.
[[nodiscard]] Image noiseMapOf(const NoiseModel& model, const Image& image);

/// The same noise for an image with another offset. With zero, the levels are in the file's units.
[[nodiscard]] NoiseModel withOffset(NoiseModel model, double offset);

/// The kind of noise in plain words.
[[nodiscard]] std::string describe(const NoiseModel& model);

/// @throws InvalidOption naming what is wrong with the model.
void validate(const NoiseModel& model);

} // namespace patchlab
