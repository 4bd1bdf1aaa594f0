#pragma once

#include "core/io/image_file.h"
#include "core/sparse/signals.h"

namespace patchlab {

/// Signals of one length, one after the other, or recordings.
struct SignalMatrix {
    int dimension = 1;
    std::vector<float> values;
    std::shared_ptr<const ValueStream> stream; ///< In place of `values`, where those are too many.

    /// Its rows or, with a `window`, their windows of that length.
    [[nodiscard]] Signals view(int window = 0) const {
        return {values, window > 0 ? window : dimension, window > 0 ? dimension : 0, stream.get()};
    }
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

/// The rows of the matrix in a NumPy, MATLAB or CSV file. A vector or a single column is one row, as is each channel of
/// a WAV file. A large NumPy file stays on the disk.
/// @throws Error naming the file and the cause.
[[nodiscard]] SignalMatrix readSignals(const std::filesystem::path& path, Warnings& warnings,
                                       const TableSkips& skips = {}, bool recordings = false);

/// The rows as those of an image. Of too many for that, it has the first, and `warnings` says so.
[[nodiscard]] Image imageOf(const SignalMatrix& rows, Warnings& warnings);

/// Whether the rows are sound, or too long to be signals.
[[nodiscard]] bool needsWindow(const SignalMatrix& rows, const std::filesystem::path& path);

/// The rows of both. `recordings` of different lengths become one.
/// @throws Error if signals differ in length.
[[nodiscard]] SignalMatrix joined(SignalMatrix first, SignalMatrix second, bool recordings);

} // namespace patchlab
