#pragma once

#include "core/pipeline/parameters.h"
#include "core/workflow/shoot_files.h"

#include <QObject>

namespace patchlab::ui {

/// A picture's options and strokes, and the one history of all changes to them. How files are saved is the window's
/// choice, and has no history.
class EditState : public QObject {
    Q_OBJECT

public:
    EditState() { history_.add({}); }

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const EditHistory& history() const { return history_; }

    /// Changes in a row with one `gesture`, such as a slider's drag, are one step to undo.
    void change(const Settings& settings, int gesture = -1);
    /// Undoing is −1, and redoing 1.
    [[nodiscard]] bool canStep(int by) const { return history_.present + by < history_.steps.size(); }
    void step(int by);
    /// Goes on with another picture. `options` are those of its present step.
    void resume(EditHistory history, DenoiseOptions options);

signals:
    void changed();
    /// By the user, and not by resuming. It comes before `changed`.
    void edited();

private:
    Settings settings_;
    EditHistory history_;
    int gesture_ = -1;
};

} // namespace patchlab::ui
