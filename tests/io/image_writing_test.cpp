#include "core/io/image_pages.h"
#include "tests/io/libtiff_files.h"
#include "tests/io/scratch_folder.h"

#include <QColorSpace>
#include <QImageReader>
#include <exiv2/exiv2.hpp>
#include <opencv2/imgcodecs.hpp>

#include <numeric>

using namespace patchlab;
using namespace patchlab::testing;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

Image rowOf(const std::vector<float>& samples, const ImageInfo& info, int channels = 1) {
    Image image(static_cast<int>(samples.size()) / channels, 1, channels, info);
    std::ranges::copy(samples, image.samples().begin());
    return image;
}

QImage upright(const fs::path& path) {
    QImageReader reader(qtPath(path));
    reader.setAutoTransform(true);
    return reader.read();
}

/// At the depth of the file.
std::vector<int> greysOf(const fs::path& path) {
    const QImage image = upright(path);
    std::vector<int> greys(image.width());
    for (int x = 0; x < image.width(); ++x) {
        greys[x] = image.depth() == 16 ? image.pixelColor(x, 0).rgba64().red() : qRed(image.pixel(x, 0));
    }
    return greys;
}

Exiv2::ExifData exifOf(const fs::path& path) {
    Exiv2::ExifData exif;
    if (const std::string bytes = contents(path); path.extension() == ".png") {
        // Exiv2 0.27 does not know the eXIf chunk.
        const std::string block = bytes.substr(bytes.find("eXIf") + 4);
        Exiv2::ExifParser::decode(exif, reinterpret_cast<const Exiv2::byte*>(block.data()), block.size());
        return exif;
    }
    const auto file = Exiv2::ImageFactory::open(path.string());
    file->readMetadata();
    return file->exifData();
}

} // namespace

class ImageWritingTest : public QObject {
    Q_OBJECT

    /// Returns the warnings.
    std::string save(const Image& image, const char* name) const {
        const Warnings warnings = writeImage(image, folder_ / name, {.quality = 100, .overwrite = true});
        return std::accumulate(warnings.begin(), warnings.end(), std::string());
    }

    fs::path makePhoto(int orientation) const {
        QImage source(32, 16, QImage::Format_RGB32);
        source.fill(Qt::black);
        source.setPixel(2, 1, qRgb(255, 255, 255));
        source.setColorSpace(QColorSpace::DisplayP3);
        source.setDotsPerMeterX(11811);
        source.save(qtPath(folder_ / "photo.jpg"), nullptr, 100);
        const auto file = Exiv2::ImageFactory::open((folder_ / "photo.jpg").string());
        file->readMetadata();
        file->exifData()["Exif.Image.Orientation"] = static_cast<std::uint16_t>(orientation);
        file->exifData()["Exif.Image.Copyright"] = "Ada";
        file->exifData()["Exif.Photo.LensModel"] = "50 mm";
        file->exifData()["Exif.GPSInfo.GPSAltitude"] = Exiv2::URational(7, 2);
        file->xmpData()["Xmp.dc.source"] = "a test";
        file->writeMetadata();
        return folder_ / "photo.jpg";
    }

    ScratchFolder folder_;

private slots:
    void keepsEveryTiffSampleType() {
        const std::vector<TiffPage> pages{
            {3, 1, 1, 32, 1, SAMPLEFORMAT_IEEEFP, bytesOf(std::vector{-0.5F, 1e-6F, 7e4F})},
            {2, 1, 1, 64, 1, SAMPLEFORMAT_IEEEFP, bytesOf(std::vector{-0.5, 7e4})},
            {2, 1, 1, 16, 1, SAMPLEFORMAT_IEEEFP, "\x01\x3c\x00\xc0"s},
            {2, 1, 1, 16, 1, SAMPLEFORMAT_INT, bytesOf(std::vector<std::int16_t>{-32768, 32767})},
            {2, 1, 1, 32, 1, SAMPLEFORMAT_UINT, bytesOf(std::vector{70'000U, 4'294'967'295U})},
            {3, 1, 1, 12, 1, SAMPLEFORMAT_UINT, "\x06\x4f\xff\x12\x30"},
            {1, 1, 1, 16, PHOTOMETRIC_MINISWHITE, 1, "ab"},
            {1, 1, 7, 8, PHOTOMETRIC_MINISBLACK, 1, "abcdefg", {0, 0, 0, 0, 0, 0}},
            {20, 9, 3, 8, PHOTOMETRIC_RGB, 1, std::string(1536, '\0').replace(512, 3, "abc"), {}, [](TIFF* file) {
                 TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
                 TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);
                 TIFFSetField(file, TIFFTAG_TILELENGTH, 16);
             }}};
        ImageReader reader(makeTiff(folder_ / "in.tif", pages));
        ImageWriter writer(folder_ / "pages.tif", reader.pageCount());
        for (int page = 0; page < reader.pageCount(); ++page) {
            VERIFY_MENTIONS(failureOf([&] { writer.commit(); }), "pages were written");
            writer.write(reader.read(page));
        }
        QCOMPARE(writer.commit().size(), 1); // For the samples that floats cannot hold.

