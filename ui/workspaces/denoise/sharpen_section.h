#pragma once

#include "ui/views/controls.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// Chooses the blur to undo, and shows the one that is used.
class SharpenSection : public QWidget {
    Q_OBJECT

public:
    explicit SharpenSection(const Shell& shell);

    void showFound(const std::optional<Findings>& found);
    /// That of the blur in use, if it was loaded from a file.
    [[nodiscard]] QString path() const;

signals:
    void told(const QString& text);

private:
    enum Kind { Off, Auto, Width, File, Star };

    void choose(int kind);
    void tell(const PsfChoice& psf);
    /// Runs `make` in the background.
    void adopt(const QString& path, const std::function<Psf()>& make);
    void follow();

    Shell shell_;
    JobRunner jobs_;
    QFormLayout* form_;
    QComboBox* choice_;
    NumberBox* width_;
    QWidget* found_;
    QLabel* picture_;
    QLabel* caption_;
    std::pair<QString, Psf> loaded_;
};

} // namespace patchlab::ui
