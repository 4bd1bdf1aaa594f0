#pragma once

#include "core/learning/recovery.h"

#include <string>

namespace patchlab {

struct PhaseAxis {
    std::string name; ///< One of `phaseParameters()`.
    std::vector<double> values;

    bool operator==(const PhaseAxis&) const = default;
};

/// Recovery experiments over one or two settings. The cells are counted with the last axis fastest.
struct PhaseDiagram {
    RecoveryOptions base;
    std::vector<PhaseAxis> axes;
    int seeds = 1; ///< For each cell, counted on from the base's seed.

    [[nodiscard]] int cellCount() const;
    /// One for each axis.
    [[nodiscard]] std::vector<double> valuesAt(int cell) const;
    [[nodiscard]] RecoveryOptions optionsAt(int cell) const;

    bool operator==(const PhaseDiagram&) const = default;
};

/// The means over the seeds, after the last iteration.
struct PhaseCell {
    double recovered = 0; ///< The share of the true atoms.
    double distance = 0;
};

struct PhaseParameter {
    std::string_view name;
    std::string_view symbol;
    std::string_view example;
    bool whole = true;
    void (*set)(RecoveryOptions& options, double value) = nullptr;
};

[[nodiscard]] std::span<const PhaseParameter> phaseParameters();
/// By its name or symbol.
/// @throws InvalidOption naming those that there are.
[[nodiscard]] const PhaseParameter& phaseParameter(std::string_view name);

/// From a list such as "1, 2,3".
/// @throws InvalidOption
[[nodiscard]] PhaseAxis phaseAxis(std::string_view name, std::string_view list);

/// @throws InvalidOption for the first cell that cannot be run.
void validate(const PhaseDiagram& diagram);

/// `observer` sees each cell as it comes.
/// @throws InvalidOption, Cancelled
std::vector<PhaseCell> runPhaseDiagram(const PhaseDiagram& diagram,
                                       const std::function<void(int cell, const PhaseCell&)>& observer,
                                       const Progress& progress = {});

/// One row per cell.
[[nodiscard]] std::string phaseCsv(const PhaseDiagram& diagram, std::span<const PhaseCell> cells);

} // namespace patchlab
