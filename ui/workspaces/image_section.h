#pragma once

#include "ui/model/document.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

/// Adds the document's name and size to a sidebar, and keeps them current.
void addImageSection(Sidebar& sidebar, Document& document, std::function<bool()> busy);

} // namespace patchlab::ui
