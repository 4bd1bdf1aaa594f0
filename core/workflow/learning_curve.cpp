#include "core/workflow/learning_curve.h"

#include "core/image/patch_source.h"
#include "core/image/sampling.h"
#include "core/learning/probe.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/signal_rows.h"
#include "core/sparse/stored_signals.h"
#include "core/support/stopwatch.h"

namespace patchlab {
namespace {

constexpr int probeCount = 20'000; ///< The error of so many lies within about 0.005 of that of all.

/// Empty if the references are flat, as a blank picture with added noise is.
std::optional<PatchSource> probeOf(std::span<const Image> references, PatchShape shape) {
    std::vector<Grid> planes;
    for (const Image& image : references) {
        for (const Region& region : sampleRegions(image)) {
            std::ranges::move(planesOfDepth(image, region, shape.depth), std::back_inserter(planes));
        }
    }
    try {
        return PatchSource(std::move(planes), shape, probeCount, 0);
    } catch (const NoTexture&) {
        return std::nullopt;
    }
}

/// The clock stands still while an iterate is measured and told.
IterationObserver timing(std::function<double(const Iterate&)> measure, const CurveObserver& observer) {
    return [errorOf = std::move(measure), &observer, seconds = 0.0,
            stopwatch = Stopwatch()](const Iterate& iterate) mutable {
        seconds += stopwatch.seconds();
        observer(iterate, {errorOf(iterate), seconds});
        stopwatch = {};
    };
}

} // namespace

Iterate learnWithCurve(std::span<const Image> images, std::span<const Image> references, const Recipe& recipe,
                       const CurveObserver& observer, const Progress& progress) {
    if (recipe.window > 0) {
        return learnWithCurve(signalsOf(images.front(), recipe.window), recipe.learning, observer, progress);
    }
    std::optional<PatchSource> probe;
    const auto measure = [&](const Iterate& iterate) {
        if (iterate.iteration == 0) {
            std::vector<Image> copies;
            probe = probeOf(filteredFor(recipe, references, copies, {}), requireShape(iterate.dictionary));
        }
        return probe ? errorOn(*probe, iterate, recipe.learning.learner) : 0;
    };
    return learn(images, recipe, timing(measure, observer), progress);
}

Iterate learnWithCurve(const Signals& data, const LearningOptions& options, const CurveObserver& observer,
                       const Progress& progress) {
    StoredSignals probe(data);
    probe.sample(probeCount, 0);
    return learnFromSignals(
        data, options,
        timing([&](const Iterate& iterate) { return errorOn(probe, iterate, options.learner); }, observer), progress);
}

} // namespace patchlab
