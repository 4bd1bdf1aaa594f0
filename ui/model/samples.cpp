#include "ui/model/samples.h"

#include "core/io/image_pages.h"
#include "ui/model/paths.h"

#include <QCoreApplication>
#include <QDir>
#include <QMap>
#include <QStandardPaths>

namespace patchlab::ui {

SampleSources defaultSampleSources() {
    QStringList folders{
        QFileInfo(QCoreApplication::applicationDirPath() + "/" PATCHLAB_DATA_FROM_PROGRAM "/sample_images")
            .canonicalFilePath()};
    if (const QString data = qEnvironmentVariable("PATCHLAB_DATA"); !data.isEmpty()) {
        folders << data + "/classic" << data;
    }
    const QString database = "https://sipi.usc.edu/database/download.php?vol=misc&img=";
    return {folders,
            QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/patchlab/downloads",
            {{"mandrill.tiff", database + "4.2.03", "799B3E886C8BF433C292FF00CC7F4C86BF41731A"},
             {"peppers.tiff", database + "4.2.07", "5580300D2EB3583D0585E30584FE63BE8CF209D0"}}};
}

QFileInfoList findSamples(const SampleSources& sources) {
    QStringList folders = sources.folders + QStringList(sources.downloadFolder);
    folders.removeAll(QString());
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
