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
    void save();

    Shell shell_;
    QToolButton* brush_;
    QSpinBox* diameter_;
};

} // namespace patchlab::ui
