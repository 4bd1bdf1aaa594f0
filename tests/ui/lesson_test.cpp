#include "tests/support/window_driver.h"
#include "ui/lessons/teacher.h"
#include "ui/views/heat_table.h"
#include "ui/views/image_view.h"
#include "ui/views/patch_view.h"
#include "ui/views/plane_view.h"
#include "ui/views/ring.h"
#include "ui/views/update_view.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QScrollBar>
#include <QSignalSpy>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// The lesson's words, and what the window shows when they are said.
#define CLAIM(words, holds)                                                                                            \
    do {                                                                                                               \
        VERIFY_CONTAINS(user_.find<QTextBrowser>("lessonText").toPlainText().simplified(), words);                     \
        QVERIFY2(holds, qPrintable(QString(words)));                                                                   \
    } while (false)

class LessonTest : public QObject {
    Q_OBJECT

    /// Each step comes from the rehearsal alone, has all its numbers, and shows only its own panels.
    void turnTo(const QString& title) const {
        const Lesson& lesson = user_.window->shell().lesson;
        if (lesson.current().title != title.toStdString()) {
            user_.waitUntil([&] { return !user_.window->teacher().rehearsal().busy(); });
            const QSignalSpy learning(&user_.window->explore().runs(), &RunList::iterated);
            user_.click("lessonNext");
            user_.waitUntil([&] { return !user_.window->shell().document.jobs().busy(); });
            QVERIFY(!user_.window->shell().activity.busy() && learning.isEmpty());
        }
        user_.waitUntilIdle();
        QCOMPARE(user_.find<QLabel>("lessonTitle").accessibleName(), title);
        QCOMPARE(user_.message(), "");
        const auto& text = user_.find<QTextBrowser>("lessonText");
        QVERIFY2(!text.toPlainText().contains(QRegularExpression("[…{}*~]")), qPrintable(text.toPlainText()));
        QCOMPARE(text.verticalScrollBar()->maximum(), 0);
        QVERIFY(QRect(0, 0, 1280, 720).contains(QRect({}, user_.window->minimumSizeHint())));
        QVERIFY(!user_.find<QPushButton>("run").isVisible());
        std::vector<std::string> shown;
        for (const QWidget* part : user_.window->workspace().parts()) {
            shown.insert(shown.end(), part->inherits("QSlider") || part->inherits("QAbstractButton") ? 0 : 1,
                         part->objectName().toStdString());
        }
        QVERIFY(std::ranges::is_permutation(shown, lesson.current().panels));
        QCOMPARE(user_.find<Ring>("ring").isVisible(), !lesson.current().pointsAt.empty());
    }

    static QString percent(double share) { return QString("%1%").arg(qRound(100 * share)); }
    static QString decibels(double psnr) { return QString("%1 dB").arg(psnr, 0, 'f', 2); }
    static QString threeDigits(double error) { return QString::number(error, 'f', 3); }

    const std::vector<double>& curve(const QString& name, const QString& plot = "decayPlot") const {
        const std::vector<Curve>& curves = user_.find<PlotView>(plot).plot().curves;
        const auto found = std::ranges::find(curves, name, &Curve::name);
        return found != curves.end() ? found->values : throw Error("no curve is named " + name.toStdString());
    }

    const PatchStory& story() const { return *user_.find<PatchView>("patchView").story(); }

    double psnrOf(int run) const { return user_.runs().at(run).record.quality->psnr; }
    double cell(const QString& table, int row, int column) const {
        return user_.find<HeatTable>(table).item(row, column)->text().remove('%').toDouble();
    }

    /// From the line at this angle to the nearest arrow.
    double degreesFrom(double line) const {
        double least = 90;
        for (const AtomUpdate& update : user_.find<PlaneView>("planeView").step().updates) {
            least = std::min(least, std::abs(std::remainder(degreesOf(update.before) - line, 180)));
        }
        return least;
    }

    void playThePlane() const {
        user_.click("planePlay");
        user_.waitUntil([&] { return !user_.find<QPushButton>("planePlay").isChecked(); });
    }

    WindowDriver user_;

private slots:
    void initTestCase() {
        user_.trigger("lessonAction");
        user_.waitUntilIdle();
    }

