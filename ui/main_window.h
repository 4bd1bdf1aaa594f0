#pragma once

#include "ui/model/samples.h"
#include "ui/views/message_bar.h"
#include "ui/workspaces/workspace.h"

#include <QMainWindow>
#include <QStackedWidget>
#include <QTabBar>

namespace patchlab::ui {

class ExploreWorkspace;

/// Assembles the document, the workspaces and the bars around them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(QStringList sampleFolders = defaultSampleFolders());
    ~MainWindow() override;

    /// Opens the user's own image, with no noise added.
    void open(const QString& path);
    /// Opens a sample with noise added, so that one press of Run shows everything.
    void openFirstSample();

    [[nodiscard]] const Shell& shell() const { return shell_; }
    [[nodiscard]] const QStringList& sampleFolders() const { return sampleFolders_; }
    [[nodiscard]] Workspace& workspace() const;
    [[nodiscard]] ExploreWorkspace& explore() const { return *explore_; }
    [[nodiscard]] MessageBar& messages() const { return *messages_; }

signals:
    /// The current workspace, or what it can save, has changed.
    void stateChanged();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addWorkspace(Workspace* page, const QString& title);
    void showSource();
    void showSaved(const QString& path, const QStringList& warnings);

    QStringList sampleFolders_;
    Document document_;
    Viewport viewport_;
    Saver saver_;
    Shell shell_;
    MessageBar* messages_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    ExploreWorkspace* explore_ = nullptr;
};

} // namespace patchlab::ui
