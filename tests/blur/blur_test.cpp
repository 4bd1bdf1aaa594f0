#include "core/blur/add_blur.h"
#include "core/blur/blur_meter.h"
#include "core/blur/convolution.h"
#include "core/blur/kernels.h"
#include "core/denoise/development.h"
#include "core/denoise/series.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
#include "core/workflow/packed_options.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

/// A hook, which no turn or mirror leaves as it is.
Image hookPicture() {
    return drawn(11, 11, [](int x, int y) {
        return (y == 4 && x > 1 && x < 9 ? 9 + x : 0) + (x == 8 && y > 4 && y < 9 ? 8 : 0);
    });
}

Psf hookPsf() {
    return Psf(std::array{hookPicture()});
}

/// What lies outside the result's frame is part of the scene.
std::array<Image, 2> shakenAndSharp(const Image& scene, const Psf& psf) {
    const Image picture(scene.width(), scene.height(), scene.channels(), scene.info());
    cv::Mat1f turned;
    cv::flip(asMat(psf), turned, -1);
    for (int channel = 0; channel < scene.channels(); ++channel) {
        cv::filter2D(asMat(scene, channel), asMat(picture, channel), -1, turned);
    }
    const Region inside{8, 8, scene.width() - 16, scene.height() - 16};
    return {picture.cropped(inside), scene.cropped(inside)};
}

Image starsOfWidth(double width) {
    Image sky = drawn(160, 160, [&](int x, int y) {
        const auto [row, down] = std::div(y, 32);
        const auto [column, across] = std::div(x, 32);
        const double squared = std::pow(across - 15.3, 2) + std::pow(down - 16, 2);
        return 100 + 3000.0 * (1 + row + column) / (width * width) * std::exp(-squared / (2 * width * width));
    });
    sky.info() = {};
    return sky;
}

} // namespace

class BlurTest : public QObject {
    Q_OBJECT

private slots:
    void theFourierTransformGivesThePlainSums() {
        cv::RNG random(1);
        for (const auto& [size, depth] : {std::pair(cv::Size(10, 9), 1), {{45, 4}, 5}, {{6, 40}, 4}}) {
            const int slices = std::min(depth, 3);
            std::vector<float> taps(std::size_t{15} * slices);
            random.fill(taps, cv::RNG::UNIFORM, 0, 1);
            const Psf psf(5, 3, slices, 1, taps);
            const int count = depth * size.area();
            Eigen::MatrixXf plain = Eigen::MatrixXf::Zero(count, count);
            for (int from = 0; from < count; ++from) {
                for (int tap = 0; tap < std::ssize(taps); ++tap) {
                    const int x = (from + tap % 5 - 2 + size.width) % size.width;
                    const int y = (from / size.width + tap / 5 % 3 - 1 + size.height) % size.height;
                    const int z = (from / size.area() + tap / 15 - slices / 2 + depth) % depth;
                    plain((z * size.height + y) * size.width + x, from) += psf.values()[tap];
                }
            }
            std::array<cv::Mat1f, 2> inputs;
            for (cv::Mat1f& input : inputs) {
                random.fill(input = cv::Mat1f(depth * size.height, size.width), cv::RNG::NORMAL, 0, 1);
            }
            const auto flat = [&](const cv::Mat1f& values) {
                return Eigen::VectorXf(Eigen::VectorXf::Map(values[0], count));
            };
            const Convolution fast(psf, size, depth);
            QCOMPARE_LT((flat(fast.blurred(inputs[0])) - plain * flat(inputs[0])).norm(), 1e-4F);
            QCOMPARE_LT((flat(fast.gathered(inputs[0])) - plain.transpose() * flat(inputs[0])).norm(), 1e-4F);
            const cv::Mat1f scene(inputs[0].size());
            const cv::Mat1f reblurred(inputs[0].size());
            fast.fit(inputs[0], inputs[1], 0.1F, scene, reblurred);
            const Eigen::VectorXf slope =
                plain.transpose() * (plain * flat(scene) - flat(inputs[0])) + 0.1F * (flat(scene) - flat(inputs[1]));
            QCOMPARE_LT(slope.norm(), 1e-4F);
            QCOMPARE_LT((flat(reblurred) - plain * flat(scene)).norm(), 1e-4F);
        }
    }