    void patches() {
        turnTo("Patches");
        CLAIM("64 cosines", user_.window->explore().inspector().dictionary() == dctBasis(8));
        CLAIM("With 3 atoms, " + percent(story().pursuit[3].error), story().pursuit[3].error < 0.5);
        user_.find<QSlider>("patchSteps").setValue(8);
        CLAIM("With 8 atoms, " + percent(story().pursuit[8].error),
              story().pursuit[8].error < 0.6 * story().pursuit[3].error);
    }

    void aFewAtoms() {
        turnTo("A few atoms are enough");
        const auto rebuilt = [&] { return user_.find<ImageView>("rebuiltView").layers().at(0).picture->image(); };
        CLAIM("only 3 atoms", qualityOf(load(samplePath("camera.png")), rebuilt(), {}).psnr > 27);
        user_.find<QSlider>("rebuildAtoms").setValue(0);
        user_.waitUntilIdle();
        CLAIM("the means alone", rebuilt().at(64, 144) == rebuilt().at(71, 151));
    }

    void learning() {
        turnTo("Learning");
        CLAIM("pure noise", user_.window->explore().timeline().position() == 0);
        user_.click("stepForward");
        const std::vector<double>& errors = curve("Learned");
        CLAIM("At iteration 1 it is " + threeDigits(errors[1]), errors.front() > 0.8 && errors.back() < 0.52);
        CLAIM("most of the gain comes in the first five", errors[0] - errors[5] > 0.7 * (errors[0] - errors.back()));
    }

    void plane() {
        turnTo("The plane");
        user_.click("planeStep");
        user_.waitUntil([&] { return user_.find<PlaneView>("planeView").summed() == 1; });
        CLAIM("the next Step turns the arrow", degreesFrom(15) > 15);
        for (int turn = 0; turn < 3; ++turn) {
            user_.click("planeStep");
        }
        CLAIM("every arrow onto a line", std::max({degreesFrom(15), degreesFrom(75), degreesFrom(135)}) < 2);
    }

    void oneUpdate() {
        turnTo("One update");
        const UpdateView& view = user_.find<UpdateView>("updateView");
        CLAIM(QString("%L1 patches chose").arg(view.terms()->choosers), view.terms()->choosers > 500);
        CLAIM(QString("turns by %1°").arg(view.terms()->degrees, 0, 'f', 1), view.terms()->degrees > 10);
        user_.window->explore().timeline().seek(40);
        user_.waitUntilIdle();
        CLAIM("all but rests", view.terms()->degrees < 3);
    }

    void coders() {
        turnTo("Choosing atoms");
        CLAIM("shrinks its coefficients",
              std::abs(story().lasso[1].coefficients.at(0)) < std::abs(story().pursuit[1].coefficients.at(0)));
        CLAIM("and leaves " + percent(story().lasso[3].error), story().pursuit[3].error < 0.9 * story().lasso[3].error);
        CLAIM("the same first atom", story().pursuit[1].atoms == story().thresholding[1].atoms);
        CLAIM("It leaves " + percent(story().pursuit[3].error),
              story().pursuit[3].error < 0.9 * story().thresholding[3].error);
    }

    void decay() {
        turnTo("Was it worth it?");
        for (int atom = 0; atom < 3; ++atom) {
            CLAIM("learned atoms are the best for the few", curve("Learned")[atom] < curve("DCT")[atom]);
            CLAIM("Random atoms leave " + percent(curve("Random")[2]), curve("Random")[atom] > curve("DCT")[atom]);
        }
        CLAIM("not by much", curve("Learned")[2] > curve("DCT")[2] - 0.1);
    }

    void denoising() {
        turnTo("Denoising");
        CLAIM("from 20.57 dB to " + decibels(psnrOf(0)), psnrOf(0) > 29.5);
    }

    void otherAtoms() {
        turnTo("Do the atoms matter?");
        CLAIM("random: " + decibels(psnrOf(2)), psnrOf(2) < psnrOf(0) - 1);
        CLAIM("come close", psnrOf(1) < psnrOf(0) && psnrOf(1) > psnrOf(0) - 0.4);
        QCOMPARE(user_.find<PlotView>("decayPlot").plot().curves.size(), 3); // The cosines, and no second DCT.
    }

