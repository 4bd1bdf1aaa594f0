#include "core/image/quality.h"
#include "core/io/dictionary_file.h"
#include "tests/support/window_driver.h"
#include "ui/views/controls.h"
#include "ui/views/image_view.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/plot_view.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void onePressOfRunFillsAllThreeDisplays() {
        const WindowDriver user;
        user.window->open(samplePath("camera.png"));
        user.waitUntilIdle();
        QCOMPARE(user.find<NumberBox>("addedSigma").value(), 0);
        user.click("addNoise");
        user.click("run");
        user.waitUntilIdle();
        QCOMPARE(user.find<NumberBox>("addedSigma").value(), 25);

        const Dictionary& learned = user.runs().at(0).record.history.latest().dictionary;
        QCOMPARE(learned.atomCount(), 256);
        user.waitUntil([&] { return user.find<MosaicView>("mosaics").mosaics().at(0).dictionary == learned; });

        const std::vector<Curve>& curves = user.find<PlotView>("decayPlot").plot().curves;
        QCOMPARE(curves.size(), 2);
        QCOMPARE(curves[0].values.size(), 16);
        QCOMPARE(curves[1].name, "DCT");

        const auto& denoised = user.find<ImageView>("denoisedView");
        const double decibels = psnr(load(samplePath("camera.png")), denoised.layers().at(0).picture->image());
        QCOMPARE_GT(decibels, 29.0);
        VERIFY_CONTAINS(denoised.caption(), QString::number(decibels, 'f', 2) + " dB");
    }

    void thePapersPresetShowsBothRunsWithoutNoise() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.type("addedSigma", "25");
        user.choose("preset", "Paper, S = 3 and 5");
        user.click("run");
        user.waitUntilIdle();
        QCOMPARE(user.runs().at(0).record.settings.addedSigma, 0);
        QCOMPARE(user.runs().at(0).record.history.latest().sparsity, 3);
        QCOMPARE(user.runs().at(1).record.history.latest().sparsity, 5);
        QCOMPARE(user.find<MosaicView>("mosaics").mosaics().size(), 2);
        QCOMPARE(user.find<PlotView>("decayPlot").plot().curves.size(), 3);
        QVERIFY(user.find<ImageView>("originalView").isVisible());
        QCOMPARE(user.find<ImageView>("denoisedView").caption(), "Denoised, S = 3"); // No reference, so no PSNR.
    }

    void aChangedSettingMarksWhatItOutdates() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.click("run");
        user.waitUntilIdle();
        const auto marked = [&] {
            return std::ranges::count_if(user.window->workspace().findChildren<QLabel*>("outdated"),
                                         &QWidget::isVisible);
        };
        QCOMPARE(marked(), 0);
        user.type("depth", "8");
        QCOMPARE(marked(), 1);
        user.type("sparsity", "4");
        QCOMPARE(marked(), 3);
        user.type("sparsity", "2");
        user.type("depth", "16");
        QCOMPARE(marked(), 0);
    }

    void quickSuccessionLeavesNoStaleResult() {
        for (const int pause : {0, 5, 40, 150}) {
            WindowDriver user;
            user.window->open(samplePath("camera.png"));
            user.waitUntilIdle();
            user.click("run");
            QTest::qWait(pause);
            user.trigger("cancelAction");
            user.click("run");
            user.window->open(store(colourPhoto(), user.path("other.png")));
            QTest::qWait(pause);
            user.click("run");
            user.waitUntilIdle();
            QTest::qWait(pause);
            QCOMPARE(user.runs().size(), 1);
            QCOMPARE(user.find<ImageView>("denoisedView").layers().at(0).picture->image().channels(), 3);
            QCOMPARE(user.message(), "");

            user.type("iterations", "10000");
            user.click("run");
            QTest::qWait(pause);
            QVERIFY(user.window->close());
            user.window.reset();
        }
    }

    void cancelKeepsTheAtomsLearnedSoFar() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.type("iterations", "10000");
        user.click("run");
        user.waitUntil([&] { return user.runs().at(0).record.history.iterates().size() > 2; });
        user.click("cancel");
        const int reached = user.runs().at(0).record.history.latest().iteration;
        QTest::qWait(100);
        QCOMPARE(user.runs().at(0).record.history.latest().iteration, reached);
        QVERIFY(user.find<QAction>("saveDictionary").isEnabled());
        QVERIFY(!user.find<QAction>("saveImage").isEnabled());
    }

    void imageAndDictionaryAreSavedAndLoaded() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.type("addedSigma", "20");
        user.click("run");
        user.waitUntilIdle();
        const Run learned = user.runs().at(0);
        user.trigger("saveImage");
        user.answerDialog(user.path("out.tif"));
        user.trigger("saveDictionary");
        user.answerDialog(user.path("atoms"));
        user.waitUntilIdle();
        QVERIFY(sameBytes(load(user.path("out.tif")), learned.result->denoised->image()));
        QVERIFY(readDictionary(user.path("atoms.npy").toStdString()) == learned.record.history.latest().dictionary);

        user.trigger("loadDictionary");
        user.answerDialog(user.path("atoms.npy"));
        user.waitUntilIdle();
        QCOMPARE(user.runs().at(0).name(), "atoms.npy");
        QVERIFY(sameBytes(user.runs().at(0).result->denoised->image(), learned.result->denoised->image()));
    }

    void badInputIsExplainedAndLosesNothing() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.click("run");
        user.waitUntilIdle();
        user.window->open(storeBytes("Dear diary", user.path("text.png")));
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.message(), "text.png");
        QVERIFY(user.runs().at(0).result);

        user.type("sparsity", "100");
        user.click("run");
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.message(), "sparsity must be from 1 to 63");
        QVERIFY(user.runs().at(0).result);

        user.type("sparsity", "2");
        user.open(drawn(32, 32, [](int, int) { return 128; }));
        user.click("run");
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.message(), "no texture to learn from");
    }

    void closingWaitsForASaveAndStopsIfItFails() {
        const WindowDriver user;
        for (const bool fails : {true, false}) {
            user.window->shell().saver.saveBytes(user.path(fails ? "missing/file" : "file"), "bytes");
            QVERIFY(!user.window->close());
            user.waitUntilIdle();
            QTest::qWait(20);
            QCOMPARE(user.window->isVisible(), fails);
        }
        QCOMPARE(bytesOf(user.path("file")), "bytes");
    }

    void aRunThatWaitedForAFailedOpeningIsDropped() {
        const WindowDriver user;
        user.open(greyPhoto(32));
        user.window->open(user.path("missing.png"));
        user.trigger("runAction");
        user.waitUntilIdle();
        QVERIFY(user.runs().empty());
    }

    void anyImageInTheFolderIsASample() {
        const QTemporaryDir samples;
        const WindowDriver user({.folders = {samples.path()}});
        store(greyPhoto(40), samples.filePath("salt & pepper.PNG"));
        auto& menu = user.find<QMenu>("samples");
        emit menu.aboutToShow();
        const QList<QAction*> actions = menu.actions();
        const auto action = std::ranges::find(actions, QString("Salt && pepper"), &QAction::text);
        QVERIFY(action != actions.end());
        (*action)->trigger();
        user.waitUntilIdle();
        QCOMPARE(user.find<QLabel>("imageSummary").text(), "40×40 grey, 8-bit");
    }

    void imagesArriveByPasteAndDrop() {
        const WindowDriver user;
        QImage red(20, 10, QImage::Format_RGB32);
        red.fill(Qt::red);
        QApplication::clipboard()->setImage(red);
        user.trigger("paste");
        user.waitUntilIdle();
        QCOMPARE(user.find<ImageView>("originalView").layers().at(0).valuesAt({19, 9}), "255, 0, 0");

        user.drop({samplePath("brick.png")});
        user.waitUntilIdle();
        QCOMPARE(user.find<QLabel>("imageName").text(), "brick.png");
    }

    void everySettingHasATooltip() {
        const WindowDriver user;
        for (const QWidget* widget : user.window->findChildren<QWidget*>()) {
            if (widget->inherits("QAbstractSpinBox") || widget->inherits("QComboBox") ||
                widget->inherits("QCheckBox")) {
                QVERIFY2(!widget->toolTip().isEmpty(), qPrintable(widget->objectName()));
            }
        }
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
