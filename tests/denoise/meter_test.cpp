#include "core/denoise/denoise.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/noise/evidence/plain_blocks.h"
#include "core/noise/weighing.h"
#include "core/pipeline/pipeline.h"
#include "core/workflow/noise_profile_text.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

/// Scans, few photons, and other noise that a plain reading of blocks gets wrong.
class MeterTest : public QObject {
    Q_OBJECT

    static Image quickly(const Image& noisy, DenoiseOptions options = {}) {
        options.method = Method::Fast;
        return denoise(noisy, options).image;
    }

    static Image softened(Image image, double width) {
        cv::GaussianBlur(asMat(image, 0), asMat(image, 0), {}, width);
        return image;
    }

    static Image resized(const Image& image, int factor, int method) {
        Image large(factor * image.width(), factor * image.height(), 1, image.info());
        cv::resize(asMat(image, 0), asMat(large, 0), {large.width(), large.height()}, 0, 0, method);
        return large;
    }

    static Image normal(int side, unsigned seed) { return addNoise(Image(side, side), 1, seed); }

private slots:
    void aCalmMarginIsNotHeard() {
        const Image scan = withGrain(mapped(greyPhoto(200), [](double value) { return 0.6 * value + 50; }), 9, 0.7);
        const double alone = overallSigma(estimateNoise(scan), scan);
        for (const double level : {8, 120, 250}) {
            for (const int above : {0, 25}) {
                const Image framed = addNoise(drawn(270, 200 + 2 * above, [&](int, int) { return level; }), 0.8);
                asMat(scan, 0).copyTo(asMat(framed, 0)({30, above, 200, 200}));
                VERIFY_NEAR(overallSigma(estimateNoise(framed), scan) / alone, 1, 0.1);
            }
        }
    }

    void aMarginAroundFewPhotonsIsNotHeard() {
        const Image light = drawn(160, 160, [](int x, int y) { return x < 36 && y < 36 ? 0 : 0.5; });
        const Image framed = addNoise(drawn(200, 200, [](int, int) { return 0.9; }), 0.005);
        asMat(asPhotons(light), 0).copyTo(asMat(framed, 0)({20, 20, 160, 160}));
        VERIFY_NEAR(sigmaAt(estimateNoise(framed).channels.front(), 0.5), std::sqrt(0.5), 0.1);
    }

    void aMarginBesideADarkSideIsNotHeard() {
        const Image light = drawn(160, 160, [](int x, int /*y*/) { return x < 30 ? 0 : 0.5; });
        const Image framed = addNoise(drawn(200, 200, [](int, int) { return 0.9; }), 0.005);
        asMat(asPhotons(light), 0).copyTo(asMat(framed, 0)({20, 20, 160, 160}));
        VERIFY_NEAR(sigmaAt(estimateNoise(framed).channels.front(), 0.5), std::sqrt(0.5), 0.1);
    }

    void aSoftSceneWithNoPlainBlockCorrectsTheGuess() {
        const Image noisy =
            addNoise(mapped(softened(normal(256, 5), 1.4), [](double value) { return 80 * value; }), 10);
        const Survey survey(noisy, {0, 1}, levelsOf(noisy), {noisy.bounds()});
        for (const double sigma : {8, 12}) {
            const Account guess{{.curve = {{0, sigma}}}};
            const ChannelNoise fit = weighed(readPlainBlocks(survey, guess), {guess.front().curve, 0.05, 0.1});
            VERIFY_NEAR(fit.curve.front().sigma, 10, 0.6);
        }
    }

    void mendedHotPixelsAreNotHeard() {
        const Image sand = addNoise(withGrain(drawn(200, 200, [](int, int) { return 600; }), 10, 0.5), 10, 3);
        const Image chance = normal(200, 4);
        const Image broken = drawn(200, 200, [&](int x, int y) { return chance.at(x, y) > 2.5 ? 900 : sand.at(x, y); });
        const auto sigmaOf = [](const Image& image) {
            return denoise(image, {.method = Method::Fast, .hotPixels = true}).sigma;
        };
        VERIFY_NEAR(sigmaOf(broken) / sigmaOf(sand), 1, 0.05);
    }

    void whiteNoiseIsReadBetweenBars() {
        const Image bars = drawn(256, 256, [](int x, int) { return x * x / 29 % 3 == 0 ? 60 : 200; });
        for (unsigned seed = 0; seed < 4; ++seed) {
            const Image noisy = addNoise(bars, 8, seed);
            VERIFY_NEAR(overallSigma(estimateNoise(noisy), noisy), 8, 0.35);
        }
    }

    void aCalmSkyIsHeard() {
        const Image sand = withGrain(drawn(200, 200, [](int, int) { return 128; }), 9, 0.7);
        asMat(sand, 0).rowRange(0, 55) = 150;
        const Image noisy = addNoise(sand, 1);
        QCOMPARE_LT(overallSigma(estimateNoise(noisy), noisy), 3); // Without the sky, the sand's 9 is read.
    }

