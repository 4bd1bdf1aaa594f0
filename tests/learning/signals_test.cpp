#include "core/learning/learners.h"
#include "core/learning/planted.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/stored_signals.h"
#include "core/support/parallel.h"
#include "tests/support/fixtures.h"

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

std::vector<float> valuesOf(const SignalSource& source) {
    std::vector<float> values;
    source.forEachBlock(0, 0, source.count(), [&](const SignalBlock& block) {
        for (int n = 0; n < block.count; ++n) {
            values.insert(values.end(), block.vectors.row(n), block.vectors.row(n) + source.dimension());
        }
    });
    return values;
}

std::vector<std::vector<CodeTerm>> codesOf(const Signals& data, const Dictionary& dictionary,
                                           const PursuitOptions& options) {
    std::vector<std::vector<CodeTerm>> codes(data.count());
    codeSignals(data, dictionary, options, [&](std::int64_t signal, std::span<const CodeTerm> terms) {
        codes[signal].assign(terms.begin(), terms.end());
    });
    return codes;
}

} // namespace

class SignalsTest : public QObject {
    Q_OBJECT

private slots:
    void codesAreLeastSquaresFitsInAnyDimension() {
        for (const int dimension : {1, 2, 7, 16, 33, 256, 300}) {
            const Dictionary dictionary = randomDictionary(dimension, dimension + 3, false, 1);
            const Dictionary data = randomDictionary(dimension, 101, false, 2);
            const int sparsity = std::min(4, (dimension + 1) / 2);
            const auto codes = codesOf({data.values(), dimension}, dictionary, {sparsity});
            for (int n = 0; n < data.atomCount(); ++n) {
                QCOMPARE(std::ssize(codes[n]), sparsity);
                Eigen::VectorXf residual = asMatrix(data).col(n);
                const Eigen::VectorXf overlaps = (asMatrix(dictionary).transpose() * residual).cwiseAbs();
                VERIFY_NEAR(overlaps[codes[n].front().atom], overlaps.maxCoeff(), 1e-5);
                for (const auto& [atom, coefficient] : codes[n]) {
                    residual -= coefficient * asMatrix(dictionary).col(atom);
                }
                for (const CodeTerm& term : codes[n]) {
                    VERIFY_NEAR(residual.dot(asMatrix(dictionary).col(term.atom)), 0, 1e-4);
                }
            }
        }
    }

    void codingStopsAtTheResidualEnergy() {
        const Dictionary identity(3, {1, 0, 0, 0, 1, 0, 0, 0, 1});
        const std::array<float, 9> values{1, -5, 3, 0, 0, 0, 1, 0, 0};
        const auto codes = codesOf({values, 3}, identity, {3, 2});
        QCOMPARE(codes[0].size(), 2);
        QCOMPARE(codes[0][0].coefficient, -5);
        QCOMPARE(codes[0][1].atom, 2);
        QVERIFY(codes[1].empty() && codes[2].empty());
    }

    void learningFindsPlantedAtomsAtAnyThreadCount() {
        const Dictionary truth = randomDictionary(30, 40, false, 7);
        const std::vector<float> values = valuesOf(PlantedSignals(truth, 2, 0, 20'000, 0, 0.9));
        for (const std::int64_t limit : {allPatches, std::int64_t{8000}}) {
            const LearningOptions options{
                .atoms = 40, .sparsity = 2, .iterations = 40, .patches = limit, .replace = true};
            const Iterate learned = learnFromSignals({values, 30}, options);
            QCOMPARE(learned.patches, std::min<std::int64_t>(limit, 20'000));
            const Eigen::MatrixXf overlaps = asMatrix(truth).transpose() * asMatrix(learned.dictionary);
            QCOMPARE_GT(overlaps.cwiseAbs().rowwise().maxCoeff().minCoeff(), 0.99F);
            withThreads(1, [&] { QVERIFY(learnFromSignals({values, 30}, options) == learned); });
        }
    }

    void everyLearnerFindsASharedDirection() {
        const std::array<float, 9> values{2, 4, 4, -1, -2, -2, 3, 6, 6};
        for (const LearnerEntry& entry : learnerTable()) {
            const Iterate learned =
                learnFromSignals({values, 3}, {.atoms = 2, .sparsity = 1, .iterations = 5, .learner = entry.learner});
            const Eigen::Vector3f direction = Eigen::Vector3f(1, 2, 2) / 3;
            VERIFY_NEAR((direction.transpose() * asMatrix(learned.dictionary)).cwiseAbs().maxCoeff(), 1,
                        entry.learner == Learner::TopK ? 0.05 : 1e-5);
        }
    }

    void shufflingVisitsEachSignalOnce() {
        for (const int count : {1, 2, 48, 360, 1001}) {
            std::vector<float> values(count);
            std::iota(values.begin(), values.end(), 0);
            StoredSignals source({values, 1});
            source.shuffle();
            QVERIFY(std::ranges::is_permutation(valuesOf(source), values));
        }
    }

    void badSignalsAreRefused() {
        const std::array<float, 4> values{1, 2, 3, NAN};
        const auto learning = [](const Signals& data, const LearningOptions& options) {
            return failureOf([&] { std::ignore = learnFromSignals(data, options); });
        };
        VERIFY_CONTAINS(learning({values, 3}, {}), "whole signals");
        VERIFY_CONTAINS(learning({values, 0}, {}), "length");
        VERIFY_CONTAINS(learning({{}, 2}, {}), "no signals");
        VERIFY_CONTAINS(learning({values, 2}, {}), "sparsity must be from 1 to 2");
        VERIFY_CONTAINS(learning({values, 2}, {.sparsity = 1}), "signal 1 is not finite");
        VERIFY_CONTAINS(learning({values, 2}, {.start = Start::Dct}), "DCT");
        VERIFY_CONTAINS(failureOf([&] { codesOf({values, 2}, dctBasis(4), {}); }), "16 values, and the signals 2");
    }
};

QTEST_GUILESS_MAIN(SignalsTest)
#include "signals_test.moc"
