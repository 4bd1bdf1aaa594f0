#pragma once

#include "core/denoise/image_noise.h"
#include "core/denoise/scales.h"

// Many bands of a few materials lie near a small subspace, whose components are denoised as pictures (FastHyDe, Zhuang
// and Bioucas-Dias 2018).

namespace patchlab {

inline constexpr int componentFieldReach = 6;

/// In the units of the stabilised bands.
struct Subspace {
    std::vector<float> sigmas;            ///< Each band's noise, which the others tell more exactly than any meter.
    std::vector<std::vector<float>> axes; ///< Orthonormal, once each band is divided by its noise.
    std::vector<float>
        unshared; ///< The deviation of what no other band predicts: its noise, and any picture of its own.
    /// At few counts, each band's deviation at its mean level. The bands are then only divided by these (Poisson
    /// weights).
    std::vector<double> weights;
    std::vector<double> means; ///< Those levels.

    [[nodiscard]] bool empty() const { return axes.empty(); }
    [[nodiscard]] Grid component(int axis, std::span<const Grid> bands) const;
    /// Adds `factor` times a component to the bands.
    void add(int axis, const Grid& component, float factor, std::span<Grid> bands) const;
    [[nodiscard]] PlaneNoise noiseOfComponent(int axis, std::span<const PlaneNoise> bands) const;
    /// At few counts, the factor on a component's noise at each pixel, which follows the counts around it. Else empty.
    [[nodiscard]] Grid fieldOfComponent(int axis, std::span<const Grid> bands, const ImageNoise& noise) const;
    /// At few counts, all that each band holds outside the subspace unless something is plain: its part of the means.
    [[nodiscard]] std::optional<double> groundOutside(int band, std::span<const Levels> levels) const;
    /// That of what a band holds outside the subspace.
    [[nodiscard]] PlaneNoise noiseOutside(int band, const PlaneNoise& noise) const;
};

/// Empty unless there are many bands, and most of them share their picture with others.
[[nodiscard]] Subspace subspaceOf(const Image& image, const ImageNoise& noise, const Progress& progress);

/// For a plane that is nearly all noise: it becomes smooth, but for the places where something is plain at some size.
/// Those go through `removeNoise`. Smooth is level, if that is known.
[[nodiscard]] std::vector<Grid> removeAllButPlain(std::vector<Grid> planes, cv::Point origin,
                                                  std::span<const PlaneNoise> noise, const MethodSetup& setup,
                                                  const Progress& progress, const Grid& shares,
                                                  std::optional<double> level);

} // namespace patchlab
