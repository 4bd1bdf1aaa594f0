#include "tests/support/window_driver.h"
#include "ui/views/ball_view.h"
#include "ui/views/plot_view.h"
#include "ui/views/tiles_view.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QAction>
#include <QClipboard>
#include <QJsonArray>
#include <QLineEdit>
#include <QTreeWidget>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// Each preset must make its point.
class TheoryTest : public QObject {
    Q_OBJECT

    static const std::vector<Trial>& play(const WindowDriver& user, const QString& lesson) {
        user.switchTo("Theory");
        user.choose("lesson", lesson);
        user.click("run");
        user.waitUntilIdle();
        return user.window->findChild<TheoryWorkspace*>()->experiment().trials();
    }

private slots:
    void contraction() {
        const WindowDriver user;
        for (const auto& [lesson, start] : {std::pair("Contraction from near", 0.3), {"Contraction from far", 1.2}}) {
            play(user, lesson);
            const Plot& plot = user.find<PlotView>("distancePlot").plot();
            const std::vector<double>& distances = plot.curves.at(0).values;
            QVERIFY(plot.logarithmic);
            VERIFY_NEAR(distances.front(), start, 1e-4);
            QCOMPARE_LT(distances.back(), 1e-3);
            VERIFY_NEAR(user.find<PlotView>("otherPlot").plot().curves.at(0).values[1], distances[1] / distances[0],
                        1e-9);
            QCOMPARE_LT(distances[1], distances[0]);
        }
        const auto& tiles = user.find<TilesView>("crossGrams").tiles();
        VERIFY_CONTAINS(tiles.at(0).label, "96 of 96");
        QTest::keyClick(&user.find<QSlider>("timeline"), Qt::Key_Home);
        VERIFY_CONTAINS(tiles.at(0).label, "\n0 of 96");
        VERIFY_CONTAINS(user.find<QTreeWidget>("conditions").topLevelItem(2)->text(2), "1.20 / 0.47");
    }

    void theLineItsHandlesAndTheBallAreDragged() {
        const WindowDriver user;
        user.switchTo("Theory");
        user.click("ballTab");
        auto& view = user.find<BallView>("ballView");
        const auto drag = [&](const Point& from, const Point& to) {
            QTest::mousePress(&view, Qt::LeftButton, {}, view.toWidget(from).toPoint());
            QTest::mouseMove(&view, view.toWidget(to).toPoint());
            QTest::mouseRelease(&view, Qt::LeftButton, {}, view.toWidget(to).toPoint());
        };
        drag({0.4, 0.7}, {0.4, 0.6});
        VERIFY_NEAR(leastSolution(view.scene())[1], 0.8, 0.02);
        drag({-0.8, 0}, {-0.4, 0});
        VERIFY_NEAR(view.scene().growth, 0.5, 0.03);
        drag(view.scene().line[1], {1, -1});
        QCOMPARE(user.window->workspace().numbers()["x2"], "0");
        const BallScene before = view.scene();
        drag(before.line[1], before.line[0]);
        QVERIFY(view.scene() == before);
    }

    void thePathTakesPatchesFromThePicture() {
        const WindowDriver user;
        user.switchTo("Theory");
        user.click("pathTab");
        user.click("pathPatch");
        VERIFY_CONTAINS(user.message(), "open a picture");
        user.open(drawn(30, 30, [](int, int) { return 7; }), "flat.png");
        user.click("pathPatch");
        VERIFY_CONTAINS(user.message(), "flat");
        user.open(colourPhoto());
        user.click("pathPatch");
        QCOMPARE(user.message(), "");
        QVERIFY(std::get<PathScene>(user.window->workspace().scene()).patch != PathScene::sampleEdge());
        user.choose("pathAtoms", "64 cosines");
        const Numbers numbers = user.window->workspace().numbers();
        QCOMPARE(numbers["left by LASSO"], numbers["left by soft"]);
        QCOMPARE(numbers["left by OMP"], numbers["left by hard"]);
        QCOMPARE_LE(user.window->minimumSizeHint().width(), 1280);
    }

