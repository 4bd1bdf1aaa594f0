#include "core/denoise/training.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/support/parallel.h"
#include "core/workflow/presets.h"
#include "tests/support/fixtures.h"

using namespace patchlab;
using namespace patchlab::fixtures;

/// Every test runs once for each method.
class DenoiseTest : public QObject {
    Q_OBJECT

    static DenoiseResult denoised(const Image& image, DenoiseOptions options = {}, const Progress& progress = {}) {
        QFETCH_GLOBAL(Method, method);
        options.method = method;
        return denoise(image, options, progress);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Method>("method");
        for (const auto& [name, method] : methodNames()) {
            QTest::newRow(name.c_str()) << method;
        }
    }

    void removesWhiteNoiseFromGreyAndColour() {
        for (const Image& clean : {greyPhoto(), colourPhoto()}) {
            const Image noisy = addNoise(clean, 25);
            const double given = psnr(clean, denoised(noisy, {.sigma = 25}).image);
            QCOMPARE_GT(given, 28.5);
            QCOMPARE_GT(psnr(clean, denoised(noisy).image), given - 0.3);
        }
    }

    void constantImagesComeBackUnchanged() {
        for (const int level : {0, 128}) {
            const Image constant = drawn(40, 33, [level](int, int) { return level; });
            QVERIFY(sameBytes(denoised(constant).image, constant));
            QVERIFY(sameBytes(denoised(constant, {.sigma = 25}).image, constant));
        }
    }

    void tinyImagesKeepSizeAndBrightness() {
        for (const auto& [width, height] : {std::pair(1, 1), {7, 7}, {8, 8}, {8, 40}, {40, 8}, {10, 10}, {3, 200}}) {
            const Image noisy = addNoise(drawn(width, height, [](int, int) { return 100; }), 10);
            for (const std::optional<double> sigma : {std::optional<double>(), std::optional(10.0)}) {
                const DenoiseResult result = denoised(noisy, {.sigma = sigma});
                QVERIFY(result.image.bounds() == noisy.bounds());
                VERIFY_NEAR(meanOf(result.image), meanOf(noisy), 1);
                QCOMPARE(result.notice.empty(), !sameBytes(result.image, noisy));
            }
        }
    }

    void badOptionsAreRefusedByName() {
        for (const double sigma : {-1.0, qQNaN(), qInf()}) {
            VERIFY_CONTAINS(failureOf([&] { denoised(greyPhoto(), {.sigma = sigma}); }), "sigma must be from 0");
        }
        VERIFY_CONTAINS(failureOf([] { denoised(greyPhoto(), {.strength = -1}); }), "strength must be from 0");
    }

    void sampleTypeOnlyScalesTheResult() {
        const Image eightBit = roundedToEightBits(addNoise(greyPhoto(), 15));
        for (const bool blind : {false, true}) {
            const auto atScale = [&](double scale) {
                const Image scaled = rescaled(eightBit, scale);
                const auto sigma = blind ? std::nullopt : std::optional(15 * scale);
                return mapped(denoised(scaled, {.sigma = sigma}).image, [scale](double v) { return v / scale; });
            };
            Image expected = atScale(1);
            expected.info().peak.reset();
            for (const double scale : {257.0, 1 / 255.0, 1e-20, 1e20}) {
                QCOMPARE_GT(psnr(expected, atScale(scale), 255), 55.0);
            }
        }
    }

    void anyThreadCountGivesTheSameBytes() {
        QFETCH_GLOBAL(Method, method);
        const Image noisy = addNoise(colourPhoto(160), 20);
        std::vector<Image> results;
        for (const int threads : {1, 2, 5}) {
            withThreads(threads, [&] { results.push_back(denoise(noisy, {.method = method, .seed = 4}).image); });
        }
        QVERIFY(sameBytes(results[0], results[1]) && sameBytes(results[0], results[2]));
    }

    void strengthZeroChangesNoPixel() {
        const Image noisy = addNoise(colourPhoto(), 20);
        QVERIFY(sameBytes(denoised(noisy, {.strength = 0}).image, noisy));
    }

    void aGivenDictionaryIsTheOneUsed() {
        const Image noisy = addNoise(greyPhoto(), 25);
        const DenoiseResult learned = denoised(noisy, {.sigma = 25});
        QVERIFY(sameBytes(denoised(noisy, {.sigma = 25, .dictionary = learned.dictionary}).image, learned.image));
        QCOMPARE_LT(psnr(greyPhoto(), denoised(noisy, {.sigma = 25, .dictionary = denoisingDct()}).image),
                    psnr(greyPhoto(), learned.image));
        for (const int side : {minPatchSize, 11, maxPatchSize}) {
            QCOMPARE_GT(psnr(greyPhoto(), denoised(noisy, {.sigma = 25, .dictionary = dctBasis(side)}).image), 26.0);
        }
    }

    void progressRisesAndStopCancels() {
        const Image noisy = addNoise(greyPhoto(), 25);
        std::vector<double> fractions;
        denoised(noisy, {}, Progress({}, [&](double fraction) { fractions.push_back(std::round(1e9 * fraction)); }));
        QVERIFY(std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1e9);

        std::stop_source stop;
        const Progress stopsHalfway(stop.get_token(),
                                    [&](double fraction) { return fraction > 0.5 && stop.request_stop(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, denoised(noisy, {}, stopsHalfway));
    }
};

QTEST_GUILESS_MAIN(DenoiseTest)
#include "denoise_test.moc"
