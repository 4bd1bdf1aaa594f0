#include "core/denoise/denoise.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

double blindPsnr(const Image& clean, const Image& noisy) {
    return psnr(clean, denoise(noisy).image);
}

double psnrAt(double sigma, const Image& clean, const Image& noisy) {
    return psnr(clean, denoise(noisy, {.sigma = sigma}).image);
}

Image ramp() {
    return drawn(256, 128, [](int x, int) { return 10 + 0.9 * x; });
}

} // namespace

/// Noise of many kinds, measured and removed with no settings.
class BlindTest : public QObject {
    Q_OBJECT

private slots:
    void whiteNoiseIsMeasuredAndNamed() {
        for (const char* name : {"camera.png", "coffee.png"}) {
            for (const double sigma : {5.0, 15.0, 50.0}) {
                const Image noisy = addNoise(load(samplePath(name)), sigma);
                const NoiseModel model = estimateNoise(noisy);
                VERIFY_NEAR(overallSigma(model, noisy), sigma, 0.06 * sigma);
                QCOMPARE(describe(model), "white noise");
            }
        }
    }

    void noSettingsRivalTheBestSigma_data() {
        QTest::addColumn<Image>("clean");
        QTest::addColumn<Image>("noisy");
        const Image colour = colourPhoto(192);
        const Image grey = greyPhoto(256);
        const Image small = colourPhoto(96);
        QTest::newRow("faint white noise") << colour << addNoise(colour, 3);
        QTest::newRow("coloured grain") << colour << withGrain(colour, 9, 1.1);
        QTest::newRow("grey grain") << colour << withGrain(colour, 11, 0.7, true);
        QTest::newRow("grain on grey") << grey << withGrain(grey, 11, 1);
        QTest::newRow("colour JPEG") << colour << throughJpeg(addNoise(colour, 20), 60);
        QTest::newRow("grey JPEG") << grey << throughJpeg(addNoise(grey, 12), 80);
        QTest::newRow("enlarged") << enlarged(small, 1.8) << enlarged(addNoise(small, 14), 1.8);
        QTest::newRow("camera") << photographed(colour, 0) << photographed(colour, 0.005);
        QTest::newRow("camera JPEG") << photographed(colour, 0) << throughJpeg(photographed(colour, 0.0025), 88);
    }

    void noSettingsRivalTheBestSigma() {
        QFETCH(Image, clean);
        QFETCH(Image, noisy);
        const double blind = blindPsnr(clean, noisy);
        QCOMPARE_GT(blind, psnr(clean, noisy) + 1);
        for (const double factor : {0.9, 1.3, 1.9}) {
            QCOMPARE_GT(blind, psnrAt(factor * rootMeanSquare(clean, noisy), clean, noisy) - 0.4);
        }
    }

    void aPhotonCurveHoldsOverAVeryWideRange() {
        const Image counts = asPhotons(drawn(320, 320, [](int x, int) { return 20 + 30000 * std::pow(x / 320.0, 3); }));
        const ChannelNoise noise = estimateNoise(counts).channels.front();
        for (const double level : {50.0, 1000.0, 28000.0}) {
            VERIFY_NEAR(sigmaAt(noise, level) / std::sqrt(level), 1, 0.2);
        }
    }

    void grainIsMeasuredWithItsSpectrum() {
        const Image noisy = withGrain(greyPhoto(256), 11, 1);
        const DenoiseResult result = denoise(noisy);
        VERIFY_CONTAINS(result.noise.c_str(), "correlated");
        VERIFY_NEAR(result.sigma, 11, 2.2);
        const NoiseSpectrum& spectrum = result.model.channels.front().spectrum;
        QCOMPARE_GT(spectrum[2], 5 * spectrum[5]);

        // Treating the noise as white at its strongest level erases detail that was never noisy.
        NoiseModel white = result.model;
        white.channels.front().spectrum.fill(spectrum[2]);
        QCOMPARE_GT(psnr(greyPhoto(256), result.image),
                    psnr(greyPhoto(256), denoise(noisy, {.noiseProfile = white}).image) + 1);
    }

    void evenTextureIsNotNoise() {
        const Image tiles = drawn(200, 200, [](int x, int y) { return (x / 3 + y / 5) % 2 * 100 + 70; });
        const Image pebbles = withGrain(drawn(200, 200, [](int, int) { return 128; }), 35, 1.7);
        for (const Image& clean : {tiles, pebbles}) {
            const Image noisy = addNoise(clean, 7);
            QCOMPARE_GT(blindPsnr(clean, noisy), psnrAt(7, clean, noisy) - 1);
        }
    }

