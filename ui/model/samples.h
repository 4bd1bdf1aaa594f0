#pragma once

#include <QFileInfoList>
#include <QStringList>

namespace patchlab::ui {

/// The folders that the Samples menu lists: the program's own, and the classic images under PATCHLAB_DATA.
[[nodiscard]] QStringList defaultSampleFolders();

/// The images in the folders, by name; of two with one name, the earlier folder's.
[[nodiscard]] QFileInfoList findSamples(const QStringList& folders);

} // namespace patchlab::ui
