#include "core/denoise/flattening.h"
#include "core/denoise/group_pass.h"
#include "core/denoise/method_table.h"
#include "core/denoise/sparse_pass.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/kernels/grid_eigen.h"
#include "core/noise/add_noise.h"
#include "core/sparse/block_coder.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <Eigen/Cholesky>
#include <random>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

/// The second step of NL-Ridge as its paper writes it, with no centring, in double precision.
Eigen::MatrixXd directNlRidge(const Eigen::MatrixXd& noisy, const Eigen::MatrixXd& pilot, double sigma,
                              const GroupOptions& options) {
    const int side = options.patchSize;
    const int count = options.groupSize;
    const cv::Rect corners(0, 0, static_cast<int>(noisy.cols()) - side + 1, static_cast<int>(noisy.rows()) - side + 1);
    const auto patch = [side](auto& plane, cv::Point at) { return plane.block(at.y, at.x, side, side); };
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(noisy.rows(), noisy.cols());
    Eigen::MatrixXd weights = sums;
    for (int y = 0; y < corners.height; y += options.step) {
        for (int x = 0; x < corners.width; x += options.step) {
            const cv::Rect window =
                cv::Rect(x - options.window / 2, y - options.window / 2, options.window, options.window) & corners;
            std::multimap<double, cv::Point> nearest;
            for (int i = 0; i < window.area(); ++i) {
                const cv::Point at = window.tl() + cv::Point(i % window.width, i / window.width);
                nearest.emplace((patch(pilot, at) - patch(pilot, {x, y})).squaredNorm(), at);
            }
            nearest.erase(std::next(nearest.begin(), count), nearest.end());
            Eigen::MatrixXd pilots(side * side, count);
            Eigen::MatrixXd patches(side * side, count);
            for (int n = 0; const auto& [distance, at] : nearest) {
                pilots.col(n) = patch(pilot, at).reshaped();
                patches.col(n++) = patch(noisy, at).reshaped();
            }
            const double ridge = side * side * sigma * sigma;
            const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(count, count);
            const Eigen::MatrixXd inverse = (pilots.transpose() * pilots + ridge * identity).llt().solve(identity);
            const Eigen::VectorXd u = inverse.rowwise().sum();
            const Eigen::MatrixXd theta = identity - ridge * (inverse - u * u.transpose() / u.sum());
            for (int n = 0; const auto& [distance, at] : nearest) {
                const double weight = 1 / (theta.col(n).squaredNorm() + 0.09);
                patch(sums, at) += weight * (patches * theta.col(n++)).reshaped(side, side);
                patch(weights, at).array() += weight;
            }
        }
    }
    return sums.cwiseQuotient(weights);
}

} // namespace

class MethodsTest : public QObject {
    Q_OBJECT

private slots:
    void eachMethodBeatsTheOneBefore() {
        for (const Image& clean : {greyPhoto(192), colourPhoto(128)}) {
            const Image noisy = addNoise(clean, 25);
            double faster = psnr(clean, noisy);
            for (const MethodSettings& settings : methodTable()) {
                const double reached = psnr(clean, denoise(noisy, {.method = settings.method}).image);
                QCOMPARE_GT(reached, faster + 0.08);
                faster = reached;
            }
        }
    }

    void noMethodRemovesMoreThanFaintNoise() {
        const Image rough = addNoise(greyPhoto(64), 20);
        for (const MethodSettings& settings : methodTable()) {
            for (const double sigma : {0.3, 1.0}) {
                const Image result = denoise(rough, {.method = settings.method, .sigma = sigma}).image;
                QCOMPARE_LT(cv::norm(asMat(rough, 0), asMat(result, 0)) / rough.width(), sigma);
            }
        }
    }

    void theGroupFilterIsNlRidge() {
        const Image clean = greyPhoto().cropped({30, 40, 48, 40});
        const Grid noisy = toGrid(asMat(addNoise(clean, 20), 0));
        const Grid pilot = toGrid(asMat(addNoise(clean, 4, 1), 0));
        const GroupOptions options;
        const std::array inputs{GroupInput{&noisy, &pilot, 20}};
        const Grid found = groupPass(pilot, inputs, options, {}).front();
        const Eigen::MatrixXd error =
            (asMatrix(noisy) - asMatrix(found)).cast<double>() -
            directNlRidge(asMatrix(noisy).cast<double>(), asMatrix(pilot).cast<double>(), 20, options);
        // The fast search may take either of two patches whose distances differ by a thousandth.
        QCOMPARE_LT(error.norm() / std::sqrt(error.size()), 0.05);
    }

    void thinnedPassesReachEveryPixel() {
        std::mt19937 random(1);
        const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
        for (int trial = 0; trial < 40; ++trial) {
            const int side = 4 + upTo(8);
            const Grid plane = toGrid(asMat(addNoise(Image(side + upTo(150), side + upTo(150)), 20, trial), 0));
            const cv::Point origin(upTo(300), upTo(300));
            const PackedDictionary atoms = pack(dctDictionary(side, side * side));
            const std::array inputs{GroupInput{&plane, &plane, 20}};
            const GroupOptions thin{.patchSize = side, .groupSize = 4, .window = 16, .origin = origin, .coverage = 1};
            // A pixel that no patch reaches is 0/0.
            QVERIFY(cv::checkRange(asMat(groupPass(plane, inputs, thin, {}).front())));
            for (const MethodSettings& method : methodTable()) {
                for (const int thinning : {method.brightness.thinning, method.colour.thinning}) {
                    QVERIFY(cv::checkRange(asMat(sparsePass(plane, atoms, {side, 20, thinning, origin}, {}))));
                }
            }
        }
    }

    void flatteningWhitensGrainAndIsUndone() {
        const Image grain = withGrain(Image(300, 420), 1, 0.6);
        const Flattening flattening(estimateNoise(grain, {.region = grain.bounds()}).channels.front().spectrum, 0);
        const Grid flat = flattening.flattened(toGrid(asMat(grain, 0)));
        const auto likenessOfNeighbours = [](const cv::Mat1f& plane) {
            return plane.rowRange(1, plane.rows).dot(plane.rowRange(0, plane.rows - 1)) / plane.dot(plane);
        };
        QCOMPARE_GT(likenessOfNeighbours(asMat(grain, 0)), 0.4);
        QCOMPARE_LT(std::abs(likenessOfNeighbours(asMat(flat))), 0.12);
        QCOMPARE_LT(cv::norm(asMat(flattening.unflattened(flat)), asMat(grain, 0), cv::NORM_INF), 0.05);
        QVERIFY(Flattening(whiteSpectrum, 1).idle());
        QCOMPARE(Flattening(whiteSpectrum, 1).sigma(), 0.5F);
    }
};

QTEST_GUILESS_MAIN(MethodsTest)
#include "methods_test.moc"
