#pragma once

#include "core/denoise/denoise.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

inline void chooseMethod(QComboBox& box, Method method) {
    box.setCurrentIndex(box.findData(static_cast<int>(method)));
}

[[nodiscard]] inline Method chosenMethod(const QComboBox& box) {
    return static_cast<Method>(box.currentData().toInt());
}

[[nodiscard]] inline QString titleOf(Method method) {
    return QStringList{QObject::tr("Sparse"), QObject::tr("Balanced"), QObject::tr("Best"), QObject::tr("Fast")}.at(
        static_cast<int>(method));
}

[[nodiscard]] inline QComboBox* methodBox(Method chosen = DenoiseOptions().method) {
    QComboBox* box = choiceBox("method", {},
                               QObject::tr("Sparse rebuilds each patch from a few atoms. The others go on to filter "
                                           "groups of similar patches, each more thoroughly and more slowly."));
    for (const Method method : {Method::Sparse, Method::Fast, Method::Balanced, Method::Best}) {
        box->addItem(titleOf(method), static_cast<int>(method));
    }
    chooseMethod(*box, chosen);
    return box;
}

} // namespace patchlab::ui
