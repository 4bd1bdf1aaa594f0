#pragma once

#include "core/image/image.h"
#include "core/support/error.h"

#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <filesystem>
#include <functional>

/// Like QVERIFY, and a failure shows the values.
#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    QCOMPARE_LE(std::abs(static_cast<double>(actual) - static_cast<double>(expected)), static_cast<double>(tolerance))

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(text))

#define SKIP_WITHOUT_DATA()                                                                                            \
    if (qEnvironmentVariableIsEmpty("PATCHLAB_DATA"))                                                                  \
    QSKIP("PATCHLAB_DATA is not set")

namespace patchlab::fixtures {

[[nodiscard]] QString samplePath(const QString& name);
[[nodiscard]] QString dataPath(const QString& name);
[[nodiscard]] Image load(const QString& path, int page = 0);
/// Returns `path`.
QString store(const Image& image, const QString& path);

/// Stores that many noisy views of the scene as the pages of one file, and returns `path`.
QString storeFilm(const Image& scene, int frames, const QString& path);

/// Crops of the samples with edges, texture and flat parts.
[[nodiscard]] Image greyPhoto(int side = 128);
[[nodiscard]] Image colourPhoto(int side = 96);

/// An 8-bit image of `value(x, y)`.
[[nodiscard]] Image drawn(int width, int height, const std::function<double(int, int)>& value);
[[nodiscard]] Image mapped(Image image, const std::function<double(double)>& change);
[[nodiscard]] Image roundedToEightBits(const Image& image);
/// The values times `scale`, marked as 16-bit if it is above 1 and as floating point if it is below.
[[nodiscard]] Image rescaled(const Image& eightBit, double scale);

[[nodiscard]] double meanOf(const Image& image);
[[nodiscard]] double largestDifference(const Image& first, const Image& second);
[[nodiscard]] bool sameBytes(const Image& first, const Image& second);

/// The message of the `Error` that `work` throws; empty if it throws none.
[[nodiscard]] QString failureOf(const std::function<void()>& work);

[[nodiscard]] QByteArray bytesOf(const QString& path);
/// Returns `path`.
QString storeBytes(const QByteArray& bytes, const QString& path);

struct Outcome {
    int status = 0;
    QString out;
    QString err;

    [[nodiscard]] QJsonObject json() const;
};

/// Runs patchlab-cli in a folder.
Outcome runCli(const QString& folder, const QStringList& arguments);

} // namespace patchlab::fixtures
