#include "core/learning/learners.h"
#include "core/noise/add_noise.h"
#include "core/sparse/decay.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"
#include "tests/support/fixtures.h"
#include "tests/support/patches.h"

#include <Eigen/Cholesky>

#include <numeric>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

/// The paper's Table I, line by line.
Eigen::MatrixXd tableOne(const Eigen::MatrixXd& psi, const Eigen::MatrixXd& patches, int sparsity) {
    Eigen::MatrixXd updated = Eigen::MatrixXd::Zero(psi.rows(), psi.cols());
    for (const Eigen::VectorXd y : patches.colwise()) {
        const Eigen::VectorXd products = psi.transpose() * y;
        std::vector<int> support(psi.cols());
        std::iota(support.begin(), support.end(), 0);
        std::ranges::stable_sort(support, std::greater{}, [&](int k) { return std::abs(products[k]); });
        support.resize(sparsity);
        const Eigen::MatrixXd chosen = psi(Eigen::indexing::all, support);
        const Eigen::VectorXd a = y - chosen * (chosen.transpose() * chosen).llt().solve(chosen.transpose() * y);
        for (const int k : support) {
            const double sign = (products[k] > 0) - (products[k] < 0);
            updated.col(k) += (a + psi.col(k) * products[k]) * sign / static_cast<double>(patches.cols());
        }
    }
    return updated.colwise().normalized();
}

/// X, by OMP with a fresh least-squares fit at every step.
Eigen::MatrixXd plainCodes(const Eigen::MatrixXd& psi, const Eigen::MatrixXd& patches, int sparsity) {
    Eigen::MatrixXd codes = Eigen::MatrixXd::Zero(psi.cols(), patches.cols());
    for (int n = 0; n < patches.cols(); ++n) {
        for (std::vector<int> support; std::ssize(support) < sparsity;) {
            (psi.transpose() * (patches.col(n) - psi * codes.col(n))).cwiseAbs().maxCoeff(&support.emplace_back());
            const Eigen::MatrixXd chosen = psi(Eigen::indexing::all, support);
            codes(support, n) =
                Eigen::VectorXd((chosen.transpose() * chosen).llt().solve(chosen.transpose() * patches.col(n)));
        }
    }
    return codes;
}

void verifyValid(const Dictionary& dictionary) {
    const auto atoms = asMatrix(dictionary);
    QVERIFY(atoms.allFinite());
    QCOMPARE_LT((atoms.colwise().norm().array() - 1).abs().maxCoeff(), 1e-5F);
    VERIFY_NEAR(atoms.col(0).sum(), dictionary.patchSize(), 1e-4);
    QCOMPARE_LT(atoms.rightCols(atoms.cols() - 1).colwise().sum().cwiseAbs().maxCoeff(), 1e-5F);
}

} // namespace

class ItkrmTest : public QObject {
    Q_OBJECT

private slots:
    void theOtherLearnersFollowTheirFormulas() {
        const Image image = addNoise(greyPhoto(70), 3);
        const Eigen::MatrixXd patches = allPatchesOf(image, 5);
        const auto learned = [&](Learner learner, int iterations) -> Eigen::MatrixXd {
            const Dictionary atoms =
                learnDictionary(image, {.atoms = 20, .iterations = iterations, .patchSize = 5, .learner = learner})
                    .dictionary;
            verifyValid(atoms);
            return asMatrix(atoms).rightCols(19).cast<double>();
        };
        Eigen::MatrixXd psi = learned(Learner::Mod, 0);
        Eigen::MatrixXd x = plainCodes(psi, patches, 3);
        const Eigen::MatrixXd mod = (x * x.transpose()).llt().solve(x * patches.transpose()).transpose();
        QCOMPARE_LT((learned(Learner::Mod, 1) - mod.colwise().normalized()).cwiseAbs().maxCoeff(), 1e-3);

        for (int k = 0; k < psi.cols(); ++k) {
            const Eigen::MatrixXd own = patches - psi * x + psi.col(k) * x.row(k);
            psi.col(k) = (own * x.row(k).transpose()).normalized();
            x.row(k) = (x.row(k).array() != 0).select(psi.col(k).transpose() * own, 0);
        }
        QCOMPARE_LT((learned(Learner::Ksvd, 1) - psi).cwiseAbs().maxCoeff(), 1e-3);

        // Principal axes are orthonormal eigenvectors of YYᵀ with falling variances, and leave out only weaker ones.
        const Eigen::MatrixXd axes = learned(Learner::Pca, 100);
        const Eigen::MatrixXd scatter = patches * patches.transpose();
        const Eigen::VectorXd variances = (axes.transpose() * scatter * axes).diagonal();
        QVERIFY((axes.transpose() * axes).isIdentity(1e-5) && std::ranges::is_sorted(variances, std::greater{}));
        QCOMPARE_LT((scatter * axes - axes * variances.asDiagonal()).norm(), 1e-5 * scatter.norm());
        QCOMPARE_LT(scatter.trace() - variances.sum(), 5 * variances[18]);
    }

