#pragma once

#include <QIcon>

namespace patchlab::ui {

enum class Symbol { Rewind, Back, Play, Pause, Forward, Export, Enlarge };

/// Drawn in the current theme's text colour, at any size.
[[nodiscard]] QIcon iconOf(Symbol symbol);

} // namespace patchlab::ui
