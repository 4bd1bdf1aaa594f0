#include "core/io/npy.h"

#include "core/io/bytes.h"

#include <fmt/format.h>

#include <regex>
#include <utility>

namespace patchlab {

namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::size_t maxNpyHeaderBytes = 4096;

/// Matches the value of `key` in the header, which is a Python dictionary.
std::smatch npyField(const std::string& header, std::string_view key, std::string_view pattern, const char* failure) {
    std::smatch match;
    if (!std::regex_search(header, match, std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern)))) {
        throw Error(failure);
    }
    return match;
}

} // namespace

StoredMatrix decodeNpy(std::string_view bytes) {
    if (!bytes.starts_with(npyMagic)) {
        throw Error(bytes.empty() ? "the file is empty" : "it is not a NumPy .npy file");
    }
    const int lengthSize = numberAt(bytes, 6, 1) == 1 ? 2 : 4;
    const std::string header(slice(bytes, 8 + lengthSize, numberAt(bytes, 8, lengthSize)));
    if (header.size() > maxNpyHeaderBytes) {
        throw Error("its header is damaged");
    }
    const bool fortran = npyField(header, "fortran_order", "(True|False)", "its header is damaged")[1] == "True";
    const auto type = npyField(header, "descr", R"(['"]([<>=|]?)(f[48]|[iu][1248])['"])",
                               "it must hold float32, float64 or integers");
    const auto shape = npyField(header, "shape", R"(\(\s*(\d{1,9})L?\s*,\s*(\d{1,9})L?\s*,?\s*\))",
                                "it must hold a matrix, with two dimensions");
    const std::endian order = type[1] == ">" ? std::endian::big : std::endian::little;
    const char kind = *type[2].first;
    const int size = std::stoi(type[2].str().substr(1));
    const auto spare = static_cast<unsigned>(64 - 8 * size);

    StoredMatrix matrix{std::stoul(shape[1]), std::stoul(shape[2])};
    const std::string_view data = slice(bytes, 8 + lengthSize + header.size(), matrix.rows * matrix.columns * size);
    for (std::size_t offset = 0; offset < data.size(); offset += size) {
        const std::uint64_t bits = numberAt(data, offset, size, order);
        matrix.values.push_back(kind == 'u'   ? static_cast<float>(bits)
                                : kind == 'i' ? static_cast<float>(static_cast<std::int64_t>(bits << spare) >> spare)
                                : size == 4   ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                              : static_cast<float>(std::bit_cast<double>(bits)));
    }
    if (fortran) {
        return matrix;
    }
    std::swap(matrix.rows, matrix.columns);
    return matrix.transposed();
}

std::string encodeNpy(const StoredMatrix& matrix) {
    // The padding puts the data at byte 128, as the format asks for a multiple of 64.
    const std::string header =
        fmt::format("{:<117}\n", fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                             matrix.rows, matrix.columns));
    std::string bytes = std::string(npyMagic) + numberBytes(1, 2) + numberBytes(header.size(), 2) + header;
    const StoredMatrix byRows = matrix.transposed();
    return bytes.append(reinterpret_cast<const char*>(byRows.values.data()), byRows.values.size() * sizeof(float));
}

} // namespace patchlab
