#pragma once

#include "core/support/progress.h"
#include "ui/model/samples.h"

namespace patchlab::ui {

/// Fetches a sample into a folder, if its pixels are the expected ones. Runs in a worker thread.
/// @throws Error that also says how to get the file by hand.
void downloadSample(const RemoteSample& sample, const QString& folder, const Progress& progress);

} // namespace patchlab::ui
