#pragma once

#include "ui/model/document.h"
#include "ui/model/lesson.h"
#include "ui/model/samples.h"
#include "ui/model/saver.h"
#include "ui/views/activity_bar.h"
#include "ui/views/message_bar.h"
#include "ui/views/plot.h"
#include "ui/views/viewport.h"

#include <QSplitter>

namespace patchlab::ui {

class Panel;

/// The parts of the window that all workspaces use.
struct Shell {
    Document& document;
    Viewport& viewport;
    Saver& saver;
    ActivityBar& activity;
    MessageBar& messages;
    Lesson& lesson;
    const SampleSources& samples;
};

/// One of the window's pages. The menus act on the current one.
class Workspace : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(const Shell& shell) : shell_(shell) {}

    /// Does the workspace's main job.
    virtual void run() = 0;
    [[nodiscard]] virtual bool canSaveImage() const { return false; }
    virtual void saveImage() {}
    /// The plot that can be exported, if the workspace has one.
    [[nodiscard]] virtual const Plot* plot() const { return nullptr; }
    void exportPlot(const Plot& plot);
    /// Whether there is something that a figure can show and a command can repeat.
    [[nodiscard]] virtual bool hasResults() const { return false; }
    virtual void exportFigure() {}
    [[nodiscard]] virtual bool hasCommand() const { return hasResults(); }
    virtual void copyCommand() {}
    /// What it shows, for a lesson's step. The caller fills in the picture.
    [[nodiscard]] virtual Scene scene() const = 0;
    /// Shows such a scene, whose picture is open.
    virtual void stage(const Scene& scene) = 0;
    /// By the panel's name. Empty for none.
    [[nodiscard]] QString enlargedPanel() const { return enlarged_; }
    void enlargePanel(const QString& name);

    /// Asks for a file name, and writes in the background.
    void offerToSave(const QString& title, const QString& name, const QStringList& filters, Saver::Writer write);
    /// The same for a drawing in one of some formats, given as extensions.
    void offerToExport(const QString& title, const QString& name, const QStringList& formats,
                       std::function<QByteArray(const QString& format)> draw);
    /// The image's name with a tag and an extension, such as "camera-figure.pdf".
    [[nodiscard]] QString suggestedName(const QString& tag, const QString& extension) const;

signals:
    /// For the status bar.
    void told(const QString& text);
    /// What can be saved or exported may have changed.
    void resultsChanged();

protected:
    /// Lays the workspace out, and lets any panel in `panels` be enlarged to fill it.
    void setContents(QWidget* sidebar, QWidget* panels, QWidget* footer = nullptr);
    /// With the image's own extension, if that can be written.
    [[nodiscard]] QString suggestedImageName(const QString& tag) const;

    Shell shell_;

private:
    void enlarge(Panel* panel, QWidget* sidebar);

    QWidgetList hiddenByEnlarging_;
    QString enlarged_;
};

/// The window remembers the sizes of splitters whose names end in "Split".
[[nodiscard]] QSplitter* splitterOf(const QString& name, Qt::Orientation orientation,
                                    const std::vector<std::pair<QWidget*, int>>& partsAndShares);

} // namespace patchlab::ui
