#include "ui/model/samples.h"

#include "core/io/image_pages.h"
#include "ui/model/paths.h"

#include <QCoreApplication>
#include <QDir>
#include <QMap>

namespace patchlab::ui {

QStringList defaultSampleFolders() {
    QStringList folders{
        QFileInfo(QCoreApplication::applicationDirPath() + "/" PATCHLAB_SAMPLES_FROM_PROGRAM).canonicalFilePath()};
    if (const QString data = qEnvironmentVariable("PATCHLAB_DATA"); !data.isEmpty()) {
        folders << data + "/classic" << data;
    }
    folders.removeAll(QString());
    return folders;
}

QFileInfoList findSamples(const QStringList& folders) {
    QMap<QString, QFileInfo> samples;
    for (const QString& folder : folders) {
        for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files)) {
            if (hasImageExtension(toPath(file.fileName())) && !samples.contains(file.fileName().toLower())) {
                samples.insert(file.fileName().toLower(), file);
            }
        }
    }
    return samples.values();
}

} // namespace patchlab::ui
