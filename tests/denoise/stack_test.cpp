#include "core/denoise/series.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/io/metadata/file_metadata.h"
#include "core/io/metadata/page_axes.h"
#include "core/noise/add_noise.h"
#include "core/support/parallel.h"
#include "core/workflow/denoise_file.h"
#include "core/workflow/frame_files.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QJsonArray>

#include <opencv2/imgproc.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

constexpr int frameCount = 9;
constexpr int middleFrame = frameCount / 2;
using MovingScene = std::function<Image(int frame)>;

Frames noisyStack(const MovingScene& scene) {
    return {frameCount, StackAxes({{AxisKind::Time, frameCount}}, frameCount),
            [scene](int page, const Progress&) { return addNoise(scene(page), 20, page); }};
}

DenoiseResult denoisedPage(const Frames& stack, int page, const DenoiseOptions& options = {}) {
    return Pipeline(stack, options).render(page);
}

double gainOver(const MovingScene& scene) {
    const Frames stack = noisyStack(scene);
    return psnr(scene(middleFrame), denoisedPage(stack, middleFrame).image) -
           psnr(scene(middleFrame), denoise(*stack.page(middleFrame), {.sigma = 20}).image);
}

std::string lettersOf(const std::string& description, int pages, int samples = 1) {
    std::vector<int> directories(pages);
    std::iota(directories.begin(), directories.end(), 0);
    const StackAxes axes = describedAxes({{270, textTag(description)}, {277, shortTag(samples)}}, "a.tif", directories)
                               .value_or(StackAxes());
    std::string letters;
    for (const auto& [kind, size] : axes.list()) {
        letters += size > 1 ? "TZC?"[static_cast<int>(kind)] + std::to_string(size) : "";
    }
    return letters;
}

} // namespace

class StackTest : public QObject {
    Q_OBJECT

    const Image photo_ = greyPhoto(200);
    const MovingScene still_ = [this](int) { return photo_.cropped({40, 40, 112, 112}); };

private slots:
    void aDarkPlainAreaServesABrightStack() {
        Image scene(96, 96, 1, {.sampleType = SampleType::Float, .peak = std::nullopt});
        for (int y = 0; y < scene.height(); ++y) {
            std::fill_n(&scene.at(48, y, 0), 48, 1e5F);
        }
        const Frames stack = noisyStack([&](int) { return scene; });
        VERIFY_NEAR(denoisedPage(stack, middleFrame, {.noiseRegion = Region(4, 4, 32, 64)}).sigma, 20, 2);
    }

    void neighboursHelpAndNeverHurt() {
        QCOMPARE_GT(gainOver(still_), 4.0);
        QCOMPARE_GT(gainOver([&](int t) { return photo_.cropped({20 + 4 * t, 70 - 3 * t, 112, 112}); }), 3.0);
        QCOMPARE_GT(gainOver([&](int) { return colourPhoto(); }), 3.0);
        const Image other = load(samplePath("brick.png"));
        QCOMPARE_GT(
            gainOver([&](int t) { return t == middleFrame ? still_(t) : other.cropped({37 * t, 41 * t, 112, 112}); }),
            -0.1);
    }

    void theGroundBesideAMovingThingIsHelped() {
        Image ground = addNoise(Image(112, 112, 1), 15, 99);
        const MovingScene scene = [&](int t) {
            Image frame = ground;
            asMat(frame, 0).colRange(0, 40 + 3 * std::abs(t - middleFrame)) = 150;
            return frame;
        };
        const Region beside{56, 0, 8, 112};
        const Region afar{96, 0, 8, 112};
        const Image result = denoisedPage(noisyStack(scene), middleFrame, {.sigma = 20}).image;
        const auto errorIn = [&](const Region& part) {
            return cv::norm(asMat(result, 0)(asRect(part)), asMat(ground, 0)(asRect(part)));
        };
        QCOMPARE_LT(errorIn(beside), 1.2 * errorIn(afar));
    }

    void aSeriesIsDenoisedLikeItsStack() {
        const Frames stack = noisyStack(still_);
        const Series series{.times = frameCount, .read = [&](int page) { return *stack.page(page); }};
        const DenoiseOptions options{.method = Method::Fast};
        std::vector<DenoiseResult> results;
        denoiseSeries(series, options, [&](int page, DenoiseResult result) {
            QCOMPARE(page, std::ssize(results));
            results.push_back(std::move(result));
        });
        QVERIFY(sameBytes(results.at(middleFrame).image, denoisedPage(stack, middleFrame, options).image));
        QVERIFY(estimateSeriesNoise(series) == results.back().model);
        VERIFY_CONTAINS(failureOf([] { std::ignore = estimateSeriesNoise({.times = 0}); }), "times");
    }

    void anEventStaysInItsFrame() {
        const auto spot = [](int x, int y) {
            return 70 * std::exp(-(std::pow(x % 28 - 14, 2) + std::pow(y % 28 - 14, 2)) / 12);
        };
        const Image scene = mapped(still_(0), [](double value) { return value / 2; });
        const Frames stack = noisyStack([&](int t) {
            return drawn(112, 112, [&](int x, int y) { return scene.at(x, y) + (t == middleFrame ? spot(x, y) : 0); });
        });
        const auto shareIn = [&](const Image& result) {
            return meanOf(
                       drawn(112, 112, [&](int x, int y) { return (result.at(x, y) - scene.at(x, y)) * spot(x, y); })) /
                   meanOf(drawn(112, 112, [&](int x, int y) { return spot(x, y) * spot(x, y); }));
        };
        QCOMPARE_GT(shareIn(denoisedPage(stack, middleFrame).image),
                    shareIn(denoise(*stack.page(middleFrame), {.sigma = 20}).image) - 0.05);
        QCOMPARE_LT(shareIn(denoisedPage(stack, middleFrame + 1).image), 0.05);
    }

