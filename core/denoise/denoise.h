#pragma once

#include "core/blur/psf.h"
#include "core/denoise/audit.h"
#include "core/image/stack_axes.h"
#include "core/image/strength_map.h"
#include "core/noise/noise_model.h"
#include "core/sparse/dictionary.h"
#include "core/support/progress.h"

#include <cstdint>
#include <optional>
#include <string>

namespace patchlab {

enum class Method {
    Sparse,   ///< Codes each patch in the dictionary.
    Fast,     ///< Like `Balanced`, with fewer patches and smaller groups. The fastest.
    Balanced, ///< Filters groups of similar patches, guided by the sparse code.
    Best,     ///< Repeats the group filter, removing a little of the noise each time.
};

/// Whether the frames of a stack help each other.
enum class Across {
    Auto,  ///< If the file names an axis of time or depth.
    None,  ///< Each page is measured and denoised alone.
    Pages, ///< Also if the meaning of the pages is unknown.
};

/// The lines of the upright picture that have offsets and gains of their own.
enum class Stripes {
    Auto, ///< Those that plainly do, if the noise is measured.
    None,
    Rows,
    Columns,
    Both,
};

/// So many channels may be the bands of a spectrum. Fewer are stains, and never mix.
inline constexpr int fewestBands = 8;
inline constexpr int mostBands = 1024;

struct DenoiseOptions {
    Method method = Method::Balanced;
    /// The deviation of white Gaussian noise in each channel, in the image's own units. Estimated if not given.
    std::optional<double> sigma;
    double strength = 1; ///< Scales the noise that is assumed. Zero changes no pixel.
    /// Learned from the noisy image if not given. Of colour atoms, the brightness is used.
    std::optional<Dictionary> dictionary;
    std::uint64_t seed = 0;
    double colourStrength = 1; ///< Scales the noise of the two colour planes, on top of `strength`.
    double keepGrain = 0;      ///< The share of the brightness noise that is put back, 0 to 1.
    Channels channels = Channels::Auto;
    /// Three more ways to tell the noise. They and `sigma` exclude each other.
    std::optional<NoiseModel> noiseProfile; ///< As measured on another image with the same channels and range.
    std::optional<Region> noiseRegion;      ///< A plain area of the upright picture to measure it in.
    std::optional<CameraNoise> camera;
    Across across = Across::Auto; ///< For stacks only.
    Mask mask;                    ///< These pixels are filled first, as `inpaint` does.
    bool hotPixels = false;       ///< Stuck, dead and salt-and-pepper pixels are found and filled first.
    bool keepFlux = false;        ///< Keeps the sum over any small aperture, at the price of some smooth noise.
    /// The deviation of white noise at each pixel as stored, in the image's own units. One more way to tell the noise.
    NoiseMap noiseMap;
    Stripes stripes = Stripes::Auto;
    bool rician = false;       ///< The image is a magnitude, as in MRI. A told deviation is that of its two components.
    double shadowStrength = 1; ///< Scales the noise at the picture's darkest level, on top of `strength`.
    double fineStrength = 1;   ///< The same for the finest noise, against the coarsest.
    StrengthMap strengthMap;   ///< Scales `strength` at each pixel.
    PsfChoice psf;             ///< A blur that is undone. One with depth needs a volume.
    std::optional<Optics> optics; ///< Another way to tell that blur.
    std::optional<Voxel> voxel;   ///< For the optics, in place of the file's.

    bool operator==(const DenoiseOptions&) const = default;
};

/// What is decided once for a whole page, so that its regions can be denoised apart and still agree.
struct Findings {
    Dictionary dictionary; ///< The one that is used.
    double sigma = 0;      ///< The noise's overall deviation, given or estimated, before `strength`.
    std::string noise;     ///< Its kind, in plain words.
    std::string notice;    ///< Why the image is left as it is, if it is.
    NoiseModel model;      ///< The noise in full, given or estimated.
    Mask hotPixels;        ///< Those that are mended.
    int components = 0;    ///< How many the bands share, if they are a spectrum.
    Psf psf;               ///< The blur that is undone, if any.
};

struct DenoiseResult : Findings {
    Image image;
    Audit audit;
};

/// @throws InvalidOption naming the first option that is out of range.
void validate(const DenoiseOptions& options);

/// Removes noise from every channel but alpha. Pixels without data stay as they are: those that are not finite,
/// have the no-data value, or are fully transparent.
[[nodiscard]] DenoiseResult denoise(const Image& image, const DenoiseOptions& options = {},
                                    const Progress& progress = {});

} // namespace patchlab
