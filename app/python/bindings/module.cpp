#include "app/python/bindings/bindings.h"

#include "core/support/error.h"
#include "core/support/platform.h"

#include <opencv2/core/utility.hpp>

namespace patchlab::python {
namespace {

// The interpreter's lock guards both.
int resting = 0;
int usualThreads = 0;

} // namespace

BusyProcess::BusyProcess() {
    if (resting++ == 0) {
        usualThreads = cv::getNumThreads();
        cv::setNumThreads(1);
        platform::keepFreedMemory(true);
    }
}

BusyProcess::~BusyProcess() {
    if (--resting == 0) {
        cv::setNumThreads(usualThreads);
        platform::keepFreedMemory(false);
    }
}

} // namespace patchlab::python

PYBIND11_MODULE(_core, module) {
    using namespace patchlab::python;
    module.attr("version") = PATCHLAB_VERSION;
    // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature.
    py::register_local_exception_translator([](std::exception_ptr failure) {
        try {
            std::rethrow_exception(std::move(failure));
        } catch (const patchlab::Error& error) {
            PyErr_SetString(PyExc_ValueError, error.what());
        }
    });
    py::class_<Job>(module, "Job")
        .def(py::init<std::optional<int>>())
        .def("fraction", &Job::fraction)
        .def("set_part", &Job::setPart)
        .def("stop", &Job::stop);
    bindImages(module);
    bindSignals(module);
    bindLearning(module);
    bindPipeline(module);
}
