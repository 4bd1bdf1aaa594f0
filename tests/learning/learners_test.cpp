#include "core/image/patch_source.h"
#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/coders.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/inspection.h"
#include "core/sparse/shifts.h"
#include "core/support/parallel.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

/// Sums of three atoms, which are only ever added.
Eigen::MatrixXf oneSided(const Dictionary& truth, int count) {
    Random random(1, Stream::Signals);
    Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(truth.dimension(), count);
    for (int term = 0; term < 3 * count; ++term) {
        const auto size = static_cast<float>(0.5 + random.uniform());
        sums.col(term / 3) += size * asMatrix(truth).col(random.below(truth.atomCount()));
    }
    return sums;
}

Signals columnsOf(const Eigen::MatrixXf& matrix) {
    return {std::span(matrix.data(), matrix.size()), static_cast<int>(matrix.rows())};
}

double shareFound(const Dictionary& truth, const Iterate& learned) {
    const Eigen::MatrixXf overlaps = asMatrix(truth).transpose() * asMatrix(learned.dictionary);
    return (overlaps.cwiseAbs().rowwise().maxCoeff().array() > 0.95F).cast<double>().mean();
}

SignalBlock blockOf(const Dictionary& some) {
    SignalBlock block(some.dimension());
    StoredSignals({some.values(), some.dimension()}).fill(0, 0, some.atomCount(), block);
    return block;
}

Eigen::MatrixXf dense(const SparseCodes& codes, int count, int atoms) {
    Eigen::MatrixXf all = Eigen::MatrixXf::Zero(atoms, count);
    for (int n = 0; n < count; ++n) {
        for (int step = 0; step < codes.steps[n]; ++step) {
            all(codes.atom(step, n), n) = codes.coefficients.row(step)[n];
        }
    }
    return all;
}

} // namespace

class LearnersTest : public QObject {
    Q_OBJECT

private slots:
    void codingNeedsNoGramMatrix() {
        const Dictionary atoms = randomDictionary(21, 70, false, 1);
        const SignalBlock block = blockOf(randomDictionary(21, 43, false, 2));
        const PackedDictionary with = pack(atoms);
        const PackedDictionary without = pack(atoms, 0, false);
        const auto differ = [&](int steps, const auto& code) {
            BlockCoder a(with, steps);
            BlockCoder b(without, steps);
            return (dense(code(a), 43, 70) - dense(code(b), 43, 70)).cwiseAbs().maxCoeff();
        };
        QCOMPARE_LT(differ(5, [&](BlockCoder& coder) { return coder.threshold(block); }), 1e-4);
        QCOMPARE_LT(differ(9, [&](BlockCoder& coder) { return coder.pursue(block, 0.1F); }), 1e-4);
        QCOMPARE_LT(differ(22, [&](BlockCoder& coder) { return coder.lasso(block, 0.1F, true); }), 1e-4);
    }

    void theLassoLiesOnThePlainPath() {
        const Dictionary atoms = randomDictionary(16, 40, false, 1);
        const Eigen::MatrixXd matrix = asMatrix(atoms).cast<double>();
        const Eigen::MatrixXd gram = matrix.transpose() * matrix;
        const PackedDictionary packed = pack(atoms);
        for (int depth = 1; depth < 15; ++depth) {
            const Dictionary signal = randomDictionary(16, 1, false, 10 + depth);
            const Eigen::VectorXd correlations = matrix.transpose() * asMatrix(signal).cast<double>();
            const SparseFit fit = lassoFit(correlations, 1, gram, depth, 1e-12);
            Eigen::VectorXd plain = Eigen::VectorXd::Zero(40);
            plain(fit.atoms) = fit.coefficients;
            const auto penalty = static_cast<float>((correlations - gram * plain).cwiseAbs().maxCoeff());
            BlockCoder coder(packed, lassoSteps(atoms));
            QCOMPARE_LT((dense(coder.lasso(blockOf(signal), penalty, false), 1, 40).cast<double>() - plain).norm(),
                        1e-3);
        }
    }

