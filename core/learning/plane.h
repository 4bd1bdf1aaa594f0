#pragma once

#include "core/learning/update.h"

// ITKrM with d = 2 and S = 1, which is small enough to draw whole.

namespace patchlab {

/// The lines through the origin around which the signals lie.
enum class PlaneSignals { ThreeLines, CommonAndRare };

struct PlaneScene {
    PlaneSignals lines = PlaneSignals::ThreeLines;
    Dictionary atoms;
    bool replace = false;

    bool operator==(const PlaneScene&) const = default;
};

enum class PlaneStart { Good, Stuck, Freed };

[[nodiscard]] PlaneScene planeStart(PlaneStart start);

/// x and y of each signal in turn. None is longer than 1.
[[nodiscard]] std::vector<float> planeSignals(PlaneSignals lines);

/// Unit vectors, at these degrees from the x axis.
[[nodiscard]] Dictionary atomsAt(const std::vector<double>& degrees);

struct PlaneStep {
    std::vector<AtomUpdate> updates; ///< For each atom, with all the signals that chose it.
    Iterate next;
    double error = 0; ///< ‖Y − ΨX‖/‖Y‖ before the step.
};

/// The random directions of every step: the first guess for a replacement, and then one for each atom if it is unused.
[[nodiscard]] Dictionary planeChances(int atoms);

[[nodiscard]] PlaneStep stepInPlane(const PlaneScene& scene);

} // namespace patchlab
