#include "core/support/random.h"
#include "tests/scoreboard/board.h"
#include "tests/support/fixtures.h"

#include <fmt/ranges.h>

using namespace patchlab;

/// A slice of the scoreboard is as good as its committed figures.
class ScoreboardTest : public QObject {
    Q_OBJECT

    /// The leaps reach every row and column.
    static QString dropsInSlice(const std::vector<scoreboard::Trial>& all, int count) {
        std::vector<scoreboard::Trial> slice(count);
        for (int i = 0; i < count; ++i) {
            slice[i] = all[afterLeaps(i, spreadingLeap(std::ssize(all)), std::ssize(all))];
        }
        const auto drops =
            scoreboard::dropsFrom(scoreboard::load(scoreboard::committedFigures()), scoreboard::run(slice));
        return QString::fromStdString(fmt::to_string(fmt::join(drops, "; ")));
    }

private slots:
    void simulatedTrialsHold() { QCOMPARE(dropsInSlice(scoreboard::simulatedTrials(), 100), QString()); }

    void realSetsHold() {
        SKIP_WITHOUT_DATA();
        QCOMPARE(dropsInSlice(scoreboard::realTrials(fixtures::dataPath("").toStdString()), 30), QString());
    }

    void aDropIsNoticed() {
        const scoreboard::Board before = scoreboard::load(scoreboard::committedFigures());
        QVERIFY(scoreboard::dropsFrom(before, before).empty());
        scoreboard::Board now = before;
        now.back().figures.error *= 1.3;
        QCOMPARE(scoreboard::dropsFrom(before, now).size(), 1U);
        now = before;
        std::ranges::for_each(now, [](scoreboard::Entry& entry) { entry.figures.lostToBlur += 0.15; });
        QCOMPARE(scoreboard::dropsFrom(before, now).size(), 1U);
    }
};

QTEST_GUILESS_MAIN(ScoreboardTest)
#include "scoreboard_test.moc"
