// Measures how promptly the real window answers, and prints Markdown tables. Arguments choose among them.

#include "core/noise/add_noise.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/window_driver.h"
#include "ui/workspaces/denoise/denoise_workspace.h"

#include <QApplication>
#include <QListView>
#include <QTimer>
#include <fmt/format.h>

#include <cstring>
#include <ctime>
#include <utility>

using namespace patchlab;
using namespace patchlab::benchmarks;
using namespace patchlab::fixtures;

namespace {

constexpr std::array waitsBeforeCancel{0.0, 0.1, 0.3, 0.6, 0.9, 1.3, 1.8, 2.5, 4.0};

/// Runs the event loop without the pauses that Qt Test's waiting makes.
void spinUntil(const std::function<bool()>& condition) {
    while (!condition()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void spinFor(double seconds) {
    spinUntil([seconds, stopwatch = Stopwatch()] { return stopwatch.seconds() > seconds; });
}

/// The time until the workers fall silent, which is later than the window says so.
double secondsToRest() {
    const Stopwatch stopwatch;
    constexpr double interval = 0.02;
    for (std::clock_t before = 0; std::clock() - before > interval / 2 * CLOCKS_PER_SEC;) {
        before = std::clock();
        spinFor(interval);
    }
    return stopwatch.seconds() - interval;
}

class StallWatch {
public:
    StallWatch() {
        ticker_.setTimerType(Qt::PreciseTimer);
        ticker_.callOnTimeout([this] { longest_ = std::max(longest_, std::exchange(sinceTick_, {}).seconds()); });
        ticker_.start(2);
    }

    [[nodiscard]] double longest() const { return longest_; }

private:
    double longest_ = 0;
    Stopwatch sinceTick_;
    QTimer ticker_;
};

void measureSlider(int width, int height) {
    const WindowDriver user;
    user.open(addNoise(collage(width, height, true), 10), "image.jpg");
    user.trigger("actualSize");
    user.switchTo("Denoise");
    const ui::Denoiser& denoiser = user.window->findChild<ui::DenoiseWorkspace*>()->denoiser();
    StallWatch stalls;
    const auto previewed = [&] { return denoiser.preview().denoised && !denoiser.outdated(); };
    const auto refined = [&] { return denoiser.preview().options.method == denoiser.options().method; };
    spinUntil(previewed);
    std::vector<double> following;
    std::vector<double> settling;
    for (const int steps : {14, 26, 18}) {
        spinFor(0.5);
        following.push_back(secondsOf([&] {
            user.find<QSlider>("strengthSlider").setValue(steps);
            spinUntil(previewed);
        }));
        settling.push_back(following.back() + secondsOf([&] { spinUntil(refined); }));
    }
    // A drag: each position comes while the work for the last is under way.
    std::vector<double> answering;
    for (const char* slider : {"strengthSlider", "colour-strengthSlider", "keep-grainSlider"}) {
        for (const int steps : {17, 14, 11, 8, 12, 16, 19}) {
            answering.push_back(secondsOf([&] {
                user.find<QSlider>(slider).setValue(steps);
                user.window->workspace().findChild<QWidget*>("splitView")->repaint();
            }));
            spinFor(0.03);
        }
        spinUntil([&] { return previewed() && refined(); });
    }
    double cancelling = 0;
    for (const double wait : waitsBeforeCancel) {
        user.trigger("runAction");
        spinFor(wait);
        user.trigger("cancelAction");
        cancelling = std::max(cancelling, secondsToRest());
    }
    const ui::Denoiser::Result& shown = denoiser.preview();
    const Region region{shown.origin.x(), shown.origin.y(), shown.noisy->image().width(),
                        shown.noisy->image().height()};
    const double alone = medianSeconds(3, {[&] { std::ignore = denoiser.pipeline().render(0, region); }}).front();
    fmt::print(
        "| {}×{} | {}×{} | {:.0f} ms, {:.0f} ms | {:.2f} s, {:.2f}× | {:.2f} s, {:.2f}× | {:.0f} ms | {:.0f} ms |\n",
        width, height, region.width, region.height, 1e3 * median(answering), 1e3 * std::ranges::max(answering),
        median(following), median(following) / alone, median(settling), median(settling) / alone,
        1e3 * stalls.longest(), 1e3 * cancelling);
}

void measure(const QString& title, Image image) {
    const WindowDriver user;
    const QString path = store(std::exchange(image, {}), user.path("image.jpg"));
    QTest::qWait(200);
    StallWatch stalls;
    const auto idle = [&] { return !user.window->shell().activity.busy(); };

    const double opening = secondsOf([&] {
        user.window->open(path);
        spinUntil(idle);
    });
    for (const char* action : {"zoomIn", "zoomIn", "actualSize", "fit"}) {
        user.trigger(action);
        spinFor(0.05);
    }
    double firstAtoms = 0;
    double cancelling = 0;
    for (const double wait : waitsBeforeCancel) {
        firstAtoms = std::max(firstAtoms, secondsOf([&] {
                                  user.click("run");
                                  spinUntil([&] { return !user.runs().at(0).record.history.empty(); });
                              }));
        spinFor(wait);
        user.trigger("cancelAction");
        cancelling = std::max(cancelling, secondsToRest());
    }
    user.window->open(samplePath("coffee.png")); // The large picture is let go.
    spinUntil(idle);
    spinFor(0.05);
    fmt::print("| {} | {:.1f} s | {:.0f} ms | {:.0f} ms | {:.0f} ms |\n", title.toStdString(), opening,
               1e3 * firstAtoms, 1e3 * stalls.longest(), 1e3 * cancelling);
}

void measureFolder(int count) {
    const WindowDriver user;
    const QString first = store(addNoise(collage(640, 480, true), 10), user.path("shot0.jpg"));
    for (int index = 1; index < count; ++index) {
        QFile::copy(first, user.path(QString("shot%1.jpg").arg(index)));
    }
    user.drop({first});
    user.waitUntilIdle();
    auto& strip = user.find<QListView>("filmstrip");
    const auto step = [&](const char* title, const std::function<void()>& act) {
        const StallWatch stalls;
        spinFor(0.02);
        act();
        spinFor(1.5);
        fmt::print("| {} | {:.0f} ms |\n", title, 1e3 * stalls.longest());
    };
    fmt::print("\n| A folder of {} pictures | Longest stall |\n|---|---|\n", count);
    step("Showing the strip", [&] { user.click("filmstripToggle"); });
    step("Scrolling to its end", [&] { strip.scrollToBottom(); });
    step("The next picture", [&] { user.click("nextPicture"); });
    step("Selecting all", [&] { user.click("selectShoot"); });
    step("Copying the settings", [&] { user.click("copySettings"); });
    step("Queueing all", [&] { user.click("queueSelection"); });
    step("Moving a slider", [&] { user.find<QSlider>("strengthSlider").setValue(12); });
}

void measureLesson() {
    constexpr double readingSeconds = 5;
    const Stopwatch sinceStart;
    const WindowDriver user;
    user.window->resume();
    spinUntil([&] { return !user.runs().empty() && user.window->explore().timeline().position() > 0; });
    fmt::print("\n| Teaching | Time |\n|---|---|\n| From the first start until the atoms move | {:.0f} ms |\n",
               1e3 * sinceStart.seconds());
    user.trigger("lesson2");
    const auto ready = [&] { return !user.window->shell().activity.busy() && !user.window->workspace().settling(); };
    QTimer waking;
    waking.start(2);
    for (const int by : {1, -1}) {
        const char* button = by > 0 ? "lessonNext" : "lessonBack";
        std::vector<double> waits;
        for (spinUntil(ready); user.window->shell().lesson.has(user.window->shell().lesson.position() + by);) {
            spinFor(readingSeconds);
            waits.push_back(secondsOf([&] {
                user.click(button);
                spinUntil(ready);
                user.window->repaint();
            }));
        }
        fmt::print("| {}: the median step, and the slowest | {:.0f} ms, {:.0f} ms |\n", button + std::strlen("lesson"),
                   1e3 * median(waits), 1e3 * std::ranges::max(waits));
    }
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    const auto wanted = [&](const char* part) { return argc < 2 || QCoreApplication::arguments().contains(part); };
    if (wanted("lesson")) {
        measureLesson();
    }
    if (wanted("folder")) {
        measureFolder(2000);
    }
    if (wanted("large")) {
        fmt::print("\n| Colour JPEG | Opening | First atoms | Longest stall | Cancel |\n|---|---|---|---|---|\n");
        for (const auto& [width, height] : {std::pair(512, 512), {6000, 4000}, {10'000, 10'000}}) {
            measure(QString("%1×%2").arg(width).arg(height), addNoise(collage(width, height, true), 10));
        }
    }
    if (wanted("sliders")) {
        fmt::print("\n| Denoise | In view | Sketch: median, slowest | First preview | Refined | Longest stall | Cancel "
                   "|\n|---|---|---|---|---|---|---|\n");
        measureSlider(6000, 4000);
        measureSlider(10'000, 10'000);
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
