#pragma once

#include "core/sparse/dictionary.h"
#include "core/support/progress.h"

#include <cstdint>
#include <functional>
#include <span>

namespace patchlab {

inline constexpr int maxSignalDimension = 65'536;

/// Values that are not in memory.
struct ValueStream {
    std::int64_t size = 0;
    /// Fills the span with those from `first` on. Calls come from many threads at once.
    std::function<void(std::int64_t first, std::span<float>)> read;
};

/// Any signals of one length, one after the other. They stay the caller's.
struct Signals {
    std::span<const float> values;
    int dimension = 1;
    /// If this is set, the values are recordings of this length, and the signals are their windows at every shift.
    std::int64_t recording = 0;
    const ValueStream* stream = nullptr; ///< In place of `values`.

    [[nodiscard]] std::int64_t size() const { return stream != nullptr ? stream->size : std::ssize(values); }
    [[nodiscard]] std::int64_t rowLength() const { return recording > 0 ? recording : dimension; }
    [[nodiscard]] std::int64_t windowsPerRow() const { return rowLength() - dimension + 1; }
    [[nodiscard]] std::int64_t count() const { return dimension > 0 ? size() / rowLength() * windowsPerRow() : 0; }
    /// The index of a signal's first value.
    [[nodiscard]] std::int64_t startOf(std::int64_t signal) const {
        return signal / windowsPerRow() * rowLength() + signal % windowsPerRow();
    }
    void read(std::int64_t first, std::span<float> into) const;
};

struct PursuitOptions {
    int sparsity = 1;          ///< The most atoms for one signal.
    double residualEnergy = 0; ///< A signal is finished when ‖y − Ψx‖² is no more than this.
};

struct CodeTerm {
    int atom = 0;
    float coefficient = 0;
};

/// Receives the terms of one signal in the order of their choice. Calls come from many threads at once.
using CodeObserver = std::function<void(std::int64_t signal, std::span<const CodeTerm> terms)>;

/// Codes each signal by orthogonal matching pursuit. A signal is also finished when its residual is a thousandth of its
/// norm, or when the next atom nearly depends on those chosen.
/// @throws Error if the atoms have another length, or a signal's energy is no finite float.
void codeSignals(const Signals& data, const Dictionary& dictionary, const PursuitOptions& options,
                 const CodeObserver& observer, const Progress& progress = {});

struct LassoOptions {
    double penalty = 1;         ///< λ.
    bool positive = false;      ///< No coefficient is negative.
    std::vector<float> lengths; ///< If given, the atoms are taken to have these, of at most 1.
};

/// Codes each signal by the minimiser of ½‖y − Ψx‖² + λ‖x‖₁. Otherwise like `codeSignals`.
void codeByLasso(const Signals& data, const Dictionary& dictionary, const LassoOptions& options,
                 const CodeObserver& observer, const Progress& progress = {});

} // namespace patchlab
