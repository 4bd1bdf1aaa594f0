#include "core/pursuit/patch_path.h"

#include "core/image/planes.h"
#include "core/sparse/coders.h"
#include "core/sparse/eigen_views.h"
#include "core/support/random.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

constexpr int pathDimension = PathScene::side * PathScene::side;

Dictionary dictionaryOf(PathScene::Atoms atoms) {
    if (atoms != PathScene::Atoms::CosinesAndWavelets) {
        return dctDictionary(PathScene::side, atoms == PathScene::Atoms::Cosines ? pathDimension : 4 * pathDimension);
    }
    Eigen::MatrixXf both(pathDimension, 2 * pathDimension - 1); // They share the constant atom.
    both << asMatrix(dctBasis(PathScene::side)),
        asMatrix(waveletBasis(PathScene::side, PathScene::side, pathDimension)).rightCols(pathDimension - 1);
    return toDictionary(both.cast<double>());
}

/// `before` is how many fits the traces hold.
void extend(std::vector<PatchPath::Trace>& traces, std::size_t before, const SparseFit& fit) {
    for (int i = 0; const int atom : fit.atoms) {
        auto trace = std::ranges::find(traces, atom, &PatchPath::Trace::atom);
        trace = trace != traces.end() ? trace : traces.insert(trace, {atom, std::vector<double>(before)});
        trace->values.push_back(fit.coefficients[i++]);
    }
    for (PatchPath::Trace& trace : traces) {
        trace.values.resize(before + 1);
    }
}

} // namespace

std::vector<float> PathScene::sampleEdge() {
    return {220, 219, 219, 219, 218, 218, 217, 170, 219, 219, 219, 219, 218, 219, 176, 61, 219, 220, 219, 218, 219, 181,
            65,  51,  219, 219, 220, 219, 188, 71,  52,  46,  220, 219, 219, 196, 80,  54, 47,  45,  220, 219, 208, 96,
            55,  48,  45,  41,  220, 217, 132, 51,  48,  44,  46,  43,  219, 170, 51,  48, 44,  44,  43,  43};
}

std::vector<float> drawBusyPatch(const Image& image, int draw) {
    constexpr int candidates = 16;
    constexpr int side = PathScene::side;
    requireInRange("the picture's shorter side", std::min(image.width(), image.height()), side, INT_MAX, "for a patch");
    Random random(draw, Stream::Patches);
    cv::Mat1f busiest;
    double most = -1;
    for (int candidate = 0; candidate < candidates; ++candidate) {
        const Region region{static_cast<int>(random.below(image.width() - side + 1)),
                            static_cast<int>(random.below(image.height() - side + 1)), side, side};
        const cv::Mat1f patch = asMat(brightnessPlanes(image, region).front()).clone();
        if (const double contrast = cv::norm(patch - cv::mean(patch)); contrast > most) {
            most = contrast;
            busiest = patch;
        }
    }
    return {busiest.begin(), busiest.end()};
}

PatchPath::PatchPath(const PathScene& scene) : dictionary_(dictionaryOf(scene.atoms)) {
    constexpr double negligible = 1e-10;
    requireInRange("the number of a patch's pixels", scene.patch.size(), pathDimension, pathDimension);
    Eigen::VectorXd signal = Eigen::VectorXf::Map(scene.patch.data(), pathDimension).cast<double>();
    signal.array() -= signal.mean();
    if (!std::isnormal(signal.norm())) {
        throw Error("the patch is flat, so no atom has a part in it");
    }
    signal.normalize();
    patch_.assign(signal.begin(), signal.end());
    const Eigen::VectorXd products = asMatrix(basis_).cast<double>().transpose() * signal;
    cosines_.assign(products.begin(), products.end());

    const Eigen::MatrixXd atoms = asMatrix(dictionary_).cast<double>();
    const Eigen::MatrixXd gram = atoms.transpose() * atoms;
    const Eigen::VectorXd correlations = atoms.transpose() * signal;
    penalties_ = {correlations.cwiseAbs().maxCoeff()};
    lassoFit(correlations, 1, gram, pathDimension, negligible, [this](double penalty, const SparseFit& fit) {
        extend(lasso_, penalties_.size(), fit);
        penalties_.push_back(penalty);
    });
    for (int steps = 1; steps < pathDimension; ++steps) {
        extend(pursuit_, steps, greedyFit(Coder::Omp, correlations, 1, gram, steps, negligible));
    }
}

PatchFit PatchPath::fitWith(const Dictionary& atoms, const std::vector<std::pair<int, double>>& code) const {
    constexpr double rounding = 1e-6; // Of atoms in single precision.
    PatchFit fit{.approximation = std::vector<float>(pathDimension), .residual = patch_};
    auto approximation = Eigen::VectorXf::Map(fit.approximation.data(), pathDimension);
    for (const auto& [atom, coefficient] : code) {
        if (std::abs(coefficient) > rounding) {
            fit.atoms.push_back(atom);
            fit.coefficients.push_back(coefficient);
            approximation += static_cast<float>(coefficient) * asMatrix(atoms).col(atom);
        }
    }
    fit.error = (Eigen::VectorXf::Map(fit.residual.data(), pathDimension) -= approximation).norm();
    return fit;
}

PatchFit PatchPath::lassoAt(double penalty) const {
    penalty = std::clamp(penalty, penalties_.back(), penalties_.front());
    const auto below = std::ranges::lower_bound(penalties_, penalty, std::greater{}) - penalties_.begin();
    std::vector<std::pair<int, double>> code;
    for (const auto& [atom, values] : std::span(lasso_).first(below > 0 ? lasso_.size() : 0)) {
        const double share = (penalty - penalties_[below]) / (penalties_[below - 1] - penalties_[below]);
        code.emplace_back(atom, std::lerp(values[below], values[below - 1], share));
    }
    return fitWith(dictionary_, code);
}

PatchFit PatchPath::pursuitAfter(int steps) const {
    std::vector<std::pair<int, double>> code;
    code.reserve(pursuit_.size());
    for (const auto& [atom, values] : pursuit_) {
        code.emplace_back(atom, values.at(std::min(steps, pathDimension - 1)));
    }
    return fitWith(dictionary_, code);
}

PatchFit PatchPath::thresholded(double threshold, Shrinkage shrinkage) const {
    std::vector<std::pair<int, double>> code;
    code.reserve(cosines_.size());
    for (int atom = 0; const double product : cosines_) {
        code.emplace_back(atom++, shrunk(product, threshold, shrinkage));
    }
    return fitWith(basis_, code);
}

double PatchPath::shrunk(double product, double threshold, Shrinkage shrinkage) {
    const double cut = shrinkage == Shrinkage::Soft ? std::copysign(threshold, product) : 0;
    return std::abs(product) > threshold ? product - cut : 0;
}

} // namespace patchlab
