#pragma once

#include "ui/model/inspector.h"
#include "ui/model/moment.h"
#include "ui/views/lesson_text.h"

namespace patchlab::ui {

/// Those of the selected run have plain names, and those of the second run end in " 2".
[[nodiscard]] Numbers runNumbers(const Document& document, const RunList& runs, const Timeline& timeline,
                                 const Moment& moment);

/// `patchAtoms` is how many the inspected patch is shown with.
[[nodiscard]] Numbers inspectionNumbers(const Inspector& inspector, int patchAtoms);

} // namespace patchlab::ui
