#include "core/support/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace patchlab {

void parallelFor(int count, const Progress& progress, const std::function<void(int)>& body, int mostAtOnce) {
    parallelReduce(
        count, progress,
        [&](int index) -> Merge {
            body(index);
            return [] {};
        },
        mostAtOnce);
}

void parallelReduce(int count, const Progress& progress, const std::function<Merge(int)>& work, int mostAtOnce) {
    int started = 0;
    int merged = 0;
    const auto next = [&](tbb::flow_control& flow) {
        if (started == count || progress.stopRequested()) {
            flow.stop();
        }
        return started++;
    };
    const auto run = [&](int index) { return progress.stopRequested() ? Merge([] {}) : work(index); };
    const auto merge = [&](const Merge& add) {
        add();
        progress.report(static_cast<double>(++merged) / count);
    };
    const std::size_t resultsInFlight = std::min(mostAtOnce, 4 * tbb::this_task_arena::max_concurrency());
    tbb::parallel_pipeline(resultsInFlight,
                           tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, next) &
                               tbb::make_filter<int, Merge>(tbb::filter_mode::parallel, run) &
                               tbb::make_filter<Merge, void>(tbb::filter_mode::serial_in_order, merge));
    progress.throwIfStopped();
}

void withThreads(int threads, const std::function<void()>& work) {
    // More threads than this gain nothing, and each takes address space for its stack and its heap.
    constexpr int threadsPerCore = 4;
    const int count = std::min(threads, threadsPerCore * tbb::info::default_concurrency());
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, count);
    tbb::task_arena(count).execute(work);
}

} // namespace patchlab
