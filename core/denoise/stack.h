#pragma once

#include "core/denoise/plan.h"
#include "core/image/stack_axes.h"

#include <map>
#include <mutex>

namespace patchlab {

/// Pages that are read when they are needed, so that a stack of any length takes the same memory.
struct Stack {
    int pageCount = 1;
    StackAxes axes; ///< Empty if their meaning is unknown.
    std::function<Image(int page, const Progress& progress)> read;
};

/// Denoises the pages of a stack in any order, each with its neighbours in time or else in depth. The pages of one
/// channel share one noise model and one dictionary, so that the result does not flicker. Threads may share it.
class StackDenoiser {
public:
    /// Of the options, only those count that `planDenoising` uses, and `across`.
    StackDenoiser(Stack stack, DenoiseOptions options);

    /// `image` is that page. A page without neighbours is planned alone.
    [[nodiscard]] DenoisePlan plan(int page, const Image& image, const Progress& progress);
    /// Plans the page, and denoises all of it with the method, strengths and grain of `options`.
    [[nodiscard]] DenoiseResult denoise(int page, const Image& image, const DenoiseOptions& options,
                                        const Progress& progress);

private:
    [[nodiscard]] DenoiseOptions sharedOptions(int page, const Image& image, const Progress& progress);

    Stack stack_;
    DenoiseOptions options_;
    std::mutex mutex_;
    std::map<int, std::pair<NoiseModel, Dictionary>> shared_; ///< By the channel's first page.
};

/// The noise model that the first page shares with those in time and depth, of which there must be some.
[[nodiscard]] NoiseModel measureSeries(const Stack& stack, const NoiseOptions& options, const Progress& progress);

/// All pages in a row with `page`: in time or depth, or else along the first axis that is no channel.
[[nodiscard]] std::vector<int> lineThrough(const Stack& stack, int page);

/// Five frames around `page` as the channels of one image, each reduced to its brightness: what space-time atoms are
/// learned from.
/// @throws Error unless the stack has as many frames of one size.
[[nodiscard]] Image spaceTimeVolume(const Stack& stack, int page, const Progress& progress);

} // namespace patchlab
