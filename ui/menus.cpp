#include "ui/menus.h"

#include "core/io/signal_file.h"
#include "ui/lessons/teacher.h"
#include "ui/main_window.h"
#include "ui/samples_menu.h"
#include "ui/views/figure.h"
#include "ui/views/image_view.h"
#include "ui/views/theme.h"
#include "ui/workspaces/explore/explore_workspace.h"
#include "ui/workspaces/file_dialogs.h"

#include <QAbstractSpinBox>
#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

namespace patchlab::ui {
namespace {

class MenuBuilder {
    Q_DECLARE_TR_FUNCTIONS(Menus)

public:
    explicit MenuBuilder(MainWindow& window) : window_(window), document_(window.shell().document) {}

    void build() {
        addFileMenu(*window_.menuBar()->addMenu(tr("&File")));
        window_.menuBar()->addMenu(&window_.samples());
        addRunMenu(*window_.menuBar()->addMenu(tr("&Run")));
        addViewMenu(*window_.menuBar()->addMenu(tr("&View")));
        addLessonMenu(*window_.menuBar()->addMenu(tr("&Lesson")));
        addHelpMenu(*window_.menuBar()->addMenu(tr("&Help")));
    }

private:
    using Handler = std::function<void(MainWindow&)>;

    QAction* add(QMenu& menu, const QString& name, const QString& text, const QKeySequence& shortcut, Handler handler) {
        QAction* action = menu.addAction(text, shortcut);
        action->setObjectName(name);
        QObject::connect(action, &QAction::triggered, &window_, [&window = window_, handler = std::move(handler)] {
            // A number that is still being typed counts, as it does when a button takes the focus.
            if (auto* box = qobject_cast<QAbstractSpinBox*>(window.focusWidget())) {
                box->interpretText();
            }
            handler(window);
        });
        return action;
    }

    void enableWhen(QAction* action, const std::function<bool(MainWindow&)>& condition) {
        const auto update = [&window = window_, action, condition] { action->setEnabled(condition(window)); };
        QObject::connect(&window_, &MainWindow::stateChanged, action, update);
        update();
    }

    void addForRun(QMenu& menu, const QString& name, const QString& text, const QKeySequence& shortcut,
                   void (ExploreFiles::*act)()) {
        enableWhen(add(menu, name, text, shortcut, [act](MainWindow& window) { (window.explore().files().*act)(); }),
                   [](MainWindow& window) {
                       return &window.workspace() == &window.explore() && window.explore().hasResults();
                   });
    }

    void addExportMenu(QMenu& menu) {
        enableWhen(add(menu, "exportFigure", tr("&Figure…"), tr("Ctrl+E"),
                       [](MainWindow& window) {
                           Workspace& shown = window.workspace();
                           shown.offerFigures("figure", [&shown] { return shown.figures(); });
                       }),
                   [](MainWindow& window) { return window.workspace().hasResults(); });
        enableWhen(add(menu, "exportPlot", tr("&Plot, or its values…"), {},
                       [](MainWindow& window) {
                           window.workspace().offerFigures(
                               "plot", [plot = *window.workspace().plot()] { return std::vector{figureOf(plot)}; });
                       }),
                   [](MainWindow& window) {
                       return window.workspace().plot() != nullptr && !window.workspace().plot()->curves.empty();
                   });
        addForRun(menu, "exportMosaic", tr("&Atoms as a picture…"), {}, &ExploreFiles::exportMosaic);
        addForRun(menu, "exportAnimation", tr("&Learning as an animation…"), {}, &ExploreFiles::exportAnimation);
        addForRun(menu, "exportRuns", tr("&Runs as a table…"), {}, &ExploreFiles::exportRuns);
        enableWhen(
            add(menu, "exportWebPage", tr("The lesson or the runs as a &web page…"), {}, &MainWindow::exportPage),
            [](MainWindow& window) {
                return window.shell().lesson.hasOwnSteps() || window.explore().hasResults() ||
                       window.teacher().teaching();
            });
        menu.addSeparator();
        auto* sizes = new QActionGroup(&menu);
        for (const auto& [size, name, text] : {std::tuple(FigureSize::Page, "pageSize", tr("Sized for a pa&ge")),
                                               {FigureSize::Slide, "slideSize", tr("Sized for a &slide")},
                                               {FigureSize::Column, "columnSize", tr("Sized for a &column")}}) {
            QAction* action = add(menu, name, text, {}, [chosen = size](MainWindow&) { setFigureSize(chosen); });
            action->setCheckable(true);
            action->setChecked(size == figureSize());
            sizes->addAction(action);
        }
    }

