#include "core/image/mask_editing.h"
#include "core/image/quality.h"
#include "core/io/metadata/file_metadata.h"
#include "core/noise/add_noise.h"
#include "core/support/random.h"
#include "tests/support/spoiling.h"
#include "tests/ui/denoise_fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QMenu>
#include <QSettings>
#include <QSignalSpy>
#include <QTreeView>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

class DenoiseToolsTest : public DenoiseFixture {
    Q_OBJECT

    const std::vector<Curve>& curves() const { return user_->find<PlotView>("readoutPlot").plot().curves; }

    void drag(QPoint from, QPoint to) const { user_->drag("splitView", from, to); }

private slots:
    void init() { openShot(); }
    void cleanup() { user_.reset(); }

    void eachWayToSharpenShowsItsBlur() {
        Image sky =
            addNoise(drawn(96, 96,
                           [](int x, int y) {
                               return 20 + 200 * std::exp(-(std::pow(x % 32 - 16, 2) + std::pow(y % 32 - 16, 2)) / 8);
                           }),
                     1);
        user_->open(sky, "sky.tif");
        const auto widthFound = [&] {
            user_->waitUntilIdle();
            return denoiser().findings()->psf.deviation();
        };
        user_->choose("sharpen", "Auto");
        VERIFY_NEAR(widthFound(), 1.57, 0.1);
        VERIFY_CONTAINS(user_->find<QLabel>("blurFound").text(), "1.6 pixels");
        QVERIFY(user_->find<QLabel>("blurPicture").isVisible());
        user_->choose("sharpen", "Given width");
        user_->type("blurWidth", "1.2");
        VERIFY_NEAR(widthFound(), 1.2, 0.01);
        user_->choose("sharpen", "From a star…");
        user_->clickPixel("splitView", {78, 50});
        VERIFY_NEAR(widthFound(), 1.57, 0.1);
        user_->save("exportBlur", "point.tif");
        user_->choose("sharpen", "From a file…");
        answer("point.tif");
        VERIFY_NEAR(widthFound(), 1.57, 0.1);
        verifyTheCommandRepeatsSaving("sharp.tif");
        user_->choose("sharpen", "Off");
        QCOMPARE(widthFound(), 0);
    }

    void theCommandRepeatsEverySetting() {
        user_->find<QSlider>("strengthSlider").setValue(17);
        user_->type("colour-strength", "2");
        user_->type("keep-grain", "0.25");
        user_->click("advanced");
        user_->choose("channels", "Colours");
        user_->choose("type", "16-bit");
        user_->choose("noiseSource", "In a plain area…");
        drag({40, 35}, {4, 6});
        QVERIFY(denoiser().options().noiseRegion == Region(4, 6, 37, 30));
        QCOMPARE(denoiser().options().strength, 0.85);
        verifyTheCommandRepeatsSaving("area.tif");
        QCOMPARE(view().marker(), QRect(4, 6, 37, 30));
        QCOMPARE(load(user_->path("area.tif")).info().sampleType, SampleType::UInt16);

        user_->click("readoutsToggle");
        user_->click("saveProfile");
        answer("noise.json");
        user_->choose("noiseSource", "Camera's constants");
        user_->type("gain", "0.5");
        user_->type("offset", "20");
        user_->type("readNoise", "3");
        QVERIFY(denoiser().options().camera == CameraNoise(0.5, 20, 3));
        verifyTheCommandRepeatsSaving("camera.tif");
        QVERIFY(view().marker().isEmpty());
        user_->choose("noiseSource", "From a profile…");
        answer("noise.json");
        QVERIFY(denoiser().options().noiseProfile);
        verifyTheCommandRepeatsSaving("profile.tif");
    }

    void theCommandRepeatsAJpegAndAStack() {
        user_->click("advanced");
        user_->find<QLineEdit>("suffix").setText("-clean");
        user_->open(roundedToEightBits(addNoise(colourPhoto(64), 10)), "shot.jpg");
        verifyTheCommandRepeatsSaving("fine.jpg");
        user_->type("quality", "40");
        verifyTheCommandRepeatsSaving("coarse.jpg");
        QCOMPARE_LT(bytesOf(user_->path("coarse.jpg")).size(), bytesOf(user_->path("fine.jpg")).size());

        user_->window->open(storeFilm(greyPhoto(48), 3, user_->path("film.tif")));
        user_->waitUntilIdle();
        const double alone = psnr(greyPhoto(48), denoiser().whole().denoised->image());
        user_->choose("across", "Help each other");
        verifyTheCommandRepeatsSaving("together.tif");
        QCOMPARE_GT(psnr(greyPhoto(48), denoiser().whole().denoised->image()), alone + 1);
    }