    void manyAtomsGetTheLeastSquaresOfMod() {
        const Dictionary start = randomDictionary(40, 300, false, 1);
        const Eigen::MatrixXf data = asMatrix(randomDictionary(40, 3000, false, 2));
        Eigen::MatrixXf codes = Eigen::MatrixXf::Zero(300, 3000);
        codeSignals(columnsOf(data), start, {3}, [&](std::int64_t n, std::span<const CodeTerm> terms) {
            for (const CodeTerm& term : terms) {
                codes(term.atom, n) = term.coefficient;
            }
        });
        const Eigen::MatrixXf plain = (codes * codes.transpose()).ldlt().solve(codes * data.transpose()).transpose();
        const Iterate fast =
            learnFromSignals(columnsOf(data), {.iterations = 1, .start = start, .learner = Learner::Mod});
        QCOMPARE_LT((plain.colwise().normalized() - asMatrix(fast.dictionary)).cwiseAbs().maxCoeff(), 2e-3);
    }

    void theFastCosinesAreTheBasis() {
        for (const int length : {2, 17, 64, 101}) {
            const Dictionary data = randomDictionary(length, 30, false, 1);
            for (const Coder coder : {Coder::Omp, Coder::Lasso}) {
                const DecayOptions options{.depth = 5, .coder = coder};
                const Decay fast = measureCosineDecay({data.values(), length}, options);
                const Decay plain = measureDecay({data.values(), length}, cosineBasis(length), options);
                for (std::size_t step = 0; step < plain.errors.size(); ++step) {
                    VERIFY_NEAR(fast.errors.at(step), plain.errors[step], 1e-3);
                    VERIFY_NEAR(fast.coefficients.at(step), plain.coefficients[step], 1e-4);
                }
            }
        }
    }

    void oneSidedAtomsAreFoundAmongWildSignals() {
        const Dictionary truth = randomDictionary(48, 80, false, 7);
        Eigen::MatrixXf data = oneSided(truth, 6000);
        data(Eigen::indexing::all, Eigen::seqN(0, 30, 200)) = 200 * asMatrix(randomDictionary(48, 30, false, 8));
        QCOMPARE_LT(shareFound(truth, learnFromSignals(columnsOf(data), {.atoms = 80, .iterations = 30})), 0.3);
        for (const Learner learner : {Learner::Itkrm, Learner::Online, Learner::TopK}) {
            const LearningOptions options{
                .atoms = 80, .iterations = 30, .learner = learner, .refine = learner == Learner::Itkrm ? 20 : 0};
            const Iterate learned = learnFromSignals(columnsOf(data), options);
            QCOMPARE_GT(shareFound(truth, learned), 0.85);
            withThreads(1, [&] { QVERIFY(learnFromSignals(columnsOf(data), options) == learned); });
        }
    }

    void anUnusedAtomIsFlaggedAndStartsAgain() {
        Eigen::MatrixXf data = Eigen::MatrixXf::Zero(3, 100);
        data.row(0).setConstant(2);
        data.row(1).head(10).setOnes();
        std::vector<Iterate> course;
        std::ignore = learnFromSignals(
            columnsOf(data), {.sparsity = 1, .iterations = 2, .start = Dictionary(3, {1, 0, 0, 0, 0, 1}), .refine = 1},
            [&](const Iterate& iterate) { course.push_back(iterate); });
        QCOMPARE(course.at(1).unused, std::vector{1});
        QVERIFY(course.at(2).changes == (std::vector{AtomChange{AtomChange::Kind::Added, 1}}));
        VERIFY_NEAR(course.at(3).dictionary.atom(1)[2], 0, 1e-6);
    }

