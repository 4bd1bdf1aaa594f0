#include "core/denoise/inpaint.h"
#include "core/denoise/odds.h"
#include "core/image/mask_editing.h"
#include "core/image/padding.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"
#include "tests/support/spot_field.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

/// Nothing is invented, no result is worse than its input, and the audit tells the truth.
class HarmTest : public QObject {
    Q_OBJECT

    static Image level(int side, double value) {
        return drawn(side, side, [=](int, int) { return value; });
    }

    /// Sharp peaks and pits of more than a fifth of the deviation of 10.
    static int dotsIn(const Image& image) {
        std::array<cv::Mat1f, 3> planes;
        cv::GaussianBlur(asMat(image, 0), planes[0], {}, 0.7);
        cv::GaussianBlur(asMat(image, 0), planes[1], {}, 2.5);
        const cv::Mat1f relief = cv::abs(planes[0] - planes[1]);
        cv::dilate(relief, planes[2], cv::Mat::ones(7, 7, CV_8U));
        return cv::countNonZero((relief == planes[2]) & (relief > 2));
    }

    /// Lines of random depth, about a pixel wide, with no room between them.
    static Image forest() {
        cv::Mat1f depths = cv::abs(asMat(addNoise(level(256, 0), 1, 3), 0).row(0));
        cv::GaussianBlur(depths, depths, {}, 0.8);
        return drawn(256, 96, [&](int x, int) { return 200 * std::exp(-depths(x)); });
    }

    /// Red and blue are weaker than green, as on any sensor.
    static Image sensed(int side) {
        const Image mosaic = asMosaic(colourPhoto(side));
        return drawn(side, side, [&](int x, int y) { return (mosaic.at(x, y) + 40) * ((x + y) % 2 == 1 ? 1 : 0.5); });
    }

    static Image striped(const Image& image, double sigma) {
        const Image offsets = addNoise(level(image.width(), 0), sigma, 9);
        return drawn(image.width(), image.height(), [&](int x, int y) { return image.at(x, y) + offsets.at(x, 0); });
    }

private slots:
    void anEmptySkyGainsNoDots() {
        QCOMPARE_LE(dotsIn(denoise(addNoise(level(700, 100), 10)).image), 3);
        QCOMPARE_LE(dotsIn(denoise(withGrain(level(512, 100), 10, 0.7)).image), 4);
    }

    void theOddsFollowTheCompany() {
        const auto at = [](int x, float strength, float sign = 1) {
            return Sighting{{x, 0}, strength, 5, {sign, 0, 0, 0}};
        };
        const auto trust = [](const std::vector<Sighting>& all) { return trustIn(all).front(); };
        QCOMPARE(trust({at(0, 4.6F)}), 0);
        QCOMPARE_GT(trust({at(0, 5.7F)}), 0.9);
        QCOMPARE_GT(trust({at(0, 4.6F), at(30, 7)}), 0.6);
        QCOMPARE(trust({at(0, 4.6F), at(companyReach, 7)}), 0);
        QCOMPARE(trust({at(0, 4.6F), at(30, 7), at(20, 7, -1)}), 0);
    }

    void aLoneSpotIsBelieved() {
        const SpotField spot(1, 7, 10, 1.5);
        Image sky = level(160, SpotField::ground);
        const Region place{60, 60, SpotField::cell, SpotField::cell};
        asMat(spot.clean, 0).copyTo(asMat(sky, 0)(asRect(place)));
        const Image noisy = addNoise(sky, 10);
        VERIFY_NEAR(spot.fluxIn(denoise(noisy).image.cropped(place)) / spot.fluxIn(spot.clean), 1, 0.35);
    }

    void heavyTailsLeaveNoDotsAndSpareStars() {
        Random random(0, Stream::Noise);
        Image noisy = drawn(
            400, 400, [&](int, int) { return 100 + 7.07 * std::log((1 - random.uniform()) / (1 - random.uniform())); });
        QCOMPARE_LE(dotsIn(denoise(noisy).image), 10);
        noisy.at(200, 200) = 300;
        QCOMPARE_GT(denoise(noisy).image.at(200, 200), 280);
        QCOMPARE_LT(largestDifference(denoise(noisy, {.keepGrain = 1}).image, noisy), 0.01);
    }

    void sharpStarsAreNoTail() {
        Image stars = mapped(asPhotons(level(256, 0.008)), [](double count) { return 100 + 200 * count; });
        cv::GaussianBlur(asMat(stars, 0), asMat(stars, 0), {}, 0.7);
        const cv::Mat1b peaks = asMat(stars, 0) > 150;
        QCOMPARE_GT(cv::mean(asMat(denoise(addNoise(stars, 10)).image, 0) - 100, peaks)[0],
                    0.75 * cv::mean(asMat(stars, 0) - 100, peaks)[0]);
    }

    void aWeakSignalIsAsGoodAsBlurred() {
        const Image faint = withGrain(level(256, 100), 4, 2.5);
        const Image noisy = addNoise(faint, 10, 1);
        double best = INFINITY;
        for (const double width : {1.4, 2.0, 2.8}) {
            Image blurred(noisy.width(), noisy.height());
            cv::GaussianBlur(asMat(noisy, 0), asMat(blurred, 0), {}, width);
            best = std::min(best, rootMeanSquare(blurred, faint));
        }
        QCOMPARE_LT(rootMeanSquare(denoise(noisy).image, faint), 1.03 * best);
    }

