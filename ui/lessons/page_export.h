#pragma once

#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

class MainWindow;

/// Gives the study's lesson in a window that is there for this alone, moves each of a step's sliders, and returns all
/// that was shown as one HTML file that needs nothing else. A study without steps becomes one step, and with no study
/// it is the built-in lesson of that number. Runs the event loop until it is done.
/// @throws Error with what the window said, if a step cannot be shown.
[[nodiscard]] QByteArray lessonPage(MainWindow& window, const QString& study, int builtIn, const Progress& progress);

/// Has `program` do that in a process of its own, so that the user's window stays as it is. `study` writes what is to
/// be exported, and is empty for a built-in lesson.
[[nodiscard]] Saver::Writer pageWriter(const QString& program, const Saver::Writer& study, int builtIn);

} // namespace patchlab::ui
