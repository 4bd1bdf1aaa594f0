#include "core/denoise/series.h"
#include "core/image/padding.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"
#include "tests/support/spot_field.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

/// What the raw data plainly show is still there afterwards.
class DetailTest : public QObject {
    Q_OBJECT

    static double fluxKept(const SpotField& field, const Image& noisy, const DenoiseOptions& options = {}) {
        return field.fluxIn(denoise(noisy, options).image) / field.fluxIn(noisy);
    }

    static Image blank(int side, float value) {
        Image image(side, side);
        asMat(image, 0) = value;
        return image;
    }

private slots:
    void spotsKeepTheirFlux_data() {
        QTest::addColumn<double>("snr");
        QTest::addColumn<double>("width");
        QTest::addColumn<double>("length");
        QTest::newRow("sharp") << 6.0 << 0.9 << 0.0;
        QTest::newRow("at the limit") << 5.0 << 1.7 << 0.0;
        QTest::newRow("wide") << 6.0 << 3.2 << 0.0;
        QTest::newRow("dark") << -6.0 << 1.5 << 0.0;
        QTest::newRow("drawn out") << 7.0 << 1.1 << 4.5;
    }

    void spotsKeepTheirFlux() {
        QFETCH(double, snr);
        QFETCH(double, width);
        QFETCH(double, length);
        const SpotField field(8, snr, 10, width, length);
        VERIFY_NEAR(fluxKept(field, addNoise(field.clean, 10)), 1, 0.2);
    }

    void spotsKeepTheirFluxUnderCorrelatedNoise() {
        const SpotField field(8, 18, 10, 2); // This grain puts them at about 7.
        VERIFY_NEAR(fluxKept(field, withGrain(field.clean, 10, 0.8)), 1, 0.2);
    }

    void aSpotOfOneColourKeepsIt() {
        const SpotField field(6, 8, 10, 1.5);
        const Image ground = blank(field.clean.width(), SpotField::ground);
        const Image noisy = addNoise(merged(std::array{field.clean, ground, ground}, {.rgb = true}), 10);
        const Image result = denoise(noisy).image;
        VERIFY_NEAR(field.fluxIn(result) / field.fluxIn(noisy), 1, 0.2);
        VERIFY_NEAR(field.fluxIn(result, 2) / field.fluxIn(noisy), 0, 0.2);
    }

    void keepingFluxKeepsWhatNobodyCouldDetect() {
        const SpotField field(8, 2, 10, 2);
        VERIFY_NEAR(fluxKept(field, addNoise(field.clean, 10), {.keepFlux = true}), 1, 0.1);
    }

    void anEmptySkyStaysEmpty() {
        const Image sky = blank(400, 100);
        QCOMPARE_LT(rootMeanSquare(denoise(addNoise(sky, 10)).image, sky), 0.7);
    }

    void anEventStaysInItsFrame() {
        const SpotField field(3, 9, 10, 2.5);
        const Image rest = blank(field.clean.width(), SpotField::ground);
        const Series series{.times = 9,
                            .read = [&](int frame) { return addNoise(frame == 4 ? field.clean : rest, 10, frame); }};
        std::vector<double> change;
        denoiseSeries(series, {}, [&](int frame, const DenoiseResult& result) {
            change.push_back((field.fluxIn(result.image) - field.fluxIn(frame == 4 ? series.read(4) : rest)) /
                             field.fluxIn(field.clean));
        });
        VERIFY_NEAR(change[4], 0, 0.2);
        VERIFY_NEAR(change[3], 0, 0.1);
    }

    void aCrowdedFieldIsThePicture() {
        Image crowd = mapped(asPhotons(blank(200, 0.05F)), [](double count) { return 60 + 6000 * count; });
        cv::GaussianBlur(asMat(crowd, 0), asMat(crowd, 0), {}, 1.1);
        const Image noisy = asPhotons(crowd, 1, 2);
        QCOMPARE_LT(rootMeanSquare(denoise(noisy).image, crowd), rootMeanSquare(noisy, crowd));
    }

    void paddingIsNoData() {
        Image framed = addNoise(greyPhoto(96), 15);
        asMat(framed, 0).colRange(0, 2) = -2000;
        asMat(framed, 0).rowRange(70, 96) = -2000;
        const DenoiseResult result = denoise(framed);
        QCOMPARE(cv::countNonZero(asMat(result.image, 0) == -2000), cv::countNonZero(asMat(framed, 0) == -2000));
        VERIFY_NEAR(result.sigma, 15, 2);
        QVERIFY(!edgeAreasOf(asPhotons(blank(96, 0.02F))).padding.any());
    }

    void aNamedMosaicIsBelieved() {
        Image sky = addNoise(blank(64, 100), 10);
        QVERIFY(!denoise(sky).model.mosaic);
        sky.info().mosaic = true;
        QVERIFY(denoise(sky).model.mosaic);
    }

    void hotClustersGoAndPhotonsStay() {
        const Image clean = greyPhoto(96);
        Image spoilt = addNoise(clean, 5);
        asMat(spoilt, 0)(cv::Rect(20, 30, 2, 2)) = 4000;
        asMat(spoilt, 0)(cv::Rect(60, 50, 3, 1)) = 3000;
        QCOMPARE_LT(largestDifference(denoise(spoilt, {.hotPixels = true}).image, clean), 150);
        QCOMPARE(denoise(asPhotons(blank(96, 0.08F)), {.hotPixels = true}).hotPixels.missingCount(), 0);
    }

    void theAuditMarksTextureThatTooMuchStrengthTakes() {
        Image scene = withGrain(blank(192, 100), 14, 1.2);
        asMat(scene, 0).colRange(0, 96) = 100;
        const Image noisy = addNoise(scene, 10, 5);
        const Audit right = denoise(noisy, {.sigma = 10}).audit;
        QCOMPARE_LT(right.suspect, 0.01);
        VERIFY_NEAR(right.removed, 0.9, 0.1);
        VERIFY_NEAR(right.flux, 1, 0.002);
        const Audit strong = denoise(noisy, {.sigma = 10, .strength = 3}).audit;
        const cv::Mat1b cells(24, 24, const_cast<std::uint8_t*>(strong.suspectCells.flags().data()));
        QCOMPARE_GT(cv::mean(cells.colRange(14, 24))[0], 200);
        QCOMPARE(cv::countNonZero(cells.colRange(0, 10)), 0);
    }
};

QTEST_GUILESS_MAIN(DetailTest)
#include "detail_test.moc"
