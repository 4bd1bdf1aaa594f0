#include "core/image/quality.h"
#include "tests/support/window_driver.h"
#include "ui/lessons/teacher.h"
#include "ui/views/image_view.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/patch_view.h"
#include "ui/views/plot_view.h"

#include <numeric>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

class FirstStartTest : public QObject {
    Q_OBJECT

    /// It needs more than 20 cosines for nine tenths of its energy.
    static bool looksLikeStatic(std::span<const float> atom) {
        const Dictionary cosines = dctBasis(8);
        std::vector<double> energies(cosines.atomCount());
        for (int k = 0; k < cosines.atomCount(); ++k) {
            energies[k] = std::pow(std::inner_product(atom.begin(), atom.end(), cosines.atom(k).begin(), 0.0), 2);
        }
        std::ranges::sort(energies, std::greater{});
        return std::reduce(energies.begin(), energies.begin() + 20) < 0.9;
    }

private slots:
    void theWholeStoryShowsWithNoClick() {
        const WindowDriver user;
        user.window->resume();
        user.waitUntil([&] { return !user.runs().empty(); });
        QCOMPARE(user.find<PlotView>("decayPlot").placeholder(), "Working…");
        user.waitUntilIdle();
        const Mosaic& mosaic = user.find<MosaicView>("mosaics").mosaics().at(0);
        int drawnInFull = 0;
        int noisy = 0;
        for (int atom = 0; atom < mosaic.dictionary.atomCount(); ++atom) {
            drawnInFull += mosaic.faint.at(atom) ? 0 : 1;
            noisy += !mosaic.faint[atom] && looksLikeStatic(mosaic.dictionary.atom(atom)) ? 1 : 0;
        }
        const double decibels =
            psnr(load(samplePath("camera.png")), user.find<ImageView>("denoisedView").layers().at(0).picture->image());
        qInfo("%d of %d atoms in full look like static; %.2f dB", noisy, drawnInFull, decibels);
        QCOMPARE_GT(drawnInFull, 100);
        QCOMPARE_LE(10 * noisy, drawnInFull);
        QCOMPARE_GT(decibels, 29.54);
        const Plot& plot = user.find<PlotView>("decayPlot").plot();
        VERIFY_CONTAINS(plot.reading, QString::number(plot.curves.at(0).values.front(), 'f', 2));
        QVERIFY(user.find<ImageView>("noisyView").isVisible() && user.find<PatchView>("patchView").story());
        user.click("acceptOffer");
        user.waitUntilIdle();
        QVERIFY(user.window->teacher().teaching());
    }

    void laterStartsComeBackToThePictureAndTheWorkspace() {
        WindowDriver user;
        user.window->resume();
        user.waitUntil([&] { return !user.runs().empty(); });
        user.click("acceptSecondOffer");
        user.answerDialog(store(greyPhoto(48), user.path("mine.png")));
        for (const int workspace : {1, 2, 0}) {
            user.waitUntilIdle();
            QCOMPARE(user.window->shell().document.input().added.sigma, 0);
            QVERIFY(workspace != 1 || user.window->workspaceIndex() == 1);
            user.window->showWorkspace(workspace);
            user.restart();
            user.window->resume();
            user.waitUntilIdle();
            QCOMPARE(user.window->shell().document.source().name, "mine.png");
            QCOMPARE(user.window->workspaceIndex(), workspace);
        }
        QFile::remove(user.path("mine.png"));
        user.restart();
        user.window->resume();
        user.waitUntil([&] { return !user.runs().empty(); });
        QCOMPARE(user.message(), "");
    }
};

QTEST_MAIN(FirstStartTest)
#include "first_start_test.moc"
