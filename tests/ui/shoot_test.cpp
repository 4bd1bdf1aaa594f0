#include "core/image/mask_editing.h"
#include "core/image/quality.h"
#include "core/workflow/noise_profile.h"
#include "tests/io/raw_files.h"
#include "tests/ui/denoise_fixture.h"
#include "ui/model/paths.h"

#include <QFileDialog>
#include <QListView>
#include <QTreeView>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

class ShootTest : public DenoiseFixture {
    Q_OBJECT

private slots:
    void init() { openShot(); }
    void cleanup() { user_.reset(); }

    void aFolderIsWorkedThrough() {
        store(load(user_->path("shot9.tif")), user_->path("shot10.tif"));
        store(addNoise(greyPhoto(32), 5), user_->path("shot11.tif"));
        user_->choose("noiseSource", "White, with given σ");
        user_->type("keep-grain", "0.5");
        for (const QString name : {"shot10.tif", "shot11.tif"}) {
            user_->click("nextPicture");
            user_->waitUntilIdle();
            QCOMPARE(user_->window->shell().document.source().name, name);
            QCOMPARE(denoiser().options().sigma.has_value(), name == "shot10.tif");
            QCOMPARE(denoiser().options().keepGrain, 0.5);
        }
        user_->click("previousPicture");
        user_->waitUntilIdle();
        QCOMPARE(user_->window->shell().document.source().name, "shot10.tif");
        user_->drop({user_->path("shot9.tif"), user_->path("shot10.tif")});
        const auto batch = [this] {
            user_->waitUntilIdle();
            user_->click("startBatch");
            answer("");
            return user_->find<QLabel>("batchSummary").text();
        };
        user_->click("redoBatch");
        VERIFY_CONTAINS(batch(), "2 failed");
        user_->find<QLineEdit>("suffix").setText("-clean");
        VERIFY_CONTAINS(batch(), "2 done");
        VERIFY_CONTAINS(batch(), "2 done");
        user_->click("redoBatch");
        VERIFY_CONTAINS(batch(), "2 skipped");
    }

    void aShootKeepsEachPicturesSettings() {
        for (const char* name : {"shot10.tif", "shot11.tif"}) {
            store(addNoise(greyPhoto(48), 10), user_->path(name));
        }
        user_->type("strength", "0.5");
        user_->click("save");
        answer("shot9a.tif");
        user_->click("filmstripToggle");
        auto& strip = user_->find<QListView>("filmstrip");
        user_->waitUntil([&] { return strip.model()->rowCount() == 3; });
        const auto step = [&](const char* button) {
            user_->click(button);
            user_->waitUntilIdle();
            return denoiser().options().strength;
        };
        step("nextPicture");
        QCOMPARE(user_->window->shell().document.source().name, "shot10.tif");
        user_->type("strength", "1.5");
        QCOMPARE(step("previousPicture"), 0.5);
        strip.selectionModel()->select(strip.model()->index(2, 0), QItemSelectionModel::Select);
        user_->click("copySettings");
        QCOMPARE(step("nextPicture"), 1.5);
        user_->click("selectShoot");
        user_->click("queueSelection");
        user_->waitUntilIdle();
        QDir(user_->folder.path()).mkdir("out");
        user_->click("startBatch");
        answer("out");
        for (const auto& [name, flag] :
             {std::pair("9", "strength 0.5"), {"10", "strength 1.5"}, {"11", "strength 0.5"}}) {
            QVERIFY(bytesOf(user_->path(QString("out/shot%1.tif").arg(name))).contains(flag));
        }
        user_->click("clearBatch");
        user_->click("addFolder");
        answer("out");
        QCOMPARE(user_->find<QTreeView>("batchTable").model()->rowCount(), 3);
    }

