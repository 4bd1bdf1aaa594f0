#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/noise/add_noise.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/decay.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/inspection.h"
#include "tests/support/fixtures.h"
#include "tests/support/patches.h"

#include <Eigen/Cholesky>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

struct NaiveCode {
    std::vector<int> atoms;
    Eigen::VectorXd coefficients;
    double residualEnergy = 0;
};

/// OMP as textbooks state it: a fresh least-squares fit at every step.
NaiveCode naivePursuit(const Eigen::MatrixXd& atoms, const Eigen::VectorXd& signal, int steps,
                       double targetEnergy = 0) {
    NaiveCode code;
    Eigen::VectorXd residual = signal;
    while (std::ssize(code.atoms) < steps && residual.squaredNorm() > targetEnergy) {
        (atoms.transpose() * residual).cwiseAbs().maxCoeff(&code.atoms.emplace_back());
        const Eigen::MatrixXd chosen = atoms(Eigen::indexing::all, code.atoms);
        code.coefficients = (chosen.transpose() * chosen).llt().solve(chosen.transpose() * signal);
        residual = signal - chosen * code.coefficients;
    }
    code.residualEnergy = residual.squaredNorm();
    return code;
}

SignalBlock blockOf(const Eigen::MatrixXd& columns) {
    SignalBlock block(static_cast<int>(columns.rows()));
    block.count = static_cast<int>(columns.cols());
    for (int n = 0; n < block.count; ++n) {
        asMatrix(block.vectors).row(n) = columns.col(n).cast<float>();
        block.energies[n] = static_cast<float>(columns.col(n).squaredNorm());
    }
    return block;
}

} // namespace

class SparseTest : public QObject {
    Q_OBJECT

private slots:
    void pursuitEqualsNaiveLeastSquares_data() {
        QTest::addColumn<int>("side");
        QTest::addColumn<int>("atoms");
        QTest::addColumn<int>("steps");
        QTest::addColumn<float>("targetEnergy");
        QTest::newRow("by count") << 8 << 256 << 5 << 0.0F;
        QTest::newRow("deep") << 8 << 64 << 16 << 0.0F;
        QTest::newRow("by error") << 7 << 101 << 32 << 0.3F;
    }

    void pursuitEqualsNaiveLeastSquares() {
        QFETCH(int, side);
        QFETCH(int, atoms);
        QFETCH(int, steps);
        QFETCH(float, targetEnergy);
        const Dictionary dictionary = randomDictionary(side * side, atoms, true, 1);
        const Eigen::MatrixXd columns = asMatrix(randomDictionary(side * side, 41, false, 2)).cast<double>();
        const PackedDictionary packed = pack(dictionary);
        BlockCoder coder(packed, steps);
        const SparseCodes& codes = coder.pursue(blockOf(columns), targetEnergy);
        for (int n = 0; n < columns.cols(); ++n) {
            const NaiveCode naive =
                naivePursuit(asMatrix(dictionary).cast<double>(), columns.col(n), steps, targetEnergy);
            QCOMPARE(codes.steps[n], std::ssize(naive.atoms));
            for (int step = 0; step < codes.steps[n]; ++step) {
                QCOMPARE(codes.atom(step, n), naive.atoms[step]);
                VERIFY_NEAR(codes.coefficients.row(step)[n], naive.coefficients[step], 1e-5);
            }
            VERIFY_NEAR(codes.residualEnergies.row(codes.steps[n] - 1)[n], naive.residualEnergy, 1e-5);
        }
    }

    void pursuitStopsBeforeTheNegativeOfAChosenAtom() {
        Eigen::MatrixXd atoms = asMatrix(randomDictionary(16, 4, false, 0)).cast<double>();
        atoms.rightCols(2) = -atoms.leftCols(2);
        const PackedDictionary packed = pack(toDictionary(atoms));
        BlockCoder coder(packed, 4);
        const SparseCodes& codes =
            coder.pursue(blockOf(asMatrix(randomDictionary(16, blockSize, false, 5)).cast<double>()));
        QVERIFY(std::ranges::all_of(codes.steps, [](int steps) { return steps == 2; }));
        QCOMPARE_LT(asMatrix(codes.coefficients).topRows(2).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(), 2.0F);
    }

