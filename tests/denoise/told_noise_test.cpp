#include "core/denoise/denoise.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/noise/model/spectrum.h"
#include "core/noise/transform/stabilising_curve.h"
#include "core/support/random.h"
#include "core/workflow/noise_profile.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

Image throughSensor(const Image& light) {
    return mapped(addNoise(asPhotons(light, 3), 5), [](double value) { return value + 80; });
}

/// (R + G + B)/√3 for `plane` 0, and (R − B)/√2 for 1.
Image opponent(const Image& image, int plane) {
    return drawn(image.width(), image.height(), [&](int x, int y) {
        return plane == 0 ? (image.at(x, y, 0) + image.at(x, y, 1) + image.at(x, y, 2)) / std::sqrt(3)
                          : (image.at(x, y, 0) - image.at(x, y, 2)) / std::sqrt(2);
    });
}

} // namespace

/// The noise model, and the ways to tell it and to set the look.
class ToldNoiseTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    const QString firstProfile_ = PATCHLAB_SOURCE "/tests/denoise/profile-1.json";

private slots:
    void stabilisingIsInvertibleAndEvensTheNoiseOut() {
        Random random(1, Stream::Noise);
        for (int trial = 0; trial < 200; ++trial) {
            ChannelNoise noise{.curve = {}};
            for (int point = 0; point <= trial % 6; ++point) {
                noise.curve.push_back({1000 * (point + 0.5 * random.uniform()), 2 + 3 * random.uniform()});
            }
            const StabilisingCurve curve(noise, 700);
            VERIFY_NEAR(curve.stabilise(700), 0, 1e-9);
            const double value = 8000 * random.uniform() - 1000;
            VERIFY_NEAR(curve.restore(curve.stabilise(value)).level, value, 1e-7);
            VERIFY_NEAR((curve.stabilise(value + 0.01) - curve.stabilise(value)) * sigmaAt(noise, value), 0.01, 1e-5);
        }
    }

    void theCutIsUndoneForTheMeanOfSimulatedNoise() {
        for (const double level : {2.0, 8.0, 25.0}) {
            const Image noisy = addNoise(drawn(500, 500, [&](int, int) { return level; }), 10);
            VERIFY_NEAR(levelBeforeCut(meanOf(mapped(noisy, [](double v) { return std::max(0.0, v); })), 10), level,
                        0.08);
        }
        QCOMPARE(levelBeforeCut(1, 10), 0.0);
    }

    void aSpectrumPredictsTheVarianceAtEachScale() {
        const Image noisy = withGrain(Image(384, 384), 10, 0.9);
        const ChannelNoise noise = estimateNoise(noisy, {.region = noisy.bounds()}).channels.front();
        VERIFY_NEAR(noise.curve.front().sigma, 10, 0.6);
        VERIFY_NEAR(pixelVariance(noise.spectrum), 1, 1e-3);
        double power = 0;
        for (int cell = 0; cell < 100; ++cell) {
            const auto [row, column] = std::div(cell, 10);
            power += powerAt(noise.spectrum, 1, (column + 0.5) / 20, (row + 0.5) / 20) / 100;
        }
        VERIFY_NEAR(10 * std::sqrt(power), cv::norm(asMat(halved(toGrid(asMat(noisy, 0))))) / 192, 0.4);
        VERIFY_NEAR(powerAt(whiteSpectrum, 2, 0.1, 0.3), 1.0 / 16, 1e-12);
    }

    void aProfileAndTheConstantsServeAnotherPicture() {
        const std::string path = folder_.filePath("camera.json").toStdString();
        const NoiseModel measured = estimateNoise(throughSensor(drawn(256, 200, [](int x, int) { return x; })));
        writeNoiseProfile(measured, path);
        QVERIFY(readNoiseProfile(path) == measured);

        const Image clean = mapped(greyPhoto(200), [](double value) { return value + 80; });
        const Image noisy = throughSensor(greyPhoto(200));
        const double blind = rootMeanSquare(clean, denoise(noisy).image);
        QCOMPARE_LT(rootMeanSquare(clean, denoise(noisy, {.noiseProfile = measured}).image), 1.02 * blind);
        const DenoiseResult told = denoise(noisy, {.camera = CameraNoise{3, 80, 5}});
        QCOMPARE_LT(rootMeanSquare(clean, told.image), 1.02 * blind);
        VERIFY_NEAR(sigmaAt(told.model.channels.front(), 80 + 25), 10, 1e-9);
    }

    void aProfileFollowsTheOffsetOfWideSamples() {
        const std::string path = folder_.filePath("wide.json").toStdString();
        Image noisy = throughSensor(greyPhoto(200));
        noisy.info() = {.sampleType = SampleType::Double, .peak = std::nullopt, .offset = 1e10};
        const DenoiseResult blind = denoise(noisy);
        writeNoiseProfile(blind.model, path);
        const NoiseModel profile = readNoiseProfile(path);
        VERIFY_NEAR(profile.channels[0].curve[0].level, 1e10 + blind.model.channels[0].curve[0].level, 1e-3);

        const auto lowered = [](const Image& image) {
            return mapped(image, [](double value) { return value - 1024; });
        };
        Image same = lowered(noisy);
        same.info() = noisy.info();
        same.info().offset += 1024;
        const Image told = denoise(same, {.dictionary = blind.dictionary, .noiseProfile = profile}).image;
        QCOMPARE_LT(rootMeanSquare(told, lowered(blind.image)), 0.5);
    }

    void aPicturesOwnProfileRepeatsItsResult() {
        for (const Image& noisy : {withGrain(colourPhoto(), 10, 1), addNoise(asMosaic(colourPhoto()), 5)}) {
            const DenoiseResult blind = denoise(noisy);
            QVERIFY(sameBytes(denoise(noisy, {.noiseProfile = blind.model}).image, blind.image));
        }
    }

    void theFirstProfileFormatStillOpens() {
        const NoiseModel model = readNoiseProfile(firstProfile_.toStdString());
        QVERIFY(model.colour && !model.mosaic && model.peak == 255.0F && model.channels.size() == 3);
        QVERIFY(model.channels[0].curve == std::vector<NoisePoint>({{10, 4}, {200, 9}}));
        QVERIFY(model.channels[0].black == 0.0 && model.channels[2].ceiling == 255.0);
        QCOMPARE(model.channels[1].spectrum[2], 2.5);
        const QByteArray fromWindows = "\xEF\xBB\xBF" + bytesOf(firstProfile_).replace("\n", "\r\n");
        QVERIFY(readNoiseProfile(storeBytes(fromWindows, folder_.filePath("edited.json")).toStdString()) == model);
    }

    void theSecondProfileFormatStillOpens() {
        const NoiseModel model = readNoiseProfile(PATCHLAB_SOURCE "/tests/denoise/profile-2.json");
        QCOMPARE(describe(model), "noise drawn out along the rows");
        VERIFY_NEAR(model.channels.at(0).curve.at(0).sigma, 10.324, 0.001);
        VERIFY_NEAR(model.channels[0].spectrum2d.at(1), 1.562, 0.001);
        QVERIFY(model.channels[0].tone == 1 && model.enlargement == Enlargement::None);
    }

    void aDamagedProfileIsRefusedWithTheCause_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const auto with = [&](const char* before, const char* after) {
            return bytesOf(firstProfile_).replace(before, after);
        };
        QTest::newRow("empty") << QByteArray() << "damaged";
        QTest::newRow("half") << bytesOf(firstProfile_).left(300) << "damaged";
        QTest::newRow("deep") << QByteArray(100'000, '[') << "damaged";
        QTest::newRow("other JSON") << QByteArray("[1, 2]") << "not a PatchLab noise profile";
        QTest::newRow("UTF-16") << QByteArray("\xFF\xFE{") << "UTF-16";
        QTest::newRow("newer") << with(R"("version": 1)", R"("version": 4)") << "version 4";
        QTest::newRow("negative") << with(R"("sigma": 9)", R"("sigma": -9)") << "sigma must be from 0";
        QTest::newRow("text") << with(R"("sigma": 9)", R"("sigma": "9")") << "damaged";
        QTest::newRow("unsorted") << with(R"("level": 200)", R"("level": 10)") << "levels must rise";
        QTest::newRow("short") << with("2.5, ", "") << "8 values";
        QTest::newRow("layout") << with(R"("mosaic": false)", R"("mosaic": true)") << "cannot have 3 channels";
    }

    void aDamagedProfileIsRefusedWithTheCause() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const QString path = storeBytes(bytes, folder_.filePath("damaged.json"));
        const QString failure = failureOf([&] { std::ignore = readNoiseProfile(path.toStdString()); });
        VERIFY_CONTAINS(failure, path);
        VERIFY_CONTAINS(QString(failure).remove(path), cause);
    }

    void aProfileForOtherImagesIsRefusedWithTheCause() {
        DenoiseOptions options{.noiseProfile = readNoiseProfile(firstProfile_.toStdString())};
        const auto failureOn = [&](const Image& image) {
            return failureOf([&] { std::ignore = denoise(image, options); });
        };
        VERIFY_CONTAINS(failureOn(greyPhoto()), "made for 3 channels, and the image has 1");
        VERIFY_CONTAINS(failureOn(rescaled(colourPhoto(), 257)), "range 0 to 255, and the image's is 0 to 65535");
        VERIFY_CONTAINS(failureOn(rescaled(colourPhoto(), 1 / 255.0)), "another range");
        options.channels = Channels::Separate;
        VERIFY_CONTAINS(failureOn(colourPhoto()), "made for colour channels");
        options.sigma = 5;
        VERIFY_CONTAINS(failureOn(colourPhoto()), "exclude each other");
    }

    void aRegionIsMeasuredWhereTheViewerShowsIt() {
        // The plain part is shaded, and lies at the stored picture's top right.
        Image clean = withGrain(drawn(200, 120, [](int, int) { return 128; }), 40, 0.5);
        const Image shading = drawn(72, 48, [](int x, int y) { return 60 + x + 0.5 * y; });
        asMat(shading, 0).copyTo(asMat(clean, 0)(cv::Rect(128, 0, 72, 48)));
        Image noisy = addNoise(clean, 6);
        const std::array<Region, 8> shown{{{128, 0, 72, 48},
                                           {0, 0, 72, 48},
                                           {0, 72, 72, 48},
                                           {128, 72, 72, 48},
                                           {0, 128, 48, 72},
                                           {72, 128, 48, 72},
                                           {72, 0, 48, 72},
                                           {0, 0, 48, 72}}};
        for (noisy.info().orientation = 1; const Region& region : shown) {
            const NoiseModel model = estimateNoise(noisy, {.region = region});
            VERIFY_NEAR(overallSigma(model, noisy), 6, 0.4);
            QCOMPARE(describe(model), "white noise");
            ++noisy.info().orientation;
        }
        noisy.info().orientation = 1;
        VERIFY_CONTAINS(failureOf([&] { std::ignore = estimateNoise(noisy, {Region{190, 0, 20, 20}}); }),
                        "leaves the 200×120");
        VERIFY_CONTAINS(failureOf([&] { std::ignore = estimateNoise(noisy, {Region{0, 0, 9, 90}}); }),
                        "at least 16×16");
    }

    void grainAndColourStrengthActOnTheirOwnPlanes() {
        const Image noisy = addNoise(mapped(colourPhoto(), [](double value) { return 60 + value / 2; }), 12);
        const Image usual = denoise(noisy, {.sigma = 12}).image;
        const auto distance = [](const Image& first, const Image& second, int plane) {
            return rootMeanSquare(opponent(first, plane), opponent(second, plane));
        };
        for (const double grain : {0.4, 1.0}) {
            const Image grainy = denoise(noisy, {.sigma = 12, .keepGrain = grain}).image;
            VERIFY_NEAR(distance(grainy, noisy, 0), (1 - grain) * distance(usual, noisy, 0), 0.2);
            QCOMPARE_LT(distance(grainy, usual, 1), 0.2);
        }
        const Image speckled = denoise(noisy, {.sigma = 12, .colourStrength = 0}).image;
        QCOMPARE_LT(distance(speckled, noisy, 1), 0.5);
        QCOMPARE_LT(distance(speckled, usual, 0), 0.5); // A speck of colour is given back with its brightness.
        VERIFY_CONTAINS(failureOf([] { validate(DenoiseOptions{.keepGrain = 1.5}); }),
                        "keep grain must be from 0 to 1");
    }
};

QTEST_GUILESS_MAIN(ToldNoiseTest)
#include "told_noise_test.moc"
