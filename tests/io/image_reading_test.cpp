#include "core/io/bytes.h"
#include "core/io/deflate.h"
#include "core/io/image_pages.h"
#include "tests/io/libtiff_files.h"
#include "tests/io/scratch_folder.h"

#include <QImage>
#include <opencv2/imgcodecs.hpp>

#include <zlib.h>

#include <fcntl.h>
#include <thread>
#include <unistd.h>

using namespace patchlab;
using namespace patchlab::testing;
using namespace std::string_literals;
namespace fs = std::filesystem;
using Samples = std::vector<float>;

namespace {

Samples samplesOf(const Image& image) {
    return {image.samples().begin(), image.samples().end()};
}

QImage texture() {
    QImage image(160, 160, QImage::Format_RGB888);
    std::generate_n(image.bits(), image.sizeInBytes(), [n = 0]() mutable { return n = (n * 75 + 74) % 65537; });
    return image;
}

std::string riffChunk(const std::string& type, const std::string& data) {
    return type + numberBytes(data.size(), 4) + data + std::string(data.size() % 2, '\0');
}

} // namespace

class ImageReadingTest : public QObject {
    Q_OBJECT

    Image readTiff(const TiffPage& page) const { return readImage(makeTiff(folder_ / "a.tif", {page})); }

    /// The failure, provided that it names the file and nothing was printed.
    std::string refusal(const fs::path& path) const {
        const int original = dup(STDERR_FILENO);
        const int log = open((folder_ / "stderr").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(log, STDERR_FILENO);
        const std::string failure = failureOf([&] { return readImage(path); });
        dup2(original, STDERR_FILENO);
        close(original);
        close(log);
        if (!contents(folder_ / "stderr").empty()) {
            return "a library printed";
        }
        return failure.find(path.string()) == std::string::npos ? "the file is not named" : failure;
    }

    ScratchFolder folder_;

private slots:
    void goesByContent() {
        fs::create_directory(folder_ / "Größe 图");
        const QImage source = texture();
        for (const char* format : {"PNG", "BMP", "PPM"}) {
            const fs::path path = folder_ / "Größe 图/α 1.JPG";
            QVERIFY(source.save(qtPath(path), format));
            const Image image = readImage(path);
            QVERIFY(image.info().rgb && !image.info().alpha && hasImageExtension(path));
            QCOMPARE(image.info().peak, 255);
            QCOMPARE(image.at(3, 150, 0), qRed(source.pixel(3, 150)));
            QCOMPARE(image.at(3, 150, 2), qBlue(source.pixel(3, 150)));
        }
    }

    void leavesColourUndarkenedByAlpha() {
        QImage source(1, 1, QImage::Format_ARGB32);
        source.fill(qRgba(200, 101, 7, 3));
        QVERIFY(source.save(qtPath(folder_ / "a.png")));
        QVERIFY(
            cv::imwrite(folder_ / "a.webp", cv::Mat(1, 1, CV_8UC4, source.bits()), {cv::IMWRITE_WEBP_QUALITY, 101}));
        makeTiff(folder_ / "a.tif", {{1, 1, 4, 8, PHOTOMETRIC_RGB, 1, "\xc8\x65\x07\x03", {EXTRASAMPLE_UNASSALPHA}}});
        for (const char* name : {"a.png", "a.webp", "a.tif"}) {
            QCOMPARE(samplesOf(readImage(folder_ / name)), Samples({200, 101, 7, 3}));
            QVERIFY(readImage(folder_ / name).info().alpha);
        }
        QCOMPARE(samplesOf(readTiff({1, 1, 4, 8, PHOTOMETRIC_RGB, 1, "\x28\x14\x01\x33", {EXTRASAMPLE_ASSOCALPHA}})),
                 Samples({200, 100, 5, 51}));
    }

    void keepsAWebPProfile() {
        std::vector<std::uint8_t> simple;
        QVERIFY(cv::imencode(".webp", cv::Mat(1, 1, CV_8UC4, cv::Scalar(7, 101, 200, 3)), simple));
        const std::string chunks = riffChunk("VP8X", '\x30' + std::string(9, '\0')) + riffChunk("ICCP", "profile") +
                                   bytesOf(simple).substr(12);
        const Image image = readImage(folder_.put("a.webp", riffChunk("RIFF", "WEBP" + chunks)));
        QCOMPARE(bytesOf(image.info().iccProfile), "profile");
        QCOMPARE(samplesOf(image), Samples({200, 101, 7, 3}));
    }

    void takesNoSpareByteForAlpha() {
        std::string bytes = "BM";
        for (const int word : {58, 0, 54, 40, 1, 1, 32 << 16 | 1, 0, 4, 0, 0, 0, 0, 0x00c86507}) {
            bytes += numberBytes(word, 4);
        }
        QCOMPARE(samplesOf(readImage(folder_.put("a.bmp", bytes))), Samples({200, 101, 7}));
    }

    void keepsTheScaleOfTheFile() {
        const Image twelve = readTiff({.width = 2, .bits = 12, .samples = "\x06\x4f\xff"});
        QCOMPARE(samplesOf(twelve), Samples({100, 4095}));
        QCOMPARE(twelve.info().peak, 4095);
        QCOMPARE(samplesOf(readTiff({.bits = 14, .samples = "\x80\x04"})), Samples({8193}));
        const Image pgm = readImage(folder_.put("a.pgm", "P5 # note\n2 1\n4095\n\x00\x64\x0f\xff"s));
        QCOMPARE(samplesOf(pgm), Samples({100, 4095}));
        QCOMPARE(pgm.info().peak, 4095);
        QCOMPARE(samplesOf(readImage(folder_.put("a.pgm", "P2 2 1 65535 6425 1"))), Samples({6425, 1}));
        QCOMPARE(samplesOf(readImage(folder_.put("a.pbm", "P1 3 1\n101"))), Samples({0, 255, 0}));
        const Image pfm = readImage(folder_.put("a.pfm", "Pf\n1 2\n-1.0\n" + bytesOf(Samples{-0.5F, 7e4F})));
        QCOMPARE(samplesOf(pfm), Samples({7e4F, -0.5F}));
        QVERIFY(!pfm.info().peak);
    }

    void tellsBandsFromAlpha() {
        const Image bands = readTiff({1, 1, 7, 8, PHOTOMETRIC_MINISBLACK, 1, "\1\2\3\4\5\6\7", {0, 0, 0, 0, 0, 0}});
        QCOMPARE(samplesOf(bands), Samples({1, 2, 3, 4, 5, 6, 7}));
        QVERIFY(!bands.info().alpha && !bands.info().rgb);
        QVERIFY(!readTiff({1, 1, 4, 8, PHOTOMETRIC_RGB, 1, "\1\2\3\4", {EXTRASAMPLE_UNSPECIFIED}}).info().alpha);
    }

    void givesRightColours() {
        QCOMPARE(samplesOf(readTiff({2, 1, 1, 1, PHOTOMETRIC_MINISWHITE, 1, "\x80"})), Samples({0, 255}));
        QCOMPARE(samplesOf(readTiff({2, 1, 1, 4, PHOTOMETRIC_MINISBLACK, 1, "\x1f"})), Samples({17, 255}));
        QCOMPARE(samplesOf(readTiff({1, 1, 1, 16, PHOTOMETRIC_MINISWHITE, 1, "\x05\0"s})), Samples({65530}));
        QCOMPARE(samplesOf(readTiff({1, 1, 2, 8, PHOTOMETRIC_MINISWHITE, 1, "\x05\x09", {2}})), Samples({250, 9}));
        QCOMPARE(samplesOf(readTiff({1, 1, 4, 8, PHOTOMETRIC_SEPARATED, 1, "\xff\0\0\x33"s})), Samples({0, 204, 204}));
        const auto palette = [](TIFF* file) {
            std::array<std::uint16_t, 2> on{0, 65535};
            std::array<std::uint16_t, 2> off{0, 0};
            TIFFSetField(file, TIFFTAG_COLORMAP, on.data(), off.data(), on.data());
        };
        QCOMPARE(samplesOf(readTiff({1, 1, 1, 1, PHOTOMETRIC_PALETTE, 1, "\x80", {}, palette})),
                 Samples({255, 0, 255}));
        const auto unsampled = [](TIFF* file) { TIFFSetField(file, TIFFTAG_YCBCRSUBSAMPLING, 1, 1); };
        QCOMPARE(samplesOf(readTiff({1, 1, 3, 8, PHOTOMETRIC_YCBCR, 1, "\x40\x80\x80", {}, unsampled})),
                 Samples({64, 64, 64}));
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{1, 1, 3, 8, PHOTOMETRIC_CIELAB, 1, "abc"}})), "Lab");
    }

    void readsPagesInAnyOrder() {
        ImageReader reader(makeTiff(folder_ / "a.tif", {{.samples = "\1"}, {.width = 2, .samples = "\2\3"}}, "wb8"));
        QCOMPARE(reader.pageCount(), 2);
        QCOMPARE(samplesOf(reader.read(1)), Samples({2, 3}));
        QCOMPARE(samplesOf(reader.read(0)), Samples({1}));
        VERIFY_MENTIONS(failureOf([&] { return reader.read(2); }), "no page 3");
    }

    void refusesTruncatedFiles() {
        for (const char* name : {"a.png", "a.jpg", "a.tif", "a.bmp", "a.ppm", "a.webp"}) {
            QImage source = texture();
            QVERIFY(cv::imwrite(folder_ / name, cv::Mat(160, 160, CV_8UC3, source.bits())));
            const std::string whole = contents(folder_ / name);
            for (const std::size_t size : {std::size_t{20}, whole.size() / 2, whole.size() - 40}) {
                VERIFY_MENTIONS(refusal(folder_.put(name, whole.substr(0, size))), "truncated");
            }
        }
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{.width = 900, .height = 9, .samples = "a"}})),
                        "truncated");
    }

    void refusesDamagedPixels() {
        std::string lost = contents(makeTiff(folder_ / "a.tif", {{.width = 900, .samples = std::string(900, 'a')}}));
        lost.replace(lost.rfind("\x11\1\4\0"s) + 8, 4, numberBytes(99'999, 4)); // A strip that starts past the end.
        VERIFY_MENTIONS(refusal(folder_.put("a.tif", lost)), "truncated");
        QVERIFY(texture().save(qtPath(folder_ / "a.png")));
        VERIFY_MENTIONS(refusal(folder_.put("a.png", contents(folder_ / "a.png").replace(999, 4, "oops"))), "damaged");
        const auto deflate = [](TIFF* file) { TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE); };
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{.samples = "oops", .moreTags = deflate}})), "damaged");
    }

    void refusesWhatIsNoImage() {
        VERIFY_MENTIONS(refusal(folder_ / "missing.png"), "No such file");
        VERIFY_MENTIONS(refusal(folder_.path()), "folder");
        VERIFY_MENTIONS(refusal(folder_.put("a.png", "")), "empty");
        VERIFY_MENTIONS(refusal(folder_.put("a.png", "BMW is no bitmap, only text")), "not a PNG");
        VERIFY_MENTIONS(refusal(folder_.put("a.fits", "SIMPLE  =                    T")), "truncated");
    }

    void refusesOtherFormatsByName() {
        VERIFY_MENTIONS(refusal(folder_.put("a.png", "v/1\x01 and so on")), "OpenEXR");
        VERIFY_MENTIONS(refusal(folder_.put("a.png", "\xff\x0a and so on")), "JPEG XL");
        VERIFY_MENTIONS(refusal(folder_.put("a.heic", "\0\0\0\x14"s + "ftypqt  ")), "video");
    }

    void refusesEveryFlippedBitOfADeflateStrip() {
        std::string samples(600, 'a');
        std::generate_n(samples.begin(), 300, [n = 0]() mutable { return n = (n * 75 + 74) % 65537; });
        const auto deflate = [](TIFF* file) { TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE); };
        const std::string stream = deflated(samples);
        const Samples right = samplesOf(readTiff({.width = 600, .samples = stream, .moreTags = deflate}));
        QCOMPARE(right.back(), 'a');
        for (std::size_t bit = 0; bit < 8 * stream.size(); bit += 3) {
            TiffPage page{.width = 600, .samples = stream, .moreTags = deflate};
            page.samples[bit / 8] = static_cast<char>(page.samples[bit / 8] ^ 1 << bit % 8);
            Samples read = right; // A bit of padding may be flipped without harm.
            std::ignore = failureOf([&] { read = samplesOf(readTiff(page)); });
            QVERIFY(read == right);
        }
    }

    void refusesHalfAJpegAfterAToleratedWarning() {
        QVERIFY(texture().save(qtPath(folder_ / "a.jpg")));
        std::string bytes = contents(folder_ / "a.jpg");
        bytes.insert(bytes.find("\xff\xdb"), 3, '\0');
        QCOMPARE(readImage(folder_.put("a.jpg", bytes)).width(), 160);
        VERIFY_MENTIONS(refusal(folder_.put("a.jpg", bytes.substr(0, bytes.size() / 2))), "truncated");
    }

    void followsRunLengths() {
        const auto bitmap = [&](int bits, const std::string& runs) {
            std::string bytes = "BM";
            for (const int word : {0, 0, 54 + 40, 40, 6, 3, bits << 16 | 1, bits == 8 ? 1 : 2, 0, 0, 0, 10, 0}) {
                bytes += numberBytes(word, 4);
            }
            for (int level = 0; level < 10; ++level) {
                bytes += numberBytes(level * 0x10101, 4);
            }
            const Image image = readImage(folder_.put("a.bmp", bytes + runs));
            return Samples(image.plane(0).begin(), image.plane(0).end());
        };
        // An odd literal, a run that overshoots, a jump, and an early end.
        const Samples right{0, 0, 0, 8, 8, 0, 7, 0, 0, 0, 0, 0, 1, 2, 3, 9, 9, 9};
        QCOMPARE(bitmap(8, "\0\3\1\2\3\0\5\x09\0\0\1\7\0\2\2\1\2\x08\0\1"s), right);
        QCOMPARE(bitmap(4, "\0\3\x12\x30\5\x99\0\0\1\x70\0\2\2\1\2\x88\0\1"s), right);
    }

    void readsJpegInTiff() {
        const std::vector<std::tuple<int, std::string, Samples>> kinds{
            {PHOTOMETRIC_SEPARATED, "\xff\0\0\x33"s, {0, 204, 204}},
            {PHOTOMETRIC_RGB, "\xc8\x64\x32\x40", {200, 100, 50, 64}},
            {PHOTOMETRIC_YCBCR, "\xc8\x64\x32", {200, 100, 50}}};
        for (const auto& [photometric, pixel, right] : kinds) {
            const auto compress = [&](TIFF* file) {
                TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
                TIFFSetField(file, TIFFTAG_JPEGQUALITY, 100);
                TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
                TIFFSetField(file, TIFFTAG_ORIENTATION, ORIENTATION_BOTRIGHT);
                std::string samples(pixel.size() * 32 * 32, '\0');
                for (std::size_t i = 0; i < samples.size() / 2; ++i) {
                    samples[i] = pixel[i % pixel.size()];
                }
                TIFFWriteEncodedStrip(file, 0, samples.data(), std::ssize(samples));
            };
            const Image image = readTiff({32, 32, static_cast<int>(pixel.size()), 8, photometric, 1, "", {}, compress});
            QCOMPARE(image.info().orientation, 3);
            QCOMPARE(image.channels(), right.size());
            for (int channel = 0; channel < image.channels(); ++channel) {
                QCOMPARE_LE(std::abs(image.at(3, 3, channel) - right[channel]), 2);
            }
        }
    }

    void readsPalettesOfEitherDepth() {
        for (const int scale : {1, 256, 257}) {
            const auto palette = [&](TIFF* file) {
                std::array<std::uint16_t, 256> colours{0, static_cast<std::uint16_t>(200 * scale)};
                TIFFSetField(file, TIFFTAG_COLORMAP, colours.data(), colours.data(), colours.data());
            };
            QCOMPARE(samplesOf(readTiff({2, 1, 1, 8, PHOTOMETRIC_PALETTE, 1, "\0\1"s, {}, palette})),
                     Samples({0, 200, 0, 200, 0, 200}));
        }
    }

    void aLargeClaimCostsNoMemory() {
        const auto peakKilobytes = [] {
            rusage usage{};
            getrusage(RUSAGE_SELF, &usage);
            return usage.ru_maxrss;
        };
        const long before = peakKilobytes();
        QVERIFY(texture().save(qtPath(folder_ / "a.png")) && texture().save(qtPath(folder_ / "a.jpg")));
        const std::string side = numberBytes(15'000, 4, std::endian::big);
        std::string png = contents(folder_ / "a.png").replace(16, 8, side + side);
        png.replace(29, 4, numberBytes(crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17), 4, std::endian::big));
        std::string jpeg = contents(folder_ / "a.jpg");
        jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, side.substr(2) + side.substr(2));
        for (const std::string& bytes : {png, jpeg, "P6 15000 15000 255 abc"s}) {
            VERIFY_MENTIONS(refusal(folder_.put("a.png", bytes)), "truncated");
        }
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{15'000, 15'000, 3, 8, 2, 1, "abc"}})), "truncated");
        QCOMPARE_LT(peakKilobytes() - before, 150'000);
    }

    void noticesAReplacedStack() {
        ImageReader reader(makeTiff(folder_ / "a.tif", {{.samples = "a"}, {.samples = "b"}}));
        fs::rename(makeTiff(folder_ / "b.tif", {{.samples = "c"}, {.samples = "d"}}), folder_ / "a.tif");
        VERIFY_MENTIONS(failureOf([&] { return reader.read(1); }), "changed on disk");
        VERIFY_MENTIONS(failureOf([&] { ImageReader(folder_ / "a.tif", reader.stamp()); }), "changed on disk");
    }

    void takesNoCameraRawForATiff() {
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.NEF", {{.samples = "a"}})), "does not know its camera");
        VERIFY_MENTIONS(refusal(folder_.put("a.jpg", "FUJIFILMCCD-RAW")), "damaged");
        const auto dng = [](TIFF* file) { TIFFSetField(file, TIFFTAG_DNGVERSION, "\1\4\0\0"); };
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{.samples = "a", .moreTags = dng}})), "camera RAW");
    }

    void checksLimitsFirst() {
        const std::string side = numberBytes(100'000, 4, std::endian::big);
        VERIFY_MENTIONS(refusal(folder_.put("a.png", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s + side + side)),
                        "500 megapixels");
        VERIFY_MENTIONS(refusal(folder_.put("a.pgm", "P5 100000 100000 255 ")), "500 megapixels");
        VERIFY_MENTIONS(refusal(folder_.put(
                            "a.jpg", "\xff\xd8\xff\xc2\0\x0b\x08\xf0\0\xf0\0\1\1\x11\0\xff\xda\0\x08\1\1\0\0\0\0"s)),
                        "500 megapixels");
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{100'000, 100'000, 1, 8, 1, 1, "a"}})), "500 megapixels");
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{1, 1, 513, 8, 1, 1, "a"}})), "513 channels");
        VERIFY_MENTIONS(refusal(makeTiff(folder_ / "a.tif", {{20'000, 20'000, 9, 8, 1, 1, "a"}})), "2000 million");
    }

    void stopsWhenAsked() {
        QVERIFY(texture().save(qtPath(folder_ / "a.png")));
        std::stop_source stop;
        double reached = 0;
        const Progress progress(stop.get_token(), [&](double fraction) {
            reached = fraction;
            stop.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)readImage(folder_ / "a.png", 0, progress));
        QVERIFY(reached > 0 && reached < 1);
    }

    void leavesNoThreadPool() {
        QCOMPARE(readTiff({.samples = "a"}).width(), 1);
        // Qt Test has added its watchdog, and oneTBB a worker for each further core. A codec may add none.
        QCOMPARE_LE(std::distance(fs::directory_iterator("/proc/self/task"), {}),
                    threadsAtStart_ + std::thread::hardware_concurrency());
    }

private:
    std::ptrdiff_t threadsAtStart_ = std::distance(fs::directory_iterator("/proc/self/task"), {});
};

QTEST_GUILESS_MAIN(ImageReadingTest)
#include "image_reading_test.moc"
