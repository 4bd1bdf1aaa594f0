#include "ui/workspaces/denoise/audit_bar.h"

namespace patchlab::ui {
namespace {

QImage tintOf(const Mask& cells) {
    QImage tint(cells.flags().data(), cells.width(), cells.height(), cells.width(), QImage::Format_Indexed8);
    QList<QRgb> colours(256, qRgba(0, 0, 0, 0));
    colours.back() = qRgba(230, 40, 160, 90);
    tint.setColorTable(colours);
    return tint.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

} // namespace

AuditBar::AuditBar(const Denoiser& denoiser, const Document& document, Viewport& viewport, ImageView& view)
    : denoiser_(denoiser), view_(view), verdict_(named(plainLabel(), "audit", {})),
      sums_(named(plainLabel(), "apertureSums", {})),
      tint_(toggleButton("showSuspect", tr("Show where"),
                         tr("Tints the places where what was removed does not look like the noise."))),
      markArea_(
          named(new QToolButton, "markPlainArea",
                tr("If you see noise, drag a box over a plain area. All that varies in it is then taken for noise."))),
      measure_(toggleButton("aperture", tr("Aperture"),
                            tr("Drag a box to compare its sum before and after, and to follow it through a stack."))) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 0, 0);
    verdict_->setMinimumWidth(1);
    sums_->setMinimumWidth(1);
    row->addWidget(verdict_);
    row->addWidget(tint_);
    row->addWidget(markArea_);
    row->addStretch();
    row->addWidget(sums_);
    row->addWidget(measure_);
    markArea_->setText(tr("Mark a plain area"));
    connect(markArea_, &QToolButton::clicked, this, &AuditBar::plainAreaWanted);
    connect(&denoiser, &Denoiser::changed, this, &AuditBar::refresh);
    connect(tint_, &QToolButton::toggled, this, &AuditBar::refresh);
    connect(measure_, &QToolButton::toggled, this, [this, &viewport](bool measuring) {
        setAperture({});
        if (!measuring) {
            viewport.askFor(Viewport::Shape::Stroke, {});
            return;
        }
        emit told(tr("Drag a box around what to measure."));
        viewport.askFor(Viewport::Shape::Box, [this](const QLine& drag) {
            setAperture(QRect::span(drag.p1(), drag.p2()) & view_.layers().front().bounds());
        });
    });
    connect(&document, &Document::sourceChanged, this,
            [this, &document] { measure_->setChecked(measure_->isChecked() && document.source().turned); });
    refresh();
}

void AuditBar::setAperture(const QRect& storedPixels) {
    aperture_ = storedPixels;
    view_.setAperture(aperture_);
    emit apertureChanged(aperture_);
    refresh();
}

void AuditBar::refresh() {
    const Denoiser::Result& result = denoiser_.whole();
    const bool done = denoiser_.finished();
    QString verdict = done ? QString::fromStdString(describe(result.audit)) + '.' : QString();
    verdict_->setText(verdict.replace(0, 1, verdict.left(1).toUpper()));
    const bool suspect = done && result.audit.suspectCells.any();
    tint_->setVisible(suspect);
    markArea_->setVisible(done && result.audit.littleNoise);
    view_.setTint(suspect && tint_->isChecked() ? tintOf(result.audit.suspectCells) : QImage(), Audit::cellSide);
    measure_->setEnabled(done || measure_->isChecked());
    sums_->clear();
    if (done && !aperture_.isEmpty() && Layer{result.denoised}.bounds().contains(aperture_)) {
        const Image& noisy = result.noisy->image();
        const TracePoint sums =
            apertureSums(noisy, {aperture_.x(), aperture_.y(), aperture_.width(), aperture_.height()},
                         result.denoised->image(), noisy.bounds());
        sums_->setText(tr("%1×%2: sum %3 before, %4 after")
                           .arg(aperture_.width())
                           .arg(aperture_.height())
                           .arg(sums.before, 0, 'g', 7)
                           .arg(sums.after, 0, 'g', 7));
    }
}

} // namespace patchlab::ui