    void pursueRepeatsTheSupports() {
        const WindowDriver user;
        user.switchTo("Theory");
        user.click("supportsTab");
        user.find<QLineEdit>("supportsSparsities").setText("20, 6");
        user.type("supportsSpread", "3");
        user.click("supportsRun");
        user.waitUntilIdle();
        user.trigger("copyCommand");
        const QStringList words =
            QGuiApplication::clipboard()->text().split(QRegularExpression("\\s+"), Qt::SkipEmptyParts);
        const QJsonArray found = runCli(user.folder.path(), words.mid(1) << "--json").json()["found"].toArray();
        QCOMPARE(found.size(), 2);
        for (int coder = 0; coder < 3; ++coder) {
            const Curve& curve = user.find<PlotView>("supportsPlot").plot().curves.at(coder);
            QCOMPARE(curve.xs, std::vector<double>({6, 20}));
            QCOMPARE(curve.values[1], 100 * found[1][supportCoders.at(coder)].toDouble());
        }
        user.find<QLineEdit>("supportsSparsities").setText("65");
        user.click("supportsRun");
        VERIFY_CONTAINS(user.message(), "from 1 to 64");
    }

    void replacementRescuesAStuckRun() {
        const WindowDriver user;
        const auto& trials = play(user, "Stuck, and rescued");
        QCOMPARE(trials.at(0).steps().front().distance, trials.at(1).steps().front().distance);
        QCOMPARE_LT(trials[0].steps().back().recovered, 96);
        QCOMPARE(trials[1].steps().back().recovered, 96);
    }

    void adaptivityCorrectsAWrongSparsity() {
        const WindowDriver user;
        const auto& trials = play(user, "A wrong S");
        QCOMPARE_LT(trials.at(0).steps().back().recovered, 96);
        QCOMPARE(trials.at(1).steps().back().recovered, 96);
        QCOMPARE(trials[1].steps().back().sparsity, 4);
    }

    void pinnedRunsAreNamedByHowTheyDiffer() {
        const WindowDriver user;
        play(user, "Contraction from near");
        user.click("pin");
        user.choose("decay", "Steep");
        user.type("seeds", "2");
        user.click("run");
        user.waitUntilIdle();
        const std::vector<Curve>& curves = user.find<PlotView>("distancePlot").plot().curves;
        QCOMPARE(curves.at(0).name + "; " + curves.at(1).name, "β = 0.9; β = 0.5");
        QVERIFY(curves[0].lowest.empty() && curves[1].lowest.back() < curves[1].highest.back());
        QCOMPARE_GT(curves[1].values.back(), curves[0].values.back());
    }

    void keysAndMenusActOnWhatIsShown() {
        const WindowDriver user;
        user.open(greyPhoto(32));
        user.click("run");
        const auto& trials = play(user, "Contraction from near");
        user.window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(user.window.get()));
        QTest::keyClick(user.window.get(), Qt::Key_Home, Qt::ControlModifier);
        QTRY_COMPARE(user.find<QSlider>("timeline").value(), 0);
        QVERIFY(!user.find<QAction>("exportMosaic").isEnabled());
        user.trigger("copyCommand");
        const QStringList words = QApplication::clipboard()->text().simplified().split(' ');
        const QJsonArray history = runCli(user.folder.path(), words.mid(1) << "--json").json()["history"].toArray();
        QCOMPARE(history.last()["distance"].toDouble(), trials.at(0).steps().back().distance);
        user.choose("quantity", "Atoms recovered");
        user.trigger("exportPlot");
        user.answerDialog(user.path("plot.csv"));
        user.waitUntilIdle();
        QVERIFY(bytesOf(user.path("plot.csv")).endsWith("8,96\n"));
    }

    void impossibleSettingsAreExplained() {
        const WindowDriver user;
        user.switchTo("Theory");
        user.type("atoms", "500");
        user.click("run");
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.message(), "atoms must be from 2 to 128");
    }
};

QTEST_MAIN(TheoryTest)
#include "theory_test.moc"
