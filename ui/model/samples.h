#pragma once

#include <QFileInfoList>
#include <QStringList>
#include <QUrl>

namespace patchlab::ui {

/// A sample that cannot be shipped, but that the user may choose to download.
struct RemoteSample {
    QString fileName;
    QUrl url;
    QString pixelChecksum;
};

/// Where the Samples menu finds its images.
struct SampleSources {
    QStringList folders;
    QString downloadFolder;
    std::vector<RemoteSample> remote;
};

/// The program's own folder, the classic images under PATCHLAB_DATA, and the paper's two images at USC-SIPI.
[[nodiscard]] SampleSources defaultSampleSources();

/// The images in the folders and the download folder, by name; of two with one name, the earlier folder's.
[[nodiscard]] QFileInfoList findSamples(const SampleSources& sources);

} // namespace patchlab::ui
