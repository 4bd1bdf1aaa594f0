#include "core/image/display.h"
#include "core/learning/learners.h"
#include "core/learning/planted.h"
#include "core/learning/recovery.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/matching.h"
#include "core/support/parallel.h"
#include "tests/support/fixtures.h"

#include <Eigen/Eigenvalues>

#include <numeric>
#include <set>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

std::vector<RecoveryStep> stepsOf(const RecoveryOptions& options) {
    std::vector<RecoveryStep> steps;
    runRecovery(options, [&](const RecoveryStep& step) { steps.push_back(step); });
    return steps;
}

/// The distance by its definition, trying every matching.
double distanceByTrial(const Dictionary& truth, const Dictionary& learned) {
    const Eigen::MatrixXf overlaps = (asMatrix(truth).transpose() * asMatrix(learned)).cwiseAbs();
    std::vector<int> order(learned.atomCount());
    std::iota(order.begin(), order.end(), 0);
    double best = 2;
    do {
        double worst = 0;
        for (int k = 0; k < truth.atomCount(); ++k) {
            worst = std::max(worst, 2.0 - 2 * overlaps(k, order[k]));
        }
        best = std::min(best, worst);
    } while (std::ranges::next_permutation(order).found);
    return best;
}

} // namespace

class RecoveryTest : public QObject {
    Q_OBJECT

private slots:
    void theDistanceUsesTheBestMatching() {
        for (int seed = 0; seed < 60; ++seed) {
            const Dictionary truth = randomDictionary(5, 5, false, seed);
            const Dictionary learned = randomDictionary(5, 5 + seed % 3, false, 100 + seed);
            VERIFY_NEAR(assessRecovery(truth, {learned, 0, 1}).distance, distanceByTrial(truth, learned), 1e-5);
        }
        QCOMPARE(assessRecovery(diracDctDictionary(8, 12), {diracDctDictionary(8, 11), 0, 1}).distance, 2.0);
    }

    void orderAndSignDoNotCount() {
        const Dictionary truth = diracDctDictionary(16, 24);
        const RecoveryStep step =
            assessRecovery(truth, {toDictionary(-asMatrix(truth).rowwise().reverse().cast<double>()), 0, 2});
        QCOMPARE(step.distance, 0.0);
        QCOMPARE(step.recovered, 24);
        VERIFY_NEAR(step.crossGram.at(23, 23), 1, 1e-6);
    }

    void theTheoremsQuantitiesMatchTheirDefinitions() {
        const Dictionary truth = diracDctDictionary(16, 24);
        const Dictionary start = perturbedDictionary(truth, 24, 4, 1, 0);
        const RecoveryStep step = assessRecovery(truth, {start, 0, 3, 1000});
        const Eigen::MatrixXf frame = asMatrix(start) * asMatrix(start).transpose();
        const double norm = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf>(frame).eigenvalues().maxCoeff();
        Eigen::MatrixXf cross = (asMatrix(truth).transpose() * asMatrix(start)).cwiseAbs();
        cross.diagonal().setZero();
        VERIFY_NEAR(step.operatorNorm.value, norm, 0.01);
        VERIFY_NEAR(step.distance, distanceOf({4, 1}), 1e-5);
        VERIFY_NEAR(step.dominance.value, 4 / std::sqrt(17), 1e-5);
        VERIFY_NEAR(step.dominance.scale, cross.maxCoeff() * std::log(24), 1e-4);
        VERIFY_NEAR(step.sampleSize.scale, 9 * 24 * std::log(24), 1e-6);
    }

    void signalsFollowThePapersModel() {
        SignalBlock block(32);
        PlantedSignals(diracDctDictionary(32, 32), 5, 0, 100, 0).fill(0, 0, blockSize, block);
        for (int n = 0; n < blockSize; ++n) {
            const Eigen::ArrayXf sizes = Eigen::Map<Eigen::ArrayXf>(block.vectors.row(n), 32).abs();
            QCOMPARE((sizes > 0).count(), 5);
            VERIFY_NEAR(sizes.square().sum(), 1, 1e-5);
            QCOMPARE((sizes > 0.656F * sizes.maxCoeff()).count(), 5); // 0.9⁴.
        }
    }

