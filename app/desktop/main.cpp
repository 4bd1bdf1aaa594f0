#include "core/io/atomic_file.h"
#include "core/workflow/study.h"
#include "ui/lessons/page_export.h"
#include "ui/main_window.h"
#include "ui/model/paths.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <QSettings>
#include <QTemporaryDir>

using namespace patchlab;

namespace {

/// The window that shows the steps has settings and data of its own, so that it neither takes nor changes the user's.
int exportPage(const QString& study, int lesson, const QString& page, bool overwrite) try {
    if (lesson < 1 || lesson > ui::builtInTitles().size()) {
        throw Error(fmt::format("--lesson must be from 1 to {}", ui::builtInTitles().size()));
    }
    if (!study.isEmpty() && !isStudy(ui::toPath(study))) {
        throw Error(fmt::format("{} is no study: its name must end in .patchlab", study.toStdString()));
    }
    if (lowerCaseExtension(ui::toPath(page)) != ".html") {
        throw Error("the name of the page must end in .html");
    }
    std::ignore = AtomicFile(ui::toPath(page), overwrite); // Fails before the work, and not after it.
    const ui::SampleSources samples = ui::defaultSampleSources();
    const QTemporaryDir own;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, own.path());
    qputenv("XDG_DATA_HOME", QFile::encodeName(own.path()));
    ui::MainWindow window(samples);
    window.resize(1280, 720);
    window.show();
    const Progress progress({}, [](double fraction) {
        fmt::print("{:.0f}%\n", 100 * fraction);
        std::fflush(stdout);
    });
    writeFile(ui::toPath(page), ui::lessonPage(window, study, lesson, progress).toStdString(), overwrite);
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}

} // namespace

int main(int argc, char** argv) {
    if (std::ranges::any_of(std::span(argv, argc),
                            [](std::string_view word) { return word.starts_with("--export"); })) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("QT_LOGGING_RULES", "*.warning=false"); // That platform warns of all that it need not do.
    }
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("patchlab");
    QApplication::setApplicationName("patchlab");
    QApplication::setApplicationDisplayName("PatchLab");
    QApplication::setDesktopFileName("patchlab");
    QApplication::setApplicationVersion(PATCHLAB_VERSION);
    QApplication::setWindowIcon(QIcon(":/patchlab.svg"));

    QCommandLineParser arguments;
    arguments.setApplicationDescription("Shows dictionary learning at work, and denoises images.");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addOption(
        {"export", "Writes the study, or else a built-in lesson, as one web page. Opens no window.", "PAGE.html"});
    arguments.addOption({"lesson", "Which built-in lesson --export writes: 1, 2 or 3.", "N", "1"});
    arguments.addOption({"overwrite", "Lets --export replace a file."});
    arguments.addPositionalArgument("file", "An image, a study or a matrix of signals to open.",
                                    "[IMAGE | STUDY | SIGNALS]");
    arguments.process(application);
    const QString file = arguments.positionalArguments().value(0);
    if (arguments.isSet("export")) {
        return exportPage(file, arguments.value("lesson").toInt(), arguments.value("export"),
                          arguments.isSet("overwrite"));
    }

    ui::MainWindow window;
    file.isEmpty() ? window.resume() : window.openAsAsked(file);
    window.show();
    return QApplication::exec();
}