    void theViewSavingTheBatchAndTheCommandAgree() {
        Random random(0, Stream::Start);
        const auto any = [&]<typename T>(std::initializer_list<T> values) {
            return values.begin()[random.below(std::ssize(values))];
        };
        Document& document = user_->window->shell().document;
        user_->click("batchToggle");
        for (int round = 0; round < 10; ++round) {
            const QString name = QString("case%1").arg(round);
            const Image scene = any({greyPhoto(any({9, 33, 48})), colourPhoto(any({24, 41}))});
            const int pages = any({1, 3});
            user_->window->open(storeFilm(scene, pages, user_->path(name + ".tif")));
            user_->waitUntilIdle();
            const Settings settings{{.method = any({Method::Sparse, Method::Fast, Method::Balanced}),
                                     .sigma = any({std::optional<double>(), {15.0}}),
                                     .strength = any({0.0, 0.7, 1.0}),
                                     .keepGrain = any({0.0, 0.3}),
                                     .across = any({Across::Auto, Across::Pages}),
                                     .mask = round % 2 == 0 ? Mask() : erasedAtRandom({}, scene, 0.05, round),
                                     .hotPixels = any({false, true})}};
            document.edits().change(settings);
            store(pictureOf(settings.denoise.mask, scene), user_->path(name + "-mask.png"));
            verifyTheCommandRepeatsSaving(name + "-saved.tif");
            QVERIFY(sameBytes(load(user_->path(name + "-saved.tif")), denoiser().whole().denoised->image()));
            user_->click("clearBatch");
            user_->window->findChild<BatchPanel*>()->queue().add({user_->path(name + ".tif")});
            QDir(user_->folder.path()).mkdir("batch");
            user_->click("startBatch");
            answer("batch");
            QVERIFY(bytesOf(user_->path("batch/" + name + ".tif")) == bytesOf(user_->path(name + "-saved.tif")));
            document.edits().change({});
        }
    }

    void looksOfTheFirstReleaseOpen() {
        QSettings().setValue(
            "looks", QSettings(PATCHLAB_SOURCE "/tests/ui/looks-1.0.conf", QSettings::IniFormat).value("looks"));
        user_->chooseFrom("looks", "Stains");
        const DenoiseOptions expected{.method = Method::Fast,
                                      .strength = 0.85,
                                      .colourStrength = 2,
                                      .keepGrain = 0.25,
                                      .channels = Channels::Separate,
                                      .hotPixels = true};
        QVERIFY(denoiser().options() == expected);
        user_->chooseFrom("looks", "Plain");
        QVERIFY(denoiser().options() == DenoiseOptions());
    }

    void aMaskIsLoadedSavedAndCleared() {
        const Document& document = user_->window->shell().document;
        store(drawn(64, 64, [](int x, int) { return x == 30 ? 255 : 0; }), user_->path("line.png"));
        user_->chooseFrom("denoiseMaskMenu", "Load…");
        answer("line.png");
        QCOMPARE(document.input().mask.missingCount(), 64);
        user_->chooseFrom("denoiseMaskMenu", "Save…");
        answer("again.png");
        QVERIFY(sameBytes(load(user_->path("again.png")), load(user_->path("line.png"))));
        user_->chooseFrom("denoiseMaskMenu", "Clear");
        user_->waitUntilIdle();
        QVERIFY(!document.input().mask.any());
    }