    void cleanPicturesAreLeftNearlyUntouched() {
        for (const char* name : {"camera.png", "coffee.png", "astronaut.png"}) {
            const Image clean = load(samplePath(name)).cropped({100, 60, 300, 300});
            QCOMPARE_GT(blindPsnr(clean, clean), 41.0);
        }
        const Image photo = greyPhoto(200);
        const Image screened = drawn(200, 200, [&](int x, int y) {
            return photo.at(x, y) > 128 + 120 * std::sin(0.9 * x + 0.3 * y) * std::sin(0.9 * y - 0.3 * x) ? 255 : 0;
        });
        QCOMPARE_GT(blindPsnr(screened, screened), 45.0);
    }

    void aCurveOfAnyShapeIsFollowed_data() {
        QTest::addColumn<double>("dark");
        QTest::addColumn<double>("middle");
        QTest::addColumn<double>("bright");
        QTest::addColumn<QString>("words");
        QTest::newRow("rising") << 4.0 << 10.0 << 14.0 << "grows with brightness";
        QTest::newRow("falling") << 16.0 << 9.0 << 5.0 << "falls with brightness";
        QTest::newRow("hump") << 5.0 << 14.0 << 5.0 << "varies with brightness";
    }

    void aCurveOfAnyShapeIsFollowed() {
        QFETCH(double, dark);
        QFETCH(double, middle);
        QFETCH(double, bright);
        QFETCH(QString, words);
        const auto truth = [&](double level) {
            const double t = level / 128 - 1;
            return middle + t * (bright - dark) / 2 + t * t * ((bright + dark) / 2 - middle);
        };
        const NoiseModel model = estimateNoise(withNoiseCurve(ramp(), truth));
        VERIFY_CONTAINS(describe(model).c_str(), words);
        for (const double level : {40, 128, 210}) {
            VERIFY_NEAR(sigmaAt(model.channels.front(), level), truth(level), 0.12 * truth(level));
        }
        const Image clean = greyPhoto(256);
        const Image noisy = withNoiseCurve(clean, truth);
        QCOMPARE_GT(blindPsnr(clean, noisy), psnrAt(rootMeanSquare(clean, noisy), clean, noisy));
    }

    void photonNoiseIsEvenedOutWithoutBias() {
        for (const double gain : {2, 15}) {
            const Image clean = mapped(greyPhoto(256), [](double value) { return 0.6 * value + 2; });
            const Image noisy = asPhotons(clean, gain);
            const DenoiseResult result = denoise(noisy);
            VERIFY_CONTAINS(result.noise.c_str(), "grows with brightness");
            VERIFY_NEAR(meanOf(result.image), meanOf(noisy), 0.1);
            QCOMPARE_GT(psnr(clean, result.image), psnrAt(rootMeanSquare(clean, noisy), clean, noisy) + 0.5);
        }
    }

    void veryFewPhotonsAreAllKept() {
        for (const double gain : {100, 600}) {
            const Image clean = greyPhoto(256);
            const Image noisy = asPhotons(clean, gain);
            const Image denoised = denoise(noisy).image;
            VERIFY_NEAR(meanOf(denoised) / meanOf(noisy), 1, 0.01);
            const Image told = denoise(noisy, {.camera = CameraNoise{.gain = gain}}).image;
            QCOMPARE_LT(rootMeanSquare(clean, denoised), 1.1 * rootMeanSquare(clean, told));
            QCOMPARE_LT(rootMeanSquare(clean, denoised), 0.2 * rootMeanSquare(clean, noisy));
        }
    }

    void multiplicativeNoiseDoesAsWellAsByLogarithms() {
        constexpr double spread = 0.3;
        const Image clean = mapped(greyPhoto(256), [](double value) { return 0.8 * value + 25; });
        const Image logs = addNoise(mapped(clean, [](double value) { return std::log(value); }), spread);
        const Image noisy = mapped(logs, [](double value) { return std::exp(value - spread * spread / 2); });
        const Image byLogs =
            mapped(denoise(logs, {.sigma = spread}).image, [](double value) { return std::exp(value); });
        QCOMPARE_GT(blindPsnr(clean, noisy), psnr(clean, byLogs) - 0.5);
    }

