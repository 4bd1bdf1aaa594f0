#pragma once

#include "ui/views/controls.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// Marks pixels of the document as missing: by brush, from a file, and if wanted at random.
class MaskControls : public QWidget {
    Q_OBJECT

public:
    /// The names of its controls begin with `prefix`, as each workspace has its own.
    MaskControls(const Shell& shell, const QString& prefix, bool erasing);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] QLayout* makeErasingRow();
    [[nodiscard]] QToolButton* makeMenuButton(const QString& name);
    void applyBrush();

    Shell shell_;
    QToolButton* brush_;
    QSpinBox* diameter_;
};

/// Asks for a name, and calls `then` once the document's mask is saved.
void saveMask(QWidget* parent, const Shell& shell, const std::function<void()>& then);

} // namespace patchlab::ui
