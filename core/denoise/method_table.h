#pragma once

#include "core/denoise/denoise.h"

#include <span>
#include <string_view>

namespace patchlab {

/// One run of the group filter.
struct Pass {
    int patchSize = 8;
    int groupSize = 48;
    int window = 32;     ///< The side of the square that is searched.
    int coverage = 0;    ///< Groups are formed until each pixel lies in this many of their patches.
    float gain = 1;      ///< On σ, for the noise that the pilot has taken up and the detail that it has lost.
    float noiseLeft = 0; ///< The share of the noise that the pass leaves for the next.
};

/// The passes that a plane goes through, with its sparse code as the first pilot.
struct Filtering {
    std::span<const Pass> passes;
    int thinning = 1;    ///< One in so many patches is coded for that pilot.
    float overshoot = 0; ///< The result moves on by this share of the way that it has come from its last pilot.
    bool sampled = true; ///< Matches patches by a few of their pixels, which loses little in an estimate.
    bool gentle = false; ///< Spares strong components more, which pays when there are passes to come.
};

/// How much work goes into the dictionary.
struct Training {
    int atoms = 256;
    int iterations = 25;
    int patches = 30'000;

    bool operator==(const Training&) const = default;
};

struct MethodSettings {
    Method method = Method::Balanced;
    std::string_view name; ///< On the command line and in files.
    Training training;
    int whiteScales = 3;        ///< The sizes at which white noise is removed. Correlated noise takes all.
    float residualGain = 1.02F; ///< C in ‖r‖² ≤ p²(Cσ)², where coding stops.
    int mostAtoms = 32;         ///< For each patch. A pilot needs few, as it keeps the detail that they leave.
    double codingTime = 1;      ///< The share of the time that the sparse coding takes, for the progress.
    Filtering brightness;
    Filtering colour;
    float coarseCoverage = 0.5F; ///< Smaller copies give only their low frequencies, and need this share of groups.
    bool refinesHoles = true;    ///< Whether the group filter also works on missing pixels, which is slow.
    /// The brightness takes the colour planes' cheaper passes in smaller copies, and where those hold most of its
    /// noise.
    bool coarseAsColour = false;
    bool halvesColour = true; ///< Colour noise that is mostly coarse is removed from the smaller copies alone.
    int blurLevels = 8;       ///< How often the filter runs to undo a blur.
    int blurRounds = 5;       ///< Of the step towards the data, at each of those levels.
};

/// From the lowest quality to the highest.
[[nodiscard]] std::span<const MethodSettings> methodTable();

/// @throws InvalidOption for a value that is no method.
[[nodiscard]] const MethodSettings& settingsOf(Method method);

} // namespace patchlab
