#include "core/io/mat.h"

#include "core/io/atomic_file.h"
#include "core/io/bytes.h"

#include <matio.h>

#include <array>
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

MatVariable findDictionary(mat_t* file) {
    MatVariable found(nullptr, Mat_VarFree);
    int count = 0;
    while (matvar_t* next = Mat_VarReadNextInfo(file)) {
        found.reset(next);
        if (next->name != nullptr && std::string_view(next->name) == "D") {
            return found;
        }
        ++count;
    }
    if (count != 1) {
        throw Error(matioComplained || count == 0 ? "it is damaged or holds no variable" : "it has no variable D");
    }
    return found;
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
    const MatVariable variable = findDictionary(file.get());
    const bool single = variable->class_type == MAT_C_SINGLE;
    if (variable->rank != 2 || variable->isComplex != 0 || (!single && variable->class_type != MAT_C_DOUBLE)) {
        throw Error("D must be a real matrix of single or double precision");
    }
    StoredMatrix matrix{variable->dims[0], variable->dims[1]};
    if (std::max(matrix.rows, matrix.columns) > maxValues || matrix.rows * matrix.columns > maxValues) {
        throw Error(
            fmt::format("its matrix is {}×{}, and the limit is {} values", matrix.rows, matrix.columns, maxValues));
    }
    const std::size_t count = matrix.rows * matrix.columns;
    if (Mat_VarReadDataAll(file.get(), variable.get()) != 0 || matioComplained || variable->data == nullptr ||
        variable->nbytes != count * (single ? sizeof(float) : sizeof(double))) {
        throw Error("it is truncated or damaged");
    }
    if (single) {
        matrix.values.assign(static_cast<float*>(variable->data), static_cast<float*>(variable->data) + count);
    } else {
        matrix.values.assign(static_cast<double*>(variable->data), static_cast<double*>(variable->data) + count);
    }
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