    void decayFollowsItsDefinition_data() {
        QTest::addColumn<int>("depth");
        QTest::newRow("in float") << 6;
        QTest::newRow("in double") << 40;
    }

    void decayFollowsItsDefinition() {
        QFETCH(int, depth);
        Image image = greyPhoto().cropped({50, 50, 24, 16});
        for (int y = 0; y < 16; ++y) {
            std::fill_n(&image.at(0, y), 9, 7.0F); // Flat patches, which must not count.
        }
        const Dictionary dictionary = randomDictionary(64, 80, true, 3);
        Eigen::VectorXd sorted = Eigen::VectorXd::Zero(depth);
        double residual = 0;
        double residualEnergy = 0;
        int count = 0;
        const Eigen::MatrixXd patches = allPatchesOf(image, 8);
        for (const auto& patch : patches.colwise()) {
            if (patch.norm() > 0) {
                const NaiveCode code = naivePursuit(asMatrix(dictionary).cast<double>(), patch, depth);
                Eigen::VectorXd magnitudes = code.coefficients.cwiseAbs() / patch.norm();
                std::sort(magnitudes.begin(), magnitudes.end(), std::greater{});
                sorted += magnitudes;
                residual += std::sqrt(code.residualEnergy) / patch.norm();
                residualEnergy += code.residualEnergy;
                ++count;
            }
        }
        const Decay decay = measureDecay(image, dictionary, {.depth = depth});
        QCOMPARE(std::ssize(decay.coefficients), depth);
        for (int rank = 0; rank < depth; ++rank) {
            VERIFY_NEAR(decay.coefficients[rank], sorted[rank] / count, 1e-4);
        }
        VERIFY_NEAR(decay.residuals.back(), residual / count, 1e-4);
        VERIFY_NEAR(decay.errors.back(), std::sqrt(residualEnergy) / patches.norm(), 1e-4);
    }

    void anAtomsUseOnAnEdgeOutshinesItsUseOnNoise() {
        const Image corner = drawn(400, 400, [](int x, int y) { return x < 12 && y < 40 ? 200 : 50; });
        const Image map = findAtomUse(addNoise(corner, 25), dctBasis(8), 1, 2).map;
        QCOMPARE(std::ranges::max(map.samples()), 1.0F);
        const Image flat = map.cropped({50, 50, 300, 300});
        QCOMPARE_GT(meanOf(flat), 0.0);
        QCOMPARE_LT(std::ranges::max(flat.samples()), 0.5F);
    }

    void dctDictionariesStartConstantAndAreMeanFree() {
        for (const auto& [side, atoms] : {std::pair(4, 16), {8, 64}, {8, 256}, {7, 100}, {16, 30}}) {
            const Dictionary dct = dctDictionary(side, atoms);
            QCOMPARE(dct.atomCount(), atoms);
            VERIFY_NEAR(asMatrix(dct).col(0).sum(), side, 1e-4);
            QCOMPARE_LT(asMatrix(dct).rightCols(atoms - 1).colwise().sum().cwiseAbs().maxCoeff(), 1e-5F);
        }
        QCOMPARE_LT(coherence(dctBasis(8)), 1e-6);
        VERIFY_NEAR(conditionNumber(dctBasis(8)), 1, 1e-5);
    }

    void coherenceAndConditionOfTwoAtoms() {
        const Dictionary pair(2, {2, 0, 0.6F, 0.8F});
        VERIFY_NEAR(coherence(pair), 0.6, 1e-6);
        VERIFY_NEAR(conditionNumber(pair), std::sqrt(1.6 / 0.4), 1e-6);
        VERIFY_CONTAINS(failureOf([] { Dictionary(2, {1, 0, 0, 0}); }), "atom 1 is zero");
    }
};

QTEST_GUILESS_MAIN(SparseTest)
#include "sparse_test.moc"