    void crowdedLinesAreTheScene() {
        const Image noisy = addNoise(forest(), 5);
        const DenoiseResult result = denoise(noisy);
        QCOMPARE_LT(rootMeanSquare(result.image, forest()), 4);
        QCOMPARE_LT(result.audit.suspect, 0.05);
        QCOMPARE_GT(denoise(noisy, {.stripes = Stripes::Columns}).audit.suspect, 0.3);
    }

    void aDetectorsStripesRaiseNoAlarm() {
        const Audit audit = denoise(striped(addNoise(greyPhoto(192), 8), 8)).audit;
        QCOMPARE_LT(audit.suspect, 0.05);
        VERIFY_NEAR(audit.removed, 0.9, 0.15);
    }

    void sumsAreKeptWhateverTheStagesDid() {
        const Image dark = roundedToEightBits(addNoise(level(96, 5), 15));
        VERIFY_NEAR(meanOf(denoise(dark, {.keepFlux = true}).image) / meanOf(dark), 1, 0.002);
        const Image lines = addNoise(forest(), 5);
        const auto missedInApertures = [&](bool keepFlux) {
            const Image result = denoise(lines, {.keepFlux = keepFlux, .stripes = Stripes::Columns}).image;
            cv::Mat1f missed;
            cv::GaussianBlur(asMat(result, 0) - asMat(lines, 0), missed, {}, 4);
            return cv::norm(missed);
        };
        QCOMPARE_LT(missedInApertures(true), 0.3 * missedInApertures(false));
    }

    void edgeAreasOfAMosaicComeBack() {
        Image mosaic = addNoise(sensed(128), 5);
        cv::Mat1b sky(128, 128, std::uint8_t{0});
        cv::circle(sky, {64, 0}, 30, 255, cv::FILLED);
        asMat(mosaic, 0).setTo(400, sky);
        asMat(mosaic, 0).rowRange(110, 128) = -50;
        const EdgeAreas areas = edgeAreasOf(mosaic);
        QCOMPARE(areas.padding.missingCount(), 18U * 128);
        QCOMPARE(static_cast<int>(areas.highlights.missingCount()), cv::countNonZero(sky));
        for (const bool keepFlux : {false, true}) {
            const DenoiseResult result = denoise(mosaic, {.keepFlux = keepFlux});
            QVERIFY(result.model.mosaic);
            QCOMPARE(cv::countNonZero(asMat(result.image, 0) == -50), 18 * 128);
            QCOMPARE(cv::countNonZero((asMat(result.image, 0) == 400) & sky), cv::countNonZero(sky));
        }
    }

    void aMosaicWithGapsIsStillOne() {
        const Image clean = sensed(160);
        const Image noisy = addNoise(clean, 6);
        const Mask dead = erasedAtRandom({}, clean, 0.05, 0);
        const DenoiseResult result = denoise(noisy, {.mask = dead});
        QVERIFY(result.model.mosaic);
        VERIFY_NEAR(result.sigma, 6, 1.5);
        QCOMPARE_LT(rootMeanSquare(result.image, clean), 6);
        QCOMPARE_LT(rootMeanSquare(inpaint(clean, dead), clean), 3);
    }

    void aMosaicIsFilledNearlyAsWellAsGrey() {
        const Image colours = colourPhoto(160);
        const auto error = [](const Image& clean) {
            const Mask dead = erasedAtRandom({}, clean, 0.05, 0);
            return rootMeanSquare(inpaint(withGaps(clean, dead), dead), clean);
        };
        const Image greensApart =
            drawn(160, 160, [bayer = sensed(160)](int x, int y) { return bayer.at(x, y) + 30 * (y % 2); });
        for (const Image& mosaic : {sensed(160), greensApart, asXTrans(colours)}) {
            QCOMPARE_LT(error(mosaic), 1.6 * error(channelOf(colours, 1)));
        }
    }

    void scatteredGapsDoNotHideTheNoise() {
        const Image noisy = addNoise(greyPhoto(160), 15);
        VERIFY_NEAR(denoise(withGaps(noisy, erasedAtRandom({}, noisy, 0.15, 0))).sigma, 15, 2.5);
    }

    void aGoodSpectrumRaisesNoAlarm() {
        const Image scene = greyPhoto(48);
        std::vector<Image> bands(40);
        for (int band = 0; band < std::ssize(bands); ++band) {
            bands[band] = addNoise(mapped(scene, [=](double value) { return value * (band + 10) / 40; }), 15, band);
        }
        const DenoiseResult result = denoise(merged(bands, {}), {.method = Method::Fast});
        QCOMPARE_GT(result.components, 0);
        QCOMPARE_LT(result.audit.suspect, 0.05);
    }

    void littleNoiseIsSaid() {
        const Image nearlyClean = addNoise(greyPhoto(128), 0.3);
        QCOMPARE(describe(denoise(nearlyClean).audit), "almost no noise was found");
        QVERIFY(!denoise(nearlyClean, {.sigma = 0.3}).audit.littleNoise);
        QVERIFY(!denoise(addNoise(greyPhoto(128), 5)).audit.littleNoise);
    }
};

QTEST_GUILESS_MAIN(HarmTest)
#include "harm_test.moc"