    void theQueueSavesWhatIsOnScreenAndStrokesStayWithTheirPicture() {
        const QString other = store(load(user_->path("shot9.tif")), user_->path("shot10.tif"));
        QDir(user_->folder.path()).mkdir("out");
        user_->click("batchToggle");
        user_->click("addFolder");
        answer("");
        user_->type("strength", "0.5");
        Document& document = user_->window->shell().document;
        document.retouch(
            [](DenoiseOptions& options, const Image& image) { options.mask = erasedAtRandom({}, image, 0.05, 0); });
        user_->waitUntilIdle();
        user_->click("startBatch");
        answer("out");
        const auto shown = [&] { return roundedToEightBits(denoiser().whole().denoised->image()); };
        QCOMPARE_LE(largestDifference(roundedToEightBits(load(user_->path("out/shot9.tif"))), shown()), 1);
        const QAbstractItemModel& rows = *user_->find<QTreeView>("batchTable").model();
        QCOMPARE(rows.index(0, 1).data().toString(), "Done");
        user_->window->open(other);
        user_->waitUntilIdle();
        QCOMPARE_LE(largestDifference(roundedToEightBits(load(user_->path("out/shot10.tif"))), shown()), 1);
        user_->type("strength", "1.5");
        QTRY_COMPARE((QSet{rows.index(0, 1).data().toString(), rows.index(1, 1).data().toString()}),
                     (QSet<QString>{"Done", "Changed since"}));

        store(addNoise(load(other), 3), user_->path("shot9.tif"));
        user_->window->open(user_->path("shot9.tif"));
        user_->waitUntilIdle();
        QVERIFY(!denoiser().options().mask.any());
        QCOMPARE(denoiser().options().strength, 0.5);
        VERIFY_CONTAINS(user_->message(), "shot9.tif has changed since it was brushed");
    }

    void editsTheirUndoTheQueueAndTheMarksOutliveTheWindow() {
        store(addNoise(greyPhoto(48), 10), user_->path("shot10.tif"));
        user_->type("strength", "0.5");
        user_->click("denoiseBrush");
        user_->drag("splitView", {10, 10}, {30, 12});
        user_->waitUntilIdle();
        const DenoiseOptions left = denoiser().options();
        user_->click("save");
        answer("clean.tif");
        user_->window->findChild<DenoiseWorkspace*>()->queue({user_->path("shot10.tif"), user_->path("gone.tif")});
        user_->waitUntilIdle();
        user_->chooseFrom("looks", "Defaults");
        QVERIFY(user_->window->close());

        user_->restart();
        user_->drop({user_->path("shot9.tif")});
        user_->waitUntilIdle();
        QVERIFY(denoiser().options() == left);
        QCOMPARE(user_->find<QTreeView>("batchTable").model()->rowCount(), 2);
        user_->click("filmstripToggle");
        const QAbstractItemModel& strip = *user_->find<QListView>("filmstrip").model();
        const auto tipOf = [&](int row) { return strip.index(row, 0).data(Qt::ToolTipRole).toString(); };
        QTRY_COMPARE(tipOf(0), "<p>shot9.tif, edited, saved</p>");
        QCOMPARE(tipOf(1), "<p>shot10.tif, queued</p>");
        QCOMPARE_GT(view().height(), 380);
        user_->click("undo");
        user_->waitUntilIdle();
        QVERIFY(!denoiser().options().mask.any());
        QCOMPARE(denoiser().options().strength, 0.5);
        QTRY_COMPARE(tipOf(0), "<p>shot9.tif, edited</p>");
    }

    void aDamagedOrNewerRecordIsToldAndKeptAside() {
        const QString picture = user_->path("shot9.tif");
        const QString file = toQString(recordPath(toPath(user_->path(".data/patchlab/shoots")), toPath(picture)));
        for (int number = 1; const QString cause : {"truncated or damaged", "newer PatchLab"}) {
            user_->type("strength", "0.5");
            user_->restart();
            const QByteArray spoilt =
                number == 1 ? bytesOf(file).chopped(3) : bytesOf(file).replace("shoot 1", "shoot 2");
            storeBytes(spoilt, file);
            user_->drop({picture});
            user_->waitUntilIdle();
            VERIFY_CONTAINS(user_->message(), "shot9.tif");
            VERIFY_CONTAINS(user_->message(), cause);
            QCOMPARE(bytesOf(file + QString(".unread-%1").arg(number++)), spoilt);
            QCOMPARE(denoiser().options().strength, 1);
        }
    }

    void editsThatCannotBeWrittenAreToldAndAskedAbout() {
        QVERIFY(user_->window->shell().document.shoot().flush());
        QVERIFY(QDir(user_->path(".data")).removeRecursively());
        storeBytes("no folder", user_->path(".data"));
        user_->type("strength", "0.5");
        user_->waitUntil([this] { return user_->message().contains("only until the window is closed"); });
        QVERIFY(!user_->window->close());
        user_->answerQuestion(QMessageBox::Cancel);
        QVERIFY(QFile::remove(user_->path(".data")));
        QVERIFY(user_->window->close());
    }

