#pragma once

#include "tests/support/fixtures.h"
#include "ui/main_window.h"
#include "ui/workspaces/explore/explore_workspace.h"

#include <QMessageBox>

namespace patchlab::fixtures {

/// The real main window with empty settings, worked through its widgets. Anything unexpected throws.
class WindowDriver {
public:
    explicit WindowDriver(ui::SampleSources samples = {{samplePath("")}});

    /// Drops the window without closing it, and makes another with the same settings and data.
    void restart();

    /// Looks in the current workspace first.
    template <typename Widget>
    [[nodiscard]] Widget& find(const QString& name) const {
        auto* found = window->workspace().findChild<Widget*>(name);
        found = found != nullptr ? found : window->findChild<Widget*>(name);
        if (found == nullptr) {
            throw Error("nothing is named " + name.toStdString());
        }
        return *found;
    }

    void click(const QString& button) const;
    void trigger(const QString& action) const;
    void choose(const QString& comboBox, const QString& text) const;
    void type(const QString& spinBox, const QString& text) const;
    void clickPixel(const QString& imageView, QPoint pixel) const;
    void drag(const QString& imageView, QPoint from, QPoint to) const;
    /// Clicks the button, and chooses from the menu that it opens.
    void chooseFrom(const QString& button, const QString& text) const;
    void clickAtom(int mosaic, int atom) const;
    void drop(const QStringList& paths) const;
    void switchTo(const QString& workspace) const;
    /// Types a path into the open file dialog, and accepts.
    void answerDialog(const QString& path) const;
    /// Triggers the action, and answers its dialog with that name in the folder.
    void save(const QString& action, const QString& name) const;
    void answerQuestion(QMessageBox::StandardButton answer) const;
    void waitUntil(const std::function<bool()>& condition) const;
    /// Skips to the end of any playback.
    void waitUntilIdle() const;
    /// Stores the image under that name and opens it.
    void open(const Image& image, const QString& name = "image.tif") const;

    [[nodiscard]] QString path(const QString& name) const { return folder.filePath(name); }
    [[nodiscard]] QString message() const { return window->messages().text(); }
    [[nodiscard]] const std::vector<ui::Run>& runs() const { return window->explore().runs().runs(); }

    QTemporaryDir folder;
    std::unique_ptr<ui::MainWindow> window;

private:
    ui::SampleSources samples_;
};

} // namespace patchlab::fixtures