    void theDistanceContracts() {
        for (const auto& [dimension, atoms, signalCount] : {std::tuple(64, 96, 20'000), {256, 384, 60'000}}) {
            const auto steps = stepsOf({.dimension = dimension,
                                        .atoms = atoms,
                                        .signalCount = signalCount,
                                        .start = StartMix{1, 1},
                                        .iterations = 3});
            VERIFY_NEAR(steps[0].distance, 2 - std::sqrt(2), 1e-5);
            QVERIFY(std::ranges::all_of(std::span(steps).subspan(1),
                                        [](const RecoveryStep& step) { return step.contraction < 1; }));
            QCOMPARE_LT(steps[3].distance, 1e-3);
        }
    }

    void replacementRescuesAStuckRun() {
        RecoveryOptions options{.dimension = 32, .atoms = 48, .sparsity = 3, .signalCount = 8000, .iterations = 60};
        int plain = 0;
        for (options.seed = 0; options.seed < 3; ++options.seed) {
            options.replace = false;
            plain += stepsOf(options).back().recovered;
            options.replace = true;
            QCOMPARE(stepsOf(options).back().recovered, 48);
        }
        QCOMPARE_LT(plain, 3 * 48);
    }

    void adaptivityFindsSizeAndSparsity() {
        const auto steps = stepsOf({.truth = Truth::Random, .noise = 1.0 / 32, .iterations = 100, .adaptive = true});
        QCOMPARE(std::pair(steps.front().atoms, steps.front().sparsity), std::pair(64, 1));
        QCOMPARE(std::pair(steps.back().atoms, steps.back().sparsity), std::pair(96, 4));
        QCOMPARE(steps.back().recovered, 96);
    }

    void adaptivityOnImagesIgnoresScaleAndThreads() {
        const LearningOptions options{.sparsity = 1, .iterations = 30, .adaptive = true};
        std::vector<Iterate> results;
        for (const auto& [threads, scale] : {std::pair(1, 1.0), {5, 1.0}, {2, 0x1p-13}}) {
            const Image image = mapped(greyPhoto(), [factor = scale](double value) { return value * factor; });
            withThreads(threads, [&] { results.push_back(learnDictionary(image, options)); });
        }
        QVERIFY(results[0] == results[1] && results[0] == results[2]);
        QCOMPARE_NE(results[0].dictionary.atomCount(), 64);
        QCOMPARE(std::set(results[0].places.begin(), results[0].places.end()).size(),
                 results[0].dictionary.atomCount());
    }

    void adaptivityCopesWithAlmostNoTexture() {
        const Image bar = drawn(20, 20, [](int x, int) { return x == 9 ? 255 : 0; });
        for (const bool adaptive : {false, true}) {
            const Iterate learned = learnDictionary(bar, {.iterations = 40, .replace = true, .adaptive = adaptive});
            QCOMPARE_GE(learned.dictionary.atomCount(), 2);
            QCOMPARE_LT(learned.sparsity, learned.dictionary.atomCount());
        }
    }

    void thePapersImagesFindTheirSparsity() {
        SKIP_WITHOUT_DATA();
        for (const auto& [name, sparsity] : {std::pair("peppers", 3), {"mandrill", 2}}) {
            const Image image = load(dataPath(QString("classic/%1.tiff").arg(name)));
            const Image half = Pyramid(image).levels().at(1);
            QCOMPARE(learnDictionary(half, {.sparsity = 1, .iterations = 60, .adaptive = true}).sparsity, sparsity);
        }
    }

    void badOptionsAreRefusedByName() {
        VERIFY_CONTAINS(failureOf([] { stepsOf({.atoms = 129}); }), "atoms must be from 2 to 128");
        VERIFY_CONTAINS(failureOf([] { stepsOf({.startAtoms = 3}); }), "start sparsity must be from 1 to 3");
        VERIFY_CONTAINS(failureOf([] { stepsOf({.start = StartMix{0, 0}}); }), "0:0");
    }
};

QTEST_GUILESS_MAIN(RecoveryTest)
#include "recovery_test.moc"
