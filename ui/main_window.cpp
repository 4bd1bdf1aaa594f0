#include "ui/main_window.h"

#include "core/io/signal_file.h"
#include "core/workflow/study.h"
#include "ui/lessons/page_export.h"
#include "ui/lessons/teacher.h"
#include "ui/manual.h"
#include "ui/menus.h"
#include "ui/model/paths.h"
#include "ui/samples_menu.h"
#include "ui/views/controls.h"
#include "ui/views/theme.h"
#include "ui/window_layout.h"
#include "ui/workspaces/denoise/denoise_workspace.h"
#include "ui/workspaces/explore/explore_workspace.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

#include <utility>

namespace patchlab::ui {

MainWindow::MainWindow(SampleSources samples, QString program)
    : sampleSources_(std::move(samples)), program_(std::move(program)),
      shell_{document_, viewport_, saver_, *new ActivityBar(this), *new MessageBar, lesson_, sampleSources_, results_},
      lessonAndPages_(new QHBoxLayout), tabs_(named(new QTabBar, "workspaces", {})), pages_(new QStackedWidget),
      teacher_(new Teacher(*this)) {
    setAcceptDrops(true);
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(&messages());
    column->addLayout(lessonAndPages_, 1);
    lessonAndPages_->addWidget(&teacher_->column());
    lessonAndPages_->addWidget(pages_, 1);
    setCentralWidget(centre);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(&shell_.activity);
    statusBar()->addPermanentWidget(&teacher_->allControls());
    teacher_->allControls().hide();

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
    connect(pages_, &QStackedWidget::currentChanged, teacher_, &Teacher::applyFocus);
    connect(&explore_->files().studies(), &StudyFiles::opened, this, &MainWindow::offerLessonOfStudy);
    const auto noteUse = [this] {
        QSettings().setValue("inTheory", &workspace() == theory_);
        if (&workspace() != theory_) {
            QSettings().setValue("exploring", &workspace() == explore_);
        }
    };
    connect(pages_, &QStackedWidget::currentChanged, this, noteUse);
    connect(&shell_.activity, &ActivityBar::failed, &messages(), &MessageBar::showError);
    connect(&explore_->runs(), &RunList::started, &messages(), &QWidget::hide);
    connect(explore_->findChild<QPushButton*>("run"), &QPushButton::clicked, this, noteUse);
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
    delete teacher_;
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
    for (const auto signal : {&Workspace::resultsChanged, &Workspace::numbersChanged}) {
        connect(page, signal, teacher_, &Teacher::quoteNumbers);
    }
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
        document_.open(path);
    } else {
        document_.open(path);
    }
}

void MainWindow::openAsAsked(const QString& path) {
    showWorkspace(
        pages_->indexOf(QSettings().value("exploring").toBool() ? static_cast<Workspace*>(explore_) : denoise_));
    open(path);
}

void MainWindow::askToOpenFile() {
    askToOpen(this, tr("Open"), {readableImagesFilter().replace(")", " *.patchlab)"), tr("All files (*)")},
              [this](const QString& path) { openAsAsked(path); });
}

void MainWindow::resume() {
    constexpr double firstSigma = 25;
    const QSettings settings;
    const QFileInfo last(settings.value("recent").toStringList().value(0));
    const bool chosen = settings.contains("exploring");
    const bool exploring = settings.value("exploring").toBool();
    const bool inTheory = settings.value("inTheory").toBool();
    const QFileInfoList samples = findSamples(sampleSources_);
    if (last.isFile() && !samples.contains(last)) {
        openAsAsked(last.filePath());
    } else if (last.isFile() && chosen && !exploring) {
        showWorkspace(*denoise_);
        document_.open(last.filePath());
    } else if (!samples.isEmpty()) {
        const auto camera = std::ranges::find(samples, QString("camera"), &QFileInfo::baseName);
        const QFileInfo sample = last.isFile() ? last : camera != samples.end() ? *camera : samples.front();
        document_.open(sample.filePath(), {firstSigma}, 0, [this, first = !chosen] {
            explore_->demonstrate();
            if (first) { // Starting a run clears the messages.
                connect(&explore_->runs(), &RunList::started, this, &MainWindow::offerFirstSteps,
                        Qt::SingleShotConnection);
            }
        });
    }
    if (inTheory) {
        showWorkspace(*theory_);
    }
}

