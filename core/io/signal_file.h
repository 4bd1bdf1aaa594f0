#pragma once

#include "core/io/image_file.h"
#include "core/sparse/signals.h"

namespace patchlab {

/// Signals of one length, one after the other.
struct SignalMatrix {
    int dimension = 1;
    std::vector<float> values;

    [[nodiscard]] Signals view() const { return {values, dimension}; }
};

/// Those of the files that hold a matrix, each with its dot.
[[nodiscard]] std::span<const std::string_view> signalExtensions();
[[nodiscard]] bool isSignalFile(const std::filesystem::path& path);

/// Rows and columns of a CSV file that hold no signals, counted from 1. Where there is a list, nothing else that could
/// be data is left out.
struct TableSkips {
    std::optional<std::vector<int>> rows;
    std::optional<std::vector<int>> columns;
};

/// The rows of the matrix in a NumPy, MATLAB or CSV file.
/// @throws Error naming the file and the cause.
[[nodiscard]] SignalMatrix readSignals(const std::filesystem::path& path, Warnings& warnings,
                                       const TableSkips& skips = {});

} // namespace patchlab
