#include "ui/lessons/page_export.h"

#include "ui/lessons/teacher.h"
#include "ui/lessons/web_page.h"
#include "ui/main_window.h"
#include "ui/model/paths.h"
#include "ui/views/panel.h"
#include "ui/workspaces/explore/explore_workspace.h"

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>

namespace patchlab::ui {
namespace {

void settle(MainWindow& window) {
    QTimer waking; // Not every job's end is an event of its own.
    waking.start(5);
    do {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    } while (window.shell().activity.busy() || window.workspace().settling());
    if (window.messages().isError()) {
        throw Error(window.messages().text().toStdString());
    }
}

/// All of a few, and of many more and more thinly, since most changes at first.
std::vector<int> stopsOf(const QSlider& slider) {
    constexpr int growth = 3;
    std::vector<int> stops{slider.value(), slider.maximum()};
    for (int value = 0; value < slider.maximum(); value += std::max(1, value / growth)) {
        stops.push_back(value);
    }
    std::ranges::sort(stops);
    stops.erase(std::ranges::unique(stops).begin(), stops.end());
    return stops;
}

/// Explore's own figure is the paper's, and not what is on screen.
WebPage::View viewOf(const Workspace& workspace, WebPage& page) {
    return page.keep(workspace.Workspace::figures(), workspace.numbers());
}

WebPage::Step recordStep(MainWindow& window, const LessonStep& step, WebPage& page) {
    const Workspace& workspace = window.workspace();
    WebPage::Step recorded{QString::fromStdString(step.title), QString::fromStdString(step.caption),
                           viewOf(workspace, page)};
    recorded.scene = step.scene;
    if (std::holds_alternative<BallScene>(step.scene)) {
        return recorded; // Its slider is the page's own.
    }
    for (QWidget* part : workspace.parts()) {
        if (auto* slider = qobject_cast<QSlider*>(part); slider != nullptr && slider->maximum() > 0) {
            WebPage::Slider& own = recorded.sliders.emplace_back(WebPage::Slider{
                slider->property(partProperty).toString(), slider->value(), slider->property(unitProperty).toDouble()});
            for (const int value : stopsOf(*slider)) {
                slider->setValue(value);
                settle(window);
                own.stops.emplace_back(value, viewOf(workspace, page));
            }
            slider->setValue(own.start);
            settle(window);
        }
    }
    return recorded;
}

} // namespace

QByteArray lessonPage(MainWindow& window, const QString& study, int builtIn, const Progress& progress) {
    Teacher& teacher = window.teacher();
    const Lesson& lesson = window.shell().lesson;
    teacher.setRehearsing(false);
    study.isEmpty() ? teacher.giveBuiltIn(builtIn) : window.open(study);
    settle(window);
    WebPage page(study.isEmpty() ? builtInTitles().at(builtIn - 1) : QFileInfo(study).completeBaseName());
    if (lesson.steps().empty()) {
        if (!window.explore().hasResults()) {
            throw Error(window.messages().text().isEmpty() ? "the study has no runs and no steps"
                                                           : window.messages().text().toStdString());
        }
        page.add(recordStep(window, {.title = window.shell().document.source().name.toStdString()}, page));
    }
    for (int index = 0; lesson.has(index); ++index) {
        progress.report(1.0 * index / static_cast<double>(lesson.steps().size()));
        teacher.give(index);
        settle(window);
        page.add(recordStep(window, lesson.current(), page));
    }
    return page.html();
}

Saver::Writer pageWriter(const QString& program, const Saver::Writer& study, int builtIn) {
    return [=](const std::filesystem::path& path, const Progress& progress) {
        const QTemporaryDir folder;
        QStringList arguments{"--export", QFileInfo(toQString(path)).absoluteFilePath(), "--overwrite"};
        if (study) {
            arguments << folder.filePath(toQString(path.stem()) + ".patchlab");
            std::ignore = study(toPath(arguments.last()), progress.silent());
        } else {
            arguments << "--lesson" << QString::number(builtIn);
        }
        QProcess maker;
        maker.start(program, arguments);
        while (!maker.waitForFinished(50) && maker.state() != QProcess::NotRunning) {
            progress.throwIfStopped();
            while (maker.canReadLine()) {
                progress.report(maker.readLine().trimmed().chopped(1).toDouble() / 100);
            }
        }
        if (maker.error() != QProcess::UnknownError && maker.error() != QProcess::Timedout) {
            throw Error("the page could not be made: " + maker.errorString().toStdString());
        }
        if (maker.exitCode() != 0) {
            throw Error(QString(maker.readAllStandardError()).section("error: ", 1).trimmed().toStdString());
        }
        return Warnings();
    };
}

} // namespace patchlab::ui
