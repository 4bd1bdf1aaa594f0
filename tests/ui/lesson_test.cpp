#include "tests/support/window_driver.h"
#include "ui/views/image_view.h"
#include "ui/views/patch_view.h"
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

    void thresholdingAndOmp() {
        setUp("Thresholding and OMP");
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
        table.setCurrentItem(table.topLevelItem(1));
        CLAIM("at least 1 dB less", decibelsIn("denoisedView") > 20 && decibelsIn("denoisedView") < learned - 1);
        VERIFY_CONTAINS(user_.find<QLabel>("caveat").text(), "clean image");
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
        QVERIFY(!user_.find<QPushButton>("lessonNext").isEnabled());
    }
};

QTEST_MAIN(LessonTest)
#include "lesson_test.moc"
