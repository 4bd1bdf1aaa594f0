#pragma once

#include "core/workflow/study.h"

#include <nlohmann/json.hpp>

namespace patchlab {

using Json = nlohmann::json;

/// The keys `runs` and `steps` of a study's file, with all below them.
void writeRunsAndSteps(const Study& study, Json& contents);
void readRunsAndSteps(const Json& contents, Study& study);

} // namespace patchlab
