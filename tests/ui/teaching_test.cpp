#include "core/noise/add_noise.h"
#include "tests/support/window_driver.h"
#include "ui/views/heat_table.h"
#include "ui/views/image_view.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/patch_view.h"
#include "ui/views/plane_view.h"
#include "ui/views/tiles_view.h"
#include "ui/views/update_view.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QJsonArray>
#include <QLineEdit>
#include <QScrollBar>
#include <QTextBrowser>
#include <opencv2/core.hpp>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

class TeachingTest : public QObject {
    Q_OBJECT

    static void learnOnAPhoto(const WindowDriver& user) {
        user.open(greyPhoto(96), "photo.png");
        user.choose("preset", "Paper, S = 3");
        user.type("iterations", "6");
        user.click("run");
        user.waitUntilIdle();
    }

    static void pointAt(const WindowDriver& user, const QWidget& view, QPointF place) {
        QTest::mouseMove(user.window->windowHandle(), view.mapTo(user.window.get(), place.toPoint()));
        user.waitUntilIdle();
    }

private slots:
    void theTermsSumToTheLearnersNextAtom() {
        const Image grey = addNoise(greyPhoto(), 10);
        for (const auto& [image, recipe] :
             {std::pair(grey, Recipe{.learning = {.iterations = 3}}),
              {grey,
               {Preset::Denoising,
                {.atoms = 100, .sparsity = 2, .iterations = 3, .patches = 3000, .start = Start::Dct}}},
              {colourPhoto(), {.learning = {.sparsity = 5, .iterations = 3, .patches = 4000, .colour = true}}}}) {
            History history;
            std::ignore = learn({&image, 1}, recipe, [&](const Iterate& iterate) { history.add(iterate); }, {});
            for (const int atom : {1, 7, 30}) {
                const AtomUpdate update = explainUpdate(image, recipe, history.at(2), atom, 1'000'000);
                QCOMPARE(std::ssize(update.examples), update.choosers);
                std::vector<double> sum(update.before.size());
                for (const UpdateTerm& term : update.examples) {
                    for (std::size_t i = 0; i < sum.size(); ++i) {
                        sum[i] += std::copysign(1, term.correlation) * term.residual[i] +
                                  std::abs(term.correlation) * update.before[i];
                    }
                }
                const Dictionary direction(static_cast<int>(sum.size()), {sum.begin(), sum.end()});
                for (std::size_t i = 0; i < sum.size(); ++i) {
                    VERIFY_NEAR(direction.atom(0)[i], history.at(3).dictionary.atom(atom)[i], 1e-4);
                    VERIFY_NEAR(update.residualSum[i] + update.ownPart[i], direction.atom(0)[i], 1e-4);
                }
            }
        }
    }

    void theUpdateViewFollowsTheAtomAndTheTimeline() {
        const WindowDriver user;
        learnOnAPhoto(user);
        user.click("updateTab");
        user.clickAtom(0, 5);
        user.click("stepBack");
        user.waitUntilIdle();
        const UpdateView& view = user.find<UpdateView>("updateView");
        QVERIFY(view.isVisible() && view.terms() != nullptr);
        for (int i = 0; i < 64; ++i) {
            VERIFY_NEAR(view.terms()->sum[i], user.runs()[0].record.history.latest().dictionary.atom(5)[i], 1e-4);
        }
        user.clickAtom(0, 0);
        user.waitUntilIdle();
        VERIFY_CONTAINS(view.hint(), "never updated");
    }

    void thePlanesStepIsTheLibrarys() {
        const WindowDriver user;
        user.switchTo("Theory");
        user.click("planeTab");
        auto& view = user.find<PlaneView>("planeView");
        const auto shown = [&] { return std::get<PlaneScene>(user.window->theory().scene()); };
        const QPoint target = view.toWidget(atomsAt({100}).values()).toPoint();
        QTest::mousePress(&view, Qt::LeftButton, {}, view.toWidget(shown().atoms.atom(1)).toPoint());
        QTest::mouseMove(&view, target);
        QTest::mouseRelease(&view, Qt::LeftButton, {}, target);
        QTest::keyClick(&view, Qt::Key_Left);
        VERIFY_NEAR(degreesOf(shown().atoms.atom(1)), 105, 0.5);
        const PlaneScene start = shown();
        for (int step = 0; step < 3; ++step) {
            user.click("planeStep");
        }
        const std::vector<float> values = planeSignals(start.lines);
        QVERIFY(shown().atoms ==
                learnFromSignals({values, 2}, {.sparsity = 1, .iterations = 2, .start = start.atoms}).dictionary);
        for (int atom = 0; const AtomUpdate& update : view.step().updates) {
            VERIFY_NEAR(degreesOf(update.sum), degreesOf(view.step().next.dictionary.atom(atom++)), 1e-3);
        }
    }

