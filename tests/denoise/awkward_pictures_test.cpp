#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

Image withoutRange(Image image) {
    image.info() = {};
    return image;
}

} // namespace

/// Pictures as they come from cameras, microscopes and telescopes, with the default method.
class AwkwardPicturesTest : public QObject {
    Q_OBJECT

private slots:
    void aFaintSkyKeepsItsStar() {
        const Image sky = withoutRange(drawn(96, 96, [](int, int) { return 1e-3; }));
        Image noisy = addNoise(sky, 1e-4);
        noisy.at(40, 50) = 1;
        for (const Method method : {Method::Sparse, Method::Fast, Method::Balanced, Method::Best}) {
            Image denoised = denoise(noisy, {.method = method}).image;
            VERIFY_NEAR(denoised.at(40, 50), 1, 0.002);
            denoised.at(40, 50) = 1e-3F;
            QCOMPARE_LT(rootMeanSquare(sky, denoised), 0.6e-4);
        }
    }

    void anOffsetChangesNothing() {
        const Image detail = withoutRange(mapped(greyPhoto(), [](double value) { return value / 25; }));
        const Image noisy = addNoise(detail, 1);
        const Image lifted = denoise(mapped(noisy, [](double value) { return value + 30'000; })).image;
        const double error = rootMeanSquare(detail, mapped(lifted, [](double value) { return value - 30'000; }));
        VERIFY_NEAR(error, rootMeanSquare(detail, denoise(noisy).image), 0.01);
        QCOMPARE_LT(error, 0.45);
    }

    void pixelsThatAreNotFiniteStayAlone() {
        Image noisy = addNoise(colourPhoto(), 15);
        noisy.at(10, 10, 1) = NAN;
        noisy.at(50, 60, 0) = INFINITY;
        noisy.at(70, 20, 2) = -3e38F;
        const Image denoised = denoise(noisy).image;
        QVERIFY(std::isnan(denoised.at(10, 10, 1)) && std::isinf(denoised.at(50, 60, 0)));
        QCOMPARE(std::ranges::count_if(denoised.samples(), [](float value) { return !std::isfinite(value); }), 2);
        QCOMPARE_GT(psnr(colourPhoto(), denoised), psnr(colourPhoto(), noisy) + 5);
    }

    void aNoDataValueDoesNotHideTheRest() {
        for (const std::optional<double> sigma : {std::optional<double>(), std::optional(15.0)}) {
            Image noisy = addNoise(drawn(96, 96, [](int, int) { return 100; }), 15);
            asMat(noisy, 0).rowRange(0, 60) = 9.97e36;
            const Image denoised = denoise(noisy, {.sigma = sigma}).image;
            QCOMPARE(denoised.at(5, 59), 9.97e36F);
            QCOMPARE_LT(cv::norm(asMat(denoised, 0).rowRange(60, 96) - 100, cv::NORM_INF), 25);
        }
    }

    void extremePixelsSpareTheirNeighbours() {
        const Image clean = withoutRange(greyPhoto());
        const Image noisy = addNoise(clean, 8);
        cv::Mat1b stuck = cv::Mat1b::zeros(128, 128);
        for (int i = 0; i < 25; ++i) {
            stuck(i * 5 + 2, i * 47 % 128) = 255;
        }
        cv::Mat1b lamp = cv::Mat1b::zeros(128, 128);
        cv::circle(lamp, {70, 50}, 6, 255, cv::FILLED);
        for (const Method method : {Method::Sparse, Method::Fast, Method::Balanced}) {
            const Image plain = denoise(noisy, {.method = method}).image;
            for (const auto& [where, value] : {std::pair(stuck, 900.0F), {stuck, -4e4F}, {lamp, 1e7F}}) {
                Image spoilt = noisy.cropped(noisy.bounds());
                asMat(spoilt, 0).setTo(value, where);
                const Image denoised = denoise(spoilt, {.method = method}).image;
                cv::Mat1b near;
                cv::dilate(where, near, cv::Mat::ones(15, 15, CV_8U));
                const auto errorOf = [&, around = cv::Mat1b(near & ~where)](const Image& image) {
                    return cv::norm(asMat(image, 0), asMat(clean, 0), cv::NORM_L2, around);
                };
                QCOMPARE_LT(errorOf(denoised), 1.15 * errorOf(plain));
                QCOMPARE(cv::norm(asMat(denoised, 0), asMat(spoilt, 0), cv::NORM_INF, where), 0.0);
            }
        }
    }

    void eachChannelGetsItsOwnNoise() {
        const Image clean = greyPhoto();
        Image bands(128, 128, 4, {.peak = 255});
        for (int channel = 0; channel < 3; ++channel) {
            asMat(addNoise(clean, 8 << channel, channel), 0).copyTo(asMat(bands, channel));
        }
        for (const bool rgb : {false, true}) {
            bands.info().rgb = rgb;
            const Image denoised = denoise(bands).image;
            for (int channel = 0; channel < 3; ++channel) {
                QCOMPARE_LT(cv::norm(asMat(denoised, channel), asMat(clean, 0)) / 128, 0.6 * (8 << channel));
            }
            QCOMPARE(cv::norm(asMat(denoised, 3)), 0.0);
        }
    }

    void greyStoredAsColourStaysGrey() {
        const Image grey = addNoise(greyPhoto(), 20);
        Image stored(128, 128, 3, {.peak = 255, .rgb = true});
        for (int channel = 0; channel < 3; ++channel) {
            asMat(grey, 0).copyTo(asMat(stored, channel));
        }
        const Image denoised = denoise(stored).image;
        const Image expected = denoise(grey).image;
        for (int channel = 0; channel < 3; ++channel) {
            QVERIFY(std::ranges::equal(denoised.plane(channel), expected.plane(0)));
        }
    }

    void aRampShowsNoGrid() {
        const Image ramp = drawn(768, 512, [](int x, int y) { return 40 + 0.12 * x + 0.15 * y; });
        for (const Method method : {Method::Fast, Method::Balanced}) {
            const cv::Mat1f error = asMat(denoise(addNoise(ramp, 25), {.method = method}).image, 0) - asMat(ramp, 0);
            // Blocks would make the steps between columns larger at some places of their period than at others.
            for (const cv::Mat1f& turned : {error, cv::Mat1f(error.t())}) {
                constexpr int period = 16;
                std::array<double, period> steps{};
                for (int x = period; x < turned.cols - period; ++x) {
                    steps.at(x % period) += cv::norm(turned.col(x), turned.col(x - 1), cv::NORM_L1);
                }
                QCOMPARE_LT(std::ranges::max(steps) / std::ranges::min(steps), 1.2);
            }
        }
    }

    void tilesAndRegionsLeaveNoSeams() {
        const Image ramp = addNoise(drawn(1031, 517, [](int x, int y) { return 0.15 * x + 0.15 * y; }), 25);
        const Image wide = addNoise(drawn(2138, 70, [](int x, int) { return x / 9.0; }), 25);
        const Image photo = addNoise(colourPhoto(260), 25);
        const Image mosaic = addNoise(asMosaic(colourPhoto(259)), 8);
        Image blotchy = photo;
        for (int channel = 0; channel < 3; ++channel) {
            cv::GaussianBlur(asMat(photo, channel), asMat(blotchy, channel), {}, 1);
        }
        for (const auto& [image, method, side] : {std::tuple<const Image*, Method, int>(&ramp, Method::Balanced, 401),
                                                  {&wide, Method::Balanced, 2000},
                                                  {&photo, Method::Sparse, 131},
                                                  {&photo, Method::Fast, 131},
                                                  {&blotchy, Method::Balanced, 131},
                                                  {&mosaic, Method::Balanced, 141},
                                                  {&photo, Method::Best, 131}}) {
            const Pipeline pipeline(Frames(std::make_shared<Image>(*image)), {.method = method});
            const Image whole = pipeline.render().image;
            Image tiled = whole.cropped(whole.bounds());
            for (int y = 0; y < whole.height(); y += side) {
                for (int x = 0; x < whole.width(); x += side) {
                    const cv::Rect tile = cv::Rect(x, y, side, side) & asRect(whole.bounds());
                    const Image part = pipeline.render(0, asRegion(tile)).image;
                    for (int channel = 0; channel < part.channels(); ++channel) {
                        asMat(part, channel).copyTo(asMat(tiled, channel)(tile));
                    }
                }
            }
            QCOMPARE_GT(psnr(whole, tiled, 255), 55.0);
            const Region region{101, 33, 57, 30};
            QCOMPARE_GT(psnr(whole.cropped(region), pipeline.render(0, region).image, 255), 55.0);
        }
    }
};

QTEST_GUILESS_MAIN(AwkwardPicturesTest)
#include "awkward_pictures_test.moc"