    void looksAreUndoneKeptAndCompared() {
        const Picture first = denoiser().whole().denoised;
        user_->click("holdAsA");
        user_->type("strength", "0.5");
        QVERIFY(denoiser().findings()); // Nothing is measured again.
        user_->waitUntilIdle();
        QVERIFY(view().layers()[0].picture == first && view().layers()[1].picture != first);
        QTest::keyPress(&user_->find<QWidget>("strength"), Qt::Key_Space);
        QCOMPARE(view().boundary(), view().width());
        QTest::keyRelease(&user_->find<QWidget>("strength"), Qt::Key_Space);
        QCOMPARE_LT(view().boundary(), view().width());

        user_->chooseFrom("looks", "Keep this look…");
        auto* dialog = user_->window->findChild<QInputDialog*>();
        dialog->setTextValue("a/b & c");
        dialog->accept();
        user_->click("undo");
        QCOMPARE(denoiser().options().strength, 1);
        user_->click("redo");
        QCOMPARE(denoiser().options().strength, 0.5);
        user_->chooseFrom("looks", "Defaults");
        QCOMPARE(denoiser().options().strength, 1);
        user_->chooseFrom("looks", "a/b && c");
        QCOMPARE(denoiser().options().strength, 0.5);
    }

    void plotsAndContrast() {
        user_->click("readoutsToggle");
        VERIFY_NEAR(curves().at(2).values.at(25), 10, 1.5);
        QCOMPARE(curves().at(2).dots.last().y(), denoiser().findings()->model.channels[2].curve.back().sigma);
        user_->choose("readout", "Noise spectrum");
        VERIFY_NEAR(curves().at(0).values.back(), 1, 0.2);
        user_->choose("readout", "Noise by place and direction");
        VERIFY_CONTAINS(user_->find<TilesView>("noiseMaps").tiles().at(0).label, "the same everywhere");
        user_->choose("readout", "Stripes");
        QVERIFY(curves().empty());
        user_->choose("stripes", "Columns");
        user_->waitUntilIdle();
        QTRY_COMPARE(curves().size(), 1);
        QCOMPARE(curves().at(0).values.size(), 64);
        user_->choose("stripes", "Automatic");
        user_->waitUntilIdle();
        user_->choose("readout", "Histogram");
        QCOMPARE_GT(std::ranges::max(curves().at(1).values), std::ranges::max(curves().at(0).values));
        user_->type("blackPoint", "50");
        QCOMPARE(view().layers()[1].ranges[0].black, 50);
        user_->click("autoContrast");
        QCOMPARE_LT(view().layers()[1].ranges[0].white, 200);
        user_->choose("readout", "Along a line");
        user_->click("drawLine");
        drag({10, 20}, {50, 20});
        const Image& after = denoiser().whole().denoised->image();
        VERIFY_NEAR(curves().at(1).values.at(40), (after.at(50, 20, 0) + after.at(50, 20, 1) + after.at(50, 20, 2)) / 3,
                    1e-3);

        const QSignalSpy readouts(&view(), &ImageView::pointedAt);
        user_->trigger("actualSize");
        drag({8, 8}, {9, 9});
        user_->trigger("zoomIn");
        VERIFY_CONTAINS(readouts.last().first().toString(), "zoom 200%");
    }

    void partsAreExported() {
        const Denoiser::Result result = denoiser().whole();
        user_->trigger("exportCrop");
        drag({8, 10}, {27, 19});
        answer("crop.tif");
        QVERIFY(load(user_->path("crop.tif")).bounds() == Region(0, 0, 20, 10));
        VERIFY_NEAR(load(user_->path("crop.tif")).at(0, 0), result.denoised->image().at(8, 10), 0.5);
        user_->trigger("exportPage");
        answer("page.png");
        QCOMPARE(load(user_->path("page.png")).width(), 64);
        user_->trigger("exportRemoved");
        answer("removed.tif");
        QCOMPARE(load(user_->path("removed.tif")).at(5, 5),
                 result.noisy->image().at(5, 5) - result.denoised->image().at(5, 5));
        user_->trigger("copyPicture");
        VERIFY_NEAR(QApplication::clipboard()->image().pixelColor(5, 5).red(), result.denoised->image().at(5, 5), 1);
    }

