#include "app/python/bindings/bindings.h"

#include "core/learning/learning.h"

namespace patchlab::python {
namespace {

Signals signalsOf(const py::buffer_info& rows) {
    const std::span<const float> values = valuesOf<const float>(rows);
    return {values, static_cast<int>(std::min<py::ssize_t>(rows.shape[1], INT_MAX))};
}

Dictionary dictionaryOf(const py::buffer& rows) {
    const py::buffer_info buffer = rows.request();
    const Signals atoms = signalsOf(buffer);
    return {atoms.dimension, {atoms.values.begin(), atoms.values.end()}};
}

py::buffer_info atomsOf(const Dictionary& dictionary) {
    const py::ssize_t step = sizeof(float);
    return {const_cast<float*>(dictionary.values().data()),
            {dictionary.atomCount(), dictionary.dimension()},
            {step * dictionary.dimension(), step},
            true};
}

/// Writes each coefficient, times its atom's factor, and zeros for the other atoms.
template <typename T>
void codeInto(Job& job, const Signals& signals, const Dictionary& dictionary, const PursuitOptions& options,
              const std::vector<double>& factors, std::span<T> codes) {
    if (std::ssize(factors) != dictionary.atomCount() || std::ssize(codes) != signals.count() * std::ssize(factors)) {
        throw py::value_error("the codes need a row for each signal, and a column and a factor for each atom");
    }
    const auto write = [&](std::int64_t signal, std::span<const CodeTerm> terms) {
        const std::span row = codes.subspan(signal * factors.size(), factors.size());
        std::ranges::fill(row, T{0});
        for (const auto& [atom, coefficient] : terms) {
            row[atom] = static_cast<T>(coefficient * factors[atom]);
        }
    };
    job.run([&](const Progress& progress) { codeSignals(signals, dictionary, options, write, progress); });
}

void code(Job& job, const py::buffer& rows, const Dictionary& dictionary, int sparsity, double residualEnergy,
          const std::vector<double>& factors, const py::buffer& codes) {
    const py::buffer_info input = rows.request();
    const py::buffer_info output = codes.request(true);
    if (output.itemsize == sizeof(float)) {
        codeInto(job, signalsOf(input), dictionary, {sparsity, residualEnergy}, factors, valuesOf<float>(output));
    } else {
        codeInto(job, signalsOf(input), dictionary, {sparsity, residualEnergy}, factors, valuesOf<double>(output));
    }
}

std::pair<Dictionary, int> learn(Job& job, const py::buffer& rows, const LearningOptions& options) {
    const py::buffer_info input = rows.request();
    const Signals signals = signalsOf(input);
    const Iterate last =
        job.run([&](const Progress& progress) { return learnFromSignals(signals, options, {}, progress); });
    return {last.dictionary, last.sparsity};
}

} // namespace

void bindSignals(py::module_& module) {
    py::class_<Dictionary>(module, "Dictionary", py::buffer_protocol())
        .def(py::init(&dictionaryOf))
        .def_buffer(&atomsOf);
    py::class_<LearningOptions>(module, "LearningOptions")
        .def(py::init())
        .def_readwrite("atoms", &LearningOptions::atoms)
        .def_readwrite("sparsity", &LearningOptions::sparsity)
        .def_readwrite("iterations", &LearningOptions::iterations)
        .def_readwrite("signals", &LearningOptions::patches)
        .def_readwrite("seed", &LearningOptions::seed)
        .def_readwrite("replace", &LearningOptions::replace)
        .def_readwrite("adaptive", &LearningOptions::adaptive)
        .def("start_from", [](LearningOptions& options, const Dictionary& start) { options.start = start; });
    module.def("code", &code);
    module.def("learn", &learn);
}

} // namespace patchlab::python