    void aShakeIsUndoneUpToTheRim() {
        for (const Image& scene : {greyPhoto(144), colourPhoto(112)}) {
            const auto [shaken, sharp] = shakenAndSharp(scene, hookPsf());
            const Image noisy = addNoise(shaken, 2);
            const DenoiseResult result = denoise(noisy, {.method = Method::Fast, .psf = hookPsf()});
            QCOMPARE_GT(psnr(sharp, result.image), psnr(sharp, denoise(noisy).image) + 6);
            const Region rim{0, 0, sharp.width(), 4};
            QCOMPARE_LT(rootMeanSquare(result.image.cropped(rim), sharp.cropped(rim)),
                        rootMeanSquare(noisy.cropped(rim), sharp.cropped(rim)));
            VERIFY_NEAR(meanOf(result.image) / meanOf(sharp), 1, 0.005);
            QCOMPARE_LT(result.audit.suspect, 0.01);
        }
    }

    void aWrongBlurIsMarked() {
        const Image noisy = addNoise(addBlur(greyPhoto(), 1), 2);
        QCOMPARE_GT(denoise(noisy, {.method = Method::Fast, .psf = 3.0}).audit.suspect, 0.1);
        QCOMPARE_LT(denoise(noisy, {.method = Method::Fast, .psf = 1.0}).audit.suspect, 0.01);
    }

    void aTurnedPictureHasTheUprightBlur() {
        const auto [shaken, sharp] = shakenAndSharp(greyPhoto(112), hookPsf());
        Image stored = addNoise(shaken, 2);
        cv::rotate(asMat(stored, 0).clone(), asMat(stored, 0), cv::ROTATE_90_COUNTERCLOCKWISE);
        stored.info().orientation = 6;
        const Image result = denoise(stored, {.method = Method::Fast, .psf = hookPsf()}).image;
        cv::rotate(asMat(result, 0).clone(), asMat(result, 0), cv::ROTATE_90_CLOCKWISE);
        QCOMPARE_LT(rootMeanSquare(result, sharp), rootMeanSquare(shaken, sharp) / 2);
    }

    void regionsMeetWithoutASeamAtAnyThreadCount() {
        const Image noisy = addNoise(shakenAndSharp(greyPhoto(256), hookPsf()).front(), 3);
        const Pipeline pipeline(Frames(std::make_shared<const Image>(noisy)),
                                {.method = Method::Fast, .psf = hookPsf()});
        const Image whole = pipeline.render().image;
        const Region part{100, 90, 40, 50};
        QCOMPARE_LT(rootMeanSquare(pipeline.render(0, part).image, whole.cropped(part)), 1.5);
        withThreads(1, [&] { QVERIFY(sameBytes(pipeline.render().image, whole)); });
    }

    void lampsAndHotPixelsDoNotRing() {
        const Image scene = drawn(128, 128, [](int x, int y) { return std::hypot(x - 50, y - 60) < 3 ? 5000 : 60; });
        Image noisy = roundedToEightBits(addNoise(shakenAndSharp(scene, hookPsf()).front(), 2));
        noisy.at(90, 20) = 250;
        Image result = denoise(noisy, {.method = Method::Fast, .psf = hookPsf()}).image;
        QCOMPARE_GE(result.at(42, 52), 255);
        cv::circle(asMat(result, 0), {42, 52}, 9, 60, cv::FILLED);
        cv::circle(asMat(result, 0), {90, 20}, 3, 60, cv::FILLED);
        QCOMPARE_LT(cv::norm(asMat(result, 0) - 60, cv::NORM_INF), 12);
    }

    void starsGetNarrowerWithTheirFluxAndNoRings() {
        const Image sky = asPhotons(starsOfWidth(2));
        const DenoiseResult result = denoise(sky, {.method = Method::Fast, .psf = AutoPsf()});
        VERIFY_NEAR(result.psf.deviation(), 1.57, 0.1);
        VERIFY_NEAR(psfOfStar(sky, 82, 77).deviation(), 1.57, 0.1);
        QCOMPARE_GT(result.image.at(79, 80), 2 * sky.at(79, 80));
        VERIFY_NEAR((meanOf(result.image) - 100) / (meanOf(sky) - 100), 1, 0.03);
        QCOMPARE_GT(std::ranges::min(result.image.samples()), 80);
        VERIFY_CONTAINS(failureOf([&] { std::ignore = psfOfStar(sky, 64, 64); }), "no single star");
    }

    void autoReadsEdgesAndLeavesSharpPictures() {
        for (const double width : {1.2, 2.0}) {
            const Image noisy = addNoise(addBlur(greyPhoto(256), width), 2);
            VERIFY_NEAR(measuredPsf(noisy, {.curve = {{0, 2}}}).deviation() / width, 1, 0.2);
        }
        for (const Image& sharp :
             {greyPhoto(256), starsOfWidth(0.7),
              drawn(120, 120, [](int x, int y) { return 128 + 90 * std::tanh(3 * std::sin(x / 9.0)) + (y % 3) * 9; }),
              drawn(96, 96, [](int x, int) { return x; })}) {
            const Image noisy = addNoise(sharp, 3);
            QVERIFY(sameBytes(denoise(noisy, {.method = Method::Fast, .psf = AutoPsf()}).image,
                              denoise(noisy, {.method = Method::Fast}).image));
        }
    }

