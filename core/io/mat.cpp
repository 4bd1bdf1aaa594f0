#include "core/io/mat.h"

#include "core/io/atomic_file.h"
#include "core/io/bytes.h"

#include <matio.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>

namespace patchlab {
namespace {

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// matio tells of some damage only through its log, and returns what it has read so far.
thread_local bool matioComplained = false;

void listenToMatio() {
    static std::once_flag once;
    std::call_once(once, [] { Mat_LogInitFunc("patchlab", [](int, auto* /*message*/) { matioComplained = true; }); });
    matioComplained = false;
}

/// matio fills what a truncated file lacks with whatever its buffer holds.
void requireWholeElements(std::string_view bytes) {
    constexpr std::size_t headerBytes = 128;
    const std::endian order = slice(bytes, headerBytes - 2, 2) == "IM" ? std::endian::little : std::endian::big;
    const bool versionFive = numberAt(bytes, headerBytes - 4, 2, order) == 0x0100;
    for (std::size_t offset = headerBytes; versionFive && offset < bytes.size();) {
        offset += slice(bytes, offset, 8 + numberAt(bytes, offset + 4, 4, order)).size();
    }
}

/// Numbers, lists and text that were saved beside the one matrix are passed over.
MatVariable findMatrix(mat_t* file) {
    MatVariable found(nullptr, Mat_VarFree);
    int count = 0;
    int matrices = 0;
    while (MatVariable next{Mat_VarReadNextInfo(file), Mat_VarFree}) {
        if (next->name != nullptr && std::string_view(next->name) == "D") {
            return next;
        }
        const bool matrix =
            next->rank == 2 && next->dims[0] > 1 && next->dims[1] > 1 && next->class_type >= MAT_C_SPARSE;
        matrices += matrix ? 1 : 0;
        if (++count == 1 || matrix) {
            found = std::move(next);
        }
    }
    if (count != 1 && matrices != 1) {
        throw Error(matioComplained || count == 0 ? "it is damaged or holds no variable"
                                                  : "it has no variable D; save the matrix as that, or alone");
    }
    return found;
}

template <typename Number>
std::vector<float> floatsOf(const matvar_t& variable, std::size_t count) {
    if (variable.nbytes != count * sizeof(Number)) {
        throw Error("it is truncated or damaged");
    }
    return {static_cast<const Number*>(variable.data), static_cast<const Number*>(variable.data) + count};
}

} // namespace

StoredMatrix readMat(const std::filesystem::path& path, std::size_t maxValues) {
    // Without this test, matio would take any bytes for a version 4 file.
    if (!readFileStart(path, 6).starts_with("MATLAB")) {
        throw Error("it is not a MATLAB file of version 5 or later; in Octave, save it with -v7");
    }
    requireWholeElements(readFile(path, std::size_t{1} << 30U));
    listenToMatio();
    const MatFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (!file) {
        throw Error("its header is damaged");
    }
    const MatVariable variable = findMatrix(file.get());
    static const std::map<matio_classes, decltype(&floatsOf<float>)> readers{
        {MAT_C_DOUBLE, floatsOf<double>},      {MAT_C_SINGLE, floatsOf<float>},
        {MAT_C_INT8, floatsOf<std::int8_t>},   {MAT_C_UINT8, floatsOf<std::uint8_t>},
        {MAT_C_INT16, floatsOf<std::int16_t>}, {MAT_C_UINT16, floatsOf<std::uint16_t>},
        {MAT_C_INT32, floatsOf<std::int32_t>}, {MAT_C_UINT32, floatsOf<std::uint32_t>},
        {MAT_C_INT64, floatsOf<std::int64_t>}, {MAT_C_UINT64, floatsOf<std::uint64_t>}};
    if (variable->rank != 2 || variable->isComplex != 0 || !readers.contains(variable->class_type)) {
        throw Error("its variable must be a full real matrix");
    }
    StoredMatrix matrix{variable->dims[0], variable->dims[1]};
    if (std::max(matrix.rows, matrix.columns) > maxValues || matrix.rows * matrix.columns > maxValues) {
        throw Error(
            fmt::format("its matrix is {}×{}, and the limit is {} values", matrix.rows, matrix.columns, maxValues));
    }
    if (Mat_VarReadDataAll(file.get(), variable.get()) != 0 || matioComplained || variable->data == nullptr) {
        throw Error("it is truncated or damaged");
    }
    matrix.values = readers.at(variable->class_type)(*variable, matrix.rows * matrix.columns);
    return matrix;
}

void writeMat(StoredMatrix matrix, const std::filesystem::path& path) {
    listenToMatio();
    std::array dimensions{matrix.rows, matrix.columns};
    const MatVariable variable(
        Mat_VarCreate("D", MAT_C_SINGLE, MAT_T_SINGLE, 2, dimensions.data(), matrix.values.data(), 0), Mat_VarFree);
    // The default header holds the time, and equal dictionaries should make equal files.
    MatFile file(Mat_CreateVer(path.c_str(), "MATLAB 5.0 MAT-file, written by PatchLab", MAT_FT_MAT5), Mat_Close);
    const bool written = file && variable && Mat_VarWrite(file.get(), variable.get(), MAT_COMPRESSION_NONE) == 0;
    file.reset();
    constexpr std::size_t headerBytes = 184;
    if (!written || std::filesystem::file_size(path) < headerBytes + matrix.values.size() * sizeof(float)) {
        throw Error("not all of it could be stored; the disk may be full");
    }
}

} // namespace patchlab
