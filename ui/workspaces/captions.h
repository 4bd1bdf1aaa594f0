#pragma once

#include "core/workflow/run.h"

#include <QObject>

namespace patchlab::ui {

/// Adds PSNR and SSIM where there is a reference.
[[nodiscard]] inline QString withQuality(const QString& title, const std::optional<Quality>& quality) {
    return quality ? QObject::tr("%1  %2 dB, SSIM %3")
                         .arg(title, QString::number(quality->psnr, 'f', 2), QString::number(quality->ssim, 'f', 2))
                   : title;
}

[[nodiscard]] inline QString atomCountText(int count) {
    return count == 1 ? QObject::tr("1 atom") : QObject::tr("%1 atoms").arg(count);
}

[[nodiscard]] inline QString percentText(double share) {
    return QObject::tr("%1%").arg(qRound(100 * share));
}

/// Stands for a number that is not known yet.
[[nodiscard]] inline QString unknownNumber() {
    return "…";
}

[[nodiscard]] inline QString decibelsText(const std::optional<Quality>& quality) {
    return quality ? QObject::tr("%1\u00a0dB").arg(quality->psnr, 0, 'f', 2) : unknownNumber();
}

/// For `Layer::removed`.
[[nodiscard]] inline QString removedCaption(double deviation) {
    return QObject::tr("Removed  white is +%1").arg(3 * deviation, 0, 'g', 3);
}

} // namespace patchlab::ui
