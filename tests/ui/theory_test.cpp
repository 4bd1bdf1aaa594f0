#include "tests/support/window_driver.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QAction>
#include <QClipboard>
#include <QJsonArray>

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