    void everyLearnerIsRepeatableAndSurvivesUnusedAtoms() {
        const Image bar = drawn(90, 90, [](int x, int) { return x == 40 ? 255 : 0; });
        for (const LearnerEntry& entry : learnerTable()) {
            const LearningOptions options{.iterations = 3, .learner = entry.learner, .colour = true};
            std::array<Dictionary, 2> results;
            withThreads(1, [&] { results[0] = learnDictionary(colourPhoto(), options).dictionary; });
            withThreads(3, [&] { results[1] = learnDictionary(colourPhoto(), options).dictionary; });
            QVERIFY(results[0] == results[1] && results[0].dimension() == 192);
            verifyValid(learnDictionary(bar, {.iterations = 3, .learner = entry.learner}).dictionary);
        }
        VERIFY_CONTAINS(failureOf([] { validate({.atoms = 65, .learner = Learner::Pca}); }), "basis");
        VERIFY_CONTAINS(failureOf([] { validate({.replace = true, .learner = Learner::Mod}); }), "only ITKrM");
        VERIFY_CONTAINS(failureOf([&] { std::ignore = learnDictionary(bar, {.colour = true}); }), "colour image");
    }

    void leastSquaresLearnersReachTheirErrorOnPeppers() {
        SKIP_WITHOUT_DATA();
        const Image image = load(dataPath("classic/peppers.tiff"));
        for (const Learner learner : {Learner::Ksvd, Learner::Mod}) {
            const Dictionary atoms = learnDictionary(image, {.iterations = 50, .learner = learner}).dictionary;
            QCOMPARE_LE(measureDecay(image, atoms, {.depth = 3}).errors.back(), 0.33);
        }
    }

    void oneIterationIsTableOne_data() {
        QTest::addColumn<int>("side");
        QTest::addColumn<int>("atoms");
        QTest::addColumn<int>("sparsity");
        QTest::newRow("paper, S = 3") << 8 << 64 << 3;
        QTest::newRow("paper, S = 5") << 8 << 64 << 5;
        QTest::newRow("overcomplete") << 5 << 41 << 2;
        QTest::newRow("large patches") << 13 << 30 << 11;
    }

    void oneIterationIsTableOne() {
        QFETCH(int, side);
        QFETCH(int, atoms);
        QFETCH(int, sparsity);
        const Image image = greyPhoto(80);
        const Dictionary start = randomDictionary(side * side, atoms, true, 7);
        const Dictionary learned =
            learnDictionary(image, {.sparsity = sparsity, .iterations = 1, .start = start}).dictionary;
        const Eigen::MatrixXd expected =
            tableOne(asMatrix(start).rightCols(atoms - 1).cast<double>(), allPatchesOf(image, side), sparsity);
        verifyValid(learned);
        QCOMPARE_LT((asMatrix(learned).rightCols(atoms - 1).cast<double>() - expected).cwiseAbs().maxCoeff(), 1e-5);
    }

