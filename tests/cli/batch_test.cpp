#include "core/image/planes.h"
#include "core/io/dictionary_file.h"
#include "core/io/image_pages.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

#include <csignal>

using namespace patchlab;
using namespace patchlab::fixtures;

/// Many files, several processes and other programs, through patchlab-cli.
class BatchTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;

    [[nodiscard]] QString path(const QString& name) const { return folder_->filePath(name); }
    Outcome cli(const QString& arguments) const { return runCli(folder_->path(), arguments.split(' ')); }

    void put(const QString& name, int seed = 0, int side = 48) const {
        QDir().mkpath(QFileInfo(path(name)).path());
        store(addNoise(greyPhoto(side), 15, seed), path(name));
    }

    /// Hidden files too.
    [[nodiscard]] QStringList filesIn(const QString& name) const {
        return QDir(path(name)).entryList(QDir::Files | QDir::Hidden);
    }

    static QStringList statuses(const QJsonObject& report) {
        QStringList found;
        for (const QJsonValue file : report["files"].toArray()) {
            found << file["status"].toString();
        }
        return found;
    }

    void start(QProcess& process, const QString& arguments) const {
        process.setWorkingDirectory(folder_->path());
        process.start(PATCHLAB_CLI, arguments.split(' '));
    }

    [[nodiscard]] QString outputOf(const QString& program, const QStringList& arguments) const {
        QProcess process;
        process.setWorkingDirectory(folder_->path());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        process.waitForFinished(120'000);
        return QString(process.readAll()).trimmed();
    }

private slots:
    void init() { folder_ = std::make_unique<QTemporaryDir>(); }

    void carriesOnPastAFailureAndResumes() {
        put("in/a.png");
        put("in/c.tif");
        put("in/sub/d.jpg");
        const QByteArray original = bytesOf(path("in/a.png"));
        storeBytes(bytesOf(path("in/sub/d.jpg")).left(900), path("in/b.jpg"));
        storeBytes("notes", path("in/notes.txt"));
        const QString command = "denoise in -o in/out --recursive --method sparse --dictionary dct";
        const Outcome first = cli(command + " --json");
        QCOMPARE(first.status, 1);
        QCOMPARE(statuses(first.json()), QStringList({"done", "failed", "done", "done"}));
        VERIFY_CONTAINS(first.err, "b.jpg");
        QCOMPARE(filesIn("in/out"), QStringList({"a.png", "c.tif"}));
        QCOMPARE(filesIn("in/out/sub"), QStringList{"d.jpg"});

        QFile::remove(path("in/out/c.tif"));
        VERIFY_CONTAINS(cli(command).out, "1 done, 2 skipped, 1 failed");
        QCOMPARE(bytesOf(path("in/a.png")), original);
    }

    void nothingIsReplacedUnasked() {
        put("a/x.png");
        put("b/x.png", 1);
        const QByteArray original = bytesOf(path("a/x.png"));
        VERIFY_CONTAINS(cli("denoise a/x.png -o a/x.png").err, "replace the original");
        VERIFY_CONTAINS(cli("denoise a -o ./a/").err, "replace the original");
        VERIFY_CONTAINS(cli("denoise b/x.png -o a/x.png").err, "already exists");
        VERIFY_CONTAINS(cli("denoise a b -o out --overwrite").err, "would both be written");
        QCOMPARE(bytesOf(path("a/x.png")), original);
        QVERIFY(filesIn("out").isEmpty());
        QCOMPARE(cli("denoise a/x.png -o a/x.png --overwrite --dictionary dct").status, 0);
        QVERIFY(bytesOf(path("a/x.png")) != original);
    }

    void noInputIsLostToAnotherFilesResult() {
        put("top/sub/z.png");
        put("top/sub/sub/z.png", 1);
        const QByteArray original = bytesOf(path("top/sub/z.png"));
        const Outcome nested = cli("denoise top/sub -o top --recursive --overwrite --dictionary dct --json");
        QCOMPARE(statuses(nested.json()), QStringList({"failed", "done"}));
        QCOMPARE(bytesOf(path("top/sub/z.png")), original);

        put("top/sub/z.jpg", 2);
        QCOMPARE(cli("denoise top/sub -o top/sub --format png --overwrite").status, 1);
        QCOMPARE(bytesOf(path("top/sub/z.png")), original);
        QCOMPARE(cli("denoise top/sub/z.jpg -o top/sub/z.png --overwrite").status, 0);
        VERIFY_CONTAINS(cli("denoise top/sub -o top/sub --format png").out, "is taken for the result of top/sub/z.jpg");
        VERIFY_CONTAINS(cli("denoise top/sub/z.png top/z.png -o top").err, "would both be written");
        QCOMPARE(cli("denoise top/z.png -o one.png --format tif").status, 2);
        VERIFY_CONTAINS(cli("denoise top/z.png -o one.png --dictionary none.npy --json").json()["error"].toString(),
                        "none.npy");
    }

    void twoProcessesShareOneFolder() {
        for (int index = 0; index < 8; ++index) {
            put(QString("in/%1.png").arg(index), index, 256);
        }
        std::array<QProcess, 2> processes;
        for (QProcess& process : processes) {
            start(process, "denoise in -o out --one-dictionary --threads 1 --json");
        }
        QStringList all;
        for (QProcess& process : processes) {
            QVERIFY(process.waitForFinished(600'000));
            QCOMPARE(process.exitCode(), 0);
            all << statuses(QJsonDocument::fromJson(process.readAllStandardOutput()).object());
        }
        QCOMPARE(all.count("done"), 8);
        QCOMPARE(filesIn("out"), filesIn("in"));

        QCOMPARE(cli("denoise in/0.png -o first.png --save-dictionary series.npy").status, 0);
        QCOMPARE(cli("denoise in -o alone --dictionary series.npy").status, 0);
        for (const QString& name : filesIn("in")) {
            QVERIFY(sameBytes(load(path("out/" + name)), load(path("alone/" + name))));
        }
    }

    void anInterruptOrAKillLeavesOnlyWholeFiles() {
        put("in/a.png");
        put("in/b.png", 0, 256);
        for (const int signal : {SIGINT, SIGKILL}) {
            QDir(path("out")).removeRecursively();
            QProcess process;
            start(process, "denoise in -o out --method best --threads 1");
            QVERIFY(QTest::qWaitFor([&] { return filesIn("out").contains("a.png") && filesIn("out").size() == 3; },
                                    120'000));
            ::kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished());
            if (signal == SIGINT) {
                QCOMPARE(process.exitCode(), 130);
                QCOMPARE(filesIn("out"), QStringList{"a.png"});
            }
            QCOMPARE(statuses(cli("denoise in -o out --method sparse --json").json()),
                     QStringList({"skipped", "done"}));
        }
    }

    void everyPageAndChannelOfAStackIsDenoised() {
        const Image flat = mapped(Image(40, 32, 7, {.peak = 65535}), [](double) { return 2000; });
        ImageWriter writer(path("stack.tif").toStdString(), 3);
        for (int page = 0; page < 3; ++page) {
            Image noisy = addNoise(flat, 100, page);
            noisy.info().sampleType = SampleType::UInt16;
            writer.write(noisy);
        }
        writer.commit();
        QCOMPARE(cli("denoise stack.tif -o clean.tif --dictionary dct").status, 0);
        for (int page = 0; page < 3; ++page) {
            const Image denoised = load(path("clean.tif"), page);
            QCOMPARE(denoised.info().sampleType, SampleType::UInt16);
            for (int channel = 0; channel < flat.channels(); ++channel) {
                QCOMPARE_LT(cv::norm(asMat(denoised, channel), asMat(flat, channel)) / std::sqrt(flat.pixelCount()),
                            30);
            }
        }
        VERIFY_CONTAINS(cli("denoise stack.tif -o clean.png").err, "pages");
    }

    void oddNamesAndLocalesChangeNothing() {
        put("Größe 图/=1+1<b> α.PNG");
        QVERIFY2(outputOf("localedef", {"-i", "de_DE", "-f", "UTF-8", path("de_DE.UTF-8")}).isEmpty(),
                 "localedef failed");
        // glibc's newlocale leaks its copy of LOCPATH, which a sanitized build would report.
        const QStringList german{"LOCPATH=" + folder_->path(), "LC_ALL=de_DE.UTF-8", "ASAN_OPTIONS=detect_leaks=0"};
        QCOMPARE(outputOf("env", german + QStringList{"locale", "decimal_point"}), ",");
        const QString json = outputOf("env", german + QStringList{PATCHLAB_CLI, "decay", "Größe 图/=1+1<b> α.PNG",
                                                                  "--dictionary", "dct", "-o", "decay.csv", "--json"});
        QCOMPARE_GT(QJsonDocument::fromJson(json.toUtf8()).object()["error"].toDouble(), 0.1);
        QVERIFY(bytesOf(path("decay.csv")).split('\n').at(1).startsWith("1,0."));
        QCOMPARE(runCli(folder_->path(), {"denoise", "Größe 图", "-o", "out", "--dictionary", "dct"}).status, 0);
        QCOMPARE(filesIn("out"), filesIn("Größe 图"));
    }

    void numPyAndSciPySeeAtomsTheRightWayRound() {
        std::vector<float> values(32, 1); // The second atom is bright in row 0, column 1, and dark in row 3, column 0.
        std::fill(values.begin() + 16, values.end(), 0.0F);
        values[16 + 1] = 1;
        values[16 + 12] = -1;
        const Dictionary dictionary(16, values);
        writeDictionary(dictionary, path("d.npy").toStdString());
        writeDictionary(dictionary, path("d.mat").toStdString());
        const QString script = "import numpy, scipy.io\n"
                               "for D in numpy.load('d.npy'), scipy.io.loadmat('d.mat')['D']:\n"
                               "    atom = D[:, 1].reshape(4, 4)\n"
                               "    print(D.shape, D.dtype, atom[0, 1] > 0.7, atom[3, 0] < -0.7)\n"
                               "scipy.io.savemat('theirs.mat', {'x': 1, 'D': D.astype(float)}, do_compression=True)\n"
                               "scipy.io.savemat('none.mat', {'x': 1, 'y': 2})\n"
                               "scipy.io.savemat('complex.mat', {'D': D * 1j})";
        QCOMPARE(outputOf(PATCHLAB_PYTHON, {"-c", script}), "(16, 2) float32 True True\n(16, 2) float32 True True");
        const auto failure = [&](const QString& name) {
            return failureOf([&] { std::ignore = readDictionary(path(name).toStdString()); });
        };
        VERIFY_CONTAINS(failure("none.mat"), "no variable D");
        VERIFY_CONTAINS(failure("complex.mat"), "real matrix");
        for (const QString name : {"d.mat", "theirs.mat"}) {
            QVERIFY(readDictionary(path(name).toStdString()) == dictionary);
            const QByteArray whole = bytesOf(path(name));
            for (int length = 0; length < whole.size() - 8; ++length) {
                storeBytes(whole.left(length), path("cut.mat"));
                VERIFY_CONTAINS(failure("cut.mat"), "cut.mat");
            }
        }
    }

    void warnsOfASkippedResultThatIsNotTheSame() {
        put("in/a.tif");
        const auto warnings = [&](const QString& more) {
            const QJsonValue file =
                cli("denoise in -o in --suffix=-clean --json" + more).json()["files"].toArray().last();
            return file["status"].toString() + " " + file["warnings"].toArray().at(0).toString();
        };
        QCOMPARE(warnings(""), "done ");
        QCOMPARE(warnings(""), "skipped ");
        VERIFY_CONTAINS(warnings(" --strength 2"), "skipped It was not made by this version with these settings");
        storeBytes("", path("in/a-clean.tif"));
        VERIFY_CONTAINS(warnings(""), "empty");
        QCOMPARE(warnings(" --overwrite"), "done ");
        QCOMPARE(filesIn("in"), QStringList({"a-clean.tif", "a.tif"}));
    }

    void takesAnyName() {
        put("[raw]/a.png");
        std::filesystem::copy(path("[raw]/a.png").toStdString(), path("[raw]").toStdString() + "/gr\xf6\xdf.png");
        QCOMPARE(statuses(cli("denoise [raw] -o out --json").json()), QStringList({"done", "done"}));
    }

    void oneDictionaryPassesOverABlankFrame() {
        put("in/b.tif");
        store(Image(48, 48), path("in/a.tif"));
        QCOMPARE(cli("denoise in -o out --sigma 15 --save-dictionary all.npy").status, 0);
        QCOMPARE(cli("denoise in/b.tif -o b.tif --sigma 15 --save-dictionary b.npy").status, 0);
        QVERIFY(bytesOf(path("all.npy")) == bytesOf(path("b.npy")));
    }

    void failsClearlyWithoutAStreamOrMemory() {
        put("a.tif", 0, 256);
        const auto shell = [&](const QString& line) {
            QProcess process;
            process.setWorkingDirectory(folder_->path());
            process.start("sh", {"-c", line, PATCHLAB_CLI});
            const bool ended = process.waitForFinished() && process.exitStatus() == QProcess::NormalExit;
            return Outcome{ended ? process.exitCode() : -1, {}, process.readAllStandardError()};
        };
        QCOMPARE(shell("$0 noise a.tif --json >/dev/full").status, 1);
        QCOMPARE(shell("$0 noise missing.tif 2>/dev/full").status, 1);
#ifndef __SANITIZE_ADDRESS__
        for (int megabytes = 200; megabytes <= 400; megabytes += 25) {
            const Outcome outcome =
                shell(QString("ulimit -v %1000; $0 denoise a.tif -o b.tif --overwrite --threads 1024").arg(megabytes));
            const bool started = !outcome.err.contains("loading shared libraries");
            QVERIFY2(!started || outcome.status == 0 || (outcome.status == 1 && outcome.err.startsWith("error: ")),
                     qPrintable(outcome.err));
        }
#endif
    }

    void everyPublicFileIsDenoisedOrRefusedWithItsCause() {
        SKIP_WITHOUT_DATA();
        const Outcome outcome =
            runCli(folder_->path(), {"denoise", dataPath("scientific"), dataPath("formats/tiff"), "-o", "out",
                                     "--recursive", "--method", "sparse", "--dictionary", "dct", "--json"});
        QCOMPARE_GT(statuses(outcome.json()).count("done"), 45);
        for (const QJsonValue file : outcome.json()["files"].toArray()) {
            QCOMPARE(file["status"] == "failed", !file["error"].isNull());
        }
    }
};

QTEST_GUILESS_MAIN(BatchTest)
#include "batch_test.moc"