    void eachChannelHasOneModelAndStaysApart() {
        const auto stackWith = [&](double other) {
            return Frames{12, StackAxes({{AxisKind::Channel, 2}, {AxisKind::Time, 6}}, 12),
                          [&, other](int page, const Progress&) {
                              return addNoise(still_(0), page % 2 == 0 ? 20 : other, page);
                          }};
        };
        const DenoiseResult first = denoisedPage(stackWith(4), 0);
        const DenoiseResult last = denoisedPage(stackWith(4), 10);
        QVERIFY(first.model == last.model && first.dictionary == last.dictionary);
        VERIFY_NEAR(denoisedPage(stackWith(4), 3).sigma, 4, 0.4);
        withThreads(1, [&] { QVERIFY(sameBytes(denoisedPage(stackWith(50), 0).image, first.image)); });
    }

    void differencesTellStillTextureFromNoise() {
        Image grain = addNoise(drawn(96, 96, [](int, int) { return 128; }), 50, 99);
        cv::GaussianBlur(asMat(grain, 0), asMat(grain, 0), {}, 0.6);
        VERIFY_NEAR(denoisedPage(noisyStack([&](int) { return grain; }), 0).sigma, 20, 2);
    }

    void pagesOfUnknownMeaningStayApart() {
        Frames stack = noisyStack(still_);
        const Image alone = denoise(*stack.page(2)).image;
        QVERIFY(sameBytes(denoisedPage(stack, 2, {.across = Across::None}).image, alone));
        const Image together = denoisedPage(stack, 2).image;
        stack = Frames(frameCount, {}, [named = stack](int page, const Progress&) { return *named.page(page); });
        QVERIFY(sameBytes(denoisedPage(stack, 2).image, alone));
        QVERIFY(sameBytes(denoisedPage(stack, 2, {.across = Across::Pages}).image, together));
    }

    void tinyAndFlatFramesSurvive() {
        for (const int side : {1, 8, 9, 17}) {
            const Image result =
                denoisedPage(noisyStack([&](int) { return drawn(side, 2 * side, [](int, int) { return 50; }); }), 3,
                             {.sigma = 20})
                    .image;
            QVERIFY(std::isfinite(meanOf(result)));
        }
    }

    void readsTheAxesOfEachDescription() {
        QCOMPARE(lettersOf("ImageJ=1\nimages=24\nchannels=2\nslices=3\nframes=4\n", 24), "C2Z3T4");
        QCOMPARE(lettersOf("ImageJ=1\nimages=24\n", 24), "");
        QCOMPARE(lettersOf(R"({"shape": [4, 2, 3, 9, 9], "axes": "TQCYX"})", 8, 3), "?2T4");
        QCOMPARE(
            lettersOf(R"(<OME><Image><Pixels DimensionOrder="XYTCZ" SizeT="5" SizeC="6" SizeZ="1"/></Image></OME>)", 10,
                      3),
            "T5C2");
    }

    void axesThatDoNotFitGetAWarning() {
        const QTemporaryDir folder;
        QByteArray cube;
        for (const char* card : {"SIMPLE  = T", "BITPIX  = 8", "NAXIS   = 3", "NAXIS1  = 8", "NAXIS2  = 8",
                                 "NAXIS3  = 4", "CTYPE3  = 'TIME'", "END"}) {
            cube += QByteArray(card).leftJustified(80);
        }
        Warnings warnings;
        const std::string fits = storeBytes(cube.leftJustified(5760), folder.filePath("a.fits")).toStdString();
        QVERIFY(openFrames(fits, warnings).axes() == StackAxes({{AxisKind::Time, 4}}, 4) && warnings.empty());

        const std::string claim = "ImageJ=1\nframes=3\n";
        ImageWriter writer(folder.filePath("a.tif").toStdString(), 2);
        Image page = addNoise(still_(0), 20);
        page.info().metadata = std::make_shared<FileMetadata>(FileMetadata{.tags = {{270, textTag(claim)}}});
        writer.write(page);
        writer.write(addNoise(still_(0), 20, 1));
        writer.commit();
        VERIFY_CONTAINS(runCli(folder.path(), {"denoise", "a.tif", "-o", "b.tif", "--across", "pages"}).err,
                        "do not fit");
        QVERIFY(sameBytes(load(folder.filePath("b.tif")), denoise(page).image));
    }

    void numberedFilesAreFrames() {
        const std::vector<std::filesystem::path> names{"t10_c1.tif", "t9_c1.tif",  "t8_c1.tif", "t8_c2.tif",
                                                       "t9_c2.tif",  "t10_c2.tif", "x.tif"};
        QVERIFY(numberedSequences(names) == std::vector<std::vector<std::size_t>>({{2, 1, 0}, {3, 4, 5}, {6}}));
        const QTemporaryDir folder;
        const Frames stack = noisyStack(still_);
        for (int frame = 0; frame < frameCount; ++frame) {
            store(*stack.page(frame), folder.filePath(QString("f%1.tif").arg(frame + 7)));
        }
        QCOMPARE(runCli(folder.path(), {"denoise", ".", "-o", "out", "--across", "pages"}).status, 0);
        QVERIFY(sameBytes(load(folder.filePath("out/f10.tif")), denoisedPage(stack, 3).image));
        VERIFY_CONTAINS(runCli(folder.path(), {"denoise", ".", "-o", ".", "--across", "pages", "--overwrite"}).err,
                        "cannot be replaced");
    }
};

QTEST_GUILESS_MAIN(StackTest)
#include "stack_test.moc"
