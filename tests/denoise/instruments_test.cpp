#include "core/denoise/series.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/io/image_file.h"
#include "core/noise/add_noise.h"
#include "core/noise/levels.h"
#include "core/noise/model/noise_sum.h"
#include "core/pipeline/pipeline.h"
#include "core/repair/stripes.h"
#include "core/workflow/noise_profile.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

class InstrumentsTest : public QObject {
    Q_OBJECT

    static constexpr int side = 192;

    static Image unitNoise(unsigned seed) {
        return addNoise(drawn(side, side, [](int, int) { return 0; }), 1, seed);
    }

    static Image plus(Image image, const cv::Mat1f& noise) {
        asMat(image, 0) += noise;
        return image;
    }

    /// One value for each column.
    static cv::Mat1f columnErrors(double sigma) { return sigma * cv::repeat(asMat(unitNoise(7), 0).row(0), side, 1); }

    static Image transposed(const Image& image) {
        return drawn(side, side, [&](int x, int y) { return image.at(y, x); });
    }

    [[nodiscard]] double errorOf(const Image& noisy, const DenoiseOptions& options = {}) const {
        return rootMeanSquare(denoise(noisy, options).image, clean_);
    }

    static void verifyRegionsAgree(const Image& noisy) {
        const Pipeline pipeline(Frames(std::make_shared<const Image>(noisy)));
        const Region region{67, 45, 50, 38};
        QCOMPARE_LT(rootMeanSquare(pipeline.render(0, region).image, pipeline.render().image.cropped(region)), 0.5);
    }

    static void verifyProfileRepeats(const Image& noisy) {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("noise.json").toStdString();
        writeNoiseProfile(estimateNoise(noisy), path);
        QVERIFY(sameBytes(denoise(noisy, {.noiseProfile = readNoiseProfile(path)}).image, denoise(noisy).image));
    }

    const Image clean_ = greyPhoto(side);
    const Image plain_ = addNoise(clean_, 8);

private slots:
    void ordinaryNoiseHasNoneOfTheseTraits() {
        for (unsigned seed = 0; seed < 8; ++seed) {
            QCOMPARE(describe(estimateNoise(addNoise(clean_, 6 + 4 * seed, seed))), "white noise");
        }
        for (const Image& image : {clean_, withGrain(clean_, 10, 1.2), asPhotons(clean_), colourPhoto(side)}) {
            const ChannelNoise noise = estimateNoise(image).channels.front();
            QVERIFY(noise.field.empty() && noise.spectrum2d.empty() && noise.rowStripes.empty() &&
                    noise.columnStripes.empty());
        }
    }

    void unevenNoiseIsMapped() {
        for (const Image& map : {drawn(side, side, [](int x, int) { return 5 + x / 8.0; }),
                                 drawn(side, side, [](int, int y) { return y < 80 ? 7 : 21; })}) {
            const Image noisy = plus(clean_, asMat(unitNoise(1), 0).mul(asMat(map, 0)));
            const NoiseModel model = estimateNoise(noisy);
            VERIFY_CONTAINS(describe(model).c_str(), "in some places");
            QCOMPARE_LT(rootMeanSquare(noiseMapOf(model, noisy), map), 0.2 * meanOf(map));
            const double told = errorOf(noisy, {.noiseMap = NoiseMap(map)});
            QCOMPARE_LT(told, 0.9 * errorOf(noisy, {.sigma = meanOf(map)}));
            QCOMPARE_LT(errorOf(noisy), 1.1 * told);
            verifyRegionsAgree(noisy);
            verifyProfileRepeats(noisy);
        }
    }