    void whereLearningPays() {
        turnTo("Where learning pays");
        CLAIM("They give " + decibels(psnrOf(0)), psnrOf(0) > psnrOf(1) + 2);
    }

    void generalising() {
        turnTo("Does it generalise?");
        enum Sample { Camera, Astronaut, Brick, Cell, Coffee, Page, Dct };
        const auto error = [&](Sample learned, Sample tried) { return cell("transferTable", learned, tried); };
        for (const Sample tried : {Camera, Astronaut, Coffee}) {
            for (const Sample learned : {Camera, Astronaut, Coffee}) {
                CLAIM("one photograph suit another",
                      error(learned, tried) < std::min(1.2 * error(tried, tried), error(Dct, tried)));
            }
            CLAIM("the best for the cell", error(Cell, Cell) < error(tried, Cell));
            CLAIM("worse than the DCT", error(Cell, tried) > error(Dct, tried));
        }
        CLAIM("astronaut miss " + threeDigits(error(Astronaut, Camera)),
              error(Astronaut, Camera) > error(Camera, Camera));
    }

    void missingPixels() {
        turnTo("Missing pixels");
        const Mask& mask = user_.runs().at(0).record.settings.mask;
        CLAIM("50% of the pixels", std::abs(2.0 * mask.missingCount() / mask.flags().size() - 1) < 0.01);
        CLAIM("gives " + decibels(psnrOf(0)), psnrOf(0) > 31);
        QVERIFY(user_.find<ImageView>("denoisedView").caption().startsWith("Filled"));
    }

    void race() {
        turnTo("The race");
        CLAIM("from the same atoms",
              curve("ITKrM").front() == curve("K-SVD").front() && curve("MOD").front() == curve("PCA").front());
        CLAIM("below the " + threeDigits(curve("ITKrM").back()),
              std::max(curve("K-SVD").back(), curve("MOD").back()) < curve("ITKrM").back());
        CLAIM("a single step", curve("PCA").size() == 2);
        CLAIM("it ends highest", curve("PCA").back() > curve("ITKrM").back());
        CLAIM("against seconds", user_.find<PlotView>("decayPlot").plot().xLabel == "seconds");
    }

    void theorem() {
        turnTo("The theorem");
        const std::vector<double>& distances = curve("Plain", "distancePlot");
        const double floor = curve("noise floor", "distancePlot").front();
        CLAIM("began at 1.20", std::abs(distances.front() - 1.2) < 1e-4);
        for (std::size_t next = 1; next < distances.size(); ++next) {
            CLAIM("each iteration then comes closer",
                  distances[next] < distances[next - 1] || isAtFloor(distances[next], floor));
        }
        CLAIM("sets its floor", isAtFloor(distances.back(), floor));
        CLAIM("96 atoms are found", user_.find<TilesView>("crossGrams").tiles().at(0).label.contains("96 of 96"));
    }

    void gettingStuck() {
        turnTo("Getting stuck");
        playThePlane();
        CLAIM("Both arrows stay in the common line", degreesFrom(100) > 45);
        user_.click("planeReplace");
        playThePlane();
        CLAIM("to the rare line", degreesFrom(100) < 2 && degreesFrom(20) < 2);
    }

    void whereItFails() {
        turnTo("Where it fails");
        CLAIM("a few hundred signals are enough", cell("phaseTable", 1, 0) > 95);
        for (int row = 0; row < 4; ++row) {
            CLAIM("With S = 12 none are", cell("phaseTable", row, 3) == 0);
            for (int column = 0; column < 4 && row > 0; ++column) {
                CLAIM("more signals help", cell("phaseTable", row, column) >= cell("phaseTable", row - 1, column));
            }
        }
        QVERIFY(!user_.find<QPushButton>("lessonNext").isEnabled());
    }

    void closingBringsTheControlsBack() {
        user_.click("lessonClose");
        QVERIFY(user_.find<QPushButton>("run").isVisible());
        user_.switchTo("Explore");
        QCOMPARE(user_.find<QSplitter>("exploreResultsSplit").orientation(), Qt::Vertical);
        QVERIFY(user_.find<QWidget>("pictures").isVisible() && user_.find<QWidget>("inspector").isVisible());
    }
};

QTEST_MAIN(LessonTest)
#include "lesson_test.moc"
