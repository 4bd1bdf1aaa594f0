#include "core/io/npy.h"

#include "core/io/bytes.h"

#include <Eigen/Core>
#include <fmt/format.h>

#include <regex>
#include <utility>

namespace patchlab {

namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

/// Matches the value of `key` in the header, which is a Python dictionary.
std::smatch npyField(const std::string& header, std::string_view key, std::string_view pattern, const char* failure) {
    std::smatch match;
    if (!std::regex_search(header, match, std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern)))) {
        throw Error(failure);
    }
    return match;
}

} // namespace

NpyLayout::NpyLayout(std::string_view start) {
    if (!start.starts_with(npyMagic)) {
        throw Error(start.empty() ? "the file is empty" : "it is not a NumPy .npy file");
    }
    const int lengthSize = numberAt(start, 6, 1) == 1 ? 2 : 4;
    offset = 8 + lengthSize + numberAt(start, 8, lengthSize);
    const std::string header(slice(start, 8 + lengthSize, std::min(offset, longestHeader) - 8 - lengthSize));
    if (offset > longestHeader) {
        throw Error("its header is damaged");
    }
    fortran = npyField(header, "fortran_order", "(True|False)", "its header is damaged")[1] == "True";
    const auto type = npyField(header, "descr", R"(['"]([<>=|]?)(f[248]|[iu][1248]|b1)['"])",
                               "it must hold float16, float32, float64 or integers");
    const auto shape = npyField(header, "shape", R"(\(\s*(?:(\d{1,12})L?\s*,\s*)?(\d{1,12})L?\s*,?\s*\))",
                                "it must hold a matrix, with two dimensions");
    order = type[1] == ">" ? std::endian::big : std::endian::little;
    kind = *type[2].first;
    valueSize = std::stoul(type[2].str().substr(1));
    rows = shape[1].matched ? std::stoul(shape[1]) : 1;
    columns = std::stoul(shape[2]);
    if (static_cast<double>(rows) * static_cast<double>(columns) > 0x1p56) {
        throw Error("the file is truncated");
    }
}

void NpyLayout::decode(std::string_view bytes, std::span<float> values) const {
    if (kind == 'f' && valueSize == sizeof(float) && order == std::endian::little) {
        std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
        return;
    }
    const auto spare = static_cast<unsigned>(64 - 8 * valueSize);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::uint64_t bits = numberAt(bytes, i * valueSize, static_cast<int>(valueSize), order);
        values[i] = kind == 'i'   ? static_cast<float>(static_cast<std::int64_t>(bits << spare) >> spare)
                    : kind != 'f' ? static_cast<float>(bits)
                    : valueSize == 2
                        ? static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)))
                    : valueSize == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : static_cast<float>(std::bit_cast<double>(bits));
    }
}

StoredMatrix decodeNpy(std::string_view bytes) {
    const NpyLayout layout(bytes);
    const std::string_view data = slice(bytes, layout.offset, layout.rows * layout.columns * layout.valueSize);
    StoredMatrix matrix{layout.rows, layout.columns, std::vector<float>(layout.rows * layout.columns)};
    layout.decode(data, matrix.values);
    if (layout.fortran) {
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
