#include "ui/main_window.h"

#include "core/io/signal_file.h"
#include "core/workflow/study.h"
#include "ui/lesson_bar.h"
#include "ui/manual.h"
#include "ui/menus.h"
#include "ui/model/paths.h"
#include "ui/samples_menu.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/theme.h"
#include "ui/window_layout.h"
#include "ui/workspaces/denoise/denoise_workspace.h"
#include "ui/workspaces/explore/explore_workspace.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QCloseEvent>
#include <QCoreApplication>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

#include <utility>

namespace patchlab::ui {

MainWindow::MainWindow(SampleSources samples)
    : sampleSources_(std::move(samples)),
      shell_{document_, viewport_, saver_, *new ActivityBar(this), *new MessageBar, lesson_, sampleSources_},
      tabs_(named(new QTabBar, "workspaces", {})), pages_(new QStackedWidget), lessonBar_(new LessonBar(*this)) {
    setAcceptDrops(true);
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(lessonBar_);
    column->addWidget(&messages());
    column->addWidget(pages_, 1);
    setCentralWidget(centre);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(&shell_.activity);

    connect(&document_.shoot(), &Shoot::failed, &messages(), &MessageBar::showError, Qt::QueuedConnection);
    shell_.activity.watch(document_.jobs());
    shell_.activity.watch(saver_.jobs());
    explore_ = new ExploreWorkspace(shell_);
    denoise_ = new DenoiseWorkspace(shell_);
    addWorkspace(explore_, tr("Explore"));
    addWorkspace(denoise_, tr("Denoise"));
    theory_ = new TheoryWorkspace(shell_);
    addWorkspace(theory_, tr("Theory"));
    guardStrokes();
    samples_ = new SamplesMenu(shell_, this);
    tabs_->setDrawBase(false);
    menuBar()->setCornerWidget(tabs_);

    connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
    connect(pages_, &QStackedWidget::currentChanged, this, &MainWindow::stateChanged);
    const auto noteUse = [this] {
        if (&workspace() != theory_) {
            QSettings().setValue("exploring", &workspace() == explore_);
        }
    };
    connect(pages_, &QStackedWidget::currentChanged, this, noteUse);
    connect(&explore_->runs(), &RunList::started, this, noteUse);
    connect(&shell_.activity, &ActivityBar::failed, &messages(), &MessageBar::showError);
    connect(&explore_->runs(), &RunList::started, &messages(), &QWidget::hide);
    connect(&document_, &Document::opening, &messages(), &QWidget::hide);
    connect(&document_, &Document::sourceChanged, this, &MainWindow::showSource);
    connect(&lesson_, &Lesson::changed, this, &MainWindow::stateChanged);
    connect(&saver_, &Saver::saved, this, &MainWindow::showSaved);
    connect(&saver_.jobs(), &JobRunner::failed, this, [this] { closeWhenSaved_ = false; });
    const auto closeIfAsked = [this] {
        if (std::exchange(closeWhenSaved_, false)) {
            close();
        }
    };
    for (const JobRunner* jobs : {&saver_.jobs(), &document_.jobs()}) {
        connect(jobs, &JobRunner::ended, this, closeIfAsked, Qt::QueuedConnection);
    }
    addMenus(*this);

    const QSettings settings;
    resize(QSize(1280, 760).boundedTo(screen()->availableSize() - QSize(0, 32))); // Less the title bar.
    QVariantMap remembered;
    for (const QString& key : settings.allKeys()) {
        remembered[key] = settings.value(key);
    }
    applyLayout(*this, remembered);
}

MainWindow::~MainWindow() {
    delete samples_;
    delete centralWidget(); // The workspaces refer to members, which go before child widgets do.
}

/// The shoot keeps all others.
void MainWindow::guardStrokes() {
    document_.addGuard([this](Document::Loss loss, const std::function<void()>& proceed) {
        if (loss == Document::Loss::Page || !document_.hasUnsavedStrokes()) {
            proceed();
            return;
        }
        askBeforeLosing(this, tr("Unsaved strokes"),
                        tr("The pasted picture has no file, so its brush strokes cannot be kept."), [this, proceed] {
                            document_.markKept();
                            proceed();
                        });
    });
    document_.addGuard([this](Document::Loss loss, const std::function<void()>& proceed) {
        loss < Document::Loss::Window || document_.shoot().flush()
            ? proceed()
            : askBeforeLosing(this, tr("Unsaved strokes"),
                              tr("The pictures' settings and strokes could not be written to your data folder."),
                              proceed);
    });
}

void MainWindow::addWorkspace(Workspace* page, const QString& title) {
    pages_->addWidget(page);
    tabs_->addTab(title);
    connect(page, &Workspace::told, this, [this](const QString& text) { statusBar()->showMessage(text); });
    connect(page, &Workspace::resultsChanged, this, &MainWindow::stateChanged);
}

Workspace& MainWindow::workspace() const {
    return *static_cast<Workspace*>(pages_->currentWidget());
}

void MainWindow::open(const QString& path) {
    if (isStudy(toPath(path))) {
        showWorkspace(*explore_);
        explore_->files().openStudy(path);
    } else if (isSignalFile(toPath(path))) {
        showWorkspace(*explore_);
        explore_->openSignals(path);
    } else {
        document_.open(path);
    }
}

void MainWindow::openAsAsked(const QString& path) {
    showWorkspace(
        pages_->indexOf(QSettings().value("exploring").toBool() ? static_cast<Workspace*>(explore_) : denoise_));
    open(path);
}

void MainWindow::openFirstSample() {
    samples_->openFirst();
}

void MainWindow::showManual(const QString& page) {
    if (manual_ == nullptr) {
        manual_ = new Manual(this);
    }
    manual_->turnTo(page);
}

void MainWindow::setPresenting(bool presenting) {
    for (Panel* panel : findChildren<Panel*>()) {
        panel->setEnlarged(false);
    }
    if (presenting) {
        layoutBeforePresenting_ = layoutOf(*this);
    }
    applyPresentationType(presenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (!presenting) {
        // The sizes fit again only once every layout has taken in the smaller type.
        QTimer::singleShot(0, this, [this, layout = std::exchange(layoutBeforePresenting_, {})] {
            for (int depth = 0; depth < 8; ++depth) {
                QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            }
            applyLayout(*this, layout);
        });
    }
}

void MainWindow::showSource() {
    const Image& image = document_.source().picture->image();
    viewport_.setImage({image.width(), image.height()}, image.info().orientation);
    setWindowTitle(QString(document_.source().name).replace("[*]", "[*][*]")); // Qt's placeholder, escaped.
    if (const Source& source = document_.source(); !source.turned && !source.warnings.empty()) {
        QStringList sentences;
        std::ranges::transform(source.warnings, std::back_inserter(sentences), QString::fromStdString);
        messages().showWarning(sentences.join(' '));
    }
}

void MainWindow::showSaved(const QString& path, const QStringList& warnings) {
    const QString saved = tr("Saved %1.").arg(QFileInfo(path).fileName());
    statusBar()->showMessage(saved);
    if (!warnings.isEmpty()) {
        messages().showWarning(saved + " " + warnings.join(" "));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (saver_.jobs().busy() || document_.retouching()) {
        closeWhenSaved_ = true;
        event->ignore();
        return;
    }
    if (!mayClose_) {
        asking_ = true;
        document_.whenAllowed(Document::Loss::Window, [this] {
            mayClose_ = true;
            if (!asking_) { // The answer has come after the event.
                QTimer::singleShot(0, this, &QWidget::close);
            }
        });
        asking_ = false;
    }
    if (!std::exchange(mayClose_, false)) {
        event->ignore();
        return;
    }
    const QVariantMap layout = layoutBeforePresenting_.isEmpty() ? layoutOf(*this) : layoutBeforePresenting_;
    for (const auto& [key, value] : layout.asKeyValueRange()) {
        QSettings().setValue(key, value);
    }
    event->accept();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    if (!urls.isEmpty() && std::ranges::all_of(urls, &QUrl::isLocalFile)) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        paths << url.toLocalFile();
    }
    if (paths.size() > 1 || QFileInfo(paths.value(0)).isDir()) {
        showWorkspace(*denoise_);
        denoise_->queue(paths);
    } else {
        openAsAsked(paths.value(0));
    }
    event->acceptProposedAction();
}

} // namespace patchlab::ui
