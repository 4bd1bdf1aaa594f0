#pragma once

#include "core/denoise/denoise.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

/// Its index is the `Method`.
[[nodiscard]] inline QComboBox* methodBox(Method chosen = DenoiseOptions().method) {
    QComboBox* box =
        choiceBox("method", {QObject::tr("Sparse"), QObject::tr("Balanced"), QObject::tr("Best")},
                  QObject::tr("Sparse rebuilds each patch from a few atoms. Balanced then filters groups of similar "
                              "patches. Best repeats that, and takes several times as long."));
    box->setCurrentIndex(static_cast<int>(chosen));
    return box;
}

} // namespace patchlab::ui
