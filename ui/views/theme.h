#pragma once

#include <QColor>
#include <QPalette>

namespace patchlab::ui {

enum class Theme { Light, Dark };

[[nodiscard]] QPalette paletteOf(Theme theme);
void applyTheme(Theme theme);

/// Enlarges all type, for the back of a room.
void applyPresentationType(bool large);

/// Okabe and Ito's colours, which colour-blind people can tell apart.
[[nodiscard]] QColor seriesColour(int index);

} // namespace patchlab::ui
