#include "core/image/mask_editing.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

using namespace patchlab;
using namespace patchlab::fixtures;

class LocalStrengthTest : public QObject {
    Q_OBJECT

    static DenoiseOptions withMap(const Image& image, const std::function<double(int, int)>& level) {
        return {.strengthMap = strengthMapFrom(drawn(image.width(), image.height(), level), image)};
    }

private slots:
    void blackLeavesAPixelAsItCameAndWhiteDenoisesItInFull() {
        Image mosaic = addNoise(asMosaic(colourPhoto(128)), 12);
        mosaic.info().mosaic = true;
        Image striped = addNoise(greyPhoto(128), 12);
        for (int y = 0; y < striped.height(); ++y) {
            striped.at(20, y) += 40;
        }
        for (const Image& noisy : {striped, addNoise(colourPhoto(128), 12), mosaic, throughJpeg(striped, 70)}) {
            DenoiseOptions options = withMap(noisy, [](int x, int) { return x < 63 ? 0 : 255; });
            options.stripes = sameBytes(noisy, striped) ? Stripes::Columns : Stripes::Auto;
            const Image local = denoise(noisy, options).image;
            options.strengthMap = {};
            const Image whole = denoise(noisy, options).image;
            const Region spared{0, 0, 63, 128};
            const Region rim{63, 0, 4, 128};
            QCOMPARE_LE(largestDifference(local.cropped(spared), noisy.cropped(spared)),
                        1e-5); // Stripes are added back.
            QCOMPARE_LT(rootMeanSquare(local.cropped(rim), whole.cropped(rim)),
                        0.1 * rootMeanSquare(noisy.cropped(rim), whole.cropped(rim)));
        }
    }

    void greyScalesTheStrength() {
        const Image noisy = addNoise(colourPhoto(), 15);
        for (const double level : {102.0, 204.0}) {
            const Image even = denoise(noisy, {.strength = level / 255}).image;
            const Image mapped = denoise(noisy, withMap(noisy, [=](int, int) { return level; })).image;
            QCOMPARE_LT(rootMeanSquare(mapped, even), 0.1 * rootMeanSquare(noisy, even));
        }
    }

    void aRegionAgreesWithTheWhole() {
        const auto noisy = std::make_shared<const Image>(addNoise(greyPhoto(256), 15));
        DenoiseOptions options = withMap(*noisy, [](int x, int y) { return (x + 2 * y) % 256; });
        options.keepGrain = 0.5;
        options.mask = painted(Mask(), *noisy, std::array{std::pair(100, 100), std::pair(200, 160)}, 9);
        const Pipeline pipeline{Frames(noisy), options};
        const Region part{121, 103, 90, 70};
        QCOMPARE_LT(rootMeanSquare(pipeline.render(0, part).image, pipeline.render().image.cropped(part)), 0.2);
    }

    void aMapIsReadAsPeopleSaveIt() {
        const Image image = greyPhoto(16);
        const Image plain = drawn(16, 16, [](int x, int) { return x < 8 ? 0 : 255; });
        const StrengthMap expected = strengthMapFrom(plain, image);
        const Image black = drawn(16, 16, [](int, int) { return 0; });
        const Image white = mapped(black, [](double) { return 255; });
        const Image opposite = mapped(plain, [](double value) { return 255 - value; });
        const ImageInfo layer{.sampleType = SampleType::UInt8, .peak = 255, .alpha = true};
        Image turned = opposite;
        turned.info().orientation = 3;
        for (const Image& picture :
             {rescaled(plain, 257), rescaled(plain, 1.0 / 255), mapped(plain, [](double value) { return value / 255; }),
              merged(std::array{plain, plain, plain}, {.sampleType = SampleType::UInt8, .peak = 255, .rgb = true}),
              merged(std::array{white, plain}, layer), merged(std::array{black, opposite}, layer), turned}) {
            QVERIFY(strengthMapFrom(picture, image) == expected);
        }
        VERIFY_CONTAINS(failureOf([&] { std::ignore = strengthMapFrom(greyPhoto(8), image); }), "map's size is 8×8");
        VERIFY_CONTAINS(
            failureOf([&] { std::ignore = denoise(addNoise(greyPhoto(64), 9), {.strengthMap = expected}); }),
            "map's size is 16×16");
        Image floats = plain;
        floats.info() = {};
        VERIFY_CONTAINS(failureOf([&] { std::ignore = strengthMapFrom(floats, image); }), "from 0 to 1");
    }

    void grainCoversFilledAreasLikeTheRest() {
        const Image sky = drawn(160, 160, [](int, int) { return 120; });
        for (const Image& noisy : {addNoise(sky, 10), withGrain(sky, 10, 0.8)}) {
            const Mask mask = painted(Mask(), sky, std::array{std::pair(20, 40), std::pair(140, 40)}, 25);
            const Image result = denoise(noisy, {.keepGrain = 0.7, .mask = mask}).image;
            const auto grainAt = [&](int y) {
                return rootMeanSquare(result.cropped({20, y, 120, 16}), sky.cropped({20, y, 120, 16}));
            };
            VERIFY_NEAR(grainAt(32) / grainAt(110), 1, 0.2);
        }
    }
};

QTEST_MAIN(LocalStrengthTest)
#include "local_strength_test.moc"
