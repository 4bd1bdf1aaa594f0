#include "tests/support/window_driver.h"
#include "ui/views/heat_table.h"
#include "ui/views/image_view.h"
#include "ui/views/patch_view.h"
#include "ui/views/plane_view.h"
#include "ui/views/update_view.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QLabel>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// The lesson's words, and what the window shows when they are said.
#define CLAIM(words, holds)                                                                                            \
    do {                                                                                                               \
        VERIFY_CONTAINS(user_.find<QLabel>("lessonText").text().simplified(), words);                                  \
        QVERIFY2(holds, words);                                                                                        \
    } while (false)

class LessonTest : public QObject {
    Q_OBJECT

    void setUp(const QString& title) const {
        while (!user_.find<QLabel>("lessonTitle").text().endsWith(title)) {
            user_.click("lessonNext");
        }
        user_.click("lessonSetUp");
        user_.waitUntilIdle();
        QCOMPARE(user_.message(), "");
        QCOMPARE_LE(user_.window->minimumSizeHint().height(), 720);
    }

    const std::vector<double>& curve(const QString& name, const QString& plot = "decayPlot") const {
        const std::vector<Curve>& curves = user_.find<PlotView>(plot).plot().curves;
        const auto found = std::ranges::find(curves, name, &Curve::name);
        return found != curves.end() ? found->values : throw Error("no curve is named " + name.toStdString());
    }

    double tableError(int row) const {
        return user_.find<QTreeWidget>("runsTable").topLevelItem(row)->text(3).toDouble();
    }
    const PatchStory& story() const { return *user_.find<PatchView>("patchView").story(); }

    double decibelsIn(const QString& view) const {
        return QRegularExpression("([0-9.]+) dB").match(user_.find<ImageView>(view).caption()).captured(1).toDouble();
    }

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
    void initTestCase() { user_.trigger("lessonAction"); }

    void patches() {
        setUp("Patches");
        CLAIM("64 cosines", user_.window->explore().inspector().dictionary() == dctBasis(8));
        CLAIM("three atoms leave less than half",
              user_.find<PatchView>("patchView").steps() == 3 && story().pursuit[3].error < 0.5);
        CLAIM("every patch gets three", user_.find<ImageView>("rebuiltView").caption().contains("3 atoms"));
        user_.find<QSlider>("rebuildAtoms").setValue(0);
        user_.waitUntilIdle();
        const Image& means = user_.find<ImageView>("rebuiltView").layers().at(0).picture->image();
        CLAIM("the means alone", means.at(64, 144) == means.at(71, 151));
    }

    void learning() {
        setUp("Learning");
        CLAIM("These atoms are noise", user_.window->explore().timeline().position() == 0);
        user_.click("stepForward");
        CLAIM("Press Step", user_.window->explore().timeline().position() == 1);
        const std::vector<double>& errors = curve("S = 3");
        CLAIM("starts above 0.8 and ends below 0.52", errors.front() > 0.8 && errors.back() < 0.52);
        CLAIM("five iterations bring three quarters", errors[0] - errors[5] > 0.75 * (errors[0] - errors.back()));
    }

    void plane() {
        setUp("The plane");
        user_.click("planeStep");
        user_.waitUntil([&] { return user_.find<PlaneView>("planeView").summed() == 1; });
        CLAIM("the next Step turns the arrow", degreesFrom(15) > 15);
        for (int turn = 0; turn < 3; ++turn) {
            user_.click("planeStep");
        }
        CLAIM("within 2° of a line", std::max({degreesFrom(15), degreesFrom(75), degreesFrom(135)}) < 2);
    }

    void oneUpdate() {
        setUp("One update");
        const UpdateView& view = user_.find<UpdateView>("updateView");
        CLAIM("Thousands of patches", view.terms()->choosers > 2000);
        CLAIM("by more than 10°", view.terms()->degrees > 10);
        user_.window->explore().timeline().seek(40);
        user_.waitUntilIdle();
        CLAIM("by less than 3°", view.terms()->degrees < 3);
    }

    void coders() {
        setUp("Three coders");
        CLAIM("it shrinks its coefficients",
              std::abs(story().lasso[1].coefficients.at(0)) < std::abs(story().pursuit[1].coefficients.at(0)));
        CLAIM("leaves more than OMP too", story().pursuit[3].error < 0.9 * story().lasso[3].error);
        CLAIM("the same first atom", story().pursuit[1].atoms == story().thresholding[1].atoms);
        CLAIM("three atoms it leaves less", story().pursuit[3].error < 0.9 * story().thresholding[3].error);
    }

    void decay() {
        setUp("Decay");
        for (int atom = 0; atom < 3; ++atom) {
            CLAIM("learned dictionary leaves less than the DCT", curve("ITKrM")[atom] < curve("DCT")[atom]);
            CLAIM("random atoms leave most", curve("Random atoms")[atom] > curve("DCT")[atom]);
        }
        CLAIM("below 0.52 for the learned atoms", tableError(0) < 0.52);
        CLAIM("above 0.8 for random ones", tableError(1) > 0.8);
    }

