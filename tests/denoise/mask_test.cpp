#include "core/denoise/inpaint.h"
#include "core/image/mask_editing.h"
#include "core/image/quality.h"
#include "core/io/metadata/file_metadata.h"
#include "core/learning/learners.h"
#include "core/learning/planted.h"
#include "core/learning/recovery.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/masked_coder.h"
#include "core/support/parallel.h"
#include "core/workflow/study.h"
#include "tests/support/fixtures.h"

#include <Eigen/Cholesky>

using namespace patchlab;
using namespace patchlab::fixtures;

namespace {

class ErasedSignals final : public SignalSource {
public:
    ErasedSignals(const SignalSource& whole, double share) : whole_(whole), share_(share) {}

    [[nodiscard]] int dimension() const override { return whole_.dimension(); }
    [[nodiscard]] bool meanFree() const override { return false; }
    [[nodiscard]] bool masked() const override { return true; }
    [[nodiscard]] std::int64_t count() const override { return whole_.count(); }
    void fill(int iteration, std::int64_t first, int count, SignalBlock& block) const override {
        whole_.fill(iteration, first, count, block);
        Random random(0, Stream::Erasure, iteration, first);
        for (int i = 0; i < count * dimension(); ++i) {
            const bool erased = random.uniform() < share_;
            block.weights.row(i / dimension())[i % dimension()] = erased ? 0 : 1;
            if (erased) {
                block.vectors.row(i / dimension())[i % dimension()] = 99; // It must never be read.
            }
        }
    }

private:
    const SignalSource& whole_;
    double share_;
};

Mask maskWhere(const Image& image, const std::function<bool(int, int)>& missing) {
    return maskFrom(drawn(image.width(), image.height(), [&](int x, int y) { return missing(x, y) ? 255 : 0; }), image);
}

} // namespace

class MaskTest : public QObject {
    Q_OBJECT

    // Spread atoms: a spike leaves no trace where its one entry is erased.
    const Dictionary truth_ = randomDictionary(64, 96, false, 7);
    const PlantedSignals planted_{truth_, 3, 0, 20'000, 0};

private slots:
    void withNothingMaskedItkrmmIsItkrm() {
        const Dictionary start = randomDictionary(64, 96, false, 1);
        const auto atoms = [&](const SignalSource& source) {
            return runLearner(source, start, {.iterations = 1}, {}, {}).dictionary;
        };
        QCOMPARE_LT((asMatrix(atoms(ErasedSignals(planted_, 0))) - asMatrix(atoms(planted_))).cwiseAbs().maxCoeff(),
                    1e-3F);
    }

    void recoversAPlantedDictionaryFromErasedSignals() {
        const Iterate learned = runLearner(ErasedSignals(planted_, 0.3), perturbedDictionary(truth_, 96, 1, 1, 0),
                                           {.iterations = 15}, {}, {});
        QCOMPARE(assessRecovery(truth_, learned).recovered, 96);
    }

    void maskedPursuitIsWeightedLeastSquares() {
        const Dictionary dictionary = randomDictionary(64, 50, false, 2);
        const PackedDictionary packed = pack(dictionary);
        const Eigen::MatrixXd atoms = asMatrix(dictionary).cast<double>();
        ErasedSignals(planted_, 0.4).forEachBlock(0, 0, 20, [&](const SignalBlock& block) {
            MaskedCoder coder(packed, 4, false);
            coder.pursue(block);
            for (int n = 0; n < block.count; ++n) {
                const Eigen::VectorXd mask = Eigen::VectorXf::Map(block.weights.row(n), 64).cast<double>();
                const Eigen::VectorXd y =
                    Eigen::VectorXf::Map(block.vectors.row(n), 64).cast<double>().cwiseProduct(mask);
                const Eigen::MatrixXd masked = mask.asDiagonal() * atoms;
                Eigen::VectorXd fit = Eigen::VectorXd::Zero(64);
                for (std::vector<int> support; support.size() < 4;) {
                    (masked.colwise().normalized().transpose() * (y - fit))
                        .cwiseAbs()
                        .maxCoeff(&support.emplace_back());
                    const Eigen::MatrixXd chosen = masked(Eigen::indexing::all, support);
                    fit = atoms(Eigen::indexing::all, support) *
                          (chosen.transpose() * chosen).llt().solve(chosen.transpose() * y);
                }
                QCOMPARE_LT((Eigen::VectorXf::Map(coder.fits().row(n), 64).cast<double>() - fit).norm(), 1e-4);
            }
        });
    }

    void fillsWhatIsMissingAndNothingElse() {
        for (const Image& clean : {greyPhoto(96), colourPhoto(64)}) {
            const Mask mask = erasedAtRandom({}, clean, 0.5, 0);
            const Image sparse = inpaint(withGaps(clean, mask), mask, {.method = Method::Sparse});
            const Image balanced = inpaint(clean, mask);
            QCOMPARE_GT(psnr(clean, sparse), 27.0);
            QCOMPARE_GT(psnr(clean, balanced), psnr(clean, sparse) + 0.3);
            QVERIFY(sameBytes(withGaps(balanced, mask), withGaps(clean, mask)));
            withThreads(1, [&] { QVERIFY(sameBytes(inpaint(withGaps(clean, mask), mask), balanced)); });
        }
    }

    void wideHolesAndTinyPicturesAreFilled() {
        const Image ramp = drawn(600, 120, [](int x, int y) { return 0.3 * x + 0.5 * y; });
        QCOMPARE_GT(
            psnr(ramp, inpaint(ramp, maskWhere(ramp, [](int x, int y) { return std::hypot(x - 510, y - 60) < 30; }))),
            40.0);
        const Image flat = drawn(3, 2, [](int, int) { return 7; });
        QVERIFY(sameBytes(inpaint(flat, maskWhere(flat, [](int x, int) { return x == 1; })), flat));
    }

    void noDataIsReturnedAndDisturbsNothing() {
        const Image clean = greyPhoto();
        const Image noisy = addNoise(clean, 10);
        const Region beside{60, 0, 4, 128};
        // A gap should cost its neighbours no more than the picture's own border would.
        const double undisturbed =
            psnr(clean.cropped(beside), denoise(noisy.cropped({60, 0, 68, 128})).image.cropped({0, 0, 4, 128}));
        const QTemporaryDir folder;
        Image map = noisy;
        Image cutOut(128, 128, 2, {.peak = 255, .alpha = true});
        for (int i = 0; i < 128 * 128; ++i) {
            const bool gap = i % 128 < 60;
            map.samples()[i] = cutOut.plane(0)[i] = gap ? -9999 : noisy.samples()[i];
            cutOut.plane(1)[i] = gap ? 0 : 255;
        }
        map.info().metadata = std::make_shared<FileMetadata>(FileMetadata{.tags = {{42113, textTag("-9999")}}});
        for (const Image& image : {load(store(map, folder.filePath("map.tif"))), cutOut}) {
            const Image result = denoise(image).image;
            QCOMPARE(result.at(59, 70), -9999);
            QCOMPARE_GT(psnr(clean.cropped(beside), result.cropped(beside)), undisturbed - 0.5);
        }
    }

    void hotPixelsGoAndStarsStay() {
        const auto star = [](int x, int y) {
            return 900 * std::exp(-(std::pow(x % 32 - 16, 2) + std::pow(y % 32 - 16, 2)) / 1.2);
        };
        Image sky = addNoise(drawn(128, 128, [&](int x, int y) { return 500 + star(x, y); }), 10);
        for (int i = 0; i < 20; ++i) {
            sky.at(5 + i / 10, 3 + 12 * (i % 10)) = i % 2 == 0 ? 4095 : 0; // In pairs.
        }
        const DenoiseResult result = denoise(sky, {.hotPixels = true});
        QCOMPARE(result.hotPixels.missingCount(), 20);
        VERIFY_NEAR(result.image.at(5, 3), 500, 10);
        QCOMPARE_GT(result.image.at(48, 48), 500 + 0.9 * 900);
        const QTemporaryDir folder;
        const Outcome told = runCli(folder.path(), {"noise", store(sky, folder.filePath("sky.tif")), "--json"});
        QCOMPARE(told.json()["hot_pixels"].toInt(), 20);
    }

    void aPixelThatIsWrongInEveryFrameIsFound() {
        const Frames stack{11, StackAxes({{AxisKind::Time, 11}}, 11), [](int page, const Progress&) {
                               return addNoise(drawn(64, 64, [](int x, int y) { return x == 9 && y == 9 ? 135 : 100; }),
                                               10, page);
                           }};
        const Image frame = *stack.page(5);
        QCOMPARE(denoise(frame, {.hotPixels = true}).hotPixels.missingCount(), 0);
        QCOMPARE(Pipeline(stack, {.hotPixels = true}).findings(5).hotPixels.missingCount(), 1);
    }

    void aStudyKeepsItsMasks() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("masked.patchlab").toStdString();
        const Study study{"image.png", 0, "", {{.settings = {.mask = erasedAtRandom({}, Image(13, 7), 0.5, 0)}}, {}}};
        writeStudy(study, path);
        QVERIFY(readStudy(path).runs == study.runs);
    }

