#pragma once

#include "ui/model/edit_state.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

// Controls for rows of the parameter table. Each has its row's name and help, shows the edit state and changes it.

[[nodiscard]] QString helpFor(std::string_view name);

[[nodiscard]] QCheckBox* switchFor(std::string_view name, const QString& text, EditState& state);
/// `titles` name the row's choices in turn.
[[nodiscard]] QComboBox* choiceFor(std::string_view name, const QStringList& titles, EditState& state);
[[nodiscard]] QComboBox* depthChoice(EditState& state);
[[nodiscard]] QSpinBox* countFor(std::string_view name, EditState& state);
/// A slider up to `sliderEnd`, beside a box for the whole range.
[[nodiscard]] QLayout* sliderFor(std::string_view name, double sliderEnd, EditState& state);

[[nodiscard]] QToolButton* undoButton(EditState& state);
[[nodiscard]] QToolButton* redoButton(EditState& state);

} // namespace patchlab::ui
