#include "app/python/bindings/bindings.h"

#include "core/sparse/shifts.h"

#include <mutex>

namespace patchlab::python {
namespace {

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

/// One way to code signals in one dictionary.
struct RowCoder {
    std::function<void(const py::buffer_info& rows, const CodeObserver&, const Progress&)> code;
    std::vector<double> factors; ///< For each column of the codes.
};

RowCoder pursuit(const Dictionary& dictionary, int sparsity, double residualEnergy, std::vector<double> factors) {
    return {[=](const py::buffer_info& rows, const CodeObserver& observer, const Progress& progress) {
                codeSignals(signalsOf(rows), dictionary, {sparsity, residualEnergy}, observer, progress);
            },
            std::move(factors)};
}

RowCoder lasso(const Dictionary& dictionary, double penalty, bool positive, const std::vector<float>& lengths,
               double factor) {
    return {[=](const py::buffer_info& rows, const CodeObserver& observer, const Progress& progress) {
                codeByLasso(signalsOf(rows), dictionary, {penalty, positive, lengths}, observer, progress);
            },
            std::vector(lengths.size(), factor)};
}

/// The columns go through all `places` of one atom, then those of the next.
RowCoder shifts(const Dictionary& dictionary, int sparsity, int places, double factor) {
    return {[=](const py::buffer_info& rows, const CodeObserver& observer, const Progress& progress) {
                const auto tell = [&](int row, std::span<const Placement> placements) {
                    std::vector<CodeTerm> terms;
                    for (const Placement& one : placements) {
                        terms.push_back({one.atom * places + one.corner.x, one.coefficient});
                    }
                    observer(row, terms);
                };
                codeByShifts(signalsOf(rows, dictionary.dimension()), dictionary, sparsity, tell, progress);
            },
            std::vector(std::size_t{1} * places * dictionary.atomCount(), factor)};
}

template <typename T>
void codeInto(Job& job, const RowCoder& coder, const py::buffer_info& rows, std::span<T> codes) {
    const std::size_t columns = coder.factors.size();
    if (codes.size() != rows.shape.at(0) * columns) {
        throw py::value_error("the codes need a row for each signal, and a column for each factor");
    }
    const auto write = [&](std::int64_t signal, std::span<const CodeTerm> terms) {
        const std::span row = codes.subspan(signal * columns, columns);
        std::ranges::fill(row, T{0});
        for (const auto& [atom, coefficient] : terms) {
            const double factor = coder.factors.at(atom);
            row[atom] += static_cast<T>(coefficient * factor);
        }
    };
    job.run([&](const Progress& progress) { coder.code(rows, write, progress); });
}

void codeDensely(const RowCoder& coder, Job& job, const py::buffer& rows, const py::buffer& codes) {
    const py::buffer_info output = codes.request(true);
    if (output.itemsize == sizeof(float)) {
        codeInto(job, coder, rows.request(), valuesOf<float>(output));
    } else {
        codeInto(job, coder, rows.request(), valuesOf<double>(output));
    }
}

/// The bytes of one record for each coefficient.
py::bytes codeSparsely(const RowCoder& coder, Job& job, const py::buffer& rows) {
    struct Entry {
        std::int64_t row;
        std::int64_t column;
        double value;
    };
    const py::buffer_info input = rows.request();
    std::vector<Entry> entries;
    std::mutex adding;
    const auto add = [&](std::int64_t signal, std::span<const CodeTerm> terms) {
        const std::scoped_lock alone(adding);
        for (const auto& [atom, coefficient] : terms) {
            entries.push_back({signal, atom, coefficient * coder.factors.at(atom)});
        }
    };
    job.run([&](const Progress& progress) { coder.code(input, add, progress); });
    return {reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(Entry)};
}

} // namespace

Signals signalsOf(const py::buffer_info& rows, int window) {
    const std::span<const float> values = valuesOf<const float>(rows);
    return window > 0 ? Signals{values, window, rows.shape[1]}
                      : Signals{values, static_cast<int>(std::min<py::ssize_t>(rows.shape[1], INT_MAX))};
}

void bindSignals(py::module_& module) {
    py::class_<Dictionary>(module, "Dictionary", py::buffer_protocol())
        .def(py::init(&dictionaryOf))
        .def_buffer(&atomsOf);
    py::class_<RowCoder>(module, "Coder")
        .def_static("pursuit", &pursuit)
        .def_static("lasso", &lasso)
        .def_static("shifts", &shifts)
        .def("densely", &codeDensely)
        .def("sparsely", &codeSparsely);
}

} // namespace patchlab::python
