#include "core/image/whitening.h"
#include "core/sparse/eigen_views.h"
#include "tests/support/window_driver.h"
#include "ui/lessons/teacher.h"
#include "ui/views/ball_view.h"
#include "ui/views/heat_table.h"
#include "ui/views/image_view.h"
#include "ui/views/patch_view.h"
#include "ui/views/plane_view.h"
#include "ui/views/plot_view.h"
#include "ui/views/ring.h"
#include "ui/views/tiles_view.h"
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

namespace {

/// Of each atom but the constant one, the share of its pixels that it lies on.
std::vector<double> extentsOf(const Dictionary& dictionary) {
    std::vector<double> extents;
    for (int atom = 1; atom < dictionary.atomCount(); ++atom) {
        extents.push_back(1 / asMatrix(dictionary).col(atom).array().pow(4).sum() / dictionary.dimension());
    }
    std::ranges::sort(extents);
    return extents;
}

double medianExtent(const Dictionary& dictionary) {
    return extentsOf(dictionary).at(dictionary.atomCount() / 2);
}

/// The share of the 8×8 atoms that another all but equals, once it is moved by a pixel or two.
double shareOfShiftedCopies(const Dictionary& dictionary) {
    const auto overlap = [&](int atom, int down, int right) -> Eigen::VectorXf {
        const Eigen::MatrixXf part =
            Eigen::MatrixXf::Map(dictionary.atom(atom).data(), 8, 8)
                .block(std::max(0, right), std::max(0, down), 8 - std::abs(right), 8 - std::abs(down));
        return (part.array() - part.mean()).matrix().reshaped().normalized();
    };
    int copies = 0;
    for (int atom = 1; atom < dictionary.atomCount(); ++atom) {
        float best = 0;
        for (int other = 1; other < dictionary.atomCount(); ++other) {
            for (int shift = 0; shift < 25 && other != atom; ++shift) {
                const int down = shift / 5 - 2;
                const int right = shift % 5 - 2;
                best = std::max(best, std::abs(overlap(atom, down, right).dot(overlap(other, -down, -right))));
            }
        }
        copies += best > 0.95 ? 1 : 0;
    }
    return copies / (dictionary.atomCount() - 1.0);
}

} // namespace

class LessonTest : public QObject {
    Q_OBJECT

