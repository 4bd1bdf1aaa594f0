#pragma once

#include "core/sparse/dictionary.h"
#include "core/support/progress.h"

#include <cstdint>
#include <functional>
#include <span>

namespace patchlab {

inline constexpr int maxSignalDimension = 65'536;

/// Any signals of one length, one after the other. They stay the caller's.
struct Signals {
    std::span<const float> values;
    int dimension = 1;

    [[nodiscard]] std::int64_t count() const { return dimension > 0 ? std::ssize(values) / dimension : 0; }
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

} // namespace patchlab