    void denoising() {
        setUp("Denoising");
        CLAIM("to 20.6 dB", std::abs(decibelsIn("noisyView") - 20.6) < 0.05);
        const double learned = decibelsIn("denoisedView");
        CLAIM("over 29.4 dB", learned > 29.4);
        auto& table = user_.find<QTreeWidget>("runsTable");
        table.setCurrentItem(table.topLevelItem(2));
        CLAIM("at least 1 dB less", decibelsIn("denoisedView") > 20 && decibelsIn("denoisedView") < learned - 1);
        VERIFY_CONTAINS(user_.find<QLabel>("caveat").text(), "clean image");
        CLAIM("comes within 0.4 dB", psnrOf(1) < learned && psnrOf(1) > learned - 0.4);
    }

    void whereLearningPays() {
        setUp("Where learning pays");
        CLAIM("more than 2 dB", psnrOf(0) > psnrOf(1) + 2);
    }

    void generalising() {
        setUp("Does it generalise?");
        enum Sample { Camera, Astronaut, Brick, Cell, Coffee, Page, Dct };
        for (const Sample tried : {Camera, Astronaut, Coffee}) {
            for (const Sample learned : {Camera, Astronaut, Coffee}) {
                CLAIM("within a fifth of its own",
                      cell("transferTable", learned, tried) < 1.2 * cell("transferTable", tried, tried));
                CLAIM("better than the DCT does",
                      cell("transferTable", learned, tried) < cell("transferTable", Dct, tried));
            }
            CLAIM("the best for the cell", cell("transferTable", Cell, Cell) < cell("transferTable", tried, Cell));
            CLAIM("worse than the DCT", cell("transferTable", Cell, tried) > cell("transferTable", Dct, tried));
        }
    }

    void missingPixels() {
        setUp("Missing pixels");
        const Mask& mask = user_.runs().at(0).record.settings.mask;
        CLAIM("Half of the pixels", std::abs(2.0 * mask.missingCount() / mask.flags().size() - 1) < 0.01);
        CLAIM("ends below 0.53", curve("S = 3").back() < 0.53);
        CLAIM("fitted where it is known",
              std::ranges::count(story().pursuit[3].residual, 0) > 20 && story().pursuit[3].error < 0.7);
        CLAIM("over 31 dB", decibelsIn("denoisedView") > 31);
    }

    void race() {
        setUp("The race");
        CLAIM("from the same atoms",
              curve("ITKrM").front() == curve("K-SVD").front() && curve("MOD").front() == curve("PCA").front());
        CLAIM("a lower error than ITKrM", std::max(curve("K-SVD").back(), curve("MOD").back()) < curve("ITKrM").back());
        CLAIM("a single step", curve("PCA").size() == 2);
        CLAIM("its error is the highest", curve("PCA").back() > curve("ITKrM").back());
        CLAIM("against seconds", user_.find<PlotView>("decayPlot").plot().xLabel == "seconds");
        QCOMPARE_GT(user_.find<PlotView>("decayPlot").chart()->plotArea().height(), 130);
    }

    void theorem() {
        setUp("The theorem");
        const std::vector<double>& distances = curve("Plain", "distancePlot");
        const double floor = curve("noise floor", "distancePlot").front();
        CLAIM("as far away as 1.2", std::abs(distances.front() - 1.2) < 1e-4);
        CLAIM("κ is below 1", curve("Plain", "otherPlot")[1] < 1);
        CLAIM("to the noise floor, below 0.001", floor < 1e-3 && distances.back() < 3 * floor);
        CLAIM("all 96 atoms", user_.find<TilesView>("crossGrams").tiles().at(0).label.contains("96 of 96"));
        CLAIM("three seeds", user_.window->theory().experiment().trials().at(0).seeds.size() == 3);
        CLAIM("There κ ends", std::isnan(curve("Plain", "otherPlot").back()));
    }

    void gettingStuck() {
        setUp("Getting stuck");
        playThePlane();
        CLAIM("both arrows stay in the common one", degreesFrom(100) > 45);
        user_.click("planeReplace");
        playThePlane();
        CLAIM("finds the rare line", degreesFrom(100) < 2 && degreesFrom(20) < 2);
    }

    void whereItFails() {
        setUp("Where it fails");
        for (int row = 0; row < 4; ++row) {
            CLAIM("S = 4 and 500 signals or more, nearly all", row == 0 || cell("phaseTable", row, 1) > 90);
            CLAIM("With S = 12, none", cell("phaseTable", row, 5) == 0);
        }
        CLAIM("more signals help", cell("phaseTable", 3, 2) > cell("phaseTable", 0, 2) + 30);
        QVERIFY(!user_.find<QPushButton>("lessonNext").isEnabled());
    }
};

QTEST_MAIN(LessonTest)
#include "lesson_test.moc"