    void addFileMenu(QMenu& menu) {
        add(menu, "open", tr("&Open…"), QKeySequence::Open, &MainWindow::askToOpenFile);
        addRecentMenu(*menu.addMenu(tr("Open &recent")));
        add(menu, "openSignals", tr("Open si&gnals…"), {}, [](MainWindow& window) {
            QStringList patterns;
            for (const std::string_view extension : signalExtensions()) {
                patterns << "*" + QString::fromUtf8(extension);
            }
            askToOpen(&window, tr("Open a matrix with a signal in each row"),
                      {tr("Matrices (%1)").arg(patterns.join(' '))},
                      [&window](const QString& path) { window.open(path); });
        });
        add(menu, "paste", tr("&Paste image"), QKeySequence::Paste, paste);
        menu.addSeparator();
        enableWhen(add(menu, "saveImage", tr("&Save denoised image…"), QKeySequence::Save,
                       [](MainWindow& window) { window.workspace().saveImage(); }),
                   [](MainWindow& window) { return window.workspace().canSaveImage(); });
        menu.addSeparator();
        add(menu, "loadDictionary", tr("&Load dictionary…"), tr("Ctrl+L"), [](MainWindow& window) {
            window.showWorkspace(window.explore());
            window.explore().loadDictionary();
        });
        addForRun(menu, "saveDictionary", tr("Save &dictionary…"), tr("Ctrl+D"), &ExploreFiles::saveDictionary);
        enableWhen(add(menu, "saveStudy", tr("Save s&tudy…"), tr("Ctrl+Shift+S"),
                       [](MainWindow& window) { window.explore().files().saveStudy(); }),
                   [](MainWindow& window) {
                       return window.shell().lesson.hasOwnSteps() ||
                              (&window.workspace() == &window.explore() && window.explore().hasResults());
                   });
        addExportMenu(*menu.addMenu(tr("&Export")));
        enableWhen(add(menu, "copyCommand", tr("&Copy as command line"), tr("Ctrl+Shift+C"),
                       [](MainWindow& window) { window.workspace().copyCommand(); }),
                   [](MainWindow& window) { return window.workspace().hasCommand(); });
        menu.addSeparator();
        add(menu, "quit", tr("&Quit"), tr("Ctrl+Q"), &QWidget::close);
    }

    static void paste(MainWindow& window) {
        const QMimeData* contents = QApplication::clipboard()->mimeData();
        if (contents != nullptr && contents->urls().value(0).isLocalFile()) {
            window.openAsAsked(contents->urls().first().toLocalFile());
        } else if (const QImage image = QApplication::clipboard()->image(); !image.isNull()) {
            window.shell().document.paste(image);
        } else {
            window.messages().showError(tr("The clipboard holds no image."));
        }
    }

    void addRecentMenu(QMenu& menu) {
        const auto refill = [&menu, &window = window_] {
            menu.clear();
            for (const QString& path : QSettings().value("recent").toStringList()) {
                menu.addAction(asMenuText(path), &window, [&window, path] { window.openAsAsked(path); });
            }
            menu.setEnabled(!menu.isEmpty());
        };
        QObject::connect(&document_, &Document::sourceChanged, &menu, [&document = document_, refill] {
            QStringList recent = document.source().path.isEmpty() ? QStringList() : QStringList(document.source().path);
            recent << QSettings().value("recent").toStringList();
            recent.removeDuplicates();
            QSettings().setValue("recent", recent.mid(0, 8));
            refill();
        });
        refill();
    }

