#pragma once

#include "core/denoise/denoise.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

/// Its index is the `Method`.
[[nodiscard]] inline QComboBox* methodBox() {
    QComboBox* box =
        choiceBox("method", {QObject::tr("Sparse")}, QObject::tr("Sparse rebuilds each patch from a few atoms."));
    box->setCurrentIndex(static_cast<int>(DenoiseOptions().method));
    return box;
}

} // namespace patchlab::ui