    void aShootOfFormat1Opens() {
        const PictureRecord record = readPictureRecord(PATCHLAB_SOURCE "/tests/ui/format-1.shoot");
        QCOMPARE(record.history.steps.size(), 5U);
        QCOMPARE(record.history.present, 3U);
        QVERIFY(record.isSaved());
        const DenoiseOptions options = record.history.current().unpacked();
        QCOMPARE(options.strength, 0.5);
        QCOMPARE(options.mask.flags()[10 * 64 + 20], 255);
        QCOMPARE(options.mask.flags()[30 * 64 + 20], 0);
        QCOMPARE(options.strengthMap.levels()[50 * 64 + 20], 0);
        QCOMPARE(options.strengthMap.levels()[20 * 64 + 20], 255);
        QCOMPARE(record.history.steps.back().unpacked().method, Method::Fast);
        QVERIFY(readQueueRecord(PATCHLAB_SOURCE "/tests/ui/format-1-queue.shoot") ==
                QueueRecord({"/pictures/été"}, true));
    }

    void anyOptionsComeBackFromTheirPackedForm() {
        const Image image = addNoise(colourPhoto(64), 10);
        for (int seed = 0; seed < 6; ++seed) {
            const std::vector<std::pair<int, int>> stroke{{-9, 3 * seed}, {70, 40}};
            DenoiseOptions options{.strength = 0.1 * seed, .mask = erasedAtRandom({}, image, 0.002 + 0.1 * seed, seed)};
            options.strengthMap = painted(StrengthMap(), image, stroke, 3 + 9 * seed, 0.2 * seed);
            if (seed % 2 == 0) {
                options.camera = CameraNoise{0.3, 0, 1.0 / 3};
            } else {
                writeNoiseProfile(estimateNoise(image), toPath(user_->path("profile.json")), true);
                options.noiseProfile = readNoiseProfile(toPath(user_->path("profile.json")));
            }
            PictureRecord record;
            record.history.add(PackedOptions(options));
            writeRecord(record, toPath(user_->path("one.shoot")));
            QVERIFY(readPictureRecord(toPath(user_->path("one.shoot"))).history.current().unpacked() == options);
        }
    }

    void theBatchProposesAFolderOfItsOwn() {
        user_->drop({user_->path("shot9.tif"), store(greyPhoto(32), user_->path("shot10.png"))});
        user_->waitUntilIdle();
        user_->click("startBatch");
        auto* dialog = user_->window->findChild<QFileDialog*>();
        QCOMPARE(dialog->directory(), QDir(user_->path("denoised")));
        dialog->reject();
        QVERIFY(!QFileInfo::exists(user_->path("denoised")));
    }

    void twoSettingsAreNamedSideBySide() {
        user_->click("holdAsA");
        user_->type("shadow-strength", "1.5");
        user_->click("pairMode");
        QCOMPARE(user_->find<ImageView>("besideView").caption(), "A: shadow strength 1");
        QCOMPARE(view().accessibleName().left(22), "B: shadow strength 1.5");
        view().zoomTo(32);
        auto& navigator = user_->find<QWidget>("navigator");
        QCOMPARE(navigator.accessibleName(), "3200%");
        QTest::mouseClick(&navigator, Qt::LeftButton, {}, {30, 30});
        VERIFY_NEAR(view().toWidget().inverted().map(QRectF(view().rect()).center()).x(), 16, 1);
    }

    void aRawFileIsShownDevelopedAndSavedAsADng() {
        const Image mosaic =
            mapped(addNoise(asMosaic(colourPhoto(96)), 6), [](double value) { return 100 + 12 * value; });
        user_->open(testing::asRaw(mosaic), "shot.dng");
        user_->waitUntilIdle();
        QCOMPARE(denoiser().whole().denoised->image().channels(), 3);
        VERIFY_CONTAINS(user_->find<QLabel>("imageSummary").text(), "Test Camera");
        verifyTheCommandRepeatsSaving("clean.dng");
        user_->click("save");
        answer("clean.tif");
        QCOMPARE(largestDifference(load(user_->path("clean.tif")), denoiser().whole().denoised->image()), 0);
    }
};

QTEST_MAIN(ShootTest)
#include "shoot_test.moc"
