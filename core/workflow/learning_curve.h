#pragma once

#include "core/workflow/presets.h"

namespace patchlab {

/// How good an iterate is, and what it cost.
struct CurvePoint {
    double error = 0;   ///< ‖Y − ΨX‖/‖Y‖ on one fixed sample, after S steps of OMP or as many convolutional ones.
    double seconds = 0; ///< Of learning so far, without these measurements.

    bool operator==(const CurvePoint&) const = default;
};

using CurveObserver = std::function<void(const Iterate&, const CurvePoint&)>;

/// Learns from `images`, and measures every iterate on `references`.
[[nodiscard]] Iterate learnWithCurve(std::span<const Image> images, std::span<const Image> references,
                                     const Recipe& recipe, const CurveObserver& observer, const Progress& progress);

[[nodiscard]] Iterate learnWithCurve(const Signals& data, const LearningOptions& options, const CurveObserver& observer,
                                     const Progress& progress);

} // namespace patchlab
