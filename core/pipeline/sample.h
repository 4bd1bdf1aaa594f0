#pragma once

#include "core/pipeline/stages.h"

namespace patchlab {

/// What the frames of a series share, from a bounded sample of them.
[[nodiscard]] SeriesFindings findingsOfSeries(const Pictures& pictures, const StackAxes& axes,
                                              std::span<const int> series, const DenoiseOptions& options,
                                              const Progress& progress);

/// For a page that is made of so many blocks below each other: their `quietVariance`, unless a field or blocks that
/// differ show that one model does not suit all frames.
[[nodiscard]] std::optional<double> steadyVarianceOf(const Page& page, int blocks);

} // namespace patchlab
