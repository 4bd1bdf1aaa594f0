#pragma once

#include "ui/views/controls.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// Paints the document's strength map, and loads and saves it.
class StrengthBrush : public QWidget {
    Q_OBJECT

public:
    explicit StrengthBrush(const Shell& shell);

    [[nodiscard]] bool inHand() const { return spare_->isChecked() || clean_->isChecked(); }

signals:
    void toggled();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] QToolButton* makeMenuButton();
    void applyBrush();
    void putDown();

    Shell shell_;
    QToolButton* spare_;
    QToolButton* clean_;
    QSpinBox* diameter_;
    QSpinBox* left_;
};

} // namespace patchlab::ui
