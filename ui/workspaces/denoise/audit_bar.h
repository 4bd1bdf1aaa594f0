#pragma once

#include "ui/model/denoiser.h"
#include "ui/views/controls.h"
#include "ui/views/image_view.h"

namespace patchlab::ui {

/// The line under the view that says whether what was removed is noise, and measures an aperture before and after.
class AuditBar : public QWidget {
    Q_OBJECT

public:
    AuditBar(const Denoiser& denoiser, const Document& document, Viewport& viewport, ImageView& view);

signals:
    void told(const QString& text);
    void apertureChanged(const QRect& storedPixels);
    void plainAreaWanted();

private:
    void setAperture(const QRect& storedPixels);
    void refresh();

    const Denoiser& denoiser_;
    ImageView& view_;
    QLabel* verdict_;
    QLabel* sums_;
    QToolButton* tint_;
    QToolButton* markArea_;
    QToolButton* measure_;
    QRect aperture_;
};

} // namespace patchlab::ui
