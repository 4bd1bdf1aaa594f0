#include "core/image/quality.h"
#include "core/io/dictionary_file.h"
#include "core/workflow/study.h"
#include "tests/support/window_driver.h"
#include "ui/views/image_view.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/patch_view.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"

#include <QApplication>
#include <QClipboard>
#include <QImageReader>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QSlider>
#include <QSvgRenderer>
#include <QTreeWidget>

#include <numeric>
#include <set>
#include <utility>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

namespace {

QString shell(const WindowDriver& user, const QString& script) {
    QProcess process;
    process.setWorkingDirectory(user.folder.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start("sh", {"-ec", "PATH=" + QFileInfo(PATCHLAB_CLI).path() + ":$PATH\n" + script});
    process.waitForFinished(600'000);
    return process.readAll();
}

std::vector<RunRecord> recordsOf(const WindowDriver& user) {
    std::vector<RunRecord> records(user.runs().size());
    std::ranges::transform(user.runs(), records.begin(), &Run::record);
    return records;
}

double overlapOfCells(const Mosaic& first, const Mosaic& second, int cell) {
    const int atom = second.atomIn(cell);
    const auto values = first.dictionary.atom(first.atomIn(cell));
    return std::inner_product(values.begin(), values.end(), second.dictionary.atom(atom).begin(), 0.0) *
           (second.negated[atom] ? -1 : 1);
}

} // namespace

class ExploreTest : public QObject {
    Q_OBJECT

private slots:
    void addedBlurIsUndoneWithTheAtoms() {
        const WindowDriver user;
        user.open(greyPhoto(128));
        user.click("blur");
        user.type("addedBlur", "1.5");
        user.type("addedSigma", "2");
        user.click("run");
        user.waitUntilIdle();
        const RunRecord& run = user.runs().at(0).record;
        QCOMPARE(run.settings.addedBlur, 1.5);
        QCOMPARE_GT(run.quality->psnr, user.window->shell().document.input().quality->psnr + 1.5);
        writeStudy({.runs = {run}}, user.path("blur.patchlab").toStdString());
        QVERIFY(readStudy(user.path("blur.patchlab").toStdString()).runs.at(0).settings == run.settings);
    }

    void theLecture() {
        const WindowDriver user;
        user.open(greyPhoto(192));
        user.trigger("presentation");
        QVERIFY(!user.find<QPushButton>("run").isVisible() && user.find<QToolButton>("stepForward").isVisible());
        user.click("allControls");
        user.type("addedSigma", "25");
        user.choose("start", "Random");
        user.click("stepForward");
        user.waitUntilIdle();
        const auto& mosaics = user.find<MosaicView>("mosaics").mosaics();
        const History& history = user.runs().at(0).record.history;
        QVERIFY(mosaics.at(0).dictionary == history.at(0).dictionary);
        user.click("stepForward");
        user.click("stepForward");
        QVERIFY(mosaics.at(0).dictionary == history.at(2).dictionary);
        user.click("play");
        user.waitUntil([&] { return mosaics.at(0).dictionary == history.latest().dictionary; });

        user.clickPixel("noisyView", {60, 60});
        const auto& patch = user.find<PatchView>("patchView");
        QVERIFY(patch.isVisible() && patch.story()->region == Region({56, 56, 8, 8}));
        QTest::keyClick(&user.find<QSlider>("patchSteps"), Qt::Key_Right);
        QCOMPARE(patch.steps(), 4);
        const PatchStory story = *patch.story();
        for (int step = 1; step <= Inspector::maxPatchSteps; ++step) {
            QCOMPARE_LT(story.pursuit[step].error, story.pursuit[step - 1].error);
            VERIFY_NEAR(story.pursuit[step].approximation[9] + story.pursuit[step].residual[9] + story.mean,
                        user.runs()[0].input->image().at(57, 57), 1e-3);
        }
        QCOMPARE(story.thresholding[1].atoms, story.pursuit[1].atoms);
        QCOMPARE_GT(story.thresholding.back().error, story.pursuit.back().error);

        user.clickAtom(0, story.pursuit[1].atoms[0]);
        user.waitUntilIdle();
        QCOMPARE(user.find<TilesView>("atomView").tiles().size(), 3);
        QCOMPARE_GT(user.find<ImageView>("noisyView").veil().pixelColor(56, 56).red(), 0);
        VERIFY_CONTAINS(user.find<QLabel>("inspectorSummary").text(), "used in");

        const std::vector<Curve>& curves = user.find<PlotView>("decayPlot").plot().curves;
        QCOMPARE_GT(curves.at(0).values[0], curves.at(1).values[0]);
        user.click("pin");
        user.type("sparsity", "1");
        user.click("run");
        user.waitUntilIdle();
        QCOMPARE(curves.size(), 3);
        const auto& table = user.find<QTreeWidget>("runsTable");
        QVERIFY(table.isVisible());
        QCOMPARE(table.topLevelItem(1)->text(1), "1");
        QCOMPARE(table.topLevelItem(1)->text(6), QString::number(user.runs()[1].record.quality->psnr, 'f', 2) + " dB");
        QVERIFY(QApplication::activeModalWidget() == nullptr);
        QCOMPARE_LE(user.window->minimumSizeHint().width(), 1280);
        user.trigger("presentation");
    }

    void theComparisonForAPaper() {
        const WindowDriver user;
        user.open(qEnvironmentVariableIsEmpty("PATCHLAB_DATA")
                      ? colourPhoto(200)
                      : load(dataPath("classic/peppers.tiff")).cropped({0, 0, 200, 200}),
                  "it's $(x).png");
        user.choose("preset", "Paper, S = 3 and 5");
        user.click("run");
        user.waitUntilIdle();
        QTest::keyClick(&user.find<QSlider>("timeline"), Qt::Key_End);
        const auto& mosaics = user.find<MosaicView>("mosaics").mosaics();
        user.waitUntil([&] { return !mosaics.at(1).cells.empty(); });
        double overlap = 0;
        for (int cell = 0; cell < 64; ++cell) {
            overlap += overlapOfCells(mosaics[0], mosaics[1], cell) / 64;
        }
        QCOMPARE_GT(overlap, 0.6);
        QVERIFY(user.runs()[0].record.history.at(0).dictionary == user.runs()[1].record.history.at(0).dictionary);

        user.save("exportFigure", "figure.pdf");
        const QString text = shell(user, "pdftotext figure.pdf -; pdfimages -list figure.pdf");
        for (const char* part : {"(a) Luma", "cient decay", "(c) S = 3", "(d) S = 5", "rank", "200   200"}) {
            VERIFY_CONTAINS(text, part);
        }
        user.save("exportPlot", "curves.csv");
        const QByteArrayList rows = bytesOf(user.path("curves.csv")).trimmed().split('\n');
        QCOMPARE(rows.size(), 17);
        QCOMPARE(rows[0], "rank,S = 3,S = 5,DCT");
        VERIFY_NEAR(rows[2].split(',')[2].toDouble(), user.runs()[1].record.measurements->decay.coefficients[1], 1e-6);
        user.save("exportPlot", "curves.svg");
        QVERIFY(QSvgRenderer(user.path("curves.svg")).isValid() && bytesOf(user.path("curves.svg")).contains("DCT"));
        user.save("exportPlot", "curves.png");
        QCOMPARE(QImage(user.path("curves.png")).size(), QSize(1040, 690));
        user.save("exportMosaic", "atoms.png");
        QCOMPARE(QImage(user.path("atoms.png")).pixelColor(50, 50), Qt::white); // The constant atom.
        user.save("exportAnimation", "learning.gif");
        QCOMPARE_GT(QImageReader(user.path("learning.gif")).imageCount(), 20);

        for (const int run : {0, 1}) {
            user.clickAtom(run, 3);
            user.save("saveDictionary", QString("%1.npy").arg(run));
            user.trigger("copyCommand");
            const QString said = shell(user, QApplication::clipboard()->text());
            const QString repeated = user.path(QString("it's $(x)-S%1.npy").arg(3 + 2 * run));
            QVERIFY2(QFile::exists(repeated), qPrintable(said));
            QCOMPARE(bytesOf(repeated), bytesOf(user.path(QString("%1.npy").arg(run))));
        }
        user.save("saveStudy", "study.patchlab");
        const WindowDriver later;
        later.window->open(user.path("study.patchlab"));
        later.waitUntilIdle();
        QVERIFY(recordsOf(later) == recordsOf(user));
        QVERIFY(sameBytes(later.runs()[1].result->denoised->image(), user.runs()[1].result->denoised->image()));
    }

    void theCopiedCommandsRepeatANoisyRun() {
        const WindowDriver user;
        user.open(colourPhoto(), "photo.png");
        user.type("addedSigma", "17.5");
        user.choose("learner", "Replacing");
        user.click("run");
        user.waitUntilIdle();
        user.trigger("copyCommand");
        shell(user, QApplication::clipboard()->text());
        QVERIFY(readDictionary(user.path("photo-Replacing.npy").toStdString()) ==
                user.runs()[0].record.history.latest().dictionary);
        QVERIFY(sameBytes(load(user.path("photo-Replacing-denoised.tif")), user.runs()[0].result->denoised->image()));
    }

    void moreAtomsRebuildTheImageBetter() {
        const WindowDriver user;
        const Image image = colourPhoto(99);
        user.open(image);
        user.click("run");
        user.click("rebuiltToggle");
        double before = 0;
        for (int atoms = 1; atoms < 5; ++atoms) {
            user.waitUntilIdle();
            QTest::keyClick(&user.find<QSlider>("timeline"), Qt::Key_End);
            user.find<QSlider>("rebuildAtoms").setValue(atoms);
            user.waitUntilIdle();
            const double decibels =
                qualityOf(image, user.find<ImageView>("rebuiltView").layers().at(0).picture->image(), {}).psnr;
            QCOMPARE_GT(decibels, std::exchange(before, decibels) + 0.5);
        }
    }

    void adaptiveAtomsKeepTheirPlaces() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.choose("preset", "Paper, S = 3");
        user.choose("learner", "Adaptive");
        user.click("stepForward");
        user.waitUntilIdle();
        const auto& mosaics = user.find<MosaicView>("mosaics").mosaics();
        std::set<AtomChange::Kind> seen;
        for (int step = 0; step < 40; ++step) {
            const Mosaic before = mosaics.at(0);
            user.click("stepForward");
            QCOMPARE(mosaics[0].cellCount(), before.cellCount());
            for (const auto& [kind, place] : mosaics[0].changes) {
                seen.insert(kind);
                QVERIFY(kind != AtomChange::Kind::Removed ||
                        (before.atomIn(place) >= 0 && mosaics[0].atomIn(place) < 0));
                QVERIFY(kind != AtomChange::Kind::Added || (before.atomIn(place) < 0 && mosaics[0].atomIn(place) >= 0));
            }
        }
        QCOMPARE(seen.size(), 3);
        QCOMPARE(user.find<PlotView>("decayPlot").plot().curves.at(0).values.back(),
                 user.runs()[0].record.history.latest().dictionary.atomCount());
    }

    void aLongHistoryStaysWithinItsBudget() {
        History history(100'000);
        for (int iteration = 0; iteration <= 2000; ++iteration) {
            history.add({dctBasis(4), iteration});
        }
        QCOMPARE_LE(history.iterates().size() * 1024, 100'000U);
        QCOMPARE(history.at(3).iteration, 3);
        QCOMPARE(history.latest().iteration, 2000);
    }

    void theTimelineShowsTheResultsOfItsIteration() {
        const WindowDriver user;
        user.open(greyPhoto());
        user.choose("preset", "Paper, S = 3");
        user.click("addNoise");
        user.click("run");
        user.waitUntilIdle();
        const auto& view = user.find<ImageView>("denoisedView");
        const std::vector<Curve>& curves = user.find<PlotView>("decayPlot").plot().curves;
        const double last = curves.at(0).values[0];
        user.click("stepForward"); // From the end to the start.
        user.waitUntilIdle();
        VERIFY_CONTAINS(view.caption(), "iteration 0");
        QCOMPARE_LT(curves.at(0).values[0], last - 0.1);
        QCOMPARE_LT(psnr(greyPhoto(), view.layers().at(0).picture->image()), user.runs()[0].record.quality->psnr - 0.5);
        user.type("sparsity", "2");
        user.click("stepForward");
        user.waitUntilIdle();
        QCOMPARE(user.runs().at(0).name() + ", " + user.find<QLabel>("position").text(), "S = 2, iteration 0 of 100");
    }

    void runsAreNamedExportedAndNeverLostUnasked() {
        const WindowDriver user;
        user.open(colourPhoto(48));
        user.choose("preset", "Paper, S = 3");
        user.click("run");
        user.waitUntilIdle();
        user.click("pin");
        user.choose("learner", "MOD");
        user.click("advanced");
        user.click("colour");
        user.click("run");
        user.waitUntilIdle();
        QCOMPARE(user.runs().at(0).name() + ", " + user.runs().at(1).name(), "ITKrM, MOD");
        user.clickPixel("originalView", {20, 20});
        QCOMPARE(user.find<PatchView>("patchView").story()->patch.size(), 192);
        user.save("exportMosaic", "atoms.png");
        QVERIFY(!QImage(user.path("atoms.png")).allGray());
        user.find<QTreeWidget>("runsTable").topLevelItem(0)->setText(0, "=mine, first");
        user.save("exportRuns", "runs.csv");
        VERIFY_CONTAINS(bytesOf(user.path("runs.csv")), "\n\"'=mine, first\",ITKrM,3,64,grey");
        for (const auto& [size, points] :
             {std::pair("slideSize", "Page size: +96[0-9]"), {"columnSize", "Page size: +24[0-9]"}}) {
            user.trigger(size);
            user.save("exportFigure", QString(size) + ".pdf");
            VERIFY_CONTAINS(shell(user, QString("pdfinfo %1.pdf").arg(size)), QRegularExpression(points));
        }

        QVERIFY(!user.window->close());
        user.answerQuestion(QMessageBox::Cancel);
        user.open(greyPhoto(32), "other.png");
        QCOMPARE(user.runs().size(), 2);
        const std::vector<RunRecord> records = recordsOf(user);
        user.answerQuestion(QMessageBox::Save);
        user.answerDialog(user.path("kept.patchlab"));
        user.waitUntil([&] { return user.runs().empty(); });
        user.window->open(user.path("kept.patchlab"));
        user.type("addedSigma", "9");
        user.waitUntilIdle();
        QVERIFY(recordsOf(user) == records);
        QCOMPARE(user.window->shell().document.input().added.sigma, 9);
        QVERIFY(user.window->close());
    }

    void aCancelledAdaptiveRunIsMarkedAndRepeatable() {
        const WindowDriver user;
        user.open(greyPhoto(), "photo.png");
        user.choose("preset", "Paper, S = 3");
        user.choose("learner", "Adaptive");
        user.type("iterations", "10000");
        user.click("run");
        user.waitUntil([&] { return user.runs().at(0).record.curve.size() > 20; });
        user.click("cancel");
        QCOMPARE(user.runs()[0].title(), "Adaptive (cancelled)");
        user.trigger("copyCommand");
        shell(user, QApplication::clipboard()->text().section('\n', 0, 0));
        QVERIFY(readDictionary(user.path("photo-Adaptive.npy").toStdString()) ==
                user.runs()[0].record.history.latest().dictionary);
    }

    void aLoadedDictionaryOutlastsRun() {
        const WindowDriver user;
        user.open(greyPhoto(48));
        writeDictionary(dctBasis(6), user.path("d.npy").toStdString());
        user.save("loadDictionary", "d.npy");
        user.click("run");
        user.waitUntilIdle();
        const QTreeWidgetItem& row = *user.find<QTreeWidget>("runsTable").topLevelItem(0);
        QCOMPARE(row.text(0) + row.text(1) + row.text(2), "d.npy–36");
    }

    void aSweepPlotsItsSpread() {
        const WindowDriver user;
        user.open(greyPhoto(48));
        user.choose("preset", "Paper, S = 3");
        user.type("iterations", "10");
        user.trigger("sweep");
        user.choose("sweepParameter", "atoms");
        user.click("sweepRun");
        user.waitUntilIdle();
        const Curve& errors = user.find<PlotView>("sweepPlot0").plot().curves.at(0);
        QVERIFY(errors.values.size() == 4 && errors.lowest[0] < errors.highest[0] &&
                errors.values[3] < errors.values[0]);
        shell(user, "patchlab-cli sweep image.tif --vary K=32,64,128,256 --iterations 10 -o sweep.csv");
        const QByteArrayList rows = bytesOf(user.path("sweep.csv")).trimmed().split('\n');
        QCOMPARE(rows.at(0), "atoms,seed,error,psnr,seconds");
        VERIFY_NEAR((rows.at(1).split(',')[2].toDouble() + rows[2].split(',')[2].toDouble() +
                     rows[3].split(',')[2].toDouble()) /
                        3,
                    errors.values[0], 1e-6);
        user.find<QLineEdit>("sweepValues").setText("64, many");
        user.click("sweepRun");
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.find<QLabel>("sweepNote").text(), "many");
    }

    void presentingLeavesTheLayoutAsItWas() {
        const WindowDriver user;
        const auto sizes = [&] {
            return user.find<QSplitter>("exploreColumnsSplit").sizes() +
                   user.find<QSplitter>("exploreResultsSplit").sizes();
        };
        const QList<int> before = sizes();
        const QSize size = user.window->size();
        user.trigger("presentation");
        QTest::qWait(50);
        user.find<QSplitter>("exploreColumnsSplit").setSizes({1, 1});
        user.click("allControls");
        user.click("enlarge");
        user.trigger("presentation");
        QTRY_COMPARE(user.window->size(), size);
        QTRY_COMPARE(sizes(), before);
    }
};

QTEST_MAIN(ExploreTest)
#include "explore_test.moc"
