#include "core/io/formats/tiff_writer.h"
#include "core/io/image_pages.h"
#include "tests/io/heif_files.h"
#include "tests/io/libtiff_files.h"
#include "tests/io/scratch_folder.h"
#include "tests/support/fixtures.h"

#include <QProcess>

using namespace patchlab;
using namespace patchlab::testing;
using namespace std::string_literals;

/// Files go to and come from ImageJ, tifffile, Astropy and libheif.
class OtherProgramsTest : public QObject {
    Q_OBJECT

    QString run(const QString& program, const QStringList& arguments) const {
        QProcess process;
        process.setWorkingDirectory(qtPath(folder_.path()));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        return process.waitForFinished(120'000) ? process.readAll().trimmed() : "it did not run";
    }

    /// What the lines print, which is nothing if their assertions hold.
    QString python(const QString& lines) const {
        return run(PATCHLAB_PYTHON, {"-c", "import numpy as np, tifffile\nfrom astropy.io import fits\n"
                                           "rng = np.random.default_rng(0)\n" +
                                               lines});
    }

    QStringList seenByImageJ(const QStringList& files) const {
        return run("java", QStringList{"-Djava.awt.headless=true", "-cp", PATCHLAB_IMAGEJ,
                                       PATCHLAB_SOURCE "/tests/io/ReadWithImageJ.java"} +
                               files)
            .split('\n');
    }

    QString denoise(const QString& input, const QString& output,
                    const QStringList& more = {"--strength", "0", "--sigma", "1"}) const {
        return fixtures::runCli(qtPath(folder_.path()),
                                QStringList{"denoise", input, "-o", output, "--overwrite"} + more)
            .err;
    }

    ScratchFolder folder_;

private slots:
    void imageJSeesWhatItSawBefore() {
        if (QString(PATCHLAB_IMAGEJ).isEmpty()) {
            QSKIP("The build was told of no ImageJ");
        }
        QCOMPARE(python(R"(
stack = rng.integers(0, 255, (6, 21, 33)).astype("u1")
labels = {"axes": "TCYX", "Labels": list("abcdef"), "Ranges": (0.0, 90.0, 0.0, 70.0), "mode": "composite"}
tifffile.imwrite("labels.tif", stack.reshape(3, 2, 21, 33).astype("u2"), imagej=True, metadata=labels, byteorder=">")
tifffile.imwrite("deflate.tif", stack.astype("u2") * 200, compression="zlib", photometric="minisblack")
fire = np.clip(3 * np.arange(256) - 255 * np.arange(3)[:, None], 0, 255).astype("u2") * 256
tifffile.imwrite("table.tif", stack, imagej=True, photometric="palette", colormap=fire, metadata={"axes": "ZYX"})
tifffile.imwrite("first.tif", stack, imagej=True, truncate=True, metadata={"axes": "TYX"})
)"),
                 "");
        makeTiff(folder_ / "packed.tif",
                 {{.width = 8, .height = 8, .bits = 12, .samples = std::string(96, 'z').replace(0, 3, "abc")}});
        QStringList files;
        for (const QString name : {"labels.tif", "deflate.tif", "table.tif", "first.tif", "packed.tif"}) {
            QCOMPARE(denoise(name, "out-" + name), "");
            files << name << "out-" + name;
        }
        // Past the limit of a classic TIFF, an ImageJ stack lists its first page only, and any other is a BigTIFF.
        for (const QString name : {"labels.tif", "deflate.tif"}) {
            ImageReader reader(folder_ / name.toStdString());
            Destination to{*writableFormat("a.tif"), AtomicFile(folder_ / ("big-" + name.toStdString()), true), 6};
            TiffWriter writer(to, 5000);
            for (int page = 0; page < 6; ++page) {
                writer.write(reader.read(page), {});
            }
            writer.finish();
            to.file.commit();
        }
        const QStringList seen = seenByImageJ(files << "labels.tif" << "big-labels.tif");
        QVERIFY2(seen.size() == files.size(), qPrintable(seen.join('\n')));
        for (int i = 0; i < files.size(); i += 2) {
            QCOMPARE(seen[i + 1], seen[i]);
        }
        VERIFY_CONTAINS(seen[1], "[33, 21, 2, 1, 3]");
        VERIFY_CONTAINS(seen[1], " f ");
        VERIFY_CONTAINS(seen[5], "table true");
        QCOMPARE(readImage(folder_ / "table.tif").channels(), 1);
        QCOMPARE(python(R"(
assert tifffile.TiffFile("big-deflate.tif").is_bigtiff and not tifffile.TiffFile("out-deflate.tif").is_bigtiff
assert np.array_equal(tifffile.imread("big-deflate.tif"), tifffile.imread("deflate.tif"))
assert len(tifffile.TiffFile("big-labels.tif").pages) == 1
)"),
                 "");
        QVERIFY(fixtures::sameBytes(readImage(folder_ / "big-deflate.tif", 5), readImage(folder_ / "deflate.tif", 5)));
    }

    void readsBigTiffsOfEveryLayout() {
        const QString layouts = R"py(
layouts = {"strips": {}, "motorola": {"byteorder": ">"}, "tiles": {"tile": (16, 16), "compression": "zlib"},
           "ome": {"ome": True, "metadata": {"axes": "ZYX"}}}
stack = rng.integers(0, 65536, (5, 21, 33), "u2")
)py";
        QCOMPARE(python(layouts + R"(
for name, layout in layouts.items():
    tifffile.imwrite(name + ".btf", stack, bigtiff=True, photometric="minisblack", resolution=(72, 72), **layout)
open("cut.btf", "wb").write(open("strips.btf", "rb").read()[:2000])
)"),
                 "");
        for (const QString name : {"strips", "motorola", "tiles", "ome"}) {
            QCOMPARE(denoise(name + ".btf", name + ".tif"), "");
        }
        VERIFY_CONTAINS(denoise("cut.btf", "out.tif"), "cannot read cut.btf");
        QCOMPARE(python(layouts + R"(
for name in layouts:
    assert np.array_equal(tifffile.imread(name + ".tif"), stack), name
    assert tifffile.TiffFile(name + ".tif").pages[0].tags["XResolution"].value == (72, 1), name
)"),
                 "");
    }

