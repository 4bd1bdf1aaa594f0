// Makes the pictures of the docs, in the folder that is its argument, by working the real window.

#include "core/image/planes.h"
#include "core/io/image_file.h"
#include "core/learning/recovery.h"
#include "core/noise/add_noise.h"
#include "tests/support/window_driver.h"
#include "ui/lessons/teacher.h"
#include "ui/views/mosaic_view.h"
#include "ui/views/plot_view.h"
#include "ui/views/theme.h"

#include <QApplication>
#include <QSlider>
#include <opencv2/imgproc.hpp>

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

void firstStartAndLesson() {
    const WindowDriver user;
    user.window->resume();
    photograph(user, "explore.png");
    const std::map<std::string, QString> names{{"One atom at a time", "lesson-path.png"},
                                               {"One update", "lesson-update.png"},
                                               {"Missing pixels", "lesson-missing.png"},
                                               {"The theorem", "theory.png"},
                                               {"Where it fails", "lesson-phases.png"}};
    for (int lesson = 1; lesson <= ui::builtInTitles().size(); ++lesson) {
        user.window->teacher().giveBuiltIn(lesson);
        for (int index = 0; const LessonStep& step : user.window->shell().lesson.steps()) {
            if (names.contains(step.title)) {
                user.window->teacher().give(index);
                user.waitUntilIdle();
                if (step.title == "The theorem") {
                    user.click("lessonClose");
                }
                photograph(user, names.at(step.title));
            }
            ++index;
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

/// The versions' details in a row, at 200%.
void storeSideBySide(const std::vector<Image>& versions, const Region& detail, const std::string& name) {
    constexpr int gap = 4;
    const int pitch = 2 * detail.width + gap;
    Image strip(static_cast<int>(versions.size()) * pitch - gap, 2 * detail.height, 3, versions.front().info());
    std::ranges::fill(strip.samples(), 255);
    for (int channel = 0; channel < 3; ++channel) {
        for (int left = 0; const Image& version : versions) {
            const cv::Mat1f target = asMat(strip, channel).colRange(left, left + pitch - gap);
            cv::resize(asMat(version, channel)(asRect(detail)), target, target.size(), 0, 0, cv::INTER_NEAREST);
            left += pitch;
        }
    }
    writeImage(strip, name, {.overwrite = true});
}

void eachMethod() {
    const Image noisy = addNoise(load(samplePath("astronaut.png")), 25);
    std::vector<Image> versions{noisy};
    for (const Method method : {Method::Sparse, Method::Fast, Method::Balanced, Method::Best}) {
        versions.push_back(denoise(noisy, {.method = method}).image);
    }
    storeSideBySide(versions, {160, 60, 140, 140}, "methods.png");
}

/// The Hubble eXtreme Deep Field (NASA, public domain), denoised with no settings and then brightened.
void beforeAndAfter() {
    const Image noisy = load(PATCHLAB_SOURCE "/tests/pictures/deep-field.jpg");
    std::vector<Image> versions{noisy, denoise(noisy).image};
    for (Image& version : versions) {
        std::ranges::transform(version.samples(), version.samples().begin(),
                               [](float value) { return 255 * std::pow(value / 255, 0.6F); });
    }
    storeSideBySide(versions, {400, 300, 220, 170}, "before-after.png");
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
    storeBytes(exportFigures({figureOf(plot)}, "png"), "contraction.png");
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
        storeBytes(
            exportFigures(
                {figureOf(user.find<PlotView>("decayPlot").plot()), figureOf(mosaics[0]), figureOf(mosaics[1])}, "png"),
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
    firstStartAndLesson();
    otherWorkspaces();
    animation();
    eachMethod();
    beforeAndAfter();
    contraction();
    if (qEnvironmentVariableIsEmpty("PATCHLAB_DATA")) {
        std::puts("PATCHLAB_DATA is not set, so the paper's figures stay as they are.");
    } else {
        papersFigures();
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
