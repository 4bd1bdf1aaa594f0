#include "core/io/checksum.h"
#include "tests/support/window_driver.h"

#include <QMenu>
#include <QTcpServer>
#include <QTcpSocket>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// Talks only to a server of its own, on loopback.
class DownloadTest : public QObject {
    Q_OBJECT

private slots:
    void aSampleIsFetchedOnlyWhenAskedAndKeptOnlyIfRight() {
        const QTemporaryDir folder;
        QByteArray served = "<html>Sorry</html>";
        int requests = 0;
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        connect(&server, &QTcpServer::newConnection, &server, [&] {
            QTcpSocket* socket = server.nextPendingConnection();
            ++requests;
            connect(socket, &QTcpSocket::readyRead, socket, [&served, socket] {
                socket->write("HTTP/1.0 200 OK\r\n\r\n" + served);
                socket->disconnectFromHost();
            });
        });
        const QUrl url(QString("http://127.0.0.1:%1/picture").arg(server.serverPort()));
        const QString downloads = folder.filePath("downloads");
        const QString sum = QString::fromStdString(pixelChecksum(greyPhoto()));
        const WindowDriver user({{}, downloads, {{"one.tiff", url, sum}, {"two.tiff", url, sum}}});
        const auto download = [&](const QString& title) {
            const QList<QAction*> actions = user.find<QMenu>("samples").actions();
            (*std::ranges::find(actions, title, &QAction::text))->trigger();
            VERIFY_CONTAINS(user.message(), "for research");
            const int before = requests;
            QTest::qWait(50);
            QCOMPARE(requests, before);
            user.click("acceptOffer");
            user.waitUntilIdle();
        };
        for (const QByteArray& wrong : {served, bytesOf(store(greyPhoto(64), folder.filePath("other.tiff")))}) {
            served = wrong;
            download("One…");
            VERIFY_CONTAINS(user.message(), "not the expected picture");
            QVERIFY(QDir(downloads).isEmpty(QDir::Files | QDir::Hidden));
        }
        served = bytesOf(store(greyPhoto(), folder.filePath("right.tiff")));
        download("One…");
        QCOMPARE(user.window->shell().document.source().path, downloads + "/one.tiff");

        server.close();
        download("Two…");
        VERIFY_CONTAINS(user.message(), url.toString() + " and save it as " + downloads + "/two.tiff");
    }

    void theChecksumsAreThoseOfThePapersImages() {
        SKIP_WITHOUT_DATA();
        for (const RemoteSample& sample : defaultSampleSources().remote) {
            QCOMPARE(sample.pixelChecksum, pixelChecksum(load(dataPath("classic/" + sample.fileName))).c_str());
        }
    }
};

QTEST_MAIN(DownloadTest)
#include "download_test.moc"
