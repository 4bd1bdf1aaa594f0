#include "tests/support/fixtures.h"

#include "core/io/image_file.h"
#include "core/io/image_pages.h"
#include "core/noise/add_noise.h"

#include <QJsonDocument>
#include <QProcess>

#include <numeric>

namespace patchlab::fixtures {

QString samplePath(const QString& name) {
    return PATCHLAB_SOURCE "/sample_images/" + name;
}

QString dataPath(const QString& name) {
    return qEnvironmentVariable("PATCHLAB_DATA") + "/" + name;
}

Image load(const QString& path, int page) {
    return readImage(path.toStdString(), page);
}

QString store(const Image& image, const QString& path) {
    QDir().mkpath(QFileInfo(path).path());
    writeImage(image, path.toStdString(), {.overwrite = true});
    return path;
}

QString storeFilm(const Image& scene, int frames, const QString& path) {
    ImageWriter writer(path.toStdString(), frames);
    for (int frame = 0; frame < frames; ++frame) {
        writer.write(addNoise(scene, 20, frame));
    }
    writer.commit();
    return path;
}

Image greyPhoto(int side) {
    return load(samplePath("camera.png")).cropped({170, 60, side, side});
}

Image colourPhoto(int side) {
    return load(samplePath("astronaut.png")).cropped({130, 150, side, side});
}

Image drawn(int width, int height, const std::function<double(int, int)>& value) {
    Image image(width, height, 1, {.sampleType = SampleType::UInt8, .peak = 255});
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            image.at(x, y) = static_cast<float>(value(x, y));
        }
    }
    return image;
}

Image mapped(Image image, const std::function<double(double)>& change) {
    for (float& value : image.samples()) {
        value = static_cast<float>(change(value));
    }
    return image;
}

Image roundedToEightBits(const Image& image) {
    return mapped(image, [](double v) { return std::clamp(std::round(v), 0.0, 255.0); });
}

Image rescaled(const Image& eightBit, double scale) {
    Image scaled = mapped(eightBit, [scale](double v) { return v * scale; });
    scaled.info().peak = scale < 1 ? std::nullopt : std::optional(scale > 1 ? 65535.0F : 255.0F);
    return scaled;
}

double meanOf(const Image& image) {
    return std::reduce(image.samples().begin(), image.samples().end(), 0.0) /
           static_cast<double>(image.samples().size());
}

double largestDifference(const Image& first, const Image& second) {
    double largest = first.samples().size() == second.samples().size() ? 0 : qInf();
    for (std::size_t i = 0; i < first.samples().size() && std::isfinite(largest); ++i) {
        const double difference = std::abs(double{first.samples()[i]} - second.samples()[i]);
        largest = std::isnan(difference) ? qInf() : std::max(largest, difference);
    }
    return largest;
}

bool sameBytes(const Image& first, const Image& second) {
    return std::ranges::equal(std::as_bytes(first.samples()), std::as_bytes(second.samples()));
}

QString failureOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

QByteArray bytesOf(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error("cannot read " + path.toStdString());
    }
    return file.readAll();
}

QString storeBytes(const QByteArray& bytes, const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
        throw Error("cannot write " + path.toStdString());
    }
    return path;
}

QJsonObject Outcome::json() const {
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

Outcome runCli(const QString& folder, const QStringList& arguments) {
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(PATCHLAB_CLI, arguments);
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace patchlab::fixtures
