#pragma once

#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// Asks for a step's words, for which of the `workspace`'s panels it shows and for what it points at. Returns at once.
void askForStep(const LessonStep& step, Workspace& workspace, const std::function<void(LessonStep)>& accepted);

} // namespace patchlab::ui
