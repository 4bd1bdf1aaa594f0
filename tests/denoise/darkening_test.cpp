#include "core/image/planes.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

/// A camera's tone curve lowers the mean of its noise.
class DarkeningTest : public QObject {
    Q_OBJECT

    static constexpr int side = 224;
    static constexpr double gamma = 2.2;

    static double truthAt(int x) { return 70 + 60.0 * x / side; }

    /// `spoil` takes the true level, and correlated noise with a deviation of 1.
    static Image picture(const std::function<double(double, double)>& spoil) {
        std::vector<Image> colours;
        for (unsigned colour = 0; colour < 3; ++colour) {
            const Image grain = addNoise(Image(side, side), 2.48, colour + 1);
            cv::GaussianBlur(asMat(grain, 0), asMat(grain, 0), {}, 0.7);
            colours.push_back(drawn(side, side, [&](int x, int y) {
                return std::clamp(std::round(spoil(truthAt(x), grain.at(x, y))), 0.0, 255.0);
            }));
        }
        return merged(colours, {.peak = 255, .rgb = true});
    }

    static Image developed() {
        return picture([](double level, double noise) {
            const double light = std::pow(level / 255, gamma);
            return 255 * std::pow(std::max(0.0, light + 0.16 * std::sqrt(light) * noise), 1 / gamma);
        });
    }

    static double meanAfter(const Image& noisy, DenoiseOptions options = {}) {
        options.method = Method::Fast;
        return meanOf(denoise(noisy, options).image);
    }

private slots:
    void aDevelopedPictureGetsItsTrueLevelBack() {
        const Image noisy = developed();
        const double darkening = truthAt(side / 2) - meanOf(noisy);
        QCOMPARE_GT(darkening, 2.5);
        VERIFY_NEAR(meanAfter(noisy), truthAt(side / 2), darkening / 3);
        VERIFY_NEAR(meanAfter(noisy, {.keepFlux = true}), meanOf(noisy), 0.05);
        QVERIFY(sameBytes(denoise(noisy, {.strength = 0}).image, noisy));
    }

    void otherNoiseKeepsItsMean() {
        const Image even = picture([](double level, double noise) { return level + 20 * noise; });
        const Image skewed = picture([](double level, double noise) { return level * std::exp(0.18 * noise); });
        for (const Image& noisy : {even, skewed}) {
            VERIFY_NEAR(meanAfter(noisy), meanOf(noisy), 0.2);
        }
    }

    void aCaptionWithoutNoiseKeepsItsLevel() {
        const Image noisy = developed();
        for (int colour = 0; colour < 3; ++colour) {
            asMat(noisy, colour)({80, 80, 70, 70}) = 60;
        }
        const Image result = denoise(noisy, {.method = Method::Fast}).image;
        VERIFY_NEAR(meanOf(result.cropped({105, 105, 20, 20})), 60, 0.5);
        QCOMPARE_GT(meanOf(result), meanOf(noisy) + 1);
    }

    void aPartAgreesWithTheWhole() {
        const Pipeline pipeline(Frames(std::make_shared<const Image>(developed())), {.method = Method::Fast});
        const Region part{67, 45, 90, 78};
        QCOMPARE_LT(rootMeanSquare(pipeline.render(0, part).image, pipeline.render().image.cropped(part)), 0.5);
    }
};

QTEST_GUILESS_MAIN(DarkeningTest)
#include "darkening_test.moc"
