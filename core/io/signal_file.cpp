#include "core/io/signal_file.h"

#include "core/io/atomic_file.h"
#include "core/io/mat.h"
#include "core/io/npy.h"
#include "core/io/number_table.h"

#include <sndfile.hh>

#include <algorithm>
#include <cmath>

namespace patchlab {
namespace {

constexpr std::size_t maxSignalFileBytes = std::size_t{1} << 30U;
constexpr std::size_t mostHeldValues = std::size_t{1} << 27U;

int rowLengthOf(std::size_t rows, std::size_t columns) {
    if (rows == 0 || columns == 0) {
        throw Error("its matrix is empty");
    }
    const std::size_t length = columns == 1 ? rows : columns;
    return length <= INT_MAX ? static_cast<int>(length)
                             : throw Error(fmt::format("a recording may have at most {} values", INT_MAX));
}

SignalMatrix rowsOf(const StoredMatrix& matrix) {
    return {rowLengthOf(matrix.rows, matrix.columns), matrix.transposed().values};
}

SignalMatrix npyRows(const std::filesystem::path& path) {
    const NpyLayout layout(readFileStart(path, NpyLayout::longestHeader));
    const std::size_t size = layout.rows * layout.columns;
    const auto file = std::make_shared<platform::File>();
    if (stampOf(path).size < layout.offset + size * layout.valueSize ||
        file->open(path, platform::File::Opening::Reading)) {
        throw Error("the file is truncated");
    }
    const auto read = [file, layout, path](std::int64_t first, std::span<float> values) {
        thread_local std::string bytes;
        bytes.resize(values.size() * layout.valueSize);
        if (!file->readAt(layout.offset + first * layout.valueSize, bytes)) {
            throw FileError("read", path, "it has changed meanwhile, or the disk failed");
        }
        layout.decode(bytes, values);
    };
    SignalMatrix rows{rowLengthOf(layout.rows, layout.columns)};
    const bool turned = layout.fortran && layout.rows > 1 && layout.columns > 1;
    if (size > mostHeldValues && !turned) {
        rows.stream = std::make_shared<const ValueStream>(ValueStream{static_cast<std::int64_t>(size), read});
        return rows;
    }
    if (size * sizeof(float) > maxSignalFileBytes) {
        throw Error("it is in Fortran's order, and too large to be turned: save numpy.ascontiguousarray(matrix)");
    }
    rows.values.resize(size);
    constexpr std::size_t atOnce = 1 << 16;
    for (std::size_t first = 0; first < size; first += atOnce) {
        read(static_cast<std::int64_t>(first), std::span(rows.values).subspan(first, std::min(atOnce, size - first)));
    }
    return turned ? rowsOf({layout.rows, layout.columns, std::move(rows.values)}) : std::move(rows);
}

SignalMatrix soundRows(const std::filesystem::path& path) {
    std::ignore = stampOf(path);
    SndfileHandle sound(path.c_str());
    if (sound.error() != SF_ERR_NO_ERROR) {
        throw Error(sound.strError());
    }
    if (sound.frames() > static_cast<sf_count_t>(maxSignalFileBytes / sizeof(float)) / sound.channels()) {
        throw Error(fmt::format("it has more than {} values", maxSignalFileBytes / sizeof(float)));
    }
    std::vector<float> frames(sound.frames() * sound.channels());
    const auto length = static_cast<std::size_t>(sound.readf(frames.data(), sound.frames()));
    frames.resize(length * sound.channels());
    return rowsOf({static_cast<std::size_t>(sound.channels()), length, std::move(frames)});
}

} // namespace

std::span<const std::string_view> signalExtensions() {
    static constexpr std::array<std::string_view, 6> extensions{".npy", ".mat", ".csv", ".tsv", ".txt", ".wav"};
    return extensions;
}

bool isSignalFile(const std::filesystem::path& path) {
    return std::ranges::count(signalExtensions(), lowerCaseExtension(path)) > 0;
}

SignalMatrix readSignals(const std::filesystem::path& path, Warnings& warnings, const TableSkips& skips,
                         bool recordings) {
    return namingFile("read", path, [&] {
        const std::string extension = lowerCaseExtension(path);
        if ((skips.rows || skips.columns) && (extension == ".mat" || extension == ".npy" || extension == ".wav")) {
            throw Error("rows and columns can be skipped only in a table of text");
        }
        SignalMatrix rows = extension == ".mat"   ? rowsOf(readMat(path, maxSignalFileBytes / sizeof(float)))
                            : extension == ".npy" ? npyRows(path)
                            : extension == ".wav"
                                ? soundRows(path)
                                : parseNumberTable(readFile(path, maxSignalFileBytes), skips, warnings);
        if (rows.dimension == 1) {
            rows.dimension = rowLengthOf(rows.values.size(), 1);
        }
        if (rows.dimension < 2) {
            throw Error("a signal needs at least 2 values");
        }
        if (const auto odd = std::ranges::find_if(rows.values, [](float value) { return !std::isfinite(value); });
            odd != rows.values.end()) {
            const auto [row, column] = std::div(odd - rows.values.begin(), std::ptrdiff_t{rows.dimension});
            throw Error(fmt::format("row {} holds a value that is not finite, its number {}", row + 1, column + 1));
        }
        if (rows.view().count() < rows.dimension && !recordings && !needsWindow(rows, path)) {
            warnings.push_back(fmt::format("It has only {} signals of length {}. If its signals are columns, transpose "
                                           "it; if they are recordings, give a window.",
                                           rows.view().count(), rows.dimension));
        }
        return rows;
    });
}

Image imageOf(const SignalMatrix& rows, Warnings& warnings) {
    const Signals all = rows.view();
    const auto width = static_cast<int>(std::min<std::size_t>(rows.dimension, mostHeldValues));
    Image image(width, static_cast<int>(std::min<std::size_t>(all.count(), mostHeldValues / width)));
    for (int row = 0; row < image.height(); ++row) {
        all.read(all.startOf(row), std::span(&image.at(0, row), width));
    }
    if (std::ssize(image.samples()) < all.size()) {
        warnings.push_back(
            fmt::format("Only its first {} values are used here; the command line takes all.", image.pixelCount()));
    }
    return image;
}

bool needsWindow(const SignalMatrix& rows, const std::filesystem::path& path) {
    return rows.dimension > maxSignalDimension || lowerCaseExtension(path) == ".wav";
}

SignalMatrix joined(SignalMatrix first, SignalMatrix second, bool recordings) {
    const std::int64_t before = first.view().size();
    const std::int64_t size = before + second.view().size();
    if (first.dimension != second.dimension && !recordings) {
        throw Error(fmt::format("its signals have {} values, and those before {}", second.dimension, first.dimension));
    }
    SignalMatrix both{first.dimension == second.dimension ? first.dimension : rowLengthOf(1, size)};
    if (!first.stream && !second.stream) {
        both.values = std::move(first.values);
        both.values.insert(both.values.end(), second.values.begin(), second.values.end());
        return both;
    }
    const auto read = [before, a = std::move(first), b = std::move(second)](std::int64_t start,
                                                                            std::span<float> values) {
        const auto inFirst = static_cast<std::size_t>(std::clamp<std::int64_t>(before - start, 0, std::ssize(values)));
        a.view().read(std::min(start, before), values.first(inFirst));
        b.view().read(std::max<std::int64_t>(0, start - before), values.subspan(inFirst));
    };
    both.stream = std::make_shared<const ValueStream>(ValueStream{size, read});
    return both;
}

} // namespace patchlab
