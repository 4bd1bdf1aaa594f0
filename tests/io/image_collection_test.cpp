#include "core/denoise/denoise.h"
#include "core/io/image_pages.h"
#include "tests/io/libtiff_files.h"
#include "tests/io/scratch_folder.h"

#include <QColorSpace>
#include <QImage>
#include <exiv2/exiv2.hpp>
#include <opencv2/imgcodecs.hpp>

#include <map>

using namespace patchlab;
using namespace patchlab::testing;
namespace fs = std::filesystem;

namespace {

/// Empty for samples that libtiff cannot render, such as floats and 12 bits.
QImage renderedByLibtiff(const TiffHandle& file) {
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(file.get(), reason.data()) == 0) {
        return {};
    }
    QImage image(tiffField<int>(file, TIFFTAG_IMAGEWIDTH), tiffField<int>(file, TIFFTAG_IMAGELENGTH),
                 QImage::Format_RGBA8888);
    TIFFReadRGBAImageOriented(file.get(), image.width(), image.height(), reinterpret_cast<std::uint32_t*>(image.bits()),
                              tiffField(file, TIFFTAG_ORIENTATION));
    return image;
}

QImage decodedByOthers(const fs::path& path) {
    // Qt lacks WebP, fails on plain PBM without spaces, and misreads the transparent colour of 16-bit PNG.
    const std::string name = path.filename();
    if (!name.ends_with(".webp") && !name.ends_with(".pbm") && !name.ends_with("2c16.png")) {
        return QImage(qtPath(path));
    }
    cv::Mat pixels = cv::imread(path, cv::IMREAD_UNCHANGED);
    pixels.convertTo(pixels, CV_8U, pixels.depth() == CV_16U ? 1.0 / 257 : 1);
    const std::map<int, QImage::Format> formats{
        {1, QImage::Format_Grayscale8}, {3, QImage::Format_BGR888}, {4, QImage::Format_ARGB32}};
    return QImage(pixels.data, pixels.cols, pixels.rows, static_cast<qsizetype>(pixels.step),
                  formats.at(pixels.channels()))
        .copy();
}

/// In 8-bit levels.
double largestDifference(const QImage& expected, const std::function<QRgb(int, int)>& actual) {
    int largest = 0;
    for (int y = 0; y < expected.height(); ++y) {
        for (int x = 0; x < expected.width(); ++x) {
            const QRgb first = expected.pixelColor(x, y).rgba();
            const QRgb second = actual(x, y);
            // Qt blackens some transparent pixels.
            for (int shift = qAlpha(first) == 0 ? 24 : 0; shift < 32; shift += 8) {
                largest = std::max(largest, std::abs(static_cast<int>(first >> shift & 255) -
                                                     static_cast<int>(second >> shift & 255)));
            }
        }
    }
    return largest;
}

QRgb colourAt(const Image& image, int x, int y) {
    const auto level = [&](int channel) { return qRound(image.at(x, y, channel) * 255 / *image.info().peak); };
    const int step = image.info().rgb ? 1 : 0;
    return qRgba(level(0), level(step), level(2 * step), image.info().alpha ? level(image.channels() - 1) : 255);
}

std::map<std::string, std::string> descriptionOf(const fs::path& path) {
    std::map<std::string, std::string> fields;
    const auto file = Exiv2::ImageFactory::open(path.string());
    file->readMetadata();
    for (const auto& field : file->exifData()) {
        const std::string name = field.tagName();
        const bool camera = (field.groupName() == "Photo" || field.groupName() == "GPSInfo") && name != "MakerNote" &&
                            name != "InteroperabilityTag";
        const bool picture = field.groupName() == "Image" &&
                             (name == "ImageDescription" || name == "XResolution" || name == "Orientation" ||
                              name == "Model" || name == "DateTime" || name == "Copyright");
        if (camera || picture) {
            fields[field.key()] = field.toString();
        }
    }
    for (const auto& field : file->xmpData()) {
        fields[field.key()] = field.toString();
    }
    return fields;
}

} // namespace

/// Reads and rewrites every image in $PATCHLAB_DATA/formats and $PATCHLAB_DATA/scientific.
class ImageCollectionTest : public QObject {
    Q_OBJECT

