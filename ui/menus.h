#pragma once

namespace patchlab::ui {

class MainWindow;

/// Builds the menu bar and its shortcuts.
void addMenus(MainWindow& window);

} // namespace patchlab::ui
