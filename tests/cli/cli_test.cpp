#include "core/denoise/denoise.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"
#include "tests/support/spoiling.h"

#include <QJsonArray>
#include <QProcess>

using namespace patchlab;
using namespace patchlab::fixtures;

class CliTest : public QObject {
    Q_OBJECT

    Outcome cli(const QString& line) { return runCli(folder_->path(), QProcess::splitCommand(line)); }
    QString path(const QString& name) { return folder_->filePath(name); }

    std::optional<QTemporaryDir> folder_;

private slots:
    void init() {
        folder_.emplace();
        store(greyPhoto(), path("clean.png"));
    }

    void addNoiseDenoiseAndCompareJustWork() {
        QCOMPARE(cli("add-noise clean.png -o noisy.tif --sigma 25").status, 0);
        QCOMPARE_LT(std::ranges::min(load(path("noisy.tif")).samples()), 0.0F);
        VERIFY_NEAR(cli("noise noisy.tif --json").json()["sigma"].toDouble(), 25, 2);

        const Outcome denoised = cli("denoise noisy.tif -o out.png --json");
        const QJsonObject file = denoised.json()["files"][0].toObject();
        QCOMPARE(denoised.status, 0);
        QCOMPARE(file["status"], "done");
        QCOMPARE(file["input"], "noisy.tif");
        QCOMPARE(file["output"], "out.png");
        QVERIFY(file["error"].isNull() && file["seconds"].isDouble() && file["sigma"].isDouble());

        const QJsonObject quality = cli("compare clean.png out.png --json").json();
        QCOMPARE_GT(quality["psnr"].toDouble(), 28.5);
        QCOMPARE_GT(quality["ssim"].toDouble(), 0.8);
        QVERIFY(cli("compare clean.png clean.png --json").json()["psnr"].isNull());
    }

    void theNoiseCanBeReadSavedAndTold() {
        store(addNoise(colourPhoto(), 12), path("noisy.tif"));
        const Outcome words = cli("noise noisy.tif -o camera.json");
        VERIFY_CONTAINS(words.out, "green: σ = 1");
        VERIFY_CONTAINS(words.out, "red against blue");
        const QJsonObject report = cli("noise noisy.tif --json").json();
        const QJsonValue blue = report["channels"][2];
        VERIFY_NEAR(blue["curve"][0]["sigma"].toDouble(), 12, 1.2);
        QCOMPARE(blue["spectrum"].toArray().size(), report["frequencies"].toArray().size());
        QCOMPARE(cli("noise noisy.tif -o camera.json").status, 1);
        QCOMPARE(cli("noise noisy.tif --channels separate --json").json()["colour"], false);

        const auto resultOf = [&](const QString& options) {
            const Outcome outcome = cli("denoise noisy.tif -o out.tif --overwrite --method sparse " + options);
            return outcome.status == 0 ? load(path("out.tif")) : Image();
        };
        const auto expected = [&](DenoiseOptions options) {
            options.method = Method::Sparse;
            return denoise(load(path("noisy.tif")), options).image;
        };
        QVERIFY(sameBytes(resultOf("--noise-profile camera.json"), expected({})));
        QVERIFY(
            sameBytes(resultOf("--gain 2 --offset -5 --read-noise 3"), expected({.camera = CameraNoise{2, -5, 3}})));
        QVERIFY(sameBytes(resultOf("--noise-region 4,8,40,32 --colour-strength 2 --keep-grain 0.5"),
                          expected({.colourStrength = 2, .keepGrain = 0.5, .noiseRegion = Region{4, 8, 40, 32}})));
        for (const QString wrong : {"--sigma 5 --gain 1", "--noise-profile camera.json --noise-region 0,0,32,32",
                                    "--noise-region 1,2,3", "--gain -1", "--offset 3", "--channels grey"}) {
            QCOMPARE(cli("denoise noisy.tif -o wrong.tif " + wrong).status, 2);
        }
        const Outcome unsuited = cli("denoise clean.png -o wrong.tif --noise-profile camera.json");
        QCOMPARE(unsuited.status, 1);
        VERIFY_CONTAINS(unsuited.err, "made for 3 channels");
    }