void MainWindow::offerFirstSteps() {
    messages().showOffer(
        tr("PatchLab learns small patterns, the atoms, from this noisy picture, and cleans it with them."),
        {tr("Take the lessons"), [this] { teacher_->giveBuiltIn(1); }},
        {tr("Open your own picture…"), [this] { askToOpenFile(); }});
}

/// A step would take the place of the runs, which are what the study was last about.
void MainWindow::offerLessonOfStudy(bool withRuns) {
    if (!withRuns) {
        teacher_->give(0);
    } else if (lesson_.has(0)) {
        messages().showOffer(tr("These are the study's runs. It also has a lesson."),
                             {tr("Give the lesson"), [this] { teacher_->give(0); }});
    }
}

void MainWindow::exportPage() {
    const bool builtIn = teacher_->teaching() && !lesson_.hasOwnSteps();
    if (!builtIn && !lesson_.hasOwnSteps() && document_.source().path.isEmpty()) {
        messages().showError(tr("This needs an image that is in a file, and this one was pasted."));
        return;
    }
    const StudyFiles& studies = explore_->files().studies();
    workspace().offerToSave(
        tr("Export a web page"),
        builtIn || lesson_.hasOwnSteps() ? tr("lesson.html") : workspace().suggestedName("runs", "html"),
        {tr("Web pages (*.html)")},
        pageWriter(program_, builtIn ? Saver::Writer() : studies.writer(!lesson_.hasOwnSteps()), lesson_.builtIn()));
}

void MainWindow::placeLesson(bool flat) {
    teacher_->column().setFlat(flat);
    lessonAndPages_->setDirection(flat ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    // The layouts learn only later that panels were hidden, and by then the column would have widened the window.
    pages_->setMinimumWidth(flat ? 0 : 30 * fontMetrics().height());
    // A workspace that is not shown must not take room from the lesson.
    for (int index = 0; index < pages_->count(); ++index) {
        const QSizePolicy::Policy policy =
            index == pages_->currentIndex() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        pages_->widget(index)->setSizePolicy(policy, policy);
    }
}

void MainWindow::showManual(const QString& page) {
    if (manual_ == nullptr) {
        manual_ = new Manual(this);
    }
    manual_->turnTo(page);
}

void MainWindow::setPresenting(bool presenting) {
    if (presenting) {
        layoutBeforePresenting_ = usualLayout();
    }
    presenting_ = presenting;
    teacher_->allControls().setChecked(false);
    teacher_->applyFocus();
    applyPresentationType(presenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (!presenting) {
        // The sizes fit again only once every layout has taken in the smaller type.
        QTimer::singleShot(0, this, [this, layout = std::exchange(layoutBeforePresenting_, {})] {
            for (int depth = 0; depth < 8; ++depth) {
                QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            }
            applyLayout(*this, layout);
            teacher_->applyFocus();
        });
    }
}

/// With all panels in their places, whatever a lesson shows now.
QVariantMap MainWindow::usualLayout() const {
    std::vector<std::pair<Workspace*, Focus>> focuses;
    for (Workspace* page : findChildren<Workspace*>()) {
        focuses.emplace_back(page, page->focus());
        page->setFocusOn({});
    }
    QVariantMap layout = layoutOf(*this);
    for (const auto& [page, focus] : focuses) {
        page->setFocusOn(focus);
    }
    return layout;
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
    const QVariantMap layout = layoutBeforePresenting_.isEmpty() ? usualLayout() : layoutBeforePresenting_;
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