    void addRunMenu(QMenu& menu) {
        add(menu, "runAction", tr("&Run"), tr("Ctrl+R"), [](MainWindow& window) { window.workspace().run(); });
        add(menu, "sweep", tr("&Sweep a setting…"), {}, [](MainWindow& window) {
            window.showWorkspace(window.explore());
            window.explore().offerSweep();
        });
        add(menu, "cancelAction", tr("&Cancel"), Qt::Key_Escape,
            [](MainWindow& window) { window.shell().activity.cancel(); });
    }

    static Handler zooming(double (*newZoom)(double)) {
        return [newZoom](MainWindow& window) {
            const QList<ImageView*> views = window.workspace().findChildren<ImageView*>();
            if (const auto view = std::ranges::find_if(views, &QWidget::isVisible); view != views.end()) {
                (*view)->zoomTo(newZoom((*view)->zoom()));
            }
        };
    }

    void addViewMenu(QMenu& menu) {
        for (int index = 0; const QString& title : {tr("&Explore"), tr("&Denoise"), tr("Theor&y")}) {
            add(menu, QString("workspace%1").arg(index), title, tr("Alt+%1").arg(index + 1),
                [index](MainWindow& window) { window.showWorkspace(index); });
            ++index;
        }
        menu.addSeparator();
        add(menu, "zoomIn", tr("Zoom &in"), {},
            zooming([](double zoom) { return std::exp2(std::floor(std::log2(zoom)) + 1); }))
            ->setShortcuts({QKeySequence::ZoomIn, tr("Ctrl+=")});
        add(menu, "zoomOut", tr("Zoom &out"), QKeySequence::ZoomOut,
            zooming([](double zoom) { return std::exp2(std::ceil(std::log2(zoom)) - 1); }));
        add(menu, "actualSize", tr("&Actual pixels"), tr("Ctrl+1"), zooming([](double) { return 1.0; }));
        add(menu, "fit", tr("&Fit"), tr("Ctrl+0"), [](MainWindow& window) { window.shell().viewport.fit(); });
        menu.addSeparator();

        QAction* stretch = add(menu, "stretch", tr("&Stretch contrast"), tr("Ctrl+T"), [](MainWindow& window) {
            window.shell().document.setStretched(!window.shell().document.stretched());
        });
        stretch->setCheckable(true);
        stretch->setStatusTip(
            tr("Shows the darkest value as black and the brightest as white. Saved files do not change."));
        for (const auto signal : {&Document::sourceChanged, &Document::displayChanged}) {
            QObject::connect(&document_, signal, stretch,
                             [&document = document_, stretch] { stretch->setChecked(document.stretched()); });
        }
        addThemeMenu(*menu.addMenu(tr("&Theme")));
        add(menu, "presentation", tr("&Presentation mode"), Qt::Key_F5, [](MainWindow& window) {
            window.setPresenting(window.findChild<QAction*>("presentation")->isChecked());
        })->setCheckable(true);
    }

    void addThemeMenu(QMenu& menu) {
        const Theme remembered = QSettings().value("dark").toBool() ? Theme::Dark : Theme::Light;
        applyTheme(remembered);
        auto* group = new QActionGroup(&menu);
        for (const Theme theme : {Theme::Light, Theme::Dark}) {
            const bool dark = theme == Theme::Dark;
            QAction* action = add(menu, dark ? "darkTheme" : "lightTheme", dark ? tr("&Dark") : tr("&Light"), {},
                                  [theme, dark](MainWindow&) {
                                      QSettings().setValue("dark", dark);
                                      applyTheme(theme);
                                  });
            action->setCheckable(true);
            action->setChecked(theme == remembered);
            group->addAction(action);
        }
    }

