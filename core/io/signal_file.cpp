#include "core/io/signal_file.h"

#include "core/io/atomic_file.h"
#include "core/io/mat.h"
#include "core/io/npy.h"
#include "core/io/number_table.h"

#include <algorithm>
#include <cmath>

namespace patchlab {
namespace {

constexpr std::size_t maxSignalFileBytes = std::size_t{1} << 30U;

SignalMatrix rowsOf(const StoredMatrix& matrix) {
    if (matrix.values.empty()) {
        throw Error("its matrix is empty");
    }
    SignalMatrix rows{static_cast<int>(matrix.columns), matrix.transposed().values};
    if (const auto odd = std::ranges::find_if(rows.values, [](float value) { return !std::isfinite(value); });
        odd != rows.values.end()) {
        throw Error(
            fmt::format("row {} holds a value that is not finite", (odd - rows.values.begin()) / rows.dimension + 1));
    }
    return rows;
}

} // namespace

std::span<const std::string_view> signalExtensions() {
    static constexpr std::array<std::string_view, 5> extensions{".npy", ".mat", ".csv", ".tsv", ".txt"};
    return extensions;
}

bool isSignalFile(const std::filesystem::path& path) {
    return std::ranges::count(signalExtensions(), lowerCaseExtension(path)) > 0;
}

SignalMatrix readSignals(const std::filesystem::path& path, Warnings& warnings, const TableSkips& skips) {
    return namingFile("read", path, [&] {
        const std::string extension = lowerCaseExtension(path);
        if ((skips.rows || skips.columns) && (extension == ".mat" || extension == ".npy")) {
            throw Error("rows and columns can be skipped only in a table of text");
        }
        SignalMatrix rows = extension == ".mat" ? rowsOf(readMat(path, maxSignalFileBytes / sizeof(float)))
                            : extension == ".npy"
                                ? rowsOf(decodeNpy(readFile(path, maxSignalFileBytes)))
                                : parseNumberTable(readFile(path, maxSignalFileBytes), skips, warnings);
        if (rows.dimension < 2 || rows.dimension > maxSignalDimension) {
            throw Error(fmt::format("each row is a signal and needs 2 to {} values, but its rows have {}",
                                    maxSignalDimension, rows.dimension));
        }
        if (rows.view().count() < rows.dimension) {
            warnings.push_back(
                fmt::format("It has only {} signals of length {}. If its signals are columns, transpose it.",
                            rows.view().count(), rows.dimension));
        }
        return rows;
    });
}

} // namespace patchlab
