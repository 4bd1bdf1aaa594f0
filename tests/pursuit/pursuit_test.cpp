#include "core/image/whitening.h"
#include "core/sparse/eigen_views.h"
#include "core/support/random.h"
#include "core/workflow/lesson.h"
#include "tests/support/fixtures.h"

#include <QProcess>
#include <nlohmann/json.hpp>

#include <numbers>

using namespace patchlab;
using namespace patchlab::fixtures;

class PursuitTest : public QObject {
    Q_OBJECT

private slots:
    void theBallTouchesWhereASearchAlongTheLineEnds() {
        Random random(0, Stream::Start);
        const auto any = [&] { return 3 * random.uniform() - 1.5; };
        for (int trial = 0; trial < 200; ++trial) {
            const BallScene scene{{{{any(), any()}, {any(), any()}}}, 0.3 + 0.1 * (trial % 28)};
            const auto [from, to] = scene.line;
            const Point along{to[0] - from[0], to[1] - from[1]};
            const Point least = leastSolution(scene);
            VERIFY_NEAR((least[0] - from[0]) * along[1], (least[1] - from[1]) * along[0], 1e-9);
            for (int step = -500; step <= 500; ++step) {
                const Point other{least[0] + step * along[0] / 100, least[1] + step * along[1] / 100};
                QCOMPARE_LE(normOf(least, scene.power), normOf(other, scene.power) + 1e-9);
            }
            const Point halfWay = rimOf({scene.line, scene.power, 0.5}, any());
            VERIFY_NEAR(grownTo(scene, halfWay).growth, 0.5, 1e-9);
        }
    }

    void aLineThroughTheOriginHasABallOfNoSize() {
        const BallScene scene{{{{-1, 0}, {1, 0}}}, 2};
        QCOMPARE(normOf(rimOf(scene, 1), 2), 0.0);
        QCOMPARE(grownTo(scene, {0, 0}).growth, 1.0);
    }

    /// Whose α is λ over the number of pixels.
    void thePathIsScikitLearns() {
        constexpr const char* script = R"(
import json, sys, numpy as np
from sklearn.linear_model import lars_path
answers = []
for atoms, patch, penalties in json.load(sys.stdin):
    alphas, _, path = lars_path(np.reshape(atoms, (-1, 64)).T, np.array(patch), method="lasso", alpha_min=0.02 / 64)
    answers.append([[np.interp(-penalty, -64 * alphas, trace) for trace in path] for penalty in penalties])
json.dump(answers, sys.stdout))";
        const std::vector<double> penalties{0.9, 0.5, 0.3, 0.2, 0.1, 0.05, 0.03};
        std::vector<PatchPath> paths;
        nlohmann::json questions;
        for (int draw = 0; draw < 9; ++draw) {
            const PatchPath& path = paths.emplace_back(
                PathScene{drawBusyPatch(greyPhoto(), draw), static_cast<PathScene::Atoms>(draw % 3)});
            questions.push_back({path.dictionary().values(), path.patch(), penalties});
        }
        QProcess python;
        python.start(PATCHLAB_PYTHON, {"-c", script});
        python.write(questions.dump().c_str());
        python.closeWriteChannel();
        QVERIFY2(python.waitForFinished(-1) && python.exitCode() == 0, python.readAllStandardError());
        const auto answers = nlohmann::json::parse(python.readAllStandardOutput().toStdString());
        for (std::size_t draw = 0; draw < paths.size(); ++draw) {
            for (std::size_t index = 0; index < penalties.size(); ++index) {
                std::vector<double> theirs = answers.at(draw).at(index);
                const PatchFit ours = paths[draw].lassoAt(penalties[index]);
                for (std::size_t place = 0; place < ours.atoms.size(); ++place) {
                    theirs.at(ours.atoms[place]) -= ours.coefficients[place];
                }
                QCOMPARE_LT(Eigen::VectorXd::Map(theirs.data(), std::ssize(theirs)).cwiseAbs().maxCoeff(), 1e-4);
            }
        }
    }

    void bothPathsEndAtThePatch() {
        for (int draw = 0; draw < 9; ++draw) {
            const PatchPath path({drawBusyPatch(colourPhoto(), draw), static_cast<PathScene::Atoms>(draw % 3)});
            QCOMPARE_LT(path.lassoAt(0).error, 1e-3);
            QCOMPARE_LT(path.pursuitAfter(100).error, 1e-3);
            VERIFY_NEAR(path.pursuitAfter(0).error, 1, 1e-6);
        }
        VERIFY_CONTAINS(failureOf([] { PatchPath({std::vector<float>(64, 7)}); }), "flat");
        VERIFY_CONTAINS(failureOf([] { std::ignore = drawBusyPatch(greyPhoto(5), 0); }), "for a patch");
    }

    void everySupportUnderTheBoundIsFound() {
        for (const auto& [dimension, truth] :
             {std::pair(16, Truth::DiracDct), {64, Truth::DiracDct}, {256, Truth::DiracDct}, {256, Truth::Random}}) {
            for (const double spread : {1, 100}) {
                SupportOptions options{dimension, 2 * dimension, {1}, 200, truth, spread};
                for (const double bound = findSupports(options).bound(); options.sparsities.back() + 1 < bound;) {
                    options.sparsities.push_back(options.sparsities.back() + 1);
                }
                QCOMPARE_GE(options.sparsities.size(), dimension == 16 ? 1U : 2U);
                for (const auto& [thresholding, omp, l1] : findSupports(options).found) {
                    QVERIFY(omp == 1 && l1 == 1);
                }
            }
        }
    }

    void waveletsAreOrthonormalAtAnySize() {
        for (const auto& [width, height] : {std::pair(8, 8), {12, 12}, {5, 7}, {37, 1}}) {
            const Dictionary basis = waveletBasis(width, height, width * height);
            QVERIFY((asMatrix(basis).transpose() * asMatrix(basis)).isIdentity(1e-5F));
            QVERIFY(asMatrix(basis).col(0).isConstant(basis.atom(0)[0]));
        }
        QVERIFY(!failureOf([] { std::ignore = waveletBasis(8, 8, 65); }).isEmpty());
    }

    void whiteningWeighsAWaveByItsFrequency() {
        const auto gainAt = [](double frequency) {
            const Image wave = drawn(
                96, 96, [&](int x, int) { return 128 + 100 * std::cos(2 * std::numbers::pi * frequency * (x - 48)); });
            return whitened(wave).at(48, 48) / (frequency * std::exp(-std::pow(frequency / 0.4, 4)));
        };
        for (const double frequency : {0.0625, 0.25, 0.375}) {
            VERIFY_NEAR(gainAt(frequency) / gainAt(0.125), 1, 0.05);
        }
    }
};

QTEST_GUILESS_MAIN(PursuitTest)
#include "pursuit_test.moc"
