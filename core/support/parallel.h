#pragma once

#include "core/support/progress.h"

#include <climits>
#include <functional>

namespace patchlab {

/// Runs `body(0)` to `body(count − 1)` on all threads.
/// @throws Cancelled
void parallelFor(int count, const Progress& progress, const std::function<void(int)>& body, int mostAtOnce = INT_MAX);

/// Adds one piece of work's result to the total.
using Merge = std::function<void()>;

/// Runs `work(0)` to `work(count − 1)` on all threads, and the merges that they return one at a time in that order.
/// Floating-point sums therefore have the same bits at any thread count.
/// @throws Cancelled
void parallelReduce(int count, const Progress& progress, const std::function<Merge(int)>& work,
                    int mostAtOnce = INT_MAX);

/// Runs `work` with this many threads for everything that it starts.
void withThreads(int threads, const std::function<void()>& work);

template <typename Integer>
[[nodiscard]] constexpr Integer divideRoundingUp(Integer count, Integer size) {
    return (count + size - 1) / size;
}

} // namespace patchlab