    void typePicksTheSamplesAndNoSignalIsLost() {
        const auto savedAs = [&](const QString& input, const QString& options) {
            cli("denoise " + input + " --overwrite --strength 0 -o " + options);
            return load(path(options.section(' ', 0, 0)));
        };
        const Image wide = savedAs("clean.png", "wide.png --type uint16");
        QVERIFY(wide.info().sampleType == SampleType::UInt16 && sameBytes(wide, rescaled(greyPhoto(), 257)));
        const Image narrow = savedAs("wide.png", "narrow.tif --type uint8");
        QVERIFY(narrow.info().sampleType == SampleType::UInt8 && sameBytes(narrow, greyPhoto()));
        const Image floats = savedAs("wide.png", "floats.tif --type float");
        QVERIFY(floats.info().sampleType == SampleType::Float && sameBytes(floats, wide));

        const Image counts = asPhotons(mapped(greyPhoto(), [](double value) { return value / 700; }));
        store(counts, path("counts.png"));
        QCOMPARE(cli("denoise counts.png -o whole.png").err, "");
        VERIFY_NEAR(meanOf(load(path("whole.png"))) / meanOf(counts), 1, 0.02);
        VERIFY_CONTAINS(cli("denoise counts.png -o fractions.tif").err, "saved as floats");
        QCOMPARE(cli("denoise counts.png -o kept.tif --type float").err, "");
        VERIFY_NEAR(meanOf(load(path("kept.tif"))) / meanOf(counts), 1, 0.01);
        QCOMPARE(cli("denoise clean.png -o usual.png").err, "");
    }

    void learnedAtomsCodeBetterThanTheDct() {
        const QJsonObject learned = cli("learn clean.png -o d.npy --iterations 30 --mosaic m.png --json").json();
        QCOMPARE(learned["atoms"], 64);
        QCOMPARE(learned["sparsity"], 3);
        QCOMPARE(learned["iterations"], 30);
        QCOMPARE(learned["patches"], 121 * 121);
        QVERIFY(learned["coherence"].isDouble() && learned["seconds"].isDouble());
        QCOMPARE_GT(load(path("m.png")).width(), 64);

        const QJsonObject decay = cli("decay clean.png --dictionary d.npy --depth 3 -o d.csv --json").json();
        QCOMPARE(decay["depth"], 3);
        QCOMPARE(decay["coefficients"].toArray().size(), 3);
        QCOMPARE_LT(decay["error"].toDouble(),
                    cli("decay clean.png --dictionary dct --depth 3 --json").json()["error"].toDouble());
        QVERIFY(bytesOf(path("d.csv")).startsWith("rank,coefficient,residual,error\n1,0."));

        const Outcome deep = cli("decay clean.png --dictionary d.npy --depth all");
        VERIFY_CONTAINS(deep.out, "depth 64; condition number");
        VERIFY_CONTAINS(deep.out, "nearly dependent");
    }

    void denoisingPresetLearnsWhatDenoiseDoes() {
        store(addNoise(colourPhoto(), 20), path("noisy.tif"));
        QCOMPARE(cli("learn noisy.tif -o a.npy --preset denoising --seed 3 --threads 1").status, 0);
        QCOMPARE(cli("denoise noisy.tif -o out.tif --save-dictionary b.npy --seed 3 --threads 5").status, 0);
        QCOMPARE(bytesOf(path("a.npy")), bytesOf(path("b.npy")));

        const QJsonObject changed = cli("learn noisy.tif -o c.npy --atoms 100 --preset denoising --json").json();
        QCOMPARE(changed["atoms"], 100);
        QCOMPARE(changed["sparsity"], 2);
        QCOMPARE(cli("learn noisy.tif -o d.npy --init c.npy --iterations 1 --patches all --json").json()["atoms"], 100);
    }

