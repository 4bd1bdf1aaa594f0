// Makes the pictures of the docs, in the folder that is its argument, by working the real window.

#include "core/io/image_file.h"
#include "core/learning/recovery.h"
#include "core/noise/add_noise.h"
#include "tests/support/window_driver.h"
#include "ui/views/figure.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/plot_view.h"
#include "ui/views/theme.h"

#include <QApplication>
#include <QSlider>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

namespace {

void photograph(const WindowDriver& user, const QString& name) {
    user.waitUntilIdle();
    QTest::qWait(300);
    user.window->grab().save(name);
}

void runToTheEnd(const WindowDriver& user) {
    user.click("run");
    user.waitUntilIdle();
    QTest::keyClick(&user.find<QSlider>("timeline"), Qt::Key_End);
}

void lecture() {
    const WindowDriver user;
    user.trigger("lessonAction");
    for (const QString name : {"lesson-patches", "lesson-start", "explore", "", "lesson-compare", "lesson-missing",
                               "lesson-race", "theory"}) {
        user.click("lessonSetUp");
        user.waitUntilIdle();
        for (int step = 0; step < 2 && name == "lesson-start"; ++step) {
            user.click("stepForward");
        }
        if (!name.isEmpty()) {
            photograph(user, name + ".png");
        }
        if (name != "theory") {
            user.click("lessonNext");
        }
    }
}

void otherWorkspaces() {
    const WindowDriver user;

    user.trigger("darkTheme");
    user.switchTo("Denoise");
    user.open(addNoise(load(samplePath("coffee.png")), 25), "coffee.png");
    photograph(user, "denoise.png");
    user.trigger("lightTheme");
}

void animation() {
    History history;
    std::ignore = learnDictionary(load(samplePath("astronaut.png")), {.iterations = 60},
                                  [&](const Iterate& iterate) { history.add(iterate); });
    writeLearningAnimation(history, "atoms.gif");
}

/// Noisy, then each method, at 200%.
void beforeAndAfter() {
    const Region detail{160, 60, 140, 140};
    const Image noisy = addNoise(load(samplePath("astronaut.png")), 25);
    std::vector<Image> versions{noisy};
    for (const Method method : {Method::Sparse, Method::Fast, Method::Balanced, Method::Best}) {
        versions.push_back(denoise(noisy, {.method = method}).image);
    }
    const int pitch = 2 * detail.width + 4;
    Image strip(static_cast<int>(versions.size()) * pitch - 4, 2 * detail.height, 3, noisy.info());
    for (int channel = 0; channel < 3; ++channel) {
        for (int y = 0; y < strip.height(); ++y) {
            for (int x = 0; x < strip.width(); ++x) {
                strip.at(x, y, channel) =
                    x % pitch < 2 * detail.width
                        ? versions[x / pitch].at(detail.x + x % pitch / 2, detail.y + y / 2, channel)
                        : 255;
            }
        }
    }
    writeImage(strip, "methods.png", {.overwrite = true});
}

void contraction() {
    Plot plot{.xLabel = "starting distance", .yLabel = "κ", .firstX = 0.1, .stepX = 0.1};
    for (const int sparsity : {2, 4, 8}) {
        Curve& curve = plot.curves.emplace_back(
            Curve{QString("S = %1").arg(sparsity), seriesColour(static_cast<int>(plot.curves.size()))});
        for (int index = 0; index < 15; ++index) {
            double contraction = 0;
            runRecovery({.sparsity = sparsity, .start = startAtDistance(plot.xAt(index)), .iterations = 1},
                        [&](const RecoveryStep& step) { contraction = step.contraction.value_or(0); });
            curve.values.push_back(contraction);
        }
    }
    storeBytes(exportPlot(plot, "png"), "contraction.png");
}

/// Without the photographs, which are not ours to publish.
void papersFigures() {
    for (const QString name : {"peppers", "mandrill"}) {
        const WindowDriver user;
        user.window->open(dataPath("classic/" + name + ".tiff"));
        user.choose("preset", "Paper, S = 3 and 5");
        runToTheEnd(user);
        const auto& mosaics = user.find<MosaicView>("mosaics").mosaics();
        user.waitUntil([&] { return !mosaics.at(1).cells.empty(); });
        storeBytes(exportFigure({}, {user.find<PlotView>("decayPlot").plot()}, mosaics, "png"),
                   "figure-" + name + ".png");
    }
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    QApplication::setFont(QFont("DejaVu Sans", 9));
    if (argc != 2 || !QDir::setCurrent(argv[1])) {
        throw Error("usage: pictures FOLDER");
    }
    lecture();
    otherWorkspaces();
    animation();
    beforeAndAfter();
    contraction();
    if (qEnvironmentVariableIsEmpty("PATCHLAB_DATA")) {
        std::puts("PATCHLAB_DATA is not set, so the paper's figures stay as they are.");
    } else {
        papersFigures();
    }
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
