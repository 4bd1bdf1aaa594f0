#pragma once

#include "core/sparse/signals.h"

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <span>

// Arrays cross as buffers. No NumPy header is involved, so one module serves NumPy 1 and 2.
namespace patchlab::python {

namespace py = pybind11;

/// What holds for the whole process while any of these lives: OpenCV's pool of threads, which would ignore a call's
/// limit, rests, and freed memory is kept for the next plane.
class BusyProcess {
public:
    BusyProcess();
    BusyProcess(const BusyProcess&) = delete;
    ~BusyProcess();
};

/// One call from Python, which other threads can watch and stop.
class Job {
public:
    explicit Job(std::optional<int> workers)
        : arena_(std::min(workers.value_or(INT_MAX), tbb::this_task_arena::max_concurrency())) {}

    [[nodiscard]] double fraction() const { return fraction_; }
    void stop() { stop_.request_stop(); }
    /// The next piece of work fills this range of the fraction.
    void setPart(double begin, double end) { part_ = {begin, end}; }

    /// Calls `work` with a `Progress`, and without the interpreter's lock.
    template <typename Work>
    auto run(const Work& work) {
        const Progress whole(stop_.get_token(), [this](double done) { fraction_ = done; });
        std::optional<BusyProcess> busy;
        if (arena_.max_concurrency() < std::max(2, tbb::this_task_arena::max_concurrency())) {
            busy.emplace();
        }
        const py::gil_scoped_release unlocked;
        whole.throwIfStopped();
        return arena_.execute([&] { return work(whole.part(part_.first, part_.second)); });
    }

private:
    tbb::task_arena arena_;
    std::stop_source stop_;
    std::atomic<double> fraction_ = 0;
    std::pair<double, double> part_{0, 1};
};

/// @throws py::type_error unless the buffer is a matrix of `T` whose rows follow each other.
template <typename T>
[[nodiscard]] std::span<T> valuesOf(const py::buffer_info& matrix) {
    if (matrix.ndim != 2 || matrix.format != py::format_descriptor<std::remove_const_t<T>>::format() ||
        PyBuffer_IsContiguous(matrix.view(), 'C') == 0) {
        throw py::type_error("expected a contiguous matrix of another type");
    }
    return {static_cast<T*>(matrix.ptr), static_cast<std::size_t>(matrix.size)};
}

/// The rows or, with a `window`, their windows of that length.
[[nodiscard]] Signals signalsOf(const py::buffer_info& rows, int window = 0);

void bindImages(py::module_& module);
void bindLearning(py::module_& module);
void bindPipeline(py::module_& module);
void bindSignals(py::module_& module);

} // namespace patchlab::python
