#pragma once

#include "ui/model/document.h"
#include "ui/model/saver.h"
#include "ui/views/activity_bar.h"
#include "ui/views/viewport.h"

#include <QSplitter>

namespace patchlab::ui {

class ImageView;

/// The parts of the window that all workspaces use.
struct Shell {
    Document& document;
    Viewport& viewport;
    Saver& saver;
    ActivityBar& activity;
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

signals:
    /// For the status bar.
    void told(const QString& text);
    /// What `canSaveImage` says may have changed.
    void resultsChanged();

protected:
    /// The image's name with a tag and an extension, such as "camera-atoms.npy".
    [[nodiscard]] QString suggestedName(const QString& tag, const QString& extension) const;
    /// The same with the image's own extension, if that can be written.
    [[nodiscard]] QString suggestedImageName(const QString& tag) const;

    Shell shell_;
};

/// The window remembers the sizes of splitters whose names end in "Split".
[[nodiscard]] QSplitter* splitterOf(const QString& name, Qt::Orientation orientation,
                                    const std::vector<std::pair<QWidget*, int>>& partsAndShares);

} // namespace patchlab::ui