    void aCleanPictureWithGapsIsSharpenedAndKeepsThem() {
        const Image sharp = greyPhoto();
        Image soft = addBlur(sharp, 1.2);
        const double before = rootMeanSquare(soft, sharp);
        soft.at(40, 40) = NAN;
        Image result = denoise(soft, {.method = Method::Fast, .sigma = 0, .psf = 1.2}).image;
        QVERIFY(std::isnan(std::exchange(result.at(40, 40), sharp.at(40, 40))));
        QCOMPARE_LT(rootMeanSquare(result, sharp), 0.7 * before);
        QCOMPARE_GE(std::ranges::min(result.samples()), 0);
    }

    void aStrengthMapSparesFromSharpening() {
        const Image noisy = addNoise(addBlur(greyPhoto(64), 1.5), 3);
        const StrengthMap none(64, 64, std::vector<std::uint8_t>(noisy.pixelCount()));
        QVERIFY(sameBytes(denoise(noisy, {.method = Method::Fast, .strengthMap = none, .psf = 1.5}).image, noisy));
    }

    void aFilmGainsFromItsFrames() {
        const auto [shaken, sharp] = shakenAndSharp(greyPhoto(96), hookPsf());
        const Series film{7, 1, [&, &still = shaken](int page) { return addNoise(still, 8, page); }};
        const DenoiseOptions options{.method = Method::Fast, .psf = hookPsf()};
        QCOMPARE_GT(psnr(sharp, Pipeline(framesOf(film), options).render(3).image),
                    psnr(sharp, denoise(film.read(3), options).image) + 1);
    }

    void aVolumeLosesItsHaze() {
        const Optics optics{1.2, 520, 1.33};
        const Voxel voxel{120, 400};
        const Psf psf = widefieldPsf(optics, voxel, {41, 41}, 9);
        const Image focus = psf.slice(psf.depth() / 2);
        // The Airy pattern has half its height at 0.26 λ/NA, which is about this pixel's width.
        VERIFY_NEAR(focus.at(psf.width() / 2 + 1, psf.height() / 2) / focus.at(psf.width() / 2, psf.height() / 2), 0.47,
                    0.07);
        const Series volume{1, 9, [&](int z) {
                                Image slice(41, 41);
                                const Image light = psf.slice(psf.depth() / 2 + z - 4);
                                asMat(light, 0).copyTo(asMat(slice, 0)(
                                    cv::Rect(20 - psf.width() / 2, 20 - psf.height() / 2, psf.width(), psf.height())));
                                return asPhotons(mapped(slice, [](double share) { return 10 + 4e4 * share; }), 1, z);
                            }};
        const Pipeline pipeline(framesOf(volume), {.method = Method::Fast, .optics = optics, .voxel = voxel});
        QCOMPARE_GT(pipeline.render(4).image.at(20, 20), 5 * volume.read(4).at(20, 20));
        const Region cone{12, 12, 17, 17};
        QCOMPARE_LT(meanOf(pipeline.render(2).image.cropped(cone)) - 10,
                    (meanOf(volume.read(2).cropped(cone)) - 10) / 3);
        const Series ground{1, 9, [](int z) { return asPhotons(drawn(41, 41, [](int, int) { return 10; }), 1, z); }};
        double mean = 0;
        denoiseSeries(ground, pipeline.options(),
                      [&](int, const DenoiseResult& slice) { mean += meanOf(slice.image) / 9; });
        VERIFY_NEAR(mean, 10, 0.5);
        VERIFY_CONTAINS(failureOf([&] { std::ignore = Pipeline(framesOf(volume), {.optics = optics}).render(); }),
                        "voxel");
    }

    void aBeadIsCentredAndATrailIsNot() {
        Image bead = drawn(50, 36, [](int x, int y) {
            return 300 + 9000 * std::exp(-(std::pow(x - 30.5, 2) + std::pow(y - 12, 2)) / 8);
        });
        bead = addNoise(bead, 4);
        const Psf found(std::array{bead});
        VERIFY_NEAR(found.deviation(), 2, 0.03);
        const cv::Moments moments = cv::moments(asMat(found));
        VERIFY_NEAR(moments.m10, (found.width() - 1) / 2.0, 0.03);
        VERIFY_NEAR(moments.m01, (found.height() - 1) / 2.0, 0.03);
        const Psf hook = hookPsf();
        VERIFY_NEAR(asMat(hook)(hook.height() / 2 - 1, hook.width() / 2 + 3), 17 / cv::sum(asMat(hookPicture(), 0))[0],
                    1e-6);
        QCOMPARE(Psf(std::array{drawn(5, 1, [](int, int) { return 7; })}).width(), 5);
        const DenoiseOptions options{.psf = found};
        QVERIFY(PackedOptions(options).unpacked() == options);
    }