    void addLessonMenu(QMenu& menu) {
        const auto addForStep = [&](const QString& name, const QString& text, const Handler& handler, int beside = 0) {
            enableWhen(add(menu, name, text, {}, handler), [beside, always = name == "showSteps"](MainWindow& window) {
                return window.shell().lesson.has(window.shell().lesson.position() + beside) &&
                       (always || window.teacher().teaching());
            });
        };
        add(menu, "lessonAction", tr("Start or &go on with the course"), Qt::Key_F2,
            [](MainWindow& window) { window.teacher().giveBuiltIn(std::max(1, window.shell().lesson.builtIn())); });
        for (int number = 1; const QString& title : builtInTitles()) {
            add(menu, QString("lesson%1").arg(number), QString("&%1  %2").arg(number).arg(title), {},
                [number](MainWindow& window) { window.teacher().giveBuiltIn(number); });
            ++number;
        }
        menu.addSeparator();
        addForStep("showSteps", tr("S&how the steps"),
                   [](MainWindow& window) { window.teacher().give(window.shell().lesson.position()); });
        add(menu, "newLesson", tr("&New lesson"), {}, [](MainWindow& window) {
            window.explore().files().askBeforeLosingSteps([&window] { window.shell().lesson.load({}); });
        });
        menu.addSeparator();
        add(menu, "captureStep", tr("&Capture a step…"), tr("Ctrl+K"),
            [](MainWindow& window) { window.teacher().capture(); });
        addForStep("recaptureStep", tr("Capture this step &again"),
                   [](MainWindow& window) { window.teacher().recapture(); });
        addForStep("rewordStep", tr("Edit its &text and panels…"),
                   [](MainWindow& window) { window.teacher().reword(); });
        addForStep(
            "stepEarlier", tr("Move it &earlier"), [](MainWindow& window) { window.shell().lesson.move(-1); }, -1);
        addForStep("stepLater", tr("Move it &later"), [](MainWindow& window) { window.shell().lesson.move(1); }, 1);
        addForStep("deleteStep", tr("&Delete it…"), [](MainWindow& window) {
            askBeforeLosing(&window, tr("Delete the step"), tr("Discard this step and its caption?"), [&window] {
                Lesson& lesson = window.shell().lesson;
                window.teacher().stop();
                lesson.remove();
                window.teacher().give(lesson.position());
            });
        });
    }

    void addHelpMenu(QMenu& menu) {
        add(menu, "manual", tr("&Manual"), QKeySequence::HelpContents,
            [](MainWindow& window) { window.showManual("README.md#manual"); });
        add(menu, "keys", tr("&Keys"), {}, [](MainWindow& window) { window.showManual("docs/window.md#keys"); });
        add(menu, "about", tr("&About PatchLab"), {}, [](MainWindow& window) {
            auto* box = new QMessageBox(
                QMessageBox::NoIcon, tr("About PatchLab"),
                tr("<h3>PatchLab %1</h3><p>Cuts an image into small patches and learns a <i>dictionary</i> of "
                   "<i>atoms</i>, so that every patch is nearly a sum of a few of them. Noise is not, which is how it "
                   "can be removed.</p><p>The algorithm is ITKrM, as described by Pali, Schnass and Steinicke in "
                   "<i>Relaxed contractivity conditions for dictionary learning via Iterative Thresholding and K "
                   "residual Means</i>.</p><p>Rest the pointer on any setting to see what it does.</p>")
                    .arg(QApplication::applicationVersion()),
                QMessageBox::Close, &window);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        });
    }

    MainWindow& window_;
    Document& document_;
};

} // namespace

void addMenus(MainWindow& window) {
    MenuBuilder(window).build();
}

} // namespace patchlab::ui
