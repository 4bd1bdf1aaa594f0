#include "ui/model/sample_download.h"

#include "core/io/atomic_file.h"
#include "core/io/checksum.h"
#include "core/io/image_file.h"
#include "ui/model/paths.h"

#include <QDir>
#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QTimer>

namespace patchlab::ui {
namespace {

QByteArray fetch(const QUrl& url, const Progress& progress) {
    constexpr qint64 mostBytes = 16 << 20;
    QNetworkAccessManager network;
    network.setTransferTimeout(20'000);
    QNetworkReply* reply = network.get(QNetworkRequest(url));
    QEventLoop loop;
    QTimer watch;
    QObject::connect(reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    QObject::connect(reply, &QNetworkReply::downloadProgress, &loop, [&](qint64 received, qint64 total) {
        progress.report(total > 0 ? static_cast<double>(received) / static_cast<double>(total) : 0);
    });
    watch.callOnTimeout(&loop, [&] {
        if (progress.stopRequested() || reply->bytesAvailable() > mostBytes) {
            reply->abort();
        }
    });
    watch.start(50);
    loop.exec();
    if (reply->error() != QNetworkReply::NoError) {
        throw Error(reply->errorString().toStdString());
    }
    return reply->readAll();
}

bool holdsPixels(const std::filesystem::path& file, const QString& expected) {
    try {
        return pixelChecksum(readImage(file)) == expected.toStdString();
    } catch (const Error&) {
        return false;
    }
}

} // namespace

void downloadSample(const RemoteSample& sample, const QString& folder, const Progress& progress) {
    const QString target = folder + "/" + sample.fileName;
    try {
        QDir().mkpath(folder);
        const QByteArray bytes = fetch(sample.url, progress);
        AtomicFile file(toPath(target), false);
        file.append({bytes.data(), static_cast<std::size_t>(bytes.size())});
        if (!holdsPixels(file.temporaryPath(), sample.pixelChecksum)) {
            throw Error("what arrived is not the expected picture");
        }
        file.commit();
    } catch (const Error& failure) {
        throw Error(QObject::tr("The download failed (%1). You can get the image from %2 and save it as %3.")
                        .arg(QString::fromUtf8(failure.what()), sample.url.toString(), target)
                        .toStdString());
    }
}

} // namespace patchlab::ui