    static void compareTiffs(const fs::path& input, const fs::path& output) {
        const TiffHandle before = openTiff(input);
        const TiffHandle after = openTiff(output);
        QCOMPARE(TIFFNumberOfDirectories(after.get()), TIFFNumberOfDirectories(before.get()));
        do {
            const auto same = [&](int id) { return tiffField(before, id) == tiffField(after, id); };
            const bool premultiplied = tiffField(before, TIFFTAG_MATTEING) != 0;
            const bool floats = tiffField(before, TIFFTAG_BITSPERSAMPLE) >= 32;
            if (tiffField(before, TIFFTAG_BITSPERSAMPLE) == 64 || tiffField(before, TIFFTAG_SAMPLESPERPIXEL) == 5) {
                QVERIFY(same(TIFFTAG_BITSPERSAMPLE)); // Doubles are rounded, and libtiff renders no CMYK with alpha.
            } else if (same(TIFFTAG_BITSPERSAMPLE) && (same(TIFFTAG_PHOTOMETRIC) || floats) && !premultiplied &&
                       TIFFIsTiled(before.get()) == 0) {
                QVERIFY(same(TIFFTAG_PLANARCONFIG) && same(TIFFTAG_SAMPLEFORMAT));
                QVERIFY(tiffSamples(after) == tiffSamples(before));
            } else {
                const QImage expected = renderedByLibtiff(before);
                const QImage actual = renderedByLibtiff(after);
                QVERIFY(!expected.isNull() && actual.size() == expected.size());
                QVERIFY(largestDifference(expected, [&](int x, int y) { return actual.pixel(x, y); }) <= 1);
            }
        } while (TIFFReadDirectory(before.get()) != 0 && TIFFReadDirectory(after.get()) != 0);
    }

    static void comparePicture(const fs::path& input, const Image& image) {
        if (input.extension() == ".pfm") {
            const std::string bottomRow =
                bytesOf(std::vector(image.plane(0).end() - image.width(), image.plane(0).end()));
            const std::string bytes = contents(input);
            QCOMPARE(bytes.find(bottomRow), bytes.size() - image.samples().size_bytes());
            return;
        }
        const QImage expected = decodedByOthers(input);
        QCOMPARE(expected.size(), QSize(image.width(), image.height()));
        // Qt widens five bits by shifting, and rounds inks and 16 bits in its own way.
        const int tolerance = input.filename().string().starts_with("rgb16") ? 7 : 1;
        QVERIFY(largestDifference(expected, [&](int x, int y) { return colourAt(image, x, y); }) <= tolerance);
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("PATCHLAB_DATA")) {
            QSKIP("PATCHLAB_DATA does not name a folder of test images");
        }
        Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
    }

    void survivesRewriting_data() {
        QTest::addColumn<QString>("file");
        for (const char* folder : {"formats", "scientific"}) {
            for (const auto& entry :
                 fs::recursive_directory_iterator(fs::path(std::getenv("PATCHLAB_DATA")) / folder)) {
                if (hasImageExtension(entry.path())) {
                    QTest::newRow(entry.path().filename().c_str()) << qtPath(entry.path());
                }
            }
        }
    }

    void survivesRewriting() {
        QFETCH(QString, file);
        const fs::path input = file.toStdString();
        const std::map<std::string, std::string> oddities{
            {"testorig12.jpg", "12-bit JPEG"}, {"pil_hopper.Lab.tif", "Lab, which"}, {"anim.webp", "animated"}};
        if (const auto oddity = oddities.find(input.filename()); oddity != oddities.end()) {
            VERIFY_MENTIONS(failureOf([&] { return readImage(input); }), oddity->second);
            return;
        }

        const ScratchFolder folder;
        const std::string extension = input.extension();
        const fs::path output = folder / (extension == ".png" ? input.filename().string() : "a.tif");
        ImageReader reader(input);
        ImageWriter writer(output, reader.pageCount());
        for (int page = 0; page < reader.pageCount(); ++page) {
            writer.write(denoise(reader.read(page), {.sigma = 1, .strength = 0}).image);
        }
        writer.commit();
        QVERIFY(std::ranges::equal(readImage(output).samples(), reader.read().samples()));
        QVERIFY(readImage(output).info().iccProfile == reader.read().info().iccProfile);

        if (extension.starts_with(".tif")) {
            compareTiffs(input, output);
        } else if (!file.endsWith("four_components.jpg")) { // Qt ignores its profile of the inks; see test_inks.py.
            comparePicture(input, reader.read());
        }
        if (extension == ".png") {
            comparePicture(output, reader.read());
            QCOMPARE(QImage(qtPath(output)).text(), QImage(file).text());
            QCOMPARE(QImage(qtPath(output)).colorSpace(), QImage(file).colorSpace());
        } else if (extension != ".bmp" && !extension.starts_with(".p") && !file.contains("bigtiff")) {
            auto kept = descriptionOf(output);
            for (const auto& [key, value] : descriptionOf(input)) {
                // OME names the file that it is in.
                QVERIFY2(kept[key] == value || (value.find("<OME") != std::string::npos &&
                                                kept[key].find(R"(FileName="a.tif")") != std::string::npos),
                         key.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(ImageCollectionTest)
#include "image_collection_test.moc"
