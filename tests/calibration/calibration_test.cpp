#include "tests/calibration/fingerprint.h"
#include "tests/support/fixtures.h"

#include <QFile>

using namespace patchlab;

class CalibrationTest : public QObject {
    Q_OBJECT

private slots:
    /// If this fails, run scripts/calibrate.
    void theTablesWereFittedOnWhatTheMetersSeeNow() {
        for (const auto& [name, channels] : {std::pair("grey", 1), {"colour", 3}}) {
            QFile table(QString(PATCHLAB_SOURCE "/core/noise/evidence/%1_calibration.inc").arg(name));
            QVERIFY(table.open(QIODevice::ReadOnly));
            const QByteArray line = table.readAll().trimmed().split('\n').last();
            const QList<QByteArray> then = line.mid(std::ssize(calibration::fingerprintLabel) + 1).split(' ');
            const std::vector<float> now = calibration::fingerprintOf(channels, calibrationFor(channels).curve);
            QCOMPARE(then.size(), std::ssize(now));
            for (int i = 0; i < then.size(); ++i) {
                VERIFY_NEAR(now[i], then[i].toDouble(), 0.1);
            }
        }
    }
};

QTEST_GUILESS_MAIN(CalibrationTest)
#include "calibration_test.moc"
