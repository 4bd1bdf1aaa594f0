#pragma once

#include "core/image/image.h"

#include <variant>

namespace patchlab {

/// A blur: the picture of one point, which lies at its middle, in the upright picture's directions.
class Psf {
public:
    static constexpr int largestSide = 129;

    Psf() = default;
    /// `values` run by channel, slice, row and column. The sides are odd, and each channel is scaled to a sum of 1.
    /// @throws InvalidOption unless they are that many, finite, not negative, and not all zero.
    Psf(int width, int height, int depth, int channels, std::vector<float> values);
    /// From pictures of a bead, a star or a shake's trail, one for each slice. They may have any scale, an offset and
    /// noise. A spot that is symmetric about its peak is centred on that, and a trail keeps its place.
    /// @throws Error if they show nothing, are not finite, or spread too far.
    explicit Psf(std::span<const Image> slices);

    [[nodiscard]] bool empty() const { return !values_; }
    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int depth() const { return depth_; }
    [[nodiscard]] int channels() const { return channels_; }
    [[nodiscard]] std::span<const float> values() const { return values_ ? *values_ : std::span<const float>(); }
    /// So many channels from the `first`. A blur with one serves all, and is its own answer.
    [[nodiscard]] Psf forChannels(int first, int count = 1) const;
    [[nodiscard]] Image slice(int z) const;
    /// The deviation in pixels of the Gaussian that spreads light as far, in the middle slice.
    [[nodiscard]] double deviation() const;

    bool operator==(const Psf& other) const;

private:
    int width_ = 0;
    int height_ = 0;
    int depth_ = 0;
    int channels_ = 0;
    std::shared_ptr<const std::vector<float>> values_;
};

/// A mild blur is read from the picture's stars or beads, or else from its edges. A sharp picture stays as it is.
struct AutoPsf {
    bool operator==(const AutoPsf&) const = default;
};

/// The blur to undo: none, one that is measured, a Gaussian's deviation in pixels, or the picture of a point.
using PsfChoice = std::variant<std::monostate, AutoPsf, double, Psf>;
inline constexpr double narrowestGaussian = 0.1;
inline constexpr double widestGaussian = 18;

/// A widefield microscope.
struct Optics {
    double aperture = 0;   ///< The objective's NA.
    double nanometres = 0; ///< The emitted wavelength.
    double index = 1;      ///< That of refraction, of the immersion.

    bool operator==(const Optics&) const = default;
};

} // namespace patchlab