    void recoverReportsEachIterationOfAContraction() {
        const QString line = "recover --dimension 32 --atoms 48 --sparsity 2 --signals 8000 --start 1:1 --iterations 6";
        const QJsonArray history = cli(line + " --json").json()["history"].toArray();
        QCOMPARE(history.size(), 7);
        // Equal parts of an atom and of a unit vector across it are 45° from the atom: ‖φ − ψ‖² = 2 − 2 cos 45°.
        VERIFY_NEAR(history[0]["distance"].toDouble(), 2 - std::sqrt(2), 1e-4);
        QVERIFY(history[0]["contraction"].isNull() && history[0]["coherence"]["scale"].isDouble());
        VERIFY_NEAR(history[1]["contraction"].toDouble(),
                    history[1]["distance"].toDouble() / history[0]["distance"].toDouble(), 1e-6);
        QCOMPARE(history[0]["recovered"], 0);
        QCOMPARE(history[6]["recovered"], 48);
        QCOMPARE(cli(line + " --json --threads 1").json()["history"].toArray(), history);
        QVERIFY(cli(line + " --json --seed 1").json()["history"].toArray() != history);
        VERIFY_CONTAINS(cli(line).out, "Recovered 48 of 48 atoms");
    }

    void wrongUsageExitsWithTwo_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no command") << "" << "[OPTIONS]";
        QTest::newRow("unknown command") << "frobnicate" << "frobnicate";
        QTest::newRow("S") << "learn absent.png -o d.npy --sparsity 64" << "sparsity must be from 1 to 63";
        QTest::newRow("patch") << "learn absent.png -o d.npy --patch 17" << "from 4 to 16";
        QTest::newRow("negative σ") << "denoise absent.png -o o.png --sigma -1" << "sigma must be from 0";
        QTest::newRow("NaN σ") << "add-noise absent.png -o o.png --sigma nan" << "sigma must be from 0";
        QTest::newRow("comma") << "denoise absent.png -o o.png --sigma 2,5" << "such as 0.5";
        QTest::newRow("seed") << "denoise absent.png -o o.png --seed -1" << "seed must be a whole number";
        QTest::newRow("method") << "denoise absent.png -o o.png --method magic" << "magic";
        QTest::newRow("start") << "recover --start 1/4" << "such as 1:4";
        QTest::newRow("support") << "pursue --sparsity 2,65" << "sparsity must be from 1 to 64";
        QTest::newRow("planted S") << "recover --dimension 8 --atoms 12 --sparsity 9" << "sparsity must be from 1";
    }

    void wrongUsageExitsWithTwo() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const Outcome outcome = cli(line);
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, cause);
    }

    void damagedFilesAreNamedAndNothingIsWritten() {
        const QByteArray jpeg = bytesOf(store(colourPhoto(), path("whole.jpg")));
        storeBytes(jpeg.first(jpeg.size() / 2), path("half.jpg"));
        storeBytes({}, path("empty.png"));
        storeBytes("Dear diary", path("text.png"));
        const QStringList before = QDir(path("")).entryList(QDir::Files | QDir::Hidden);
        for (const QString name : {"half.jpg", "empty.png", "text.png", "absent.png"}) {
            for (const QString command : {"denoise %1 -o out.png", "learn %1 -o out.npy"}) {
                const Outcome outcome = cli(command.arg(name));
                QCOMPARE(outcome.status, 1);
                VERIFY_CONTAINS(outcome.err, "cannot read " + name + ": ");
            }
        }
        QCOMPARE(QDir(path("")).entryList(QDir::Files | QDir::Hidden), before);
    }

    void everyCommandHasHelpWithAnExample() {
        for (const QString command :
             {"learn", "decay", "denoise", "noise", "add-noise", "compare", "recover", "inpaint", "sweep"}) {
            const Outcome help = cli(command + " --help");
            QCOMPARE(help.status, 0);
            VERIFY_CONTAINS(QString(help.out).simplified(), "Example: patchlab-cli " + command);
        }
        VERIFY_CONTAINS(cli("--version").out, "patchlab-cli 1.");
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
