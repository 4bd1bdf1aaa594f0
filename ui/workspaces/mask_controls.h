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
    void saveMask();

    Shell shell_;
    QToolButton* brush_;
    QSpinBox* diameter_;
};

[[nodiscard]] Document::Retouch loadingMask(const QString& path);

// What the brushes share.

[[nodiscard]] std::vector<std::pair<int, int>> pixelsOf(const QPolygon& stroke);
/// Proposes the image's name with the `tag`. `draw` runs in a worker thread.
void offerToSavePicture(QWidget* parent, const Shell& shell, const QString& title, const QString& tag,
                        const std::function<Image()>& draw);

} // namespace patchlab::ui
