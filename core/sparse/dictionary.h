#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace patchlab {

inline constexpr int minPatchSize = 4;
inline constexpr int maxPatchSize = 16;
inline constexpr int maxAtoms = 16'384;

/// A d×K matrix whose columns, the atoms, have unit norm.
/// For images d = p², an atom's pixels run row by row, and atom 0 is constant.
class Dictionary {
public:
    Dictionary() = default;
    /// Takes the atoms one after the other, and normalises those that need it.
    /// @throws Error if an atom is zero or not finite, or `values` does not hold whole atoms.
    Dictionary(int dimension, std::vector<float> values);

    [[nodiscard]] int dimension() const { return dimension_; }
    [[nodiscard]] int atomCount() const { return dimension_ == 0 ? 0 : static_cast<int>(values_.size()) / dimension_; }
    /// p, or 0 if the dimension is no square.
    [[nodiscard]] int patchSize() const;

    [[nodiscard]] std::span<const float> values() const { return values_; }
    [[nodiscard]] std::span<const float> atom(int index) const {
        return values().subspan(static_cast<std::size_t>(index) * dimension_, dimension_);
    }

    bool operator==(const Dictionary&) const = default;

private:
    int dimension_ = 0;
    std::vector<float> values_;
};

/// The orthonormal two-dimensional DCT basis, lowest frequencies first.
[[nodiscard]] Dictionary dctBasis(int patchSize);

/// The `atoms` lowest frequencies of the smallest square (overcomplete) DCT dictionary that has enough.
[[nodiscard]] Dictionary dctDictionary(int patchSize, int atoms);

/// The orthonormal one-dimensional DCT basis for signals of that length, or its lowest frequencies if it has more.
[[nodiscard]] Dictionary cosineBasis(int dimension, int mostAtoms = 4096);

/// The first `atoms` of Haar's orthonormal wavelet basis, the widest first. A height of 1 gives that for signals.
/// @throws InvalidOption for more atoms than there are values.
[[nodiscard]] Dictionary waveletBasis(int width, int height, int atoms);

/// μ, the largest |⟨ψ_i, ψ_j⟩| between two different atoms.
[[nodiscard]] double coherence(const Dictionary& dictionary);

/// The largest singular value over the smallest; infinite if that is zero.
[[nodiscard]] double conditionNumber(const Dictionary& dictionary);

} // namespace patchlab
