#pragma once

#include "core/pipeline/parameters.h"

#include <QUndoStack>

namespace patchlab::ui {

/// A picture's options and mask, and the one history of all changes to them.
class EditState : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] QUndoStack& history() { return history_; }

    /// Changes in a row with one `gesture`, such as a slider's drag, are one step to undo.
    void change(const Settings& settings, int gesture = -1);
    /// Without a step in the history.
    void become(Settings settings);

signals:
    void changed();

private:
    Settings settings_;
    QUndoStack history_;
};

} // namespace patchlab::ui
