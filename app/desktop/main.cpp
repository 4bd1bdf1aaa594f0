#include "ui/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>

int main(int argc, char** argv) {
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
    arguments.addPositionalArgument("file", "An image, a study or a matrix of signals to open.",
                                    "[IMAGE | STUDY | SIGNALS]");
    arguments.process(application);

    patchlab::ui::MainWindow window;
    if (arguments.positionalArguments().isEmpty()) {
        window.openFirstSample();
    } else {
        window.openAsAsked(arguments.positionalArguments().first());
    }
    window.show();
    return QApplication::exec();
}
