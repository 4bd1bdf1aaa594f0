#include "core/io/dictionary_file.h"

#include "core/image/patch_shape.h"
#include "core/io/atomic_file.h"
#include "core/io/mat.h"
#include "core/io/npy.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace patchlab {

namespace {

constexpr std::size_t maxDictionaryFileBytes = std::size_t{1} << 30U;

std::span<const float> column(const StoredMatrix& matrix, std::size_t index) {
    return std::span(matrix.values).subspan(index * matrix.rows, matrix.rows);
}

double meanOf(std::span<const float> atom) {
    return std::accumulate(atom.begin(), atom.end(), 0.0) / static_cast<double>(atom.size());
}

bool isConstant(std::span<const float> atom) {
    const auto [low, high] = std::ranges::minmax(atom);
    return high - low <= 1e-5F * std::abs(high);
}

bool isSquarePatch(std::size_t dimension) {
    const std::optional<PatchShape> shape = shapeWith(dimension);
    return shape && shape->depth == 1;
}

/// Most is enough: scikit-learn only bounds the norms, and leaves a few atoms shorter.
bool hasUnitColumns(const StoredMatrix& matrix) {
    std::size_t unit = 0;
    for (std::size_t k = 0; k < matrix.columns; ++k) {
        const auto atom = column(matrix, k);
        unit += std::abs(std::inner_product(atom.begin(), atom.end(), atom.begin(), 0.0) - 1) < 1e-3 ? 1 : 0;
    }
    return 2 * unit > matrix.columns;
}

/// The shape cannot tell 256 atoms of 8×8 in rows from 64 atoms of 16×16 in columns, but the norms can.
StoredMatrix withAtomsInColumns(const StoredMatrix& matrix) {
    const StoredMatrix turned = matrix.transposed();
    const bool unitColumns = hasUnitColumns(matrix);
    const bool unitRows = hasUnitColumns(turned);
    if (!unitColumns && !unitRows && isSquarePatch(matrix.columns)) {
        throw Error(fmt::format("neither the columns nor the rows of its {}×{} matrix have unit norm, so the atoms "
                                "may be in rows, as in scikit-learn; save unit-norm atoms as columns",
                                matrix.rows, matrix.columns));
    }
    // An orthonormal basis has unit norms both ways, and only its constant atom tells.
    const bool inRows = unitRows && (!unitColumns || (isConstant(column(turned, 0)) && !isConstant(column(matrix, 0))));
    const StoredMatrix& atoms = inRows ? turned : matrix;
    if (!shapeWith(atoms.rows)) {
        throw Error(fmt::format("its atoms, in {0}, have {1} values, which is no patch from {2}×{2} to {3}×{3}",
                                inRows ? "rows as in scikit-learn" : "columns", atoms.rows, minPatchSize,
                                maxPatchSize));
    }
    return atoms;
}

/// Atoms that already meet the rules keep their bits.
Dictionary withConstantAtomFirst(const Dictionary& stored) {
    const double root = std::sqrt(stored.dimension());
    std::vector<float> values(stored.dimension(), static_cast<float>(1 / root));
    for (int k = 0; k < stored.atomCount(); ++k) {
        const auto atom = stored.atom(k);
        const double mean = meanOf(atom);
        if (!isConstant(atom)) {
            const double shift = std::abs(mean) * root > 1e-5 ? mean : 0;
            std::ranges::transform(atom, std::back_inserter(values),
                                   [&](float value) { return static_cast<float>(value - shift); });
        } else if (k == 0 && mean > 0) {
            std::ranges::copy(atom, values.begin());
        }
    }
    return {stored.dimension(), std::move(values)};
}

StoredMatrix readAtomMatrix(const std::filesystem::path& path) {
    StoredMatrix matrix = lowerCaseExtension(path) == ".mat" ? readMat(path, maxDictionaryFileBytes / sizeof(double))
                                                             : decodeNpy(readFile(path, maxDictionaryFileBytes));
    if (matrix.values.empty()) {
        throw Error("its matrix is empty");
    }
    if (!std::ranges::all_of(matrix.values, [](float value) { return std::isfinite(value); })) {
        throw Error("it holds values that are not finite");
    }
    return matrix;
}

Dictionary dictionaryFrom(const StoredMatrix& matrix) {
    StoredMatrix atoms = withAtomsInColumns(matrix);
    Dictionary dictionary = withConstantAtomFirst({static_cast<int>(atoms.rows), std::move(atoms.values)});
    if (dictionary.atomCount() > maxAtoms) {
        throw Error(fmt::format("it has {} atoms, counting the constant one, and the limit is {}",
                                dictionary.atomCount(), maxAtoms));
    }
    return dictionary;
}

} // namespace

Dictionary readDictionary(const std::filesystem::path& path) {
    return namingFile("read", path, [&] { return dictionaryFrom(readAtomMatrix(path)); });
}

Dictionary readSignalAtoms(const std::filesystem::path& path, int dimension) {
    return namingFile("read", path, [&] {
        const StoredMatrix matrix = readAtomMatrix(path);
        const StoredMatrix turned = matrix.transposed();
        const bool inRows = std::cmp_equal(matrix.columns, dimension) &&
                            (matrix.rows != matrix.columns || (hasUnitColumns(turned) && !hasUnitColumns(matrix)));
        if (!inRows && std::cmp_not_equal(matrix.rows, dimension)) {
            throw Error(fmt::format("its matrix is {}×{}, but the signals have {} values", matrix.rows, matrix.columns,
                                    dimension));
        }
        return Dictionary(dimension, (inRows ? turned : matrix).values);
    });
}

void requireWritableDictionary(const std::filesystem::path& path, bool overwrite) {
    if (lowerCaseExtension(path) != ".npy" && lowerCaseExtension(path) != ".mat") {
        throw FileError("write", path, "a dictionary's name must end in .npy or .mat");
    }
    const AtomicFile probe(path, overwrite);
}

void writeDictionary(const Dictionary& dictionary, const std::filesystem::path& path, bool overwrite) {
    requireWritableDictionary(path, overwrite);
    if (dictionary.atomCount() == 0) {
        throw FileError("write", path, "the dictionary is empty");
    }
    const StoredMatrix matrix{static_cast<std::size_t>(dictionary.dimension()),
                              static_cast<std::size_t>(dictionary.atomCount()),
                              {dictionary.values().begin(), dictionary.values().end()}};
    AtomicFile file(path, overwrite);
    if (lowerCaseExtension(path) == ".mat") {
        namingFile("write", path, [&] { writeMat(matrix, file.temporaryPath()); });
    } else {
        file.append(encodeNpy(matrix));
    }
    file.commit();
}

} // namespace patchlab