    void unevenNoiseIsMappedOnASceneOfLines() {
        const Image map = drawn(side, side, [](int, int y) { return 5 + y / 8.0; });
        const Image bars = drawn(side, side, [](int x, int) { return x * x / 29 % 3 == 0 ? 60 : 190; });
        const Image forest = plus(drawn(side, side, [](int, int) { return 128; }), columnErrors(100));
        cv::GaussianBlur(asMat(forest, 0), asMat(forest, 0), {}, 1);
        for (const Image& lines : {bars, forest}) {
            const Image noisy = plus(lines, asMat(unitNoise(1), 0).mul(asMat(map, 0)));
            QCOMPARE_LT(rootMeanSquare(noiseMapOf(estimateNoise(noisy), noisy), map), 0.2 * meanOf(map));
        }
    }

    void aDetectorsBandsAllHaveItsFieldOrNone() {
        for (const int noisiest : {3, 0}) {
            std::vector<Image> bands;
            for (int band = 0; band < 6; ++band) {
                const double rise = band == noisiest ? 16 : 1;
                const Image map = drawn(side, side, [&](int x, int) { return 6 + rise * x / side; });
                bands.push_back(plus(clean_, asMat(unitNoise(band), 0).mul(asMat(map, 0))));
            }
            for (const ChannelNoise& band : estimateNoise(merged(bands, {})).channels) {
                QCOMPARE(band.field.empty(), noisiest == 0);
            }
        }
    }

    void aFilmsFieldIsNotScaledByItsDifferences() {
        const Image map = drawn(side, side, [](int x, int) { return 5 + x / 8.0; });
        const Frames film(3, StackAxes({{AxisKind::Time, 3}}, 3), [&](int page, const Progress&) {
            return plus(clean_, asMat(unitNoise(page), 0).mul(asMat(map, 0)));
        });
        const DenoiseResult result = Pipeline(film, {.method = Method::Fast}).render(1);
        QCOMPARE_LT(rootMeanSquare(noiseMapOf(result.model, clean_), map), 0.2 * meanOf(map));
    }

    void linesAlongTheScanStay() {
        const Image lines = drawn(side, side, [](int x, int) { return x * x / 29 % 3 == 0 ? 60 : 190; });
        cv::Mat1f noise;
        cv::GaussianBlur(asMat(unitNoise(1), 0), noise, {1, 9}, 0.1, 1.5);
        const Image noisy = plus(lines, cv::Mat1f(25 * noise));
        QCOMPARE_LT(rootMeanSquare(denoise(noisy, {.stripes = Stripes::None}).image, lines),
                    0.4 * rootMeanSquare(noisy, lines));
    }

    void aMapMustSuit() {
        const NoiseMap small(2, 2, {1, 1, 1, 1});
        VERIFY_CONTAINS(failureOf([&] { std::ignore = denoise(plain_, {.noiseMap = small}); }), "is 2×2");
        VERIFY_CONTAINS(failureOf([&] { validate({.sigma = 1, .noiseMap = small}); }), "exclude");
        VERIFY_CONTAINS(failureOf([] { NoiseMap(1, 1, {-1}); }), "negative");
        QVERIFY(sameBytes(denoise(plain_, {.noiseMap = NoiseMap(Image(side, side))}).image, plain_));
    }

    void stripesGo() {
        const Image offsets = plus(plain_, columnErrors(8));
        const Image gains = plus(plain_, columnErrors(0.06).mul(asMat(clean_, 0)));
        for (const Image& striped : {offsets, gains}) {
            const double ignored = errorOf(striped, {.stripes = Stripes::None});
            QCOMPARE_LT(errorOf(striped), (ignored + errorOf(plain_)) / 2);
            VERIFY_NEAR(meanOf(denoise(striped).image), meanOf(striped), 0.3);
        }
        VERIFY_CONTAINS(denoise(offsets).noise.c_str(), "striped columns");
        VERIFY_CONTAINS(denoise(transposed(offsets)).noise.c_str(), "striped rows");
        QCOMPARE(denoise(offsets, {.sigma = 8}).noise, "white noise");
        QCOMPARE_LT(errorOf(offsets, {.sigma = 8, .stripes = Stripes::Columns}), 0.8 * errorOf(offsets, {.sigma = 8}));
        QVERIFY(sameBytes(denoise(offsets, {.strength = 0}).image, offsets));
    }

