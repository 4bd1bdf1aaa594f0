#include "core/image/display.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"
#include "tests/support/patches.h"

using namespace patchlab;
using namespace patchlab::fixtures;

class ImageTest : public QObject {
    Q_OBJECT

private slots:
    void sourceGivesEveryPatchOnce() {
        const Image image = greyPhoto().cropped({0, 0, 67, 53});
        for (int side = minSide; side <= maxSide; ++side) {
            const Eigen::MatrixXd expected = allPatchesOf(image, side);
            const PatchSource source(brightnessPlanes(image, image.bounds()), {side}, 1'000'000, 0);
            QCOMPARE(source.count(), expected.cols());
            int seen = 0;
            double worst = 0;
            for (int chunk = 0; chunk < source.chunkCount(); ++chunk) {
                source.forEachBlock(0, chunk, [&](const SignalBlock& block) {
                    for (int n = 0; n < block.count; ++n) {
                        const Eigen::Map<const Eigen::VectorXf> patch(block.vectors.row(n), side * side);
                        worst = std::max(worst, (patch.cast<double>() - expected.col(seen++)).norm());
                    }
                });
            }
            QCOMPARE(seen, expected.cols());
            QCOMPARE_LT(worst, 1e-3);
        }
    }

    void samplesAreFreshEachIterationAndKeptPatchesOnly() {
        const Image image = greyPhoto();
        PatchSource source(brightnessPlanes(image, image.bounds()), {8}, 500, 1);
        source.keepAbove(5000);
        QCOMPARE(source.count(), 500);
        const auto energies = [&](int iteration) {
            SignalBlock block(64);
            source.fill(iteration, 0, blockSize, block);
            return block.energies;
        };
        QVERIFY(energies(0) == energies(0));
        QVERIFY(energies(0) != energies(1));
        QCOMPARE_GE(std::ranges::min(energies(0)), 5000.0F);
    }

    void brightnessOfColourIsLuma() {
        const Image image = colourPhoto();
        VERIFY_NEAR(brightnessPlanes(image, image.bounds()).at(0).row(7)[9],
                    0.299 * image.at(9, 7, 0) + 0.587 * image.at(9, 7, 1) + 0.114 * image.at(9, 7, 2), 1e-3);
    }

    void psnrFollowsItsDefinitionAndClips() {
        const Image grey = drawn(20, 20, [](int, int) { return 250; });
        VERIFY_NEAR(psnr(grey, mapped(grey, [](double v) { return v - 10; })), 20 * std::log10(25.5), 1e-9);
        VERIFY_NEAR(psnr(grey, mapped(grey, [](double v) { return v + 100; })), 20 * std::log10(51.0), 1e-9);
        QVERIFY(std::isinf(psnr(grey, grey)));
        VERIFY_CONTAINS(failureOf([&] { (void)psnr(grey, greyPhoto()); }), "128×128");
        VERIFY_CONTAINS(failureOf([&] { (void)psnr(Image(20, 20), grey); }), "peak");
    }

    void ssimAgreesWithScikitImage() {
        // structural_similarity(camera, camera // 32 * 32, gaussian_weights=True, use_sample_covariance=False)
        const Image camera = load(samplePath("camera.png"));
        VERIFY_NEAR(ssim(camera, mapped(camera, [](double v) { return std::floor(v / 32) * 32; })), 0.68783502, 1e-6);
        VERIFY_NEAR(ssim(camera, camera), 1, 1e-12);
    }

    void addedNoiseIsSeededWhiteAndUnclipped() {
        const Image black = drawn(300, 300, [](int, int) { return 0; });
        const Image noisy = addNoise(black, 25, 3);
        VERIFY_NEAR(meanOf(noisy), 0, 0.3);
        VERIFY_NEAR(typicalDifference(noisy, black), 25, 0.2);
        VERIFY_NEAR(typicalDifference(noisy.cropped({0, 0, 300, 299}), noisy.cropped({0, 1, 300, 299})), 25 * M_SQRT2,
                    0.3);
        QVERIFY(sameBytes(noisy, addNoise(black, 25, 3)));
        QVERIFY(!sameBytes(noisy, addNoise(black, 25, 4)));
    }

    void twelveBitsInSixteenAreStretchedForDisplay() {
        Image dim = drawn(64, 64, [](int x, int y) { return 100 + 60 * x + y; });
        dim.info() = {.sampleType = SampleType::UInt16, .peak = 65535};
        QVERIFY(needsStretch(dim));
        QVERIFY(!needsStretch(greyPhoto()));
        std::vector<std::uint32_t> pixels(dim.pixelCount());
        renderRegion(dim, nullptr, dim.bounds(), stretchedRanges(dim), pixels);
        QCOMPARE(pixels.front(), 0xff000000);
        QCOMPARE(pixels.back(), 0xffffffff);
    }

private:
    static constexpr int minSide = 4;
    static constexpr int maxSide = 16;
};

QTEST_GUILESS_MAIN(ImageTest)
#include "image_test.moc"
