#pragma once

#include "core/support/error.h"
#include "core/workflow/run.h"

namespace patchlab {

/// Runs that differ in one setting.
struct Sweep {
    RunSettings base;
    std::string parameter; ///< One of `sweepParameters()`.
    std::vector<std::string> values;
    int seeds = 3; ///< For each value, counted on from the base's seed. A sweep over seeds has one.
};

struct SweepPoint {
    int value = 0; ///< An index into the sweep's values.
    std::uint64_t seed = 0;
    /// ‖Y − ΨX‖/‖Y‖ on the clean image. Every run may use the base's S atoms a patch, whatever it learned with.
    double error = 0;
    /// Of the denoised image if noise is added or pixels are masked, and else of the image rebuilt from that many atoms
    /// a patch.
    double psnr = 0;
    double seconds = 0; ///< Of learning.
};

struct SweepParameter {
    std::string_view name;
    std::string_view symbol;
    std::string_view example;
    void (*set)(RunSettings& settings, const std::string& value);
};

[[nodiscard]] std::span<const SweepParameter> sweepParameters();

/// The row of a table that has this name or symbol.
template <typename Row>
[[nodiscard]] const Row& parameterToVary(std::span<const Row> table, std::string_view name) {
    std::string names;
    for (const Row& row : table) {
        if (name == row.name || name == row.symbol) {
            return row;
        }
        names.append(names.empty() ? "" : ", ").append(row.name);
    }
    throw InvalidOption("cannot vary " + std::string(name) + "; choose one of " + names);
}

/// The values in a list such as "1, 2,3".
[[nodiscard]] std::vector<std::string> splitValues(std::string_view list);

/// Checks every run's settings before the first starts. `observer` sees each point as it comes.
/// @throws InvalidOption, Cancelled
std::vector<SweepPoint> runSweep(const Image& clean, const Sweep& sweep,
                                 const std::function<void(const SweepPoint&)>& observer, const Progress& progress);

/// One figure over the seeds, for each value. NaN where there is no run yet.
struct Spread {
    std::vector<double> mean;
    std::vector<double> lowest;
    std::vector<double> highest;
};

/// Of samples that are each an index below `count` and a value.
[[nodiscard]] Spread spreadOf(std::span<const std::pair<int, double>> samples, std::size_t count);
[[nodiscard]] Spread spreadOf(const Sweep& sweep, std::span<const SweepPoint> points, double SweepPoint::* figure);

/// One row per run.
[[nodiscard]] std::string sweepCsv(const Sweep& sweep, std::span<const SweepPoint> points);

} // namespace patchlab