    void anUnsuitableBlurIsNamed() {
        const auto ofPicture = [](const Image& picture) {
            return failureOf([&] { std::ignore = Psf(std::array{picture}); });
        };
        VERIFY_CONTAINS(ofPicture(Image(9, 9)), "empty");
        VERIFY_CONTAINS(ofPicture(addNoise(drawn(40, 40, [](int, int) { return 100; }), 3)), "empty");
        VERIFY_CONTAINS(ofPicture(drawn(9, 9, [](int x, int) { return x == 3 ? NAN : 1; })), "not finite");
        VERIFY_CONTAINS(ofPicture(drawn(301, 3, [](int, int y) { return y % 2; })), "limit");
        const auto ofUse = [](const PsfChoice& psf) {
            return failureOf([&] { std::ignore = denoise(greyPhoto(32), {.psf = psf}); });
        };
        VERIFY_CONTAINS(ofUse(8.0), "larger than the picture");
        VERIFY_CONTAINS(ofUse(-1.0), "must be");
        VERIFY_CONTAINS(ofUse(Psf(1, 1, 3, 1, {1, 2, 1})), "no volume");
        VERIFY_CONTAINS(ofUse(Psf(1, 1, 1, 2, {1, 1})), "2 channels");
    }

    void aMosaicIsFoundInAnyPhaseAndComesBackExactly() {
        const Image photo = colourPhoto(120);
        for (const std::string_view cell : {"0112", "110112112110201021112110110112021201"}) {
            const int side = cell.size() == 4 ? 2 : 6;
            for (int shift = 0; shift < side * side; shift += side + 1 - side / 2) {
                const auto colourAt = [&](int x, int y) {
                    return cell[(y + shift / side) % side * side + (x + shift) % side] - '0';
                };
                const Image mosaic = drawn(120, 120, [&](int x, int y) {
                    return photo.at(x, y, colourAt(x, y)) * std::array{0.45, 1.0, 0.6}.at(colourAt(x, y));
                });
                const ColourFilters filters = colourFiltersOf(mosaic, side);
                const std::array colours = siteColours(asMat(mosaic, 0), filters, {});
                for (int site = 0; site < side * side; ++site) {
                    const auto [y, x] = std::div(site, side);
                    QCOMPARE(filters.colours[site] == filters.colours[0], colourAt(x, y) == colourAt(0, 0));
                    QCOMPARE(filters.colours[site] == 1, colourAt(x, y) == 1);
                    VERIFY_NEAR(colours.at(filters.colours[site])(y, x), mosaic.at(x, y), 1e-3);
                }
            }
        }
    }

    void aMosaicsGreensStayInStep() {
        const Image clean = asMosaic(addBlur(colourPhoto(160), 0.6));
        const Image result = denoise(addNoise(clean, 14), {.sigma = 14}).image;
        cv::Mat1f grid;
        cv::filter2D(asMat(result, 0) - asMat(clean, 0), grid, -1, cv::Matx22f(0, 1, -1, 0), {0, 0});
        cv::resize(grid, grid, {}, 0.5, 0.5, cv::INTER_NEAREST);
        QCOMPARE_LT(cv::norm(grid) / grid.rows, 1.35 * rootMeanSquare(result, clean)); // Sites apart give 1.5.
    }

    void aBlownSkyStaysUnderABlur() {
        Image noisy = addNoise(addBlur(greyPhoto(128), 1.5), 2);
        cv::Mat1b sky(128, 128, std::uint8_t{0});
        cv::circle(sky, {64, 0}, 30, 255, cv::FILLED);
        asMat(noisy, 0).setTo(300, sky);
        const Image result = denoise(noisy, {.method = Method::Fast, .psf = 1.5}).image;
        QCOMPARE(cv::countNonZero((asMat(result, 0) == 300) & sky), cv::countNonZero(sky));
    }

    void aBlurredMosaicIsSharpened() {
        const Image sharp = asMosaic(addBlur(colourPhoto(128), 0.5));
        Image noisy = addNoise(asMosaic(addBlur(addBlur(colourPhoto(128), 0.5), 1.5)), 2);
        noisy.info().mosaic = true;
        QCOMPARE_LT(rootMeanSquare(denoise(noisy, {.method = Method::Fast, .psf = 1.5}).image, sharp),
                    0.75 * rootMeanSquare(denoise(noisy, {.method = Method::Fast}).image, sharp));
    }
};

QTEST_GUILESS_MAIN(BlurTest)
#include "blur_test.moc"
