#pragma once

#include "ui/workspaces/parameter_controls.h"

namespace patchlab::ui {

/// In the order of `Method`.
[[nodiscard]] inline QStringList methodTitles() {
    return {QObject::tr("Sparse"), QObject::tr("Fast"), QObject::tr("Balanced"), QObject::tr("Best")};
}

[[nodiscard]] inline QString titleOf(Method method) {
    return methodTitles().at(static_cast<int>(method));
}

inline void chooseMethod(QComboBox& box, Method method) {
    box.setCurrentIndex(static_cast<int>(method));
}

[[nodiscard]] inline Method chosenMethod(const QComboBox& box) {
    return static_cast<Method>(box.currentIndex());
}

[[nodiscard]] inline QComboBox* methodBox(Method chosen) {
    QComboBox* box = choiceBox("method", methodTitles(), helpFor("method"));
    chooseMethod(*box, chosen);
    return box;
}

} // namespace patchlab::ui
