#include "ui/samples_menu.h"

#include "ui/model/sample_download.h"

namespace patchlab::ui {
namespace {

QString titleOf(const QFileInfo& sample) {
    QString title = sample.completeBaseName();
    title.front() = title.front().toUpper();
    return title;
}

} // namespace

SamplesMenu::SamplesMenu(const Shell& shell, QWidget* parent) : QMenu(tr("&Samples"), parent), shell_(shell) {
    setObjectName("samples");
    shell.activity.watch(downloads_);
    connect(this, &QMenu::aboutToShow, this, &SamplesMenu::refill);
    refill();
}

void SamplesMenu::refill() {
    clear();
    QStringList titles;
    for (const QFileInfo& sample : findSamples(shell_.samples)) {
        titles << titleOf(sample);
        addAction(asMenuText(titles.last()), this, [this, sample] { openSample(sample.filePath()); });
    }
    addSeparator();
    for (const RemoteSample& sample : shell_.samples.remote) {
        if (const QString title = titleOf(QFileInfo(sample.fileName)); !titles.contains(title)) {
            addAction(title + "…", this, [this, sample] { offer(sample); });
        }
    }
}

void SamplesMenu::openSample(const QString& path) {
    Document& document = shell_.document;
    const bool sameUnits = document.hasImage() && document.source().picture->image().info().peak == 255;
    document.open(path, sameUnits ? document.input().added : AddedDamage());
}

void SamplesMenu::offer(const RemoteSample& sample) {
    const QString text =
        tr("%1 is not part of PatchLab. It can be downloaded from %2 and kept in %3. The USC-SIPI "
           "database provides its images for research, and does not know who holds this one's "
           "copyright; permission to publish it is yours to seek.")
            .arg(titleOf(QFileInfo(sample.fileName)), sample.url.host(), shell_.samples.downloadFolder);
    shell_.messages.showOffer(
        text, {tr("Download"), [this, sample] {
                   downloads_.start([this, sample, folder = shell_.samples.downloadFolder](const Job& job) {
                       downloadSample(sample, folder, job.progress(tr("Downloading")));
                       job.post([this, path = folder + "/" + sample.fileName] { openSample(path); });
                   });
               }});
}

} // namespace patchlab::ui
