#pragma once

#include <QMainWindow>

namespace patchlab::ui {

/// The window's geometry and the sizes of its splitters whose names end in "Split", under the keys of the settings.
[[nodiscard]] QVariantMap layoutOf(const QMainWindow& window);
void applyLayout(QMainWindow& window, const QVariantMap& layout);

} // namespace patchlab::ui
