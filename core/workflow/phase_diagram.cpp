#include "core/workflow/phase_diagram.h"

#include "core/io/csv.h"
#include "core/support/parsing.h"
#include "core/support/validation.h"
#include "core/workflow/sweep.h"

#include <cmath>

namespace patchlab {
namespace {

/// A learner that is told the true value goes on being told it.
void setWithLearner(int& truth, std::optional<int>& assumed, double value) {
    assumed = assumed == truth ? static_cast<int>(value) : assumed;
    truth = static_cast<int>(value);
}

constexpr std::array<PhaseParameter, 5> allPhaseParameters{{
    {"sparsity", "S", "2, 4, 6, 8, 10, 12", true,
     [](RecoveryOptions& options, double value) { setWithLearner(options.sparsity, options.startSparsity, value); }},
    {"signals", "N", "250, 500, 2000, 8000", true,
     [](RecoveryOptions& options, double value) { options.signalCount = static_cast<int>(value); }},
    {"atoms", "K", "32, 40, 48, 56, 64", true,
     [](RecoveryOptions& options, double value) { setWithLearner(options.atoms, options.startAtoms, value); }},
    {"dimension", "d", "24, 32, 48, 64", true,
     [](RecoveryOptions& options, double value) { options.dimension = static_cast<int>(value); }},
    {"noise", "ρ", "0, 0.1, 0.2, 0.3", false, [](RecoveryOptions& options, double value) { options.noise = value; }},
}};

} // namespace

std::span<const PhaseParameter> phaseParameters() {
    return allPhaseParameters;
}

const PhaseParameter& phaseParameter(std::string_view name) {
    return parameterToVary(phaseParameters(), name);
}

PhaseAxis phaseAxis(std::string_view name, std::string_view list) {
    const PhaseParameter& parameter = phaseParameter(name);
    PhaseAxis axis{std::string(parameter.name)};
    for (const std::string& text : splitValues(list)) {
        const std::optional<double> value =
            parameter.whole ? std::optional<double>(parseWhole<int>(text)) : parseWhole<double>(text);
        axis.values.push_back(value ? *value
                                    : throw InvalidOption(fmt::format("{} cannot be {}", parameter.name, text)));
    }
    return axis;
}

int PhaseDiagram::cellCount() const {
    int count = 1;
    for (const PhaseAxis& axis : axes) {
        count *= static_cast<int>(axis.values.size());
    }
    return count;
}

std::vector<double> PhaseDiagram::valuesAt(int cell) const {
    std::vector<double> values(axes.size());
    for (std::size_t axis = axes.size(); axis-- > 0; cell /= static_cast<int>(axes[axis].values.size())) {
        values[axis] = axes[axis].values[cell % axes[axis].values.size()];
    }
    return values;
}

RecoveryOptions PhaseDiagram::optionsAt(int cell) const {
    RecoveryOptions options = base;
    for (std::size_t axis = 0; const double value : valuesAt(cell)) {
        phaseParameter(axes[axis++].name).set(options, value);
    }
    return options;
}

void validate(const PhaseDiagram& diagram) {
    requireInRange("the number of varied settings", diagram.axes.size(), 1, 2);
    requireInRange("seeds", diagram.seeds, 1, 1000);
    if (diagram.axes.size() == 2 && diagram.axes[0].name == diagram.axes[1].name) {
        throw InvalidOption(fmt::format("{} is varied twice; choose two different settings", diagram.axes[0].name));
    }
    for (const PhaseAxis& axis : diagram.axes) {
        requireInRange("the number of values", axis.values.size(), 1, 100, "for " + axis.name);
    }
    for (int cell = 0; cell < diagram.cellCount(); ++cell) {
        validate(diagram.optionsAt(cell));
    }
}

std::vector<PhaseCell> runPhaseDiagram(const PhaseDiagram& diagram,
                                       const std::function<void(int, const PhaseCell&)>& observer,
                                       const Progress& progress) {
    validate(diagram);
    std::vector<PhaseCell> cells(diagram.cellCount());
    for (int cell = 0; cell < diagram.cellCount(); ++cell) {
        RecoveryOptions options = diagram.optionsAt(cell);
        for (int seed = 0; seed < diagram.seeds; ++seed, ++options.seed) {
            PhaseCell last;
            const auto note = [&](const RecoveryStep& step) {
                last = {1.0 * step.recovered / options.atoms, step.distance};
            };
            runRecovery(options, note, progress.step(cell, diagram.cellCount()).step(seed, diagram.seeds));
            cells[cell].recovered = std::lerp(cells[cell].recovered, last.recovered, 1.0 / (seed + 1));
            cells[cell].distance = std::lerp(cells[cell].distance, last.distance, 1.0 / (seed + 1));
        }
        observer(cell, cells[cell]);
    }
    return cells;
}

std::string phaseCsv(const PhaseDiagram& diagram, std::span<const PhaseCell> cells) {
    std::vector<CsvRow> rows(1);
    std::ranges::transform(diagram.axes, std::back_inserter(rows.front()), &PhaseAxis::name);
    rows.front().insert(rows.front().end(), {"recovered", "distance"});
    for (int index = 0; const PhaseCell& cell : cells) {
        const std::vector<double> values = diagram.valuesAt(index++);
        CsvRow& row = rows.emplace_back(values.begin(), values.end());
        row.insert(row.end(), {cell.recovered, cell.distance});
    }
    return rowsToCsv(rows);
}

} // namespace patchlab