        const TiffHandle file = openTiff(folder_ / "pages.tif");
        QCOMPARE(TIFFNumberOfDirectories(file.get()), pages.size());
        for (const TiffPage& page : pages) {
            QCOMPARE(tiffSamples(file), page.samples);
            QCOMPARE(tiffField(file, TIFFTAG_BITSPERSAMPLE), page.bits);
            QCOMPARE(tiffField(file, TIFFTAG_SAMPLEFORMAT), page.sampleFormat);
            QCOMPARE(tiffField(file, TIFFTAG_PHOTOMETRIC), page.photometric);
            QVERIFY(tiffField<char*>(file, TIFFTAG_DATETIME) == nullptr);
            TIFFReadDirectory(file.get());
        }
        VERIFY_MENTIONS(failureOf([&] { ImageWriter(folder_ / "pages.png", 2); }), "use fits or tif");
    }

    void readsBackPackedPlanes() {
        const TiffPage page{2, 2, 3, 12, PHOTOMETRIC_RGB, 1, "", {}, [](TIFF* file) {
                                TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
                                for (int plane = 0; plane < 3; ++plane) {
                                    TIFFWriteRawStrip(file, plane,
                                                      std::string(6, static_cast<char>(0x11 * plane)).data(), 6);
                                }
                            }};
        save(readImage(makeTiff(folder_ / "in.tif", {page})), "a.tif");
        QCOMPARE(tiffSamples(openTiff(folder_ / "a.tif")), tiffSamples(openTiff(folder_ / "in.tif")));
        QCOMPARE(readImage(folder_ / "a.tif").at(1, 1, 2), 0x222);
    }

    void roundsAndClips() {
        const std::vector<float> samples{-3, 100.6F, 7e4F, NAN, INFINITY};
        VERIFY_MENTIONS(save(rowOf(samples, {SampleType::UInt16, 65535}), "a.png"), "not a number");
        QCOMPARE(greysOf(folder_ / "a.png"), std::vector({0, 101, 65535, 0, 65535}));
        save(rowOf(samples, {SampleType::Int8, 127}), "a.tif");
        QCOMPARE(tiffSamples(openTiff(folder_ / "a.tif")), "\xfd\x65\x7f\0\x7f"s);
    }

    void aFloatTiffRemembersWhite() {
        for (const int peak : {255, 4095, 65535}) {
            QCOMPARE(save(rowOf({-7.5F, 100.4F, 7e4F}, {SampleType::Float, peak}), "a.tif"), "");
            QCOMPARE(tiffField<double>(openTiff(folder_ / "a.tif"), TIFFTAG_SMAXSAMPLEVALUE), peak);
            VERIFY_MENTIONS(save(readImage(folder_ / "a.tif"), "a.png"), "rounded and clipped");
            QCOMPARE(greysOf(folder_ / "a.png"), std::vector({0, 100, peak}));
            QCOMPARE(readImage(folder_ / "a.png").info().peak, peak);
        }
    }

    void isNeverSilentlyBlack() {
        VERIFY_MENTIONS(save(rowOf({1e-6F, 2e-6F, 6e-6F}, {}), "a.bmp"), "stretched");
        QCOMPARE(greysOf(folder_ / "a.bmp"), std::vector({0, 51, 255}));
        VERIFY_MENTIONS(save(rowOf({100, 4095}, {SampleType::UInt16, 65535}), "a.jpg"), "stretched");
        QVERIFY(greysOf(folder_ / "a.jpg").at(1) > 250);
        VERIFY_MENTIONS(save(rowOf({257, 51400}, {SampleType::UInt16, 65535}), "a.bmp"), "8 bits");
        QCOMPARE(greysOf(folder_ / "a.bmp"), std::vector({1, 200}));
        VERIFY_MENTIONS(save(rowOf({-900, 50}, {SampleType::Int16, 32767}), "a.png"), "stretched");
        QCOMPARE(greysOf(folder_ / "a.png"), std::vector({0, 65535}));
    }

    void writesEachKindOfPnm() {
        QCOMPARE(save(rowOf({100, 5000}, {SampleType::UInt16, 4095}), "a.pgm"), "");
        QCOMPARE(contents(folder_ / "a.pgm"), "P5\n2 1\n4095\n\x00\x64\x0f\xff"s);
        save(rowOf({65}, {SampleType::UInt8, 255}), "a.PPM");
        QCOMPARE(contents(folder_ / "a.PPM"), "P6\n1 1\n255\nAAA");
        VERIFY_MENTIONS(save(rowOf({10, 200}, {SampleType::UInt8, 255}), "a.pbm"), "greys");
        QCOMPARE(greysOf(folder_ / "a.pbm"), std::vector({0, 255}));
        Image column(1, 2);
        column.at(0, 1) = -0.5F;
        save(column, "a.pfm");
        QCOMPARE(contents(folder_ / "a.pfm"), "Pf\n1 2\n-1.0\n" + bytesOf(std::vector{-0.5F, 0.0F}));
    }

    void keepsAlphaOrWarns() {
        for (const char* name : {"a.png", "a.bmp"}) {
            QCOMPARE(save(rowOf({200, 101, 7, 3}, {SampleType::UInt8, 255, true, true}, 4), name), "");
            QCOMPARE(upright(folder_ / name).pixel(0, 0), qRgba(200, 101, 7, 3));
            QCOMPARE(save(rowOf({200, 3}, {SampleType::UInt8, 255, false, true}, 2), name), "");
            QCOMPARE(upright(folder_ / name).pixel(0, 0), qRgba(200, 200, 200, 3));
        }
        VERIFY_MENTIONS(save(readImage(folder_ / "a.png"), "a.jpg"), "transparency");
        QCOMPARE(greysOf(folder_ / "a.jpg"), std::vector({200}));
        VERIFY_MENTIONS(save(Image(1, 1, 7, {SampleType::UInt8}), "a.png"), "7 channels");
    }

    void staysUpright() {
        for (int orientation = 1; orientation <= 8; ++orientation) {
            const Image image = readImage(makePhoto(orientation));
            QCOMPARE(image.info().orientation, orientation);
            QCOMPARE(image.width(), 32);
            const QImage expected = upright(folder_ / "photo.jpg");
            for (const char* name : {"a.jpg", "a.bmp"}) {
                save(image, name);
                const QImage actual = upright(folder_ / name);
                QCOMPARE(actual.size(), expected.size());
                for (int i = 0; i < 32 * 16; ++i) {
                    const QPoint point(i % actual.width(), i / actual.width());
                    QCOMPARE(qRed(actual.pixel(point)) > 128, qRed(expected.pixel(point)) > 128);
                }
            }
        }
    }

    void carriesMetadataAcrossFormats() {
        Image image = readImage(makePhoto(6));
        for (const char* name : {"a.jpg", "a.png", "a.tif", "b.png", "b.jpg"}) {
            QCOMPARE(save(image, name), "");
            Exiv2::ExifData exif = exifOf(folder_ / name);
            QCOMPARE(exif["Exif.Image.Orientation"].toString(), "6");
            QCOMPARE(exif["Exif.Image.Copyright"].toString(), "Ada");
            QCOMPARE(exif["Exif.Photo.LensModel"].toString(), "50 mm");
            QCOMPARE(exif["Exif.GPSInfo.GPSAltitude"].toString(), "7/2");
            VERIFY_MENTIONS(contents(folder_ / name), "a test");
            image = readImage(folder_ / name);
        }
        for (const char* name : {"b.png", "b.jpg"}) {
            const QImage saved(qtPath(folder_ / name));
            QCOMPARE(saved.colorSpace().iccProfile(), QColorSpace(QColorSpace::DisplayP3).iccProfile());
            QCOMPARE(saved.dotsPerMeterX(), 11811);
        }
        VERIFY_MENTIONS(save(image, "a.bmp"), "colour profile");
        VERIFY_MENTIONS(save(image, "a.ppm"), "EXIF");
    }

    void keepsPngTextAndGamma() {
        QImage source(1, 1, QImage::Format_RGB32);
        source.fill(Qt::red);
        source.setText("Title", "Größe 图");
        QVERIFY(source.save(qtPath(folder_ / "in.png")));
        const std::string gammaOfOne = "\0\0\0\4gAMA\0\1\x86\xa0\x31\xe8\x96\x5f"s;
        const Image image = readImage(folder_.put("in.png", contents(folder_ / "in.png").insert(33, gammaOfOne)));
        QCOMPARE(save(image, "a.png"), "");
        QCOMPARE(upright(folder_ / "a.png").text("Title"), "Größe 图");
        QVERIFY(contents(folder_ / "a.png").find(gammaOfOne) != std::string::npos);
        VERIFY_MENTIONS(save(image, "a.tif"), "gamma");
    }

    void keepsAnImageJComposite() {
        const char* description = "ImageJ=1.54\nchannels=3\nmode=composite\nunit=um\n";
        std::string name = "ImageJ";
        const auto tags = [&](TIFF* file) {
            const std::array<TIFFFieldInfo, 2> fields{{{50838, -1, -1, TIFF_LONG, FIELD_CUSTOM, 1, 1, name.data()},
                                                       {50839, -1, -1, TIFF_BYTE, FIELD_CUSTOM, 1, 1, name.data()}}};
            TIFFMergeFieldInfo(file, fields.data(), fields.size());
            TIFFSetField(file, 50838, 2, std::array{12U, 4U}.data());
            TIFFSetField(file, 50839, 16, "IJIJlabl\0\0\0\1\0h\0i");
            TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, description);
        };
        const Image image =
            readImage(makeTiff(folder_ / "in.tif", {{1, 1, 3, 16, PHOTOMETRIC_RGB, 1, "abcdef", {}, tags}}, "wb"));
        QVERIFY(!image.info().rgb);
        QCOMPARE(save(image, "a.tif"), "");
        QCOMPARE(tiffField<char*>(openTiff(folder_ / "a.tif"), TIFFTAG_IMAGEDESCRIPTION), description);
        QVERIFY(contents(folder_ / "a.tif").find("JIJIlbal\1\0\0\0h\0i\0"s) != std::string::npos);
        VERIFY_MENTIONS(save(image, "a.png"), "ImageJ");
    }

    void onePageClaimsNoStack() {
        const auto tags = [](TIFF* file) {
            TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1\nimages=2\nunit=um\n");
        };
        makeTiff(folder_ / "in.tif", {{.samples = "a", .moreTags = tags}, {.samples = "b"}});
        VERIFY_MENTIONS(save(readImage(folder_ / "in.tif"), "a.tif"), "stack");
        QCOMPARE(tiffField<char*>(openTiff(folder_ / "a.tif"), TIFFTAG_IMAGEDESCRIPTION), "ImageJ=1\nunit=um\n");
    }

    void wideSamplesKeepTheirDetail() {
        std::vector<std::uint32_t> counts(200);
        std::ranges::generate(counts, [n = 0]() mutable { return 4'000'000'000U + (n = (n * 75 + 74) % 65537) % 40; });
        counts.front() = 0;
        const std::vector<double> doubles(counts.begin(), counts.end());
        for (const TiffPage& page :
             {TiffPage{200, 1, 1, 32, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_UINT, bytesOf(counts)},
              {200, 1, 1, 32, PHOTOMETRIC_MINISWHITE, SAMPLEFORMAT_UINT,
               bytesOf(counts).replace(0, 4, "\0\x28\x6b\xee"s)},
              {200, 1, 1, 64, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_IEEEFP, bytesOf(doubles)}}) {
            QCOMPARE(save(ImageReader(makeTiff(folder_ / "in.tif", {page})).read(), "a.tif"), "");
            QVERIFY(tiffSamples(openTiff(folder_ / "a.tif")) == page.samples);
        }
        QCOMPARE(readImage(folder_ / "in.tif").at(9, 0), 4e9F);
        std::for_each(counts.begin(), counts.begin() + 100, [](std::uint32_t& count) { count -= 2'000'000'000; });
        makeTiff(folder_ / "in.tif", {{200, 1, 1, 32, 1, SAMPLEFORMAT_UINT, bytesOf(counts)}});
        VERIFY_MENTIONS(failureOf([&] { return readImage(folder_ / "in.tif"); }), "precision");
    }

    void halvesDoNotOverflow() {
        save(rowOf({7e4F, -INFINITY}, {SampleType::Half}), "a.tif");
        QCOMPARE(tiffSamples(openTiff(folder_ / "a.tif")), "\xff\x7b\0\xfc"s);
    }

    void writesWebPWithoutLoss() {
        QCOMPARE(save(rowOf({200, 9, 101, 8, 7, 6, 3, 0}, {SampleType::UInt8, 255, true, true}, 4), "a.webp"), "");
        const cv::Mat4b pixels = cv::imread(folder_ / "a.webp", cv::IMREAD_UNCHANGED);
        QVERIFY(pixels(0, 0) == cv::Vec4b(7, 101, 200, 3) && pixels(0, 1) == cv::Vec4b(6, 8, 9, 0));
        QCOMPARE(save(readImage(makePhoto(6)), "a.webp"), "");
        QCOMPARE(exifOf(folder_ / "a.webp")["Exif.Photo.LensModel"].toString(), "50 mm");
        QCOMPARE(bytesOf(readImage(folder_ / "a.webp").info().iccProfile),
                 QColorSpace(QColorSpace::DisplayP3).iccProfile().toStdString());
    }

    void dropsCopiesOfTheOldPicture() {
        const auto file = Exiv2::ImageFactory::open(makePhoto(1).string());
        file->readMetadata();
        const std::string thumbnail = "\xff\xd8 old picture";
        Exiv2::ExifThumb(file->exifData())
            .setJpegThumbnail(reinterpret_cast<const Exiv2::byte*>(thumbnail.data()), std::ssize(thumbnail));
        Exiv2::XmpProperties::registerNs("http://ns.google.com/photos/1.0/camera/", "GCamera");
        file->xmpData()["Xmp.GCamera.MotionPhoto"] = "old picture";
        file->writeMetadata();
        const std::string resources =
            "\xff\xed\0\x36Photoshop 3.0\0"s + "8BIM\4\x0c\0\0\0\0\0\x0bold picture\0"s + "8BIM\4\4\0\0\0\0\0\2ok"s;
        const std::string bytes = contents(folder_ / "photo.jpg").insert(2, resources) + std::string(9000, 'x');
        const std::string warnings = save(readImage(folder_.put("photo.jpg", bytes)), "a.jpg");
        VERIFY_MENTIONS(warnings, "thumbnail");
        VERIFY_MENTIONS(warnings, "motion photo");
        const std::string saved = contents(folder_ / "a.jpg");
        QVERIFY(saved.find("old picture") == std::string::npos && saved.find("\0\2ok"s) != std::string::npos);
        VERIFY_MENTIONS(saved, "a test");
        QCOMPARE(exifOf(folder_ / "a.jpg")["Exif.Photo.LensModel"].toString(), "50 mm");
    }

    void keepsBigEndianIptcAndDropsLayers() {
        const auto tags = [](TIFF* file) {
            TIFFSetField(file, TIFFTAG_RICHTIFFIPTC, 8, "\x1c\2\5\0\3Ada");
            TIFFSetField(file, TIFFTAG_IMAGESOURCEDATA, 11, "old picture");
        };
        std::string bytes = contents(makeTiff(folder_ / "in.tif", {{.samples = "a", .moreTags = tags}}, "wb"));
        bytes.replace(bytes.find("\x83\xbb") + 2, 6, "\0\4\0\0\0\2"s); // As two longs, the way Photoshop has it.
        VERIFY_MENTIONS(save(readImage(folder_.put("in.tif", bytes)), "a.tif"), "layers");
        VERIFY_MENTIONS(contents(folder_ / "a.tif"), "\3Ada");
        QVERIFY(contents(folder_ / "a.tif").find("old picture") == std::string::npos);
    }

    void everyFormatKeepsItsRecordAndCanBeStopped() {
        const std::string record = std::string(recordStart) + "9 with " + std::string(90, 'x') + '.';
        for (const ImageFormat& format : imageFormats()) {
            if (format.create == nullptr || format.holds(Holds::SensorData)) {
                continue;
            }
            const fs::path path = folder_ / ("record" + std::string(format.extensions.front()));
            ImageWriter writer(path, 1, {}, record);
            writer.write(Image(9, 9, 1, {SampleType::UInt8, 255}));
            writer.commit();
            QCOMPARE(ImageReader(path).hasRecord(record), format.holds(Holds::Record));
            QVERIFY(!ImageReader(path).hasRecord(record + "other"));

            const std::string before = contents(path);
            std::stop_source stop;
            stop.request_stop();
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     writeImage(Image(5, 5), path, {.overwrite = true}, Progress(stop.get_token())));
            QVERIFY(contents(path) == before);
        }
    }

    void refusesWhatJpegCannotHold() {
        VERIFY_MENTIONS(failureOf([&] { save(Image(70'000, 1), "wide.jpg"); }), "65500");
        QVERIFY_THROWS_EXCEPTION(InvalidOption, writeImage(Image(1, 1), folder_ / "wide.jpg", {.quality = 0}));
        QVERIFY(!fs::exists(folder_ / "wide.jpg"));
    }
};

QTEST_GUILESS_MAIN(ImageWritingTest)
#include "image_writing_test.moc"