    /// Each step comes from the rehearsal alone, has all its numbers, and shows only its own panels.
    void turnTo(const QString& title) const {
        const Lesson& lesson = user_.window->shell().lesson;
        if (lesson.current().title != title.toStdString()) {
            QCoreApplication::processEvents(); // The rehearsal begins once the window is idle.
            user_.waitUntil([&] { return !user_.window->teacher().rehearsal().busy(); });
            const bool nextLesson = lesson.leadsOn();
            const QSignalSpy learning(&user_.window->explore().runs(), &RunList::iterated);
            user_.click("lessonNext");
            user_.waitUntil([&] { return !user_.window->shell().document.jobs().busy(); });
            QVERIFY(nextLesson || (!user_.window->shell().activity.busy() && learning.isEmpty()));
        }
        user_.waitUntilIdle();
        QCOMPARE(user_.find<QLabel>("lessonTitle").accessibleName(), title);
        QCOMPARE(user_.message(), "");
        const auto& text = user_.find<QTextBrowser>("lessonText");
        QVERIFY2(!text.toPlainText().contains(QRegularExpression("[…{}*~]")), qPrintable(text.toPlainText()));
        QCOMPARE(text.verticalScrollBar()->maximum(), 0);
        QVERIFY(text.toPlainText().section('\n', -1).contains(QRegularExpression("^Try: .*[?.]$")));
        QCOMPARE(user_.window->size(), QSize(1280, 720));
        QCOMPARE_LE(user_.window->workspace().minimumSizeHint().width(), user_.window->workspace().width());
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

    const Dictionary& atomsOf(int run) const { return user_.runs().at(run).record.history.latest().dictionary; }
    double errorOf(int run) const { return user_.runs().at(run).record.curve.back().error; }
    const BallScene& ball() const { return user_.find<BallView>("ballView").scene(); }
    PatchPath path() const { return PatchPath(std::get<PathScene>(user_.window->workspace().scene())); }
    double found(const QString& coder, int sparsity) const {
        return curve(coder, "supportsPlot").at(std::ranges::count_if(supportsOverview().sparsities, [&](int size) {
            return size < sparsity;
        })) / 100;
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
    double evenOmp_ = 0; ///< These are of the step before, with coefficients of one size.
    std::vector<double> evenL1_;

private slots:
    void initTestCase() {
        user_.window->resize(1280, 720);
        user_.window->resume(); // The first start shows the widest page.
        user_.waitUntilIdle();
        user_.trigger("lessonAction");
        user_.waitUntilIdle();
    }

    void patches() {
        turnTo("Patches");
        QCOMPARE(user_.window->focusWidget(), &user_.find<QSlider>("patchSteps"));
        CLAIM("64 cosines", user_.window->explore().inspector().dictionary() == dctBasis(8));
        CLAIM("With 3 atoms, " + percent(story().pursuit[3].error), story().pursuit[3].error < 0.5);
        user_.find<QSlider>("patchSteps").setValue(8);
        CLAIM("With 8 atoms, " + percent(story().pursuit[8].error), story().pursuit[8].error < 0.25);
    }

    void aFewAtoms() {
        turnTo("A few atoms are enough");
        const auto rebuilt = [&] { return user_.find<ImageView>("rebuiltView").layers().at(0).picture->image(); };
        CLAIM("only 3 atoms", qualityOf(load(samplePath("camera.png")), rebuilt(), {}).psnr > 27);
        user_.find<QSlider>("rebuildAtoms").setValue(0);
        user_.waitUntilIdle();
        CLAIM("the means alone", rebuilt().at(64, 144) == rebuilt().at(71, 151));
    }

    void wavelets() {
        turnTo("Wavelets");
        CLAIM("a small step in one place", medianExtent(atomsOf(0)) < 0.1 && medianExtent(dctBasis(8)) > 0.4);
        CLAIM("three wavelets leave " + percent(curve("Wavelets")[2]), curve("Wavelets")[2] < curve("DCT")[2] - 0.05);
        const Image photo = load(samplePath("camera.png"));
        const auto leftBy = [&](const Dictionary& basis) {
            return decayIn(photo, {}, basis, {.depth = 3}, {}).residuals.back();
        };
        CLAIM("the cosines win", leftBy(dctBasis(8)) < leftBy(atomsOf(0)));
    }

    void thresholding() {
        turnTo("Thresholding");
        const PatchFit hard = path().thresholded(0.15, PatchPath::Shrinkage::Hard);
        const PatchFit soft = path().thresholded(0.15, PatchPath::Shrinkage::Soft);
        CLAIM(QString("both keep %1 atoms").arg(hard.atoms.size()), hard.atoms == soft.atoms);
        CLAIM("Hard leaves " + percent(hard.error), hard.error < soft.error);
        CLAIM("keeps the others as they are", hard.coefficients[0] == path().cosines()[hard.atoms[0]]);
        CLAIM("towards zero, by λ",
              std::abs(std::abs(hard.coefficients[0]) - std::abs(soft.coefficients[0]) - 0.15) < 1e-9);
        QTest::keyClick(&user_.find<QSlider>("pathPenalty"), Qt::Key_End);
        CLAIM("At λ = 1.00 both keep 0 atoms", curve("soft", "thresholdingPlot").back() == 0);
    }

    void shortestSolution() {
        turnTo("More atoms than pixels");
        user_.click("ballGrow");
        user_.waitUntil([&] { return ball().growth == 1; });
        const Point least = leastSolution(ball());
        const auto [from, to] = ball().line;
        CLAIM("The shortest", std::abs(least[0] * (to[0] - from[0]) + least[1] * (to[1] - from[1])) < 1e-9);
        CLAIM("have a zero?", least[0] > 0.3 && least[1] > 0.3);
    }

    void corners() {
        turnTo("Why ℓ₁ gives zeros");
        CLAIM("x1 = 0 and x2 = 0.90", leastSolution(ball())[0] == 0);
        for (int turn = 0; turn < 6; ++turn) {
            QTest::keyClick(&user_.find<BallView>("ballView"), Qt::Key_Right);
            CLAIM("meets a corner first", leastSolution(ball())[0] * leastSolution(ball())[1] == 0);
        }
        CLAIM("x2 = 0.", leastSolution(ball())[1] == 0);
    }

    void belowOne() {
        turnTo("Below 1");
        for (const auto& [onAxis, along] : {std::pair(Point{0, 0.9}, 0.01), {{1.8, 0}, -0.01}}) {
            for (const double way : {along, -along}) {
                CLAIM("dips at each axis", normOf(onAxis, 0.5) < normOf({onAxis[0] + 2 * way, onAxis[1] - way}, 0.5));
            }
        }
        CLAIM("the smallest p with a convex ball", normOf({0.5, 0.5}, 0.9) > 1 && normOf({0.5, 0.5}, 1) <= 1);
        for (const int tenths : {3, 10, 11}) {
            user_.find<QSlider>("ballPower").setValue(tenths);
            CLAIM("the largest that gives zeros", (leastSolution(ball())[0] == 0) == (tenths <= 10));
        }
    }

    void lassoPath() {
        turnTo("The LASSO path");
        CLAIM("it has 2 atoms, and leaves " + percent(path().lassoAt(0.3).error),
              path().lassoAt(0.3).atoms.size() == 2);
        CLAIM("A large λ allows no atom", path().lassoAt(0.9).atoms.empty());
        const PatchPath inBasis({.atoms = PathScene::Atoms::Cosines});
        CLAIM("LASSO is soft thresholding",
              std::abs(inBasis.lassoAt(0.1).error - inBasis.thresholded(0.1, PatchPath::Shrinkage::Soft).error) < 1e-5);
        user_.find<QSlider>("pathPenalty").setValue(1);
        CLAIM("At λ = 0.01", path().lassoAt(0.01).error < 0.1);
    }

    void pursuit() {
        turnTo("One atom at a time");
        const PatchFit lasso = path().lassoAt(0.2);
        const PatchFit greedy = path().pursuitAfter(4);
        CLAIM("With 4 atoms, OMP leaves " + percent(greedy.error), greedy.error < 0.8 * lasso.error);
        CLAIM("too small", lasso.atoms == greedy.atoms && lasso.coefficients[0] < greedy.coefficients[0] - 0.1);
    }

    void coders() {
        turnTo("Three ways to choose");
        const auto atoms = asMatrix(atomsOf(0));
        const std::vector<int>& taken = story().thresholding[3].atoms;
        CLAIM("near twins", std::abs(atoms.col(taken[0]).dot(atoms.col(taken[1]))) > 0.9);
        CLAIM("huge coefficients", std::abs(story().thresholding[3].coefficients[0]) > 2);
        CLAIM("it leaves " + percent(story().thresholding[3].error),
              story().pursuit[3].error < 0.5 * story().thresholding[3].error);
        CLAIM("and LASSO " + percent(story().lasso[3].error), story().pursuit[3].error < story().lasso[3].error);
        CLAIM("first differ", story().pursuit[1].atoms == story().thresholding[1].atoms);
    }

    void supports() {
        turnTo("When pursuit fails");
        for (const int sparsity : {1, 2, 3}) {
            CLAIM("= 3.3, OMP and ℓ1 are proven never to fail",
                  found("OMP", sparsity) == 1 && found("ℓ₁", sparsity) == 1);
        }
        CLAIM("OMP still finds " + percent(found("OMP", 16)), found("OMP", 16) > 0.5 && found("ℓ₁", 16) > 0.95);
        evenOmp_ = found("OMP", 24);
        evenL1_ = curve("ℓ₁", "supportsPlot");
    }

    void unevenSupports() {
        turnTo("Large and small");
        CLAIM("where it finds " + percent(found("thresholding", 2)), found("thresholding", 2) < 0.9);
        CLAIM("OMP gains", found("OMP", 24) > evenOmp_ + 0.5);
        CLAIM("on the signs alone",
              std::ranges::equal(evenL1_, curve("ℓ₁", "supportsPlot"),
                                 [](double even, double uneven) { return std::abs(even - uneven) <= 3; }));
        CLAIM("No method is always the best", found("OMP", 28) > found("ℓ₁", 28) + 0.3);
    }

    void learning() {
        turnTo("Learning");
        CLAIM("pure noise", user_.window->explore().timeline().position() == 0);
        user_.click("stepForward");
        const std::vector<double>& errors = curve("Learned");
        CLAIM("At iteration 1 it is " + threeDigits(errors[1]), errors.front() > 0.8 && errors.back() < 0.52);
        CLAIM("most of the gain", errors[0] - errors[5] > 0.7 * (errors[0] - errors.back()));
    }

    void plane() {
        turnTo("The plane");
        user_.click("planeStep");
        user_.waitUntil([&] { return user_.find<PlaneView>("planeView").summed() == 1; });
        CLAIM("The next Step turns the arrow", degreesFrom(15) > 15);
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
        CLAIM("all but rest", view.terms()->degrees < 3);
    }

    void decay() {
        turnTo("Was it worth it?");
        for (int atom = 0; atom < 3; ++atom) {
            CLAIM("learned atoms are the best for the few", curve("Learned")[atom] < curve("DCT")[atom]);
            CLAIM("Random atoms leave " + percent(curve("Random")[2]), curve("Random")[atom] > curve("DCT")[atom]);
        }
        CLAIM("lies above the error", curve("Learned")[2] > errorOf(0));
        CLAIM("the cosines catch up", curve("DCT").back() < curve("Learned").back());
        CLAIM("not by much", curve("Learned")[2] > curve("DCT")[2] - 0.1);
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
            CLAIM("or with the DCT?", error(Cell, tried) > error(Dct, tried));
        }
        CLAIM("astronaut miss " + threeDigits(error(Astronaut, Camera)),
              error(Astronaut, Camera) > error(Camera, Camera));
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
        CLAIM("where the residuals point", degreesFrom(100) < 2 && degreesFrom(20) < 2);
    }

    void stuckInManyDimensions() {
        turnTo("Stuck in 64 dimensions");
        const std::vector<double>& plain = curve("Plain", "otherPlot");
        CLAIM("comes to rest", plain.back() == plain.at(30) && plain.back() < 96);
        CLAIM("some learned twice",
              user_.window->theory().experiment().trials().at(0).steps().back().coherence.value > 0.9);
        CLAIM("it finds 96", curve("Replacing", "otherPlot").back() == 96);
    }

    void whereItFails() {
        turnTo("Where it fails");
        CLAIM("a few hundred signals are enough", cell("phaseTable", 1, 0) > 95);
        for (int row = 0; row < 4; ++row) {
            CLAIM("With S = 12 none are found", cell("phaseTable", row, 3) == 0);
            for (int column = 0; column < 4 && row > 0; ++column) {
                CLAIM("more signals help", cell("phaseTable", row, column) >= cell("phaseTable", row - 1, column));
            }
        }
        const SupportOptions planted{.dimension = 32, .atoms = 48, .sparsities = {12}};
        CLAIM("picks the wrong atoms", findSupports(planted).found[0][0] < 0.1);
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

    void missingPixels() {
        turnTo("Missing pixels");
        const Mask& mask = user_.runs().at(0).record.settings.mask;
        CLAIM("50% of the pixels", std::abs(2.0 * mask.missingCount() / mask.flags().size() - 1) < 0.01);
        CLAIM("gives " + decibels(psnrOf(0)), psnrOf(0) > 31);
        QVERIFY(user_.find<ImageView>("denoisedView").caption().startsWith("Filled"));
    }

    void blur() {
        turnTo("Blur");
        CLAIM("to " + decibels(psnrOf(0)), psnrOf(0) > user_.window->shell().document.input().quality->psnr + 5);
        CLAIM("with plain cosines", atomsOf(0) == dctDictionary(8, atomsOf(0).atomCount()));
    }

    void shiftedAtoms() {
        turnTo("Shifted atoms");
        CLAIM("the same edge, moved", shareOfShiftedCopies(atomsOf(0)) > 0.6);
    }

    void convolution() {
        turnTo("Convolution");
        CLAIM("16 such atoms leave an error of " + threeDigits(errorOf(0)), errorOf(0) < 0.9 * errorOf(1));
        CLAIM("With as many coefficients",
              user_.runs()[0].record.history.latest().sparsity == user_.runs()[1].record.history.latest().sparsity);
        CLAIM("still shifted copies?", shareOfShiftedCopies(atomsOf(0)) < 0.2);
    }

    void olshausenAndField() {
        turnTo("Olshausen and Field");
        CLAIM("short strokes", medianExtent(atomsOf(0)) < 0.25);
        CLAIM("waves that fill the patch", medianExtent(atomsOf(1)) > 0.35);
    }

    void autoencoders() {
        turnTo("Sparse autoencoders");
        CLAIM("finds strokes too", medianExtent(atomsOf(0)) < 0.28 && medianExtent(atomsOf(1)) < 0.28);
        CLAIM("its error is " + threeDigits(errorOf(0)), errorOf(0) < 1.1 * errorOf(1));
        const auto idleIn = [&](int run) {
            return std::ranges::count_if(atomShares(whitened(load(samplePath("astronaut.png"))), atomsOf(run), 5),
                                         [](double share) { return share < 0.002; });
        };
        CLAIM("add little", idleIn(0) > idleIn(1) + 5);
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
