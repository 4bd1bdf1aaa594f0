#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/shifts.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Codes some pieces of the canvas, and moves one atom after the other by the mean of the residuals where it lies.
class ConvolutionalLearner {
public:
    ConvolutionalLearner(const SignalSource& source, const LearningOptions& options)
        : source_(source), options_(options) {}

    Iterate advance(const Iterate& current, const Progress& progress) {
        constexpr std::int64_t enoughPixels = 1 << 17;
        constexpr float slack = 0.7F; // The least coefficient changes little from one iteration to the next.
        canvas_ = source_.canvas();
        const ShiftCoder coder(*canvas_, current.dictionary);
        std::vector<Piece> pieces = piecesOf(*canvas_, std::min(options_.patches, enoughPixels),
                                             Random(options_.seed, Stream::Patches, current.iteration));
        floor_ = slack * coder.code(pieces, current.sparsity * shareAt(current.iteration), floor_, progress);

        std::vector<std::vector<Use>> uses(coder.atomCount());
        std::int64_t pixels = 0;
        for (Piece& piece : pieces) {
            pixels += piece.place.area();
            for (const Placement& one : piece.placements) {
                uses[one.atom].push_back({&piece.residual, one.corner, one.coefficient});
            }
        }
        Eigen::MatrixXd atoms(current.dictionary.dimension(), coder.atomCount());
        Eigen::ArrayXd use(coder.atomCount());
        for (int k = 0; k < coder.atomCount(); ++k) {
            atoms.col(k) = centred(moved(coder, k, uses[k], use[k])).reshaped<Eigen::RowMajor>().cast<double>();
        }
        const std::vector<AtomChange> changes = restartWasted(coder, pieces, current, use, atoms);
        Iterate next = withLearnedAtoms(current, atoms, use);
        next.changes = changes;
        next.patches = pixels;
        return next;
    }

private:
    struct Use {
        cv::Mat1f* residual = nullptr;
        cv::Point corner;
        float coefficient = 0;
    };

    /// With all coefficients from the start, the atoms would share each shape out among them. So at first only the
    /// strongest places count, and each gets one atom.
    [[nodiscard]] double shareAt(int iteration) const {
        constexpr double first = 1.0 / 32;
        return std::pow(first, std::max(0.0, 1 - iteration / (0.6 * std::max(1, options_.iterations))));
    }

    /// The least-squares step. `weight` becomes the energy of the atom's coefficients.
    [[nodiscard]] RowMajorMatrix moved(const ShiftCoder& coder, int atom, std::span<const Use> uses,
                                       double& weight) const {
        RowMajorMatrix step = 0 * coder.atom(atom);
        weight = 0;
        for (const auto& [residual, corner, x] : uses) {
            step += x * coder.windowAt(*residual, corner);
            weight += x * x;
        }
        step /= static_cast<float>(weight > 0 ? weight : 1);
        step.array() -= canvas_->meanFree ? step.mean() : 0;
        for (const auto& [residual, corner, x] : uses) {
            coder.windowAt(*residual, corner) -= x * step;
        }
        return coder.atom(atom) + step;
    }

    /// A shape that has crept to the window's end would lose its tail there.
    [[nodiscard]] RowMajorMatrix centred(const RowMajorMatrix& atom) const {
        const auto offsetOf = [](const Eigen::VectorXf& energies) {
            const auto half = static_cast<float>(energies.size() - 1) / 2;
            return energies.dot(Eigen::VectorXf::LinSpaced(energies.size(), -half, half)) / energies.sum();
        };
        const auto down = static_cast<Eigen::Index>(offsetOf(atom.rowwise().squaredNorm()));
        const Eigen::Index across = canvas_->depth * static_cast<Eigen::Index>(offsetOf(atom.colwise().squaredNorm()) /
                                                                               static_cast<float>(canvas_->depth));
        const Eigen::Index rows = atom.rows() - std::abs(down);
        const Eigen::Index columns = atom.cols() - std::abs(across);
        RowMajorMatrix shifted = 0 * atom;
        shifted.block(std::max<Eigen::Index>(0, -down), std::max<Eigen::Index>(0, -across), rows, columns) =
            atom.block(std::max<Eigen::Index>(0, down), std::max<Eigen::Index>(0, across), rows, columns);
        constexpr float nearlyAll = 0.98F; // A shape as wide as the window stays where it is.
        return shifted.squaredNorm() > nearlyAll * atom.squaredNorm() ? shifted : atom;
    }

    /// An atom that was flagged as unused, or is a shifted copy of another, becomes the worst residual of some piece.
    std::vector<AtomChange> restartWasted(const ShiftCoder& coder, std::span<Piece> pieces, const Iterate& current,
                                          Eigen::ArrayXd& use, Eigen::MatrixXd& atoms) const {
        constexpr float copy = 0.95F;
        constexpr int settling = 5; // Iterations between two looks for copies, and after the last.
        const bool looks =
            current.iteration % settling == settling - 1 && current.iteration + 2 * settling < options_.iterations;
        const int fixed = canvas_->meanFree ? 1 : 0;
        std::vector<Eigen::VectorXd> worst;
        std::vector<AtomChange> changes;
        for (int k = 0; k < coder.atomCount(); ++k) {
            bool wasted = use[k] == 0 && std::ranges::binary_search(current.unused, fixed + k);
            for (int other = 0; looks && !wasted && other < coder.atomCount(); ++other) {
                wasted = std::pair(use[other], other) > std::pair(use[k], k) && coder.overlap(k, other) > copy;
            }
            if (wasted && changes.empty()) {
                worst = worstWindows(coder, pieces);
            }
            if (wasted && changes.size() < worst.size()) {
                atoms.col(k) = worst[changes.size()];
                changes.push_back({AtomChange::Kind::Added, fixed + k});
            }
        }
        for (const AtomChange& change : changes) {
            use[change.place - fixed] = 1;
        }
        return changes;
    }

    /// That of each piece, the worst first.
    [[nodiscard]] std::vector<Eigen::VectorXd> worstWindows(const ShiftCoder& coder, std::span<Piece> pieces) const {
        const cv::Size window = canvas_->window;
        std::vector<Eigen::VectorXd> windows;
        for (Piece& piece : pieces) {
            std::pair<double, cv::Point> worst{negligibleEnergy * piece.energy, {-1, -1}};
            for (int y = 0; y + window.height <= piece.place.height; y += divideRoundingUp(window.height, 4)) {
                for (int x = 0; x + window.width <= piece.place.width; x += divideRoundingUp(window.width, 4)) {
                    const double energy = coder.windowAt(piece.residual, {x, y}).squaredNorm();
                    worst = energy > worst.first ? std::pair(energy, cv::Point(x, y)) : worst;
                }
            }
            if (worst.second.x >= 0) {
                windows.emplace_back(
                    coder.windowAt(piece.residual, worst.second).reshaped<Eigen::RowMajor>().cast<double>());
            }
        }
        std::ranges::stable_sort(windows, std::greater{}, [](const Eigen::VectorXd& one) { return one.squaredNorm(); });
        return windows;
    }

    std::shared_ptr<const Canvas> canvas_;
    const SignalSource& source_;
    const LearningOptions& options_;
    float floor_ = 0;
};

} // namespace

LearningStep convolutionalStep(const SignalSource& source, const Dictionary& /*start*/,
                               const LearningOptions& options) {
    return std::bind_front(&ConvolutionalLearner::advance, std::make_shared<ConvolutionalLearner>(source, options));
}

} // namespace patchlab