    void grainGoesThoughShadowsAndHighlightsAreCalm() {
        const auto printed = [](double value) { return 255 / (1 + std::exp((120 - value) / 24)); };
        const Image scene = softened(greyPhoto(256), 1.5);
        const Image clean = mapped(scene, printed);
        const Image noisy = mapped(withGrain(scene, 4, 0.7), printed);
        QCOMPARE_GT(psnr(clean, quickly(noisy)), psnr(clean, noisy) + 2.5);
    }

    void crushedShadowsAreNotHeard() {
        constexpr double sigma = 5;
        const Image grain = withGrain(Image(256, 256), sigma, 0.8);
        const auto colour = [&](double brightest, double black, unsigned seed) {
            const Image own = softened(normal(256, seed), 0.8);
            return drawn(256, 256, [&](int x, int y) {
                const double level = brightest * std::clamp((y - 70) / 85.0, 0.0, 1.0) * (0.8 + x / 1280.0) + black;
                const double noise = 0.9 * grain.at(x, y) + 1.25 * sigma * own.at(x, y);
                return std::max(0.0, std::round(level + std::clamp(level / 50, 0.12, 1.0) * noise));
            });
        };
        const Image scan =
            merged(std::array{colour(200, 0, 1), colour(150, 16, 2), colour(110, 18, 3)}, {.peak = 255, .rgb = true});
        VERIFY_NEAR(sigmaAt(estimateNoise(scan).channels[1], 130) / sigma, 1, 0.15);
        VERIFY_NEAR(sigmaAt(estimateNoise(channelOf(scan, 0)).channels[0], 170) / sigma, 1, 0.15);
    }

    void aTonedPrintIsAsGoodAsAGreyOne() {
        const Image clean = mapped(greyPhoto(224), [](double value) { return 0.75 * value + 30; });
        const Image scan = withGrain(clean, 9, 0.7);
        const auto tinted = [&](double tone) {
            return mapped(scan, [=](double value) { return std::round(tone * value); });
        };
        const Image print = merged(std::array{tinted(1), tinted(0.8), tinted(0.55)}, {.peak = 255, .rgb = true});
        const DenoiseResult result = denoise(print, {.method = Method::Fast});
        VERIFY_NEAR(result.model.channels[2].tone / result.model.channels[0].tone, 0.55, 0.03);
        QCOMPARE_GT(psnr(clean, channelOf(result.image, 0)), psnr(clean, quickly(scan)) - 0.5);
        QCOMPARE(parseProfile(profileText(result.model)).channels[2].tone, result.model.channels[2].tone);
        QCOMPARE(estimateNoise(addNoise(colourPhoto(128), 10)).channels[2].tone, 1.0);
    }

    void displacedLinesAreNoNoise() {
        const Image scene = softened(greyPhoto(230), 1);
        const Image clean = drawn(224, 224, [&](int x, int y) { return scene.at(x + y % 2 * 4, y); });
        const Image noisy = addNoise(clean, 12);
        QCOMPARE_GT(psnr(clean, quickly(noisy)), psnr(clean, quickly(noisy, {.sigma = 12})) - 0.5);
    }

    void anEnlargedPictureIsDenoisedAtItsFirstSize() {
        const Image clean = greyPhoto(120);
        const Image noisy = addNoise(clean, 18);
        for (const auto& [factor, method] :
             {std::pair(2, cv::INTER_NEAREST), {4, cv::INTER_LANCZOS4}, {4, cv::INTER_CUBIC}}) {
            const Image large = resized(noisy, factor, method).cropped({0, 0, 120 * factor - 1, 120 * factor});
            const Image truth = resized(clean, factor, method).cropped(large.bounds());
            const Pipeline pipeline(Frames(std::make_shared<const Image>(large)), {.method = Method::Fast});
            const DenoiseResult result = pipeline.render();
            VERIFY_CONTAINS(result.noise.c_str(), "enlarged");
            QCOMPARE_GT(psnr(truth, result.image),
                        psnr(truth, resized(quickly(noisy), factor, method).cropped(large.bounds())) - 1);
            const Region part{71, 83, 101, 90};
            QCOMPARE_LT(rootMeanSquare(pipeline.render(0, part).image, result.image.cropped(part)), 1);
            const Image told = quickly(large, {.noiseProfile = parseProfile(profileText(result.model))});
            QCOMPARE_LT(rootMeanSquare(told, result.image), 0.1);
        }
        QCOMPARE(estimateNoise(addNoise(resized(clean, 4, cv::INTER_CUBIC), 3)).enlargement, Enlargement::None);
    }