    void theAuditAndTheApertureAreShown() {
        user_->open(addNoise(greyPhoto(96), 10));
        user_->waitUntilIdle();
        QCOMPARE(user_->find<QLabel>("audit").text(), "What was removed looks like noise.");
        user_->click("aperture");
        drag({10, 20}, {19, 24});
        const Region box{10, 20, 10, 5};
        VERIFY_CONTAINS(
            user_->find<QLabel>("apertureSums").text(),
            QString("sum %1").arg(static_cast<int>(50 * meanOf(denoiser().whole().noisy->image().cropped(box)))));
        EditState& edits = user_->window->shell().document.edits();
        edits.change({{.strength = 6}});
        user_->waitUntilIdle();
        VERIFY_CONTAINS(user_->find<QLabel>("audit").text(), "More than noise");
        user_->click("showSuspect");
        QCOMPARE(view().tint().size(), QSize(12, 12));
    }

    void aPlainAreaIsOfferedWhereLittleNoiseWasFound() {
        QVERIFY(user_->find<QToolButton>("markPlainArea").isHidden());
        user_->open(greyPhoto(96));
        user_->waitUntilIdle();
        QCOMPARE(user_->find<QLabel>("audit").text(), "Almost no noise was found.");
        user_->click("markPlainArea");
        drag({10, 20}, {39, 49});
        QCOMPARE(denoiser().options().noiseRegion, std::optional(Region{10, 20, 30, 30}));
    }

    void aPastedPicturesStrokesAreNotLostWithoutAQuestion() {
        QImage pasted(48, 48, QImage::Format_RGB32);
        pasted.fill(Qt::gray);
        QApplication::clipboard()->setImage(pasted);
        user_->trigger("paste");
        user_->waitUntilIdle();
        user_->click("denoiseBrush");
        drag({10, 10}, {30, 12});
        user_->waitUntilIdle();
        QVERIFY(!user_->window->close());
        user_->answerQuestion(QMessageBox::Cancel);
        user_->click("save");
        answer("mended.png");
        QVERIFY(user_->window->close());
    }

    void aStrokeShowsWhatLiesUnderIt() {
        const auto colourAt = [this](QPoint pixel) {
            return view().layers().front().render({64, 64}, {}).pixelColor(pixel);
        };
        user_->click("denoiseBrush");
        drag({10, 10}, {30, 10});
        user_->waitUntilIdle();
        QSet<QRgb> under;
        for (int x = 10; x <= 30; ++x) {
            QCOMPARE_GT(colourAt({x, 10}).red(), colourAt({x, 10}).blue() + 30);
            under << colourAt({x, 10}).rgb();
        }
        QCOMPARE_GT(under.size(), 15);
    }

    void theStrengthBrushSparesOrCleansAndTheCommandRepeatsIt() {
        const auto changeAt = [this](QPoint pixel) {
            const Region patch{pixel.x() - 2, pixel.y() - 2, 5, 5};
            const Denoiser::Result& result = denoiser().whole();
            return largestDifference(result.noisy->image().cropped(patch), result.denoised->image().cropped(patch));
        };
        user_->type("strengthBrushSize", "20");
        user_->click("denoiseBrush");
        for (const QString brush : {"spareBrush", "cleanBrush"}) {
            user_->chooseFrom("strengthMenu", "Clear");
            user_->waitUntilIdle();
            user_->click(brush);
            drag({12, 12}, {40, 12});
            user_->waitUntilIdle();
            QCOMPARE(changeAt({25, 12}) == 0, brush == "spareBrush");
            QCOMPARE(changeAt({25, 50}) == 0, brush == "cleanBrush");
        }
        QVERIFY(!denoiser().options().mask.any());
        user_->chooseFrom("strengthMenu", "Save…");
        answer("shot9-strength.png");
        verifyTheCommandRepeatsSaving("local.tif");
        user_->click("undo");
        user_->waitUntilIdle();
        QVERIFY(denoiser().options().strengthMap.empty());
    }

    void codePointsChangeWhatIsShown() {
        Image grey = drawn(4, 4, [](int, int) { return 64; });
        grey.info().metadata = std::make_shared<FileMetadata>(FileMetadata{.pngChunks = {{"cICP", {1, 8, 0, 1}}}});
        const Layer layer{makePicture(grey, {}), fullRanges(grey)};
        VERIFY_NEAR(qGreen(layer.render({4, 4}, {}).pixel(1, 1)), 137, 2);
    }
};

QTEST_MAIN(DenoiseToolsTest)
#include "denoise_tools_test.moc"