    void aCellOfThePhaseDiagramOpensItsRun() {
        const WindowDriver user;
        user.switchTo("Theory");
        user.click("phaseTab");
        user.find<QLineEdit>("phaseValues0").setText("500, many");
        user.click("run");
        VERIFY_CONTAINS(user.message(), "many");
        user.find<QLineEdit>("phaseValues0").setText("400, 500");
        user.find<QLineEdit>("phaseValues1").setText("3, 6, 12");
        user.click("run");
        user.waitUntilIdle();
        user.trigger("copyCommand");
        const QJsonArray cells =
            runCli(user.folder.path(), QGuiApplication::clipboard()->text().trimmed().split(' ').mid(1) << "--json")
                .json()["cells"]
                .toArray();
        auto& table = user.find<HeatTable>("phaseTable");
        const double share = cells[4].toObject()["recovered"].toDouble();
        VERIFY_NEAR(table.item(1, 1)->text().chopped(1).toInt(), 100 * share, 1);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.item(1, 1)).center());
        user.waitUntilIdle();
        const Trial& trial = user.window->theory().experiment().trials().at(0);
        QVERIFY(user.find<PlotView>("distancePlot").isVisible() && trial.options.sparsity == 6);
        QCOMPARE(trial.steps().back().recovered / 48.0, share);
    }

    void anAtomUnderThePointerIsMarkedEverywhere() {
        const WindowDriver user;
        learnOnAPhoto(user);
        user.clickPixel("originalView", {40, 40});
        const auto& patch = user.find<PatchView>("patchView");
        user.window->grab();
        const auto [place, atom] = patch.places().at(1);
        const auto& mosaics = user.find<MosaicView>("mosaics");
        pointAt(user, patch, place.center());
        QCOMPARE(mosaics.mosaics().at(0).marked, atom);
        QCOMPARE_GT(user.window->explore().inspector().use()->uses, 0);
        pointAt(user, mosaics, mosaics.gridOf(0).cellRect(9).center());
        QCOMPARE(user.find<TilesView>("atomView").tiles().at(0).label, "Atom 9");
        pointAt(user, *user.window, {4, 300});
        QVERIFY(mosaics.mosaics().at(0).marked < 0 && user.window->explore().inspector().use() == nullptr);
    }

    void theFirstRunShowsADifference() {
        const WindowDriver user;
        user.window->open(samplePath("camera.png"));
        user.click("run");
        user.waitUntilIdle();
        QVERIFY(user.find<ImageView>("rebuiltView").isVisible() && !user.find<ImageView>("denoisedView").isVisible());
        user.click("addNoise");
        user.click("run");
        user.waitUntilIdle();
        QVERIFY(!user.find<ImageView>("rebuiltView").isVisible() && user.find<ImageView>("denoisedView").isVisible());
    }

    void ownSignalsAreDrawnAsCurves() {
        const WindowDriver user;
        user.drop({storeBytes("a;b;c\n1,5;0;0\n0;-2;0\n0;0;3\n0;4;1\n2;1\n", user.path("ragged.csv"))});
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.message(), "row 6");
        user.drop({storeBytes("a;b;c\n1,5;0;0\n0;-2;0\n0;0;3\n0;4;1\n", user.path("rows.csv"))});
        user.waitUntilIdle();
        user.click("run");
        user.waitUntilIdle();
        const Mosaic& mosaic = user.find<MosaicView>("mosaics").mosaics().at(0);
        QVERIFY(mosaic.curves && mosaic.dictionary.dimension() == 3);
        QCOMPARE(user.find<PlotView>("decayPlot").plot().curves.size(), 2);
        user.trigger("saveDictionary");
        user.answerDialog(user.path("window.npy"));
        user.waitUntilIdle();
        runCli(user.folder.path(), {"learn", "rows.csv", "-o", "line.npy"});
        QCOMPARE(bytesOf(user.path("window.npy")), bytesOf(user.path("line.npy")));
    }

    void aRecordingIsRebuiltAndKeptInAStudy() {
        const WindowDriver user;
        QByteArray values;
        for (int sample = 0; sample < 3000; ++sample) {
            values +=
                QByteArray::number(std::exp(-std::pow(sample * sample / 5000 % 7 + sample % 83 - 40, 2) / 20)) + "\n";
        }
        user.drop({storeBytes(values, user.path("pulses.txt"))});
        user.waitUntilIdle();
        for (const char* learner : {"Refined", "Convolutional"}) {
            user.choose("learner", learner);
            user.click("run");
            user.waitUntilIdle();
            const std::vector<Curve>& curves = user.find<PlotView>("signalPlot").plot().curves;
            QCOMPARE(curves.size(), 2);
            QCOMPARE_LT(cv::norm(curves[0].values, curves[1].values), 0.2 * cv::norm(curves[0].values));
        }
        emit user.find<MosaicView>("mosaics").atomChosen(0, 0);
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.find<TilesView>("atomView").tiles().at(1).label, "At ");
        const std::vector<double> rebuilt = user.find<PlotView>("signalPlot").plot().curves.back().values;
        user.trigger("saveStudy");
        user.answerDialog(user.path("pulses.patchlab"));
        user.waitUntilIdle();
        user.drop({user.path("pulses.patchlab")});
        user.waitUntilIdle();
        QCOMPARE(user.find<PlotView>("signalPlot").plot().curves.back().values, rebuilt);
    }

    void theManualOpensAtTheKeys() {
        const WindowDriver user;
        user.trigger("keys");
        auto& page = user.find<QTextBrowser>("manualPage");
        QCoreApplication::processEvents();
        VERIFY_CONTAINS(page.toPlainText(), "Ctrl+R");
        QCOMPARE_GT(page.verticalScrollBar()->value(), 500);
        page.setSource(QUrl("lesson.md"));
        VERIFY_CONTAINS(page.toPlainText(), "Your own lessons");
        QCOMPARE_GT(page.document()
                        ->resource(QTextDocument::ImageResource, QUrl("images/lesson-update.png"))
                        .value<QImage>()
                        .width(),
                    500);
    }
};

QTEST_MAIN(TeachingTest)
#include "teaching_test.moc"