    void stripesLeaveGapsAndClippedAreas() {
        Image striped = plus(plain_, columnErrors(8));
        asMat(striped, 0)({20, 20, 30, 30}) = NAN;
        asMat(striped, 0)({100, 100, 40, 40}) = 400;
        const Image result = denoise(striped).image;
        QVERIFY(std::isnan(result.at(30, 30)) && std::isfinite(result.at(30, 60)));
        QCOMPARE_GT(std::ranges::min(result.cropped({112, 112, 16, 16}).samples()), 399);
    }

    void spotsOnBlackAreNoStripes() {
        for (unsigned seed = 0; seed < 40; ++seed) {
            const Image spots = mapped(unitNoise(seed), [](double value) { return value > 3.1 ? 500 * value : 0; });
            cv::GaussianBlur(asMat(spots, 0), asMat(spots, 0), {}, 0.8);
            const Image crushed = mapped(spots, [](double value) { return std::max(0.0, std::round(value - 40)); });
            QVERIFY(!areStriped({asMat(crushed, 0), true, 0, 1000}));
        }
    }

    void aTiledPictureHasNoStripes() {
        const cv::Mat1f tiled = cv::repeat(asMat(plain_, 0), 2, 2);
        const Image picture = drawn(tiled.cols, tiled.rows, [&](int x, int y) { return tiled(y, x); });
        const ChannelNoise found = estimateNoise(picture).channels.front();
        QVERIFY(found.rowStripes.empty() && found.columnStripes.empty());
    }

    void mendedWholeNumbersKeepTheirStep() {
        Image mended = plain_;
        mended.info().sampleType = SampleType::Int16;
        QCOMPARE(levelsOf(mended, {}).front().step, 1);
    }

    void aScenesLinesStay() {
        const Image dice = unitNoise(3);
        for (const Image& scene : {drawn(side, side, [&](int x, int) { return dice.at(x / 3, 0) > 0 ? 60 : 200; }),
                                   drawn(side, side, [&](int x, int) { return dice.at(x, 0) > 1.5 ? 150 : 50; }),
                                   drawn(side, side, [](int x, int) { return 100 + 40 * std::sin(x * 1.3); })}) {
            QVERIFY(estimateNoise(addNoise(scene, 6)).channels.front().columnStripes.empty());
        }
    }

    void noiseAlongTheScanIsFlattened() {
        cv::Mat1f noise;
        cv::GaussianBlur(asMat(unitNoise(2), 0), noise, {11, 1}, 1.4);
        const Image noisy = plus(clean_, noise * (14 * side / cv::norm(noise)));
        const DenoiseResult result = denoise(noisy);
        VERIFY_CONTAINS(result.noise.c_str(), "along the rows");
        VERIFY_NEAR(result.sigma, 14, 2);
        VERIFY_CONTAINS(denoise(transposed(noisy)).noise.c_str(), "along the columns");
        QCOMPARE_LT(errorOf(noisy), 0.9 * std::min(errorOf(noisy, {.sigma = 14}), errorOf(noisy, {.sigma = 22})));
        verifyProfileRepeats(noisy);
    }

