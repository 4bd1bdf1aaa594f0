#pragma once

#include "ui/workspaces/workspace.h"

#include <QCoreApplication>
#include <QMainWindow>
#include <QStackedWidget>
#include <QTabBar>

namespace patchlab::ui {

class DenoiseWorkspace;
class ExploreWorkspace;
class Manual;
class SamplesMenu;
class Teacher;
class TheoryWorkspace;

/// Assembles the document, the workspaces and the bars around them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `program` is run to make web pages.
    explicit MainWindow(SampleSources samples = defaultSampleSources(),
                        QString program = QCoreApplication::applicationFilePath());
    ~MainWindow() override;

    /// Opens a study, a matrix of signals, or the user's own image with no noise added.
    void open(const QString& path);
    /// The same in Explore or Denoise, whichever was used last; the first time, in Denoise.
    void openAsAsked(const QString& path);
    /// Comes back to the last picture and workspace. The first time it shows a noisy sample being denoised.
    void resume();
    void askToOpenFile();
    /// Of the lesson, or else of the runs.
    void exportPage();

    void showWorkspace(int index) { tabs_->setCurrentIndex(index); }
    void showWorkspace(Workspace& page) { showWorkspace(pages_->indexOf(&page)); }
    /// The lesson's words go above the workspace if they lie flat, and else beside it.
    void placeLesson(bool flat);
    void showManual(const QString& page);
    /// Full screen with larger type and no controls. Leaving it brings the layout back as it was.
    void setPresenting(bool presenting);

    [[nodiscard]] const Shell& shell() const { return shell_; }
    [[nodiscard]] SamplesMenu& samples() const { return *samples_; }
    [[nodiscard]] Teacher& teacher() const { return *teacher_; }
    [[nodiscard]] bool presenting() const { return presenting_; }
    [[nodiscard]] int workspaceIndex() const { return pages_->currentIndex(); }
    [[nodiscard]] Workspace& workspace() const;
    [[nodiscard]] ExploreWorkspace& explore() const { return *explore_; }
    [[nodiscard]] TheoryWorkspace& theory() const { return *theory_; }
    [[nodiscard]] MessageBar& messages() const { return shell_.messages; }

signals:
    /// The current workspace, or what it can save, has changed.
    void stateChanged();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void guardStrokes();
    void addWorkspace(Workspace* page, const QString& title);
    void offerFirstSteps();
    void offerLessonOfStudy(bool withRuns);
    [[nodiscard]] QVariantMap usualLayout() const;
    void showSource();
    void showSaved(const QString& path, const QStringList& warnings);

    Document document_;
    Viewport viewport_;
    Saver saver_;
    Lesson lesson_;
    Results results_;
    SampleSources sampleSources_;
    QString program_;
    Shell shell_;

    QBoxLayout* lessonAndPages_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    ExploreWorkspace* explore_ = nullptr;
    DenoiseWorkspace* denoise_ = nullptr;
    TheoryWorkspace* theory_ = nullptr;
    Teacher* teacher_;
    bool presenting_ = false;
    Manual* manual_ = nullptr;
    QVariantMap layoutBeforePresenting_;
    SamplesMenu* samples_ = nullptr;
    bool closeWhenSaved_ = false;
    bool asking_ = false;
    bool mayClose_ = false;
};

} // namespace patchlab::ui