    void framesOfOneSceneGetOneVerdict() {
        const Image clean = mapped(greyPhoto(200), [](double value) { return value * value / 600; });
        std::vector<double> sigmas;
        for (unsigned seed = 0; seed < 6; ++seed) {
            const Image frame = addNoise(asPhotons(clean, 6, seed), 2, seed);
            sigmas.push_back(overallSigma(estimateNoise(frame), frame));
        }
        QCOMPARE_LT(std::ranges::max(sigmas) / std::ranges::min(sigmas), 1.1);
    }

    void noiseCutOffAtBlackLeavesNoVeil() {
        Image clean = greyPhoto(200);
        asMat(clean, 0).rowRange(0, 70) = 0;
        const Image noisy = roundedToEightBits(addNoise(clean, 20));
        const Region black{0, 0, 200, 60};
        QCOMPARE_GT(meanOf(noisy.cropped(black)), 7.5);
        QCOMPARE_LT(meanOf(denoise(noisy).image.cropped(black)), 2.5);
    }

    void aSensorsCeilingHolds() {
        Image noisy =
            mapped(addNoise(greyPhoto(200), 6), [](double value) { return std::min(1023.0, 6 * value + 60); });
        noisy.info().peak = 65535;
        QCOMPARE(std::ranges::max(denoise(noisy).image.samples()), 1023.0F);
    }

    void bordersAndSaturationDoNotHideTheNoise() {
        for (const float level : {0.0F, 255.0F}) {
            Image noisy = roundedToEightBits(addNoise(greyPhoto(200), 12));
            asMat(noisy, 0).rowRange(0, 120) = level;
            VERIFY_NEAR(overallSigma(estimateNoise(noisy), noisy), 12, 1.5);
        }
    }

    void whatIsInvisibleSaysNothing() {
        Image hidden = addNoise(greyPhoto(200), 14);
        asMat(addNoise(drawn(200, 130, [](int, int) { return 90; }), 1), 0).copyTo(asMat(hidden, 0).rowRange(70, 200));
        const std::array planes{hidden, drawn(200, 200, [](int, int y) { return y < 70 ? 255 : 0; })};
        const Image image = merged(planes, {.peak = 255, .alpha = true});
        VERIFY_NEAR(overallSigma(estimateNoise(image), image), 14, 1.2);
    }

    void aMosaicIsFourPictures() {
        Image scene = colourPhoto(201);
        asMat(scene, 0) *= 0.5;
        asMat(scene, 2) *= 0.7;
        const Image clean = asMosaic(scene);
        const Image noisy = addNoise(clean, 9);
        const DenoiseResult result = denoise(noisy);
        VERIFY_CONTAINS(result.noise.c_str(), "mosaic");
        const auto blueOf = [](const Image& mosaic) {
            return drawn(100, 100, [&](int x, int y) { return mosaic.at(2 * x + 1, 2 * y + 1); });
        };
        QCOMPARE_GT(psnr(blueOf(clean), blueOf(result.image)), psnrAt(9, blueOf(clean), blueOf(noisy)) - 0.4);
        for (const Image& plain : {addNoise(greyPhoto(), 9), withGrain(greyPhoto(), 9, 1), ramp()}) {
            QVERIFY(!estimateNoise(plain).mosaic);
        }
    }

    void stainsDoNotLeakIntoEachOther() {
        const Image faint = mapped(channelOf(load(samplePath("coffee.png")).cropped({150, 100, 192, 192}), 1),
                                   [](double value) { return value / 6; });
        const std::array stains{addNoise(greyPhoto(192), 18, 1), addNoise(channelOf(colourPhoto(192), 0), 12, 2),
                                addNoise(faint, 5, 3)};
        const Image noisy = merged(stains, {.peak = 255, .rgb = true});
        const Image alone = denoise(stains[2]).image;
        for (const Channels channels : {Channels::Auto, Channels::Separate}) {
            const DenoiseResult result = denoise(noisy, {.channels = channels});
            QVERIFY(!result.model.colour);
            QCOMPARE_GT(psnr(faint, channelOf(result.image, 2)), psnr(faint, alone) - 0.2);
        }
        QVERIFY(estimateNoise(noisy, {.channels = Channels::Colour}).colour);
        QVERIFY(estimateNoise(addNoise(colourPhoto(), 10)).colour);
        VERIFY_CONTAINS(failureOf([] { std::ignore = denoise(greyPhoto(), {.channels = Channels::Colour}); }),
                        "three channels");
    }
};

QTEST_GUILESS_MAIN(BlindTest)
#include "blind_test.moc"