    void reproducesThePapersFigures_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("sparsity");
        QTest::addColumn<QList<double>>("coefficients");
        QTest::addColumn<double>("error");
        QTest::addColumn<double>("dctError");
        QTest::newRow("peppers 3") << "peppers" << 3 << QList{0.66, 0.41, 0.32, 0.23, 0.13} << 0.348 << 0.432;
        QTest::newRow("peppers 5") << "peppers" << 5 << QList{0.59, 0.41, 0.31, 0.22, 0.13} << 0.300 << 0.339;
        QTest::newRow("mandrill 3") << "mandrill" << 3 << QList{0.62, 0.44, 0.35, 0.26, 0.15} << 0.628 << 0.705;
        QTest::newRow("mandrill 5") << "mandrill" << 5 << QList{0.58, 0.43, 0.35, 0.25, 0.15} << 0.539 << 0.610;
    }

    void reproducesThePapersFigures() {
        SKIP_WITHOUT_DATA();
        QFETCH(QString, name);
        QFETCH(int, sparsity);
        QFETCH(QList<double>, coefficients);
        QFETCH(double, error);
        QFETCH(double, dctError);
        const Image image = load(dataPath("classic/" + name + ".tiff"));
        const Iterate learned = learnDictionary(image, {.sparsity = sparsity});
        QCOMPARE(learned.patches, 255'025);
        const Decay decay = measureDecay(image, learned.dictionary);
        for (const int rank : {1, 2, 3, 5, 10}) {
            const double expected = coefficients.takeFirst();
            VERIFY_NEAR(decay.coefficients[rank - 1], expected, 0.04);
        }
        VERIFY_NEAR(decay.errors[sparsity - 1], error, 0.015);
        VERIFY_NEAR(measureDecay(image, dctBasis(8), {.depth = sparsity}).errors.back(), dctError, 0.002);
    }

    void constantAndTinyImagesAreExplained() {
        for (const int level : {0, 128}) {
            const Image constant = drawn(40, 40, [level](int, int) { return level; });
            VERIFY_CONTAINS(failureOf([&] { (void)learnDictionary(constant); }), "no texture to learn from");
        }
        VERIFY_CONTAINS(failureOf([] { (void)learnDictionary(greyPhoto(7)); }), "smaller than one 8×8 patch");
    }

    void degenerateImagesGiveValidAtoms() {
        const Image bar = drawn(64, 64, [](int x, int) { return x == 30 ? 255 : 0; });
        verifyValid(learnDictionary(bar, {.atoms = 256, .iterations = 20}).dictionary);
        const Image stripes = drawn(64, 64, [](int x, int) { return x / 2 % 2 * 255; });
        verifyValid(learnDictionary(stripes, {.sparsity = 5, .iterations = 20}).dictionary);
        verifyValid(learnDictionary(greyPhoto(8), {.sparsity = 63, .iterations = 5}).dictionary);
    }

    void impossibleSparsityIsRefused() {
        VERIFY_CONTAINS(failureOf([] { validate(LearningOptions{.atoms = 8, .sparsity = 9}); }),
                        "sparsity must be from 1 to 7");
        VERIFY_CONTAINS(failureOf([] { validate(LearningOptions{.atoms = 256, .sparsity = 70}); }), "from 1 to 63");
    }

    void theScaleOfTheValuesDoesNotMatter() {
        const Dictionary plain = learnDictionary(greyPhoto(), {.iterations = 2}).dictionary;
        for (const double scale : {0x1p-100, 1e-4, 1e4, 0x1p100}) {
            const Image scaled = mapped(greyPhoto(), [scale](double value) { return value * scale; });
            QCOMPARE_LT((asMatrix(learnDictionary(scaled, {.iterations = 2}).dictionary) - asMatrix(plain)).norm(),
                        0.01F);
        }
    }

    void anyThreadCountGivesTheSameBytes() {
        for (const std::int64_t patches : {allPatches, std::int64_t{9000}}) {
            std::vector<Iterate> results;
            for (const int threads : {1, 2, 5}) {
                withThreads(threads, [&] {
                    results.push_back(learnDictionary(greyPhoto(), {.iterations = 5, .patches = patches}));
                });
            }
            QVERIFY(results[0] == results[1] && results[0] == results[2]);
        }
    }

    void stoppingReturnsTheLastCompleteIterate() {
        std::stop_source stop;
        const auto stopAfterThree = [&](const Iterate& iterate) {
            return iterate.iteration == 3 && stop.request_stop();
        };
        QVERIFY(learnDictionary(greyPhoto(), {}, stopAfterThree, Progress(stop.get_token())) ==
                learnDictionary(greyPhoto(), {.iterations = 3}));
    }
};

QTEST_GUILESS_MAIN(ItkrmTest)
#include "itkrm_test.moc"