    void anyNumberOfCoilsLosesItsFloor() {
        const Image truth = drawn(192, 192, [](int x, int) { return x < 64 ? 0 : x < 128 ? 45 : 160; });
        for (const unsigned coils : {2U, 6U, 16U}) {
            const Image noisy = mapped(addNoise(truth, 10), [](double value) { return value * value; });
            for (unsigned part = 1; part < 2 * coils; ++part) {
                cv::accumulateSquare(10 * asMat(normal(192, 10 + part), 0), asMat(noisy, 0));
            }
            for (const std::optional<double> sigma : {std::optional<double>(), {10}}) {
                const Image result = quickly(mapped(noisy, [](double value) { return std::sqrt(value); }),
                                             {.sigma = sigma, .rician = true});
                VERIFY_NEAR(meanOf(result.cropped({72, 0, 48, 192})), 45, 2);
                VERIFY_NEAR(meanOf(result.cropped({136, 0, 56, 192})), 160, 2);
            }
        }
    }

    void tissueIsNoAir() {
        const Image truth = drawn(192, 192, [](int x, int) { return x < 96 ? 40 : 160; });
        const Image noisy = truth.cropped(truth.bounds());
        cv::magnitude(asMat(addNoise(truth, 10, 1), 0), 10 * asMat(normal(192, 2), 0), asMat(noisy, 0));
        VERIFY_NEAR(meanOf(quickly(noisy, {.rician = true}).cropped({0, 0, 80, 192})), 40, 1.5);
    }

    void aBrightFieldOfSpeckleDoesNotLiftADarkOne() {
        const Image clean = drawn(240, 240, [](int x, int y) { return 2 << ((x / 40 * 3 + y / 40 * 2) % 6); });
        const Image noisy = clean.cropped(clean.bounds());
        cv::magnitude(asMat(normal(240, 1), 0), asMat(normal(240, 2), 0), asMat(noisy, 0));
        cv::multiply(asMat(noisy, 0).mul(asMat(noisy, 0)), asMat(clean, 0), asMat(noisy, 0), 0.5);
        VERIFY_NEAR(cv::mean(asMat(quickly(noisy), 0), asMat(clean, 0) == 2)[0], 2, 0.3);
    }

    void singlePhotonsAreNoiseAndHotPixelsAreNot() {
        const Image clean = mapped(greyPhoto(256), [](double value) { return value / 3000; });
        for (const double readNoise : {0.0, 0.05}) {
            const Image noisy = addNoise(asPhotons(clean), readNoise);
            const Image result = quickly(noisy);
            QCOMPARE_LT(rootMeanSquare(clean, result), 1.2 * rootMeanSquare(clean, softened(noisy, 8)));
            VERIFY_NEAR(meanOf(result) / meanOf(noisy), 1, 0.03);
        }
        const Image dark =
            addNoise(drawn(256, 256, [](int x, int y) { return (x * 37 + y * y) % 211 == 0 ? 40 : 0; }), 1);
        VERIFY_NEAR(overallSigma(estimateNoise(dark), dark), 1, 0.25);
    }

    void aDimFilmIsPooledOverItsFrames() {
        constexpr int count = 11;
        const Image clean =
            drawn(128, 128, [](int x, int y) { return 0.2 + 0.14 * std::sin(x / 3.0) * std::sin(y / 4.0); });
        const auto frameAt = [&](int page, const Progress& /*progress*/) { return asPhotons(clean, 1, page + 1); };
        const Image mean(128, 128);
        for (int page = 1; page < count - 1; ++page) {
            asMat(mean, 0) += asMat(frameAt(page, {}), 0) / (count - 2);
        }
        const Pipeline film(Frames(count, StackAxes({{AxisKind::Time, count}}, count), frameAt),
                            {.method = Method::Fast});
        QCOMPARE_LT(rootMeanSquare(clean, film.render(count / 2).image),
                    1.1 * rootMeanSquare(clean, softened(mean, 1.5)));
    }

    void sparseSpectraShareTheirComponents() {
        constexpr int count = 48;
        std::vector<Image> clean;
        std::vector<Image> noisy;
        std::vector<Image> blurred;
        for (int band = 0; band < count; ++band) {
            clean.push_back(drawn(96, 96, [&](int x, int y) {
                const auto line = [&](int middle) { return 0.6 * std::exp(-std::pow((band - middle) / 3.0, 2)); };
                return 0.01 + x / 16 % 2 * line(12) + (x + y) / 24 % 2 * line(33);
            }));
            blurred.push_back(softened(noisy.emplace_back(asPhotons(clean.back(), 1, band + 1)), 2));
        }
        const DenoiseResult result = denoise(merged(noisy, {}), {.method = Method::Fast});
        VERIFY_CONTAINS(result.noise.c_str(), "share 2 components");
        QCOMPARE_LT(rootMeanSquare(merged(clean, {}), result.image),
                    0.8 * rootMeanSquare(merged(clean, {}), merged(blurred, {})));
    }
};

QTEST_GUILESS_MAIN(MeterTest)
#include "meter_test.moc"
