#pragma once

#include "ui/model/document.h"
#include "ui/model/lesson.h"
#include "ui/model/results.h"
#include "ui/model/saver.h"
#include "ui/views/activity_bar.h"
#include "ui/views/lesson_text.h"
#include "ui/views/message_bar.h"
#include "ui/views/plot.h"
#include "ui/views/viewport.h"

#include <QSplitter>

namespace patchlab::ui {

class Panel;
class Ring;

/// The parts of the window that all workspaces use.
struct Shell {
    Document& document;
    Viewport& viewport;
    Saver& saver;
    ActivityBar& activity;
    MessageBar& messages;
    Lesson& lesson;
    const SampleSources& samples;
    Results& results;
};

/// How much of a workspace is shown.
struct Focus {
    bool bare = false;  ///< Without the sidebar and the panels' tools.
    QStringList panels; ///< By their names. If there are none, all are shown.
    QString pointsAt;
    QString text; ///< It may quote the numbers of panels that are not shown.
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
    /// Whether there is something that a figure can show and a command can repeat.
    [[nodiscard]] virtual bool hasResults() const { return false; }
    /// Of all the panels that are shown.
    [[nodiscard]] virtual std::vector<Figure> figures() const;
    /// Asks for a name, and then exports what `draw` gives, with the values of a single figure among the formats.
    void offerFigures(const QString& tag, const std::function<std::vector<Figure>()>& draw);
    [[nodiscard]] virtual bool hasCommand() const { return hasResults(); }
    virtual void copyCommand() {}
    /// What it shows, for a lesson's step. The caller fills in the picture.
    [[nodiscard]] virtual Scene scene() const = 0;
    /// Shows such a scene, whose picture is open.
    virtual void stage(const Scene& scene) = 0;
    /// Those that a step's text can quote. One that is not known yet is an ellipsis.
    [[nodiscard]] virtual Numbers numbers() const { return {}; }
    /// Whether some view is still to change, though no job that the activity bar shows is running.
    [[nodiscard]] virtual bool settling() const { return false; }
    void setFocusOn(const Focus& focus);
    [[nodiscard]] const Focus& focus() const { return focus_; }
    /// Gives the keys to what has the ring, or else to the first thing in view that takes them.
    void takeKeys();
    /// The panels and controls in view that a step can show or point at, in reading order.
    [[nodiscard]] QWidgetList parts() const;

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
    void numbersChanged();
    /// Panels have been shown or hidden.
    void refocused();

protected:
    /// Lays the workspace out, and lets any panel in `panels` be enlarged to fill it.
    void setContents(QWidget* sidebar, QWidget* panels, QWidget* footer = nullptr);
    /// With the image's own extension, if that can be written.
    [[nodiscard]] QString suggestedImageName(const QString& tag) const;

    Shell shell_;

private:
    void showOnly(const QStringList& panels, bool withSidebar);

    QWidget* sidebar_ = nullptr;
    QWidget* footer_ = nullptr;
    Ring* ring_ = nullptr;
    Focus focus_;
    QWidgetList hiddenByFocus_;
    std::vector<std::pair<QSplitter*, QByteArray>> usualSplits_;
};

/// A vertical splitter with this property lays its parts side by side while they are all that is shown.
inline constexpr const char* turnsProperty = "turns";

/// The window remembers the sizes of splitters whose names end in "Split".
[[nodiscard]] QSplitter* splitterOf(const QString& name, Qt::Orientation orientation,
                                    const std::vector<std::pair<QWidget*, int>>& partsAndShares);

} // namespace patchlab::ui
