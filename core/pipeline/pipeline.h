#pragma once

#include "core/denoise/denoise.h"
#include "core/pipeline/frames.h"

namespace patchlab {

struct SeriesFindings;

/// The one way from frames to their denoised pixels. Pages and regions may be asked for from any thread and in any
/// order, and regions agree with the whole. The frames of a series share one noise model and one dictionary, so that
/// the result does not flicker. Copies share what has been found.
class Pipeline {
public:
    /// Does no work yet.
    /// @throws InvalidOption
    explicit Pipeline(Frames frames, DenoiseOptions options = {});
    /// For frames that are a part of a larger series, with its `seriesFindings`.
    Pipeline(Frames frames, DenoiseOptions options, std::shared_ptr<const SeriesFindings> ofWhole);

    /// The same frames with other options, and the findings that those do not affect.
    [[nodiscard]] Pipeline with(DenoiseOptions options) const;
    [[nodiscard]] const Frames& frames() const;
    [[nodiscard]] const DenoiseOptions& options() const;

    /// Analyses the page, unless that is done.
    [[nodiscard]] Findings findings(int page = 0, const Progress& progress = {}) const;
    /// What the first page shares with its series, or would with the other parts of a large picture.
    [[nodiscard]] std::shared_ptr<const SeriesFindings> seriesFindings(const Progress& progress = {}) const;
    /// The pages that are rendered together with this one, in order: the bands of its spectrum, the slices of a volume
    /// whose blur is undone, or itself alone.
    [[nodiscard]] std::vector<int> pagesWith(int page, const Progress& progress = {}) const;
    /// Given the findings, no pixel further than this from a region sways its result.
    [[nodiscard]] int reach(int page, const Region& region, const Progress& progress = {}) const;
    /// A region of the page, or all of it. A `standIn` filters in place of the chosen method, for a quick preview.
    [[nodiscard]] DenoiseResult render(int page = 0, std::optional<Region> region = {}, const Progress& progress = {},
                                       std::optional<Method> standIn = {}) const;
    /// Like `render` for frames of one page, but the result may take over the memory of the input. Nothing else may
    /// use those frames meanwhile, or read a page that it got from them before.
    [[nodiscard]] DenoiseResult renderInPlace(const Progress& progress = {}) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace patchlab