    void theShiftedPursuitIsThePlainOne() {
        const Dictionary atoms = randomDictionary(48, 5, false, 1);
        const Canvas canvas{{}, {4, 4}, 3};
        const ShiftCoder coder(canvas, atoms);
        cv::Mat1f left(11, 3 * 13);
        cv::RNG(1).fill(left, cv::RNG::NORMAL, 0, 1);
        const std::vector<Placement> found = coder.pursue(left, 25, 0);
        QCOMPARE(found.size(), 25);
        for (const Placement& one : found) {
            float strongest = 0;
            for (int i = 0; i < 5 * 8 * 10; ++i) {
                strongest = std::max(
                    strongest,
                    std::abs(coder.windowAt(left, {i / 5 % 10, i / 50}).cwiseProduct(coder.atom(i % 5)).sum()));
            }
            VERIFY_NEAR(std::abs(one.coefficient), strongest, 1e-4);
            VERIFY_NEAR(coder.windowAt(left, one.corner).cwiseProduct(coder.atom(one.atom)).sum(), one.coefficient,
                        1e-4);
            coder.windowAt(left, one.corner) -= one.coefficient * coder.atom(one.atom);
        }
    }

    void eachShapeOfARecordingIsLearnedOnce_data() {
        QTest::addColumn<int>("glitches");
        QTest::newRow("plain") << 0;
        QTest::newRow("among glitches") << 3;
    }

    void eachShapeOfARecordingIsLearnedOnce() {
        QFETCH(int, glitches);
        const Dictionary shapes = randomDictionary(12, 2, false, 3);
        Random random(0, Stream::Signals);
        Eigen::VectorXf recording = Eigen::VectorXf::Zero(20'000);
        for (int event = 0; event < 300; ++event) {
            recording.segment(random.below(19'988), 12) += asMatrix(shapes).col(event % 2);
        }
        const Dictionary bursts = randomDictionary(30, 3, false, 4);
        for (int glitch = 0; glitch < glitches; ++glitch) {
            recording.segment(random.below(19'970), 30) += 500 * asMatrix(bursts).col(glitch);
        }
        const Signals windows{std::span(recording.data(), recording.size()), 20, recording.size()};
        const Dictionary atoms =
            learnFromSignals(windows, {.atoms = 2, .sparsity = 1, .learner = Learner::Convolutional}).dictionary;
        for (int shape = 0; shape < 2; ++shape) {
            float best = 0;
            for (int i = 0; i < 2 * 9; ++i) {
                best = std::max(
                    best, std::abs(asMatrix(atoms).col(i % 2).segment(i / 2, 12).dot(asMatrix(shapes).col(shape))));
            }
            QCOMPARE_GT(best, 0.98);
        }
    }

    void fewShiftedAtomsDoAsWellAsManyTiledOnes() {
        const Image photo = greyPhoto(192);
        const Dictionary many = learnDictionary(photo, {.iterations = 30}).dictionary;
        const Dictionary few =
            learnDictionary(photo, {.atoms = 16, .iterations = 30, .learner = Learner::Convolutional}).dictionary;
        const double tiled =
            rootMeanSquare(rebuildImage(photo, many, 3), photo) / rootMeanSquare(rebuildImage(photo, many, 0), photo);
        QCOMPARE_LT(errorByShifts(*patchesOf({&photo, 1}, {}, {}, {}).canvas(), few, 3, allPatches), tiled);
    }

    void streamedSignalsGiveTheSameAtoms() {
        const Eigen::MatrixXf data = oneSided(randomDictionary(9, 12, false, 7), 500);
        const ValueStream stream{data.size(),
                                 [&](std::int64_t first, std::span<float> into) { columnsOf(data).read(first, into); }};
        const LearningOptions options{.atoms = 12, .iterations = 3, .patches = 200, .refine = 2};
        QVERIFY(learnFromSignals({.dimension = 9, .stream = &stream}, options) ==
                learnFromSignals(columnsOf(data), options));
    }
};

QTEST_GUILESS_MAIN(LearnersTest)
#include "learners_test.moc"