    void readsPlanesThatAreNotListed() {
        QCOMPARE(python(R"(
stack = np.arange(5 * 8 * 9).reshape(5, 8, 9).astype("u2")
tifffile.imwrite("shaped.tif", stack, truncate=True, photometric="minisblack", byteorder=">")
tifffile.imwrite("meta.stk", stack, truncate=True, photometric="minisblack", metadata={},
                 extratags=[(33629, "2I", 5, (1,) * 10, True)])
data = open("meta.stk", "rb").read()
open("meta.stk", "wb").write(data.replace(b"truncated", b"something"))
open("cut.tif", "wb").write(open("shaped.tif", "rb").read()[:-20])
)"),
                 "");
        QCOMPARE(readImage(folder_ / "meta.stk", 4).at(8, 7), 359);
        VERIFY_CONTAINS(denoise("cut.tif", "out.tif"), "truncated");
        QCOMPARE(denoise("shaped.tif", "out.tif"), "");
        QCOMPARE(python(R"(assert np.array_equal(tifffile.imread("out.tif"), tifffile.imread("shaped.tif")))"), "");
    }

    void omeNamesTheNewFile() {
        const auto describe = [](TIFF* file) {
            TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION,
                         R"(<OME UUID="u"><TiffData><UUID FileName="renamed.ome.tif">u</UUID></TiffData></OME>)");
        };
        writeImage(readImage(makeTiff(folder_ / "in.tif", {{.samples = "a", .moreTags = describe}})),
                   folder_ / "a&b.tif");
        VERIFY_MENTIONS(contents(folder_ / "a&b.tif"), R"(<UUID FileName="a&amp;b.tif">u</UUID>)");
    }

    void fitsKeepsAllButTheNoise() {
        QCOMPARE(python(R"(
def noisy(*shape): return rng.normal(1000, 20, shape + (40, 48))
scaled = fits.ImageHDU(np.round(noisy() * 2).astype("i2"), name="SCALED")
scaled.data[3, 4] = -32768
scaled.header.update(BSCALE=0.5, BZERO=7.25, BLANK=-32768)
cube = fits.ImageHDU(noisy(3).astype("f4"), name="CUBE")
cube.header["CTYPE3"] = "FREQ"
cube.data[0, 0, :2] = np.nan, np.inf
units = [fits.PrimaryHDU(), fits.ImageHDU(noisy().astype("u2"), name="SCI"), fits.ImageHDU(noisy(), name="ERR"),
         fits.BinTableHDU.from_columns([fits.Column("a", "E", array=[1.5])], name="STARS"), scaled, cube,
         fits.ImageHDU(noisy(3) + 1e10, name="COLOUR"), fits.CompImageHDU(noisy(2).astype("u2"), name="RICE"),
         fits.CompImageHDU(noisy().astype("f4"), name="FLOATS"), fits.CompImageHDU(noisy().astype("i2"), name="DQ")]
for unit in units: unit.header["OBJECT"] = "M13"
fits.HDUList(units).writeto("in[1].fits", checksum=True)
)"),
                 "");
        QCOMPARE(ImageReader(folder_ / "in[1].fits").pageCount(), 9);
        QVERIFY(!denoise("in[1].fits", "same.fits").contains("error"));
        QVERIFY(!denoise("in[1].fits", "clean.fits", {"--sigma", "20", "--method", "sparse"}).contains("error"));
        QCOMPARE(python(R"(
for old, same, clean in zip(*(fits.open(name) for name in ("in[1].fits", "same.fits", "clean.fits")), strict=True):
    assert (old.name, type(old), old.header["OBJECT"]) == (clean.name, type(clean), clean.header["OBJECT"])
    if old.name in ("ERR", "DQ", "STARS"):
        assert np.array_equal(old.data, clean.data), old.name
    elif old.data is not None:
        assert old.data.dtype == clean.data.dtype and "PatchLab" in str(clean.header["HISTORY"]), old.name
        assert np.allclose(old.data, same.data, 0, 1e-4, equal_nan=True), old.name
        known = np.isfinite(old.data)
        assert np.array_equal(known, np.isfinite(clean.data)) and clean.data[known].std() < 8, old.name
for unit in fits.open("clean.fits", disable_image_compression=True):
    assert unit.verify_checksum() == unit.verify_datasum() == 1, unit.name
)"),
                 "");
    }

    void refusesDamagedFitsTiles() {
        QCOMPARE(python(R"(
fits.CompImageHDU(rng.integers(0, 999, (60, 60)).astype("i2")).writeto("tiles.fits", checksum=True)
)"),
                 "");
        VERIFY_MENTIONS(failureOf([&] {
                            return readImage(
                                folder_.put("a.fits", contents(folder_ / "tiles.fits").replace(8000, 4, "oops")));
                        }),
                        "checksum");
    }

    void fitsIsShownWithItsFirstRowAtTheBottom() {
        QCOMPARE(python(R"(fits.writeto("up.fits", np.array([[1], [2]], "u1")))"), "");
        Image image = readImage(folder_ / "up.fits");
        QCOMPARE(image.at(0, 0), 2);
        image.info() = {SampleType::UInt16, 4095};
        writeImage(image, folder_ / "new.fits");
        QCOMPARE(readImage(folder_ / "new.fits").info().peak, 4095);
        QCOMPARE(python(R"(assert fits.getdata("new.fits").tolist() == [[1], [2]])"), "");
    }

    void readsPhonePictures() {
        const std::string turnedExif = "MM\0*\0\0\0\x08\0\2\1\x0f\0\2\0\0\0\4Ada\0\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
        for (const auto& [name, bits] : {std::pair("a.heic", 10), {"a.avif", 8}}) {
            QCOMPARE(makeHeif(folder_ / name, bits, 6, turnedExif, "a profile"), "");
            const Image image = readImage(folder_ / name);
            QCOMPARE(QSize(image.width(), image.height()), QSize(32, 64));
            QCOMPARE(image.info().peak, bits == 8 ? 255 : 65535);
            VERIFY_NEAR(image.at(16, 8) / *image.info().peak, 1, 0.02);
            VERIFY_NEAR(image.at(16, 56) / *image.info().peak, 0, 0.02);
            QCOMPARE(bytesOf(image.info().iccProfile), "a profile");
            writeImage(image, folder_ / "phone.jpg", {.overwrite = true});
            QCOMPARE(readImage(folder_ / "phone.jpg").info().orientation, 1);
            VERIFY_MENTIONS(contents(folder_ / "phone.jpg"), "Ada");
        }
    }

    void readsEachCodingOfAHeif() {
        const HeifCoding yCgCo{.matrix = heif_matrix_coefficients_YCgCo};
        QCOMPARE(makeHeif(folder_ / "deep.heic", 10, 1, {}, {}, yCgCo), "");
        VERIFY_MENTIONS(failureOf([&] { std::ignore = readImage(folder_ / "deep.heic"); }), "YCgCo");
        for (const auto& [name, bits, orientation, coding] : {std::tuple("mirrored.heic", 10, 2, HeifCoding()),
                                                              {"grey.avif", 8, 1, {.grey = true, .fullRange = false}},
                                                              {"cg.avif", 8, 1, yCgCo},
                                                              {"cg.heic", 8, 1, yCgCo}}) {
            const std::filesystem::path path = folder_ / name;
            QCOMPARE(makeHeif(path, bits, orientation, {}, {}, coding), "");
            const Image image = readImage(path);
            VERIFY_NEAR(image.at(orientation == 1 ? 8 : 56, 16) / *image.info().peak, 1, 0.02);
            VERIFY_NEAR(image.at(orientation == 1 ? 56 : 8, 16) / *image.info().peak, 0, 0.02);
        }
    }

    void aCropKeepsItsPlaceInTheWorld() {
        QCOMPARE(python(R"(data = rng.random((40, 50), "f4")
fits.writeto("sky.fits", data, fits.Header({"CRPIX1": 20.5, "CRPIX2": 10, "BAYERPAT": "RGGB"}))
tifffile.imwrite("map.tif", data, extratags=[(33550, "d", 3, (30, 20, 0)), (33922, "d", 6, (0, 0, 0, 1000, 5000, 0))]))"),
                 "");
        for (const std::string name : {"sky.fits", "map.tif"}) {
            writeImage(readImage(folder_ / name).cropped({7, 4, 20, 30}), folder_ / ("part-" + name));
        }
        QCOMPARE(python(R"(part, cards = fits.getdata("part-sky.fits", header=True)
assert (part == fits.getdata("sky.fits")[6:36, 7:27]).all()
assert [cards[key] for key in ("CRPIX1", "CRPIX2", "BAYERPAT")] == [13.5, 4, "GRBG"]
assert tifffile.TiffFile("part-map.tif").pages[0].tags[33922].value == (0, 0, 0, 1210, 4920, 0))"),
                 "");
    }

    void namesALimitOfLibheif() {
        QCOMPARE(makeHeif(folder_ / "small.avif", 8, 1), "");
        std::string bytes = contents(folder_ / "small.avif");
        bytes.replace(bytes.find("ispe") + 8, 8, "\0\0\xea\x60\0\0\xea\x60"s); // 60,000 by 60,000 pixels.
        VERIFY_MENTIONS(failureOf([&] { std::ignore = readImage(folder_.put("huge.avif", bytes)); }), "limit");
    }
};

// x265 keeps the settings of each encoder that wrote a HEIF for these tests.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libx265";
}

QTEST_GUILESS_MAIN(OtherProgramsTest)
#include "other_programs_test.moc"
