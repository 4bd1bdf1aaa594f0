#pragma once

#include "core/sparse/inspection.h"

namespace patchlab {

/// One patch of 8×8 pixels, and how hard its coefficients are pressed towards zero.
struct PathScene {
    enum class Atoms { Cosines, CosinesAndWavelets, ManyCosines };
    static constexpr int side = 8;

    std::vector<float> patch = sampleEdge(); ///< Row by row. The coders see it without its mean, and with length 1.
    Atoms atoms = Atoms::CosinesAndWavelets; ///< For LASSO and OMP. Thresholding takes the cosines, which are a basis.
    double penalty = 0.2;                    ///< λ, and the threshold.

    /// The edge of the coat in the sample camera.png.
    [[nodiscard]] static std::vector<float> sampleEdge();

    bool operator==(const PathScene&) const = default;
};

/// The one with the most contrast among a few that `draw` chooses.
/// @throws InvalidOption if the image is smaller than a patch.
[[nodiscard]] std::vector<float> drawBusyPatch(const Image& image, int draw);

/// A patch's codes for every λ, and after each step of OMP.
class PatchPath {
public:
    /// An atom's coefficient at each bend of the path, or after each step.
    struct Trace {
        int atom = 0;
        std::vector<double> values;
    };
    enum class Shrinkage { Hard, Soft };

    /// @throws Error if the patch is flat, or has another size.
    explicit PatchPath(const PathScene& scene);

    [[nodiscard]] const std::vector<float>& patch() const { return patch_; }
    [[nodiscard]] const Dictionary& dictionary() const { return dictionary_; }
    /// λ at the bends, falling from where the first atom enters. Between two, all coefficients are linear in it.
    [[nodiscard]] const std::vector<double>& penalties() const { return penalties_; }
    /// Both in the order in which the atoms enter, and starting from no atom.
    [[nodiscard]] const std::vector<Trace>& lassoTraces() const { return lasso_; }
    [[nodiscard]] const std::vector<Trace>& pursuitTraces() const { return pursuit_; }
    /// The patch's inner products with the orthonormal cosines.
    [[nodiscard]] const std::vector<double>& cosines() const { return cosines_; }

    [[nodiscard]] PatchFit lassoAt(double penalty) const;
    [[nodiscard]] PatchFit pursuitAfter(int steps) const;
    [[nodiscard]] PatchFit thresholded(double threshold, Shrinkage shrinkage) const;
    [[nodiscard]] static double shrunk(double product, double threshold, Shrinkage shrinkage);

private:
    /// Zeros are left out.
    [[nodiscard]] PatchFit fitWith(const Dictionary& atoms, const std::vector<std::pair<int, double>>& code) const;

    std::vector<float> patch_;
    Dictionary basis_ = dctBasis(PathScene::side);
    Dictionary dictionary_;
    std::vector<double> cosines_;
    std::vector<double> penalties_;
    std::vector<Trace> lasso_;
    std::vector<Trace> pursuit_;
};

} // namespace patchlab
