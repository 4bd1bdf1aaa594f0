#include "tests/support/window_driver.h"
#include "ui/workspaces/theory/theory_workspace.h"

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// Each preset must make its point.
class TheoryTest : public QObject {
    Q_OBJECT

    static const std::vector<Experiment::Trial>& play(const WindowDriver& user, const QString& lesson) {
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
        QTest::keyClick(&user.find<QSlider>("iteration"), Qt::Key_Home);
        VERIFY_CONTAINS(tiles.at(0).label, "\n0 of 96");
        VERIFY_CONTAINS(user.find<QTreeWidget>("conditions").topLevelItem(2)->text(2), "1.20 / 0.47");
    }

    void replacementRescuesAStuckRun() {
        const WindowDriver user;
        const auto& trials = play(user, "Stuck, and rescued");
        QCOMPARE(trials.at(0).steps.front().distance, trials.at(1).steps.front().distance);
        QCOMPARE_LT(trials[0].steps.back().recovered, 96);
        QCOMPARE(trials[1].steps.back().recovered, 96);
    }

    void adaptivityCorrectsAWrongSparsity() {
        const WindowDriver user;
        const auto& trials = play(user, "A wrong S");
        QCOMPARE_LT(trials.at(0).steps.back().recovered, 96);
        QCOMPARE(trials.at(1).steps.back().recovered, 96);
        QCOMPARE(trials[1].steps.back().sparsity, 4);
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
