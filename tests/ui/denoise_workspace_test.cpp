#include "core/image/quality.h"
#include "core/io/image_pages.h"
#include "core/io/metadata/file_metadata.h"
#include "core/noise/add_noise.h"
#include "tests/support/window_driver.h"
#include "ui/views/plot_view.h"
#include "ui/workspaces/denoise/denoise_workspace.h"

#include <QApplication>
#include <QColorSpace>
#include <QTreeView>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

namespace {

const Denoiser& denoiserOf(const WindowDriver& user) {
    return user.window->findChild<DenoiseWorkspace*>()->denoiser();
}

/// The colour on the screen at the middle of a stored pixel.
QColor shownAt(ImageView& view, QPointF pixel) {
    const QPointF position = view.toWidget().map(pixel + QPointF(0.5, 0.5)) * view.devicePixelRatioF();
    return view.grab().toImage().pixelColor(qFloor(position.x()), qFloor(position.y()));
}

} // namespace

/// Runs at a scale factor of 1.5.
class DenoiseWorkspaceTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { qputenv("QT_SCALE_FACTOR", "1.5"); }

private slots:
    void openLookSave() {
        const WindowDriver user;
        user.switchTo("Denoise");
        const Image noisy = addNoise(greyPhoto(), 20);
        user.open(noisy);
        VERIFY_CONTAINS(user.find<QLabel>("noiseFound").text(), "White noise, σ\u00a0=\u00a02");
        user.click("save");
        user.answerDialog(user.path("saved.tif"));
        user.waitUntilIdle();
        QVERIFY(sameBytes(load(user.path("saved.tif")), denoise(noisy).image));

        user.choose("method", "Sparse");
        user.choose("noiseSource", "White, with given σ");
        user.type("sigma", "12");
        user.type("strength", "1.5");
        user.trigger("saveImage"); // Before the view has caught up.
        user.answerDialog(user.path("early.tif"));
        user.waitUntilIdle();
        QVERIFY(sameBytes(load(user.path("early.tif")),
                          denoise(noisy, {.method = Method::Sparse, .sigma = 12, .strength = 1.5}).image));
    }

    void splitFlickerAndRemoved() {
        const WindowDriver user;
        user.switchTo("Denoise");
        Image noisy = addNoise(drawn(64, 64, [](int, int) { return 100; }), 20);
        noisy.at(10, 32) = noisy.at(54, 32) = 140;
        user.open(noisy);
        auto& view = user.find<SplitView>("splitView");
        QCOMPARE(shownAt(view, {10, 32}).red(), 140);
        VERIFY_NEAR(shownAt(view, {54, 32}).red(), 100, 10);
        QTest::keyPress(&view, Qt::Key_Space);
        QCOMPARE(shownAt(view, {54, 32}).red(), 140);
        QTest::keyRelease(&view, Qt::Key_Space);

        QTest::mousePress(&view, Qt::LeftButton, {}, QPoint(qRound(view.boundary()), 100));
        QTest::mouseMove(&view, QPoint(20, 100));
        QTest::mouseRelease(&view, Qt::LeftButton, {}, QPoint(20, 100));
        VERIFY_NEAR(shownAt(view, {10, 32}).red(), 100, 10);
        user.click("removedMode");
        QCOMPARE_GT(shownAt(view, {10, 32}).red(), 190);
    }

    void aLargeImageIsPreviewedWhereTheUserLooks() {
        const WindowDriver user;
        user.open(addNoise(drawn(1900, 700, [](int x, int y) { return 60 + (x / 37 + y / 23) % 2 * 90; }), 20));
        user.trigger("actualSize");
        user.switchTo("Denoise");
        const Denoiser& denoiser = denoiserOf(user);
        user.waitUntil([&] { return denoiser.preview().denoised != nullptr; });
        VERIFY_CONTAINS(user.find<SplitView>("splitView").accessibleName(), "preview by Fast");
        user.waitUntil([&] { return denoiser.preview().options.method == Method::Balanced; });
        const Denoiser::Result preview = denoiser.preview();
        user.waitUntilIdle();
        const Image& part = preview.denoised->image();
        QCOMPARE_LT(part.width(), 1900);
        const Region region{preview.origin.x(), preview.origin.y(), part.width(), part.height()};
        QCOMPARE_GT(psnr(denoiser.whole().denoised->image().cropped(region), part, 255), 55.0);
    }

    void panningDenoisesOnlyWhatComesIntoView() {
        const WindowDriver user;
        user.open(addNoise(drawn(1900, 700, [](int x, int y) { return 60 + (x / 37 + y / 23) % 2 * 90; }), 20));
        Denoiser denoiser(user.window->shell().document);
        user.window->shell().document.edits().change({{.method = Method::Fast, .sigma = 20}});
        // With the whole picture held up, the previews do not depend on which is quicker.
        connect(&denoiser.previewJobs(), &JobRunner::finished, &denoiser, [&] {
            denoiser.wholeJobs().start([&](const Job& job) {
                for (const Progress progress = job.progress({});; QThread::msleep(5)) {
                    progress.throwIfStopped();
                }
            });
        });
        denoiser.setVisibleRegion({100, 100, 300, 200});
        denoiser.setActive(true);
        for (const QRect& view : {QRect(100, 100, 300, 200), {250, 100, 300, 200}, {180, 120, 300, 150}}) {
            denoiser.setVisibleRegion(view);
            user.waitUntil([&] { return denoiser.preview().bounds() == view && !denoiser.previewJobs().busy(); });
            const Image direct =
                denoiser.pipeline().render(0, Region{view.x(), view.y(), view.width(), view.height()}).image;
            QCOMPARE_GT(psnr(direct, denoiser.preview().denoised->image(), 255), 50.0);
        }
        QCOMPARE(denoiser.tiles().size(), 2U);
        QCOMPARE(denoiser.tiles().back().bounds(), QRect(400, 100, 150, 200));
    }

    void aViewMaySettleBeforeAnyPictureIsOpen() {
        Document document;
        Denoiser denoiser(document);
        denoiser.setActive(true);
        denoiser.setVisibleRegion({0, 0, 300, 200});
        QTest::qWait(300);
        QVERIFY(!denoiser.previewJobs().busy());
    }

    void aSliderIsAnsweredByASketchThatIsNearerToTheResult() {
        const WindowDriver user;
        user.open(addNoise(colourPhoto(), 20));
        user.switchTo("Denoise");
        const auto& view = user.find<SplitView>("splitView");
        const auto shown = [&] { return view.layers().back().render({96, 96}, {}); };
        const auto distance = [](const QImage& one, const QImage& other) {
            return std::sqrt(std::transform_reduce(one.constBits(), one.constBits() + one.sizeInBytes(),
                                                   other.constBits(), 0.0, std::plus{},
                                                   [](int a, int b) { return (a - b) * (a - b); }));
        };
        for (const auto& [slider, value, mostLeft] : {std::tuple("strength", "0.6", 0.5),
                                                      {"strength", "1", 0.7},
                                                      {"keep-grain", "0.5", 0.3},
                                                      {"colour-strength", "0.5", 0.5},
                                                      {"shadow-strength", "0.2", 0.8},
                                                      {"fine-strength", "0.5", 0.8}}) {
            user.waitUntilIdle();
            const QImage before = shown();
            user.type(slider, value);
            VERIFY_CONTAINS(view.accessibleName(), "sketch");
            const QImage sketch = shown();
            user.waitUntilIdle();
            QVERIFY(!view.accessibleName().contains("sketch"));
            QCOMPARE_LT(distance(sketch, shown()), mostLeft * distance(before, shown()));
        }
        user.click("keep-flux");
        QVERIFY(!view.layers().back().sketch);
    }

    void twelveBitStacksAreVisibleAndSavedWhole() {
        const WindowDriver user;
        ImageWriter writer(user.path("stack.tif").toStdString(), 3);
        for (int page = 0; page < 3; ++page) {
            Image image =
                addNoise(drawn(48, 48, [page](int x, int) { return x < 24 ? 300 : 3000 + 400 * page; }), 40, page);
            image.info() = {.sampleType = SampleType::UInt16, .peak = 65535};
            writer.write(image);
        }
        writer.commit();
        user.switchTo("Denoise");
        user.window->open(user.path("stack.tif"));
        user.waitUntilIdle();
        QCOMPARE_GT(shownAt(user.find<SplitView>("splitView"), {40, 24}).red(), 220);
        user.find<QSlider>("pageSlider").setValue(2);
        user.waitUntilIdle();
        VERIFY_NEAR(denoiserOf(user).whole().denoised->image().at(40, 24), 3800, 30);
        user.click("save");
        user.answerDialog(user.path("saved.tif"));
        user.waitUntilIdle();
        VERIFY_NEAR(load(user.path("saved.tif"), 1).at(40, 24), 3400, 30);
    }

    void aVolumeTakesItsContrastFromTheMiddleToo() {
        const WindowDriver user;
        ImageWriter writer(user.path("volume.tif").toStdString(), 3);
        for (const int brightness : {2, 30, 2}) {
            Image image = drawn(32, 32, [brightness](int x, int) { return x < 16 ? 0 : brightness; });
            image.info().metadata =
                std::make_shared<FileMetadata>(FileMetadata{.tags = {{270, textTag("ImageJ=1\nslices=3\n")}}});
            writer.write(image);
        }
        writer.commit();
        user.window->open(user.path("volume.tif"));
        user.waitUntilIdle();
        QCOMPARE(user.window->shell().document.displayRanges().at(0).white, 30);
    }

    void aHyperstackHasSlidersACompositeAndATrace() {
        const WindowDriver user;
        ImageWriter writer(user.path("film.tif").toStdString(), 12);
        for (int page = 0; page < 12; ++page) {
            Image image = addNoise(
                mapped(greyPhoto(48), [page](double value) { return page % 2 == 0 ? value : 20 * page; }), 10, page);
            image.info().metadata = std::make_shared<FileMetadata>(
                FileMetadata{.tags = {{270, textTag("ImageJ=1\nchannels=2\nframes=6\n")}}});
            writer.write(image);
        }
        writer.commit();
        user.switchTo("Denoise");
        user.window->open(user.path("film.tif"));
        user.waitUntilIdle();
        const Document& document = user.window->shell().document;
        user.click("playStack");
        user.waitUntil([&] { return document.source().page == 4; });
        user.click("playStack");
        user.waitUntilIdle();
        const int page = document.source().page;
        user.click("composite");
        user.waitUntilIdle();
        const Image shown = denoiserOf(user).whole().denoised->image();
        QCOMPARE(shown.channels(), 2);
        QCOMPARE(shownAt(user.find<SplitView>("splitView"), {40, 24}).blue(), 0);

        auto& view = user.find<SplitView>("splitView");
        QTest::mouseMove(user.window->windowHandle(),
                         view.mapTo(user.window.get(), view.toWidget().map(QPointF(40.5, 24.5)).toPoint()));
        const std::vector<Curve>& curves = user.find<PlotView>("tracePlot").plot().curves;
        user.waitUntil([&] { return curves.size() == 2 && curves[1].values.size() == 6; });
        VERIFY_NEAR(curves[1].values[page / 2], shown.at(40, 24), 0.01);

        user.click("save");
        user.answerDialog(user.path("saved.tif"));
        user.waitUntilIdle();
        QVERIFY(std::ranges::equal(load(user.path("saved.tif"), page + 1).plane(0), shown.plane(1)));

        user.switchTo("Explore");
        user.click("spaceTime");
        user.click("run");
        user.waitUntilIdle();
        QCOMPARE(user.runs().at(0).record.history.latest().dictionary.dimension(), 5 * 64);
        QVERIFY(user.runs()[0].result);

        user.save("saveStudy", "composite.patchlab");
        user.window->open(user.path("composite.patchlab"));
        user.waitUntilIdle();
        QCOMPARE(user.message(), "");
        QCOMPARE(document.source().pages.size(), 2);
    }

    void hotPixelsAndBrushedScratchesAreMended() {
        const WindowDriver user;
        Image image =
            addNoise(drawn(96, 96, [](int x, int y) { return x / 2 == 10 && y > 30 && y < 60 ? 160 : 100; }), 3);
        image.at(70, 70) = 255;
        user.switchTo("Denoise");
        user.open(image);
        const auto shown = [&](int x, int y) { return denoiserOf(user).whole().denoised->image().at(x, y); };
        QCOMPARE(user.find<QCheckBox>("showHotPixels").text(), "Show the 1 found");
        QCOMPARE(shown(70, 70), 255);
        user.click("hot-pixels");
        user.click("denoiseBrush");
        auto& view = user.find<SplitView>("splitView");
        QTest::mousePress(&view, Qt::LeftButton, {}, view.toWidget().map(QPoint(20, 28)));
        QTest::mouseMove(&view, view.toWidget().map(QPoint(20, 62)));
        QTest::mouseRelease(&view, Qt::LeftButton, {}, view.toWidget().map(QPoint(20, 62)));
        user.waitUntilIdle();
        VERIFY_NEAR(shown(70, 70), 100, 5);
        VERIFY_NEAR(shown(20, 45), 100, 5);
        user.click("undo");
        user.waitUntilIdle();
        VERIFY_NEAR(shown(20, 45), 160, 5);
        VERIFY_NEAR(shown(70, 70), 100, 5);
        user.click("undo"); // Strokes and settings have one history.
        user.waitUntilIdle();
        QCOMPARE(shown(70, 70), 255);
        QVERIFY(!user.find<QToolButton>("undo").isEnabled());
    }

    void orientationAndProfileAreAppliedOnScreen() {
        const WindowDriver user;
        Image image =
            mapped(Image(60, 20, 3, {.sampleType = SampleType::UInt8, .peak = 255, .rgb = true, .orientation = 6}),
                   [](double) { return 55; });
        const QByteArray linear = QColorSpace(QColorSpace::SRgbLinear).iccProfile();
        image.info().iccProfile.assign(linear.begin(), linear.end());
        user.open(image, "turned.jpg");
        auto& view = user.find<ImageView>("originalView");
        VERIFY_NEAR(shownAt(view, {30, 10}).green(), 128, 2);
        const QLineF firstRow = view.toWidget().map(QLineF(0, 0, 60, 0));
        QVERIFY(firstRow.dy() > 0 && firstRow.x1() > view.width() / 2.0); // It runs down the right side.
    }

    void aCheckerboardIsCrispAtFullSize() {
        const WindowDriver user;
        user.open(drawn(101, 101, [](int x, int y) { return (x + y) % 2 * 255; }));
        user.trigger("actualSize");
        auto& view = user.find<ImageView>("originalView");
        QCOMPARE(view.devicePixelRatioF(), 1.5);
        const QImage screen = user.window->grab().toImage();
        const QPoint middle = view.mapTo(user.window.get(), view.rect().center()) * 1.5;
        for (int offset = -40; offset < 40; ++offset) {
            const QPoint pixel = middle + QPoint(offset, offset / 2);
            QCOMPARE(std::abs(qRed(screen.pixel(pixel)) - qRed(screen.pixel(pixel + QPoint(1, 0)))), 255);
        }
    }

    void theBatchQueueShowsEachFilesFate() {
        const WindowDriver user;
        QDir(user.folder.path()).mkdir("out");
        const QString good = store(addNoise(greyPhoto(64), 20), user.path("=1+1<b>.png"));
        user.drop({good, storeBytes("text", user.path("broken.png"))});
        user.click("startBatch");
        user.answerDialog(user.path("out"));
        user.waitUntilIdle();
        const QAbstractItemModel& table = *user.find<QTreeView>("batchTable").model();
        QCOMPARE(table.index(0, 0).data(), "=1+1<b>.png");
        QCOMPARE(table.index(0, 1).data(), "Done");
        QCOMPARE(table.index(1, 1).data(), "Failed");
        QVERIFY(!table.index(0, 0).data(Qt::ToolTipRole).toString().contains("<b>"));
        QCOMPARE(user.find<QLabel>("imageName").textFormat(), Qt::PlainText);
        QCOMPARE(user.find<QLabel>("batchSummary").text(), "1 done, 0 skipped, 1 failed");
        QCOMPARE_GT(psnr(greyPhoto(64), load(user.path("out/=1+1<b>.png"))), 27.0);
    }
};

QTEST_MAIN(DenoiseWorkspaceTest)
#include "denoise_workspace_test.moc"