    void aJpegsTablesAreUsed() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("coarse.jpg").toStdString();
        for (const Image& original : {colourPhoto(side), clean_}) {
            for (const int quality : {50, 15}) {
                writeImage(original, path, {.quality = quality, .overwrite = true});
                const Image stored = readImage(path);
                QCOMPARE_LT(rootMeanSquare(denoise(stored).image, original), 0.95 * rootMeanSquare(stored, original));
            }
        }
        const Image stored = readImage(path);
        verifyRegionsAgree(stored);
        QVERIFY(estimateNoise(stored.cropped({3, 5, 150, 150})).quantised);
        QVERIFY(!estimateNoise(addNoise(stored, 3)).quantised);
        writeImage(addNoise(clean_, 20), path, {.quality = 75, .overwrite = true});
        QCOMPARE_LT(errorOf(readImage(path)), 0.45 * rootMeanSquare(readImage(path), clean_));
    }

    void aJpegsErrorsAddToTheSensors() {
        const NoiseModel sensor{.channels = {{.curve = {{0, 4}}}}};
        for (const double errors : {3, 4, 12}) {
            VERIFY_NEAR(overallSigma(sumOf(sensor, {errors}, clean_), clean_), std::hypot(4, errors), 0.01);
        }
    }

    void aMosaicsAliasesAreNoNoise() {
        const Image colours = colourPhoto(side);
        for (const Image& mosaic : {asMosaic(colours), asXTrans(colours)}) {
            const Image noisy = addNoise(mosaic, 3);
            VERIFY_NEAR(overallSigma(estimateNoise(noisy), noisy), 3, 0.5);
        }
    }

    void aMagnitudeLosesItsBias() {
        const Image truth = drawn(side, side, [](int x, int) { return x < 64 ? 0 : x < 128 ? 30 : 140; });
        const Image noisy = truth.cropped(truth.bounds());
        cv::magnitude(asMat(addNoise(truth, 20, 1), 0), 20 * asMat(unitNoise(2), 0), asMat(noisy, 0));
        for (const std::optional<double> sigma : {std::optional<double>(), {20}}) {
            const Image result = denoise(noisy, {.sigma = sigma, .rician = true}).image;
            QCOMPARE_LT(meanOf(result.cropped({0, 0, 56, side})), 7);
            VERIFY_NEAR(meanOf(result.cropped({72, 0, 48, side})), 30, 2);
            VERIFY_NEAR(meanOf(result.cropped({136, 0, 56, side})), 140, 1);
        }
    }

    void shadowsAndFineNoiseHaveTheirOwnStrength() {
        const Image steps = drawn(side, side, [](int x, int) { return x < 96 ? 30 : 200; });
        const Image noisy = addNoise(steps, 8);
        const auto left = [&](const Image& result, int x) {
            return rootMeanSquare(result.cropped({x, 0, 64, side}), steps.cropped({x, 0, 64, side}));
        };
        const Image gentle = denoise(noisy, {.sigma = 8, .shadowStrength = 0.3}).image;
        QCOMPARE_GT(left(gentle, 0), 5);
        QCOMPARE_LT(left(gentle, 128), 1.5);
        Image grainy = denoise(noisy, {.sigma = 8, .fineStrength = 0.3}).image;
        QCOMPARE_GT(left(grainy, 128), 4);
        Image blotches = noisy;
        for (Image* image : {&grainy, &blotches}) {
            cv::GaussianBlur(asMat(*image, 0), asMat(*image, 0), {}, 3);
        }
        QCOMPARE_LT(left(grainy, 128), 0.8 * left(blotches, 128));
    }

    void framesWithOtherNoiseDoNoHarm() {
        const Image scene = greyPhoto(96);
        const std::array<std::function<Image(int)>, 4> films{
            [&](int page) { return addNoise(scene, 4 + 4 * page, page); },
            [&](int page) { return addNoise(scene, page < 2 ? 3 : 20, page); },
            [&](int page) { return addNoise(addNoise(scene, 12, 99), 6, page); },
            [&](int page) { return addNoise(addNoise(scene, 12, page), 12, page + 1); }};
        for (const auto& frame : films) {
            const Frames frames(6, StackAxes({{AxisKind::Time, 6}}, 6),
                                [&](int page, const Progress&) { return frame(page); });
            for (const int page : {1, 5}) {
                QCOMPARE_LT(rootMeanSquare(Pipeline(frames).render(page).image, scene),
                            1.03 * rootMeanSquare(denoise(frame(page)).image, scene));
            }
        }
    }
};

QTEST_GUILESS_MAIN(InstrumentsTest)
#include "instruments_test.moc"