    void theCommandLineFillsLearnsAndRefuses() {
        const QTemporaryDir folder;
        const auto cli = [&](const QString& words) {
            return runCli(folder.path(), (words + " --overwrite").split(' '));
        };
        Image clean = greyPhoto().cropped({0, 0, 96, 64});
        clean.info().orientation = 6;
        const Mask mask =
            maskWhere(drawn(96, 64, [](int, int) { return 0; }), [](int x, int y) { return x == 20 && y < 40; });
        store(withGaps(addNoise(clean, 10), mask), folder.filePath("a.tif"));
        store(drawn(64, 96, [](int x, int y) { return y == 20 && x > 23 ? 1 : 0; }), folder.filePath("upright.png"));
        QCOMPARE(cli("inpaint a.tif --mask upright.png -o b.tif").status, 0);
        QVERIFY(sameBytes(withGaps(load(folder.filePath("b.tif")), mask), load(folder.filePath("a.tif"))));
        QCOMPARE(cli("denoise a.tif --mask upright.png -o c.tif").status, 0);
        QVERIFY(std::isfinite(meanOf(load(folder.filePath("b.tif"))) + meanOf(load(folder.filePath("c.tif")))));
        QCOMPARE_GT(psnr(clean, load(folder.filePath("c.tif"))), psnr(clean, load(folder.filePath("b.tif"))) + 2);
        QCOMPARE(cli("learn a.tif --mask upright.png -o d.npy --iterations 2").status, 0);
        store(drawn(9, 9, [](int, int) { return 0; }), folder.filePath("small.png"));
        store(drawn(64, 96, [](int, int) { return 255; }), folder.filePath("all.png"));
        VERIFY_CONTAINS(cli("inpaint a.tif --mask small.png -o b.tif").err, "size");
        VERIFY_CONTAINS(cli("denoise a.tif --mask all.png -o b.tif").err, "everything");
    }
};

QTEST_GUILESS_MAIN(MaskTest)
#include "mask_test.moc"
