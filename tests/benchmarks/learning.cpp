// Times learning and coding, and prints Markdown tables. Usage: learning_benchmark [kernels] [learners] [shifts]

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/decay.h"
#include "core/sparse/inspection.h"
#include "core/sparse/shifts.h"
#include "tests/benchmarks/comparison.h"
#include "tests/benchmarks/timing.h"

#include <QTemporaryDir>

#include <fstream>
#include <utility>

using namespace patchlab;
using namespace patchlab::benchmarks;

namespace {

PatchSource peppers(std::int64_t limit = allPatches) {
    const Image image = readImage(dataFolder() / "classic/peppers.tiff");
    return {brightnessPlanes(image, image.bounds()), {8}, limit, 0};
}

double iterationSeconds(const PatchSource& patches, int sparsity, Learner learner = Learner::Itkrm) {
    std::vector<double> seconds;
    Stopwatch stopwatch;
    const auto lap = [&](const Iterate&) { seconds.push_back(std::exchange(stopwatch, {}).seconds()); };
    std::ignore = runLearner(patches, randomDictionary(64, 64, true, 0),
                             {.sparsity = sparsity, .iterations = 60, .learner = learner}, lap, {});
    return median({seconds.begin() + 1, seconds.end()});
}

double peerPursuitSeconds(const Dictionary& dictionary) {
    const QTemporaryDir folder;
    std::ofstream(folder.filePath("atoms").toStdString(), std::ios::binary)
        .write(reinterpret_cast<const char*>(dictionary.values().data()),
               std::ssize(std::as_bytes(dictionary.values())));
    std::ofstream file(folder.filePath("patches").toStdString(), std::ios::binary);
    const PatchSource sample = peppers(10'000);
    for (int chunk = 0; chunk < sample.chunkCount(); ++chunk) {
        sample.forEachBlock(0, chunk, [&](const SignalBlock& block) {
            for (int n = 0; n < block.count; ++n) {
                file.write(reinterpret_cast<const char*>(block.vectors.row(n)), 64 * sizeof(float));
            }
        });
    }
    file.close();
    return askPeer({"omp", folder.path()});
}

void benchmarkLearners() {
    const PatchSource patches = peppers();
    const std::array images{readImage(dataFolder() / "classic/peppers.tiff"),
                            readImage(dataFolder() / "classic/mandrill.tiff")};
    const double itkrm = iterationSeconds(patches, 3);
    fmt::print("\n| Learner | Error on Peppers | On Mandrill | One iteration |\n|---|---|---|---|\n");
    for (const LearnerEntry& entry : learnerTable()) {
        if (isSturdy({.learner = entry.learner})) {
            continue; // Its iteration is no pass over all patches.
        }
        fmt::print("| {} |", entry.title);
        for (const Image& image : images) {
            fmt::print(" {:.3f} |",
                       measureDecay(image, learnDictionary(image, {.learner = entry.learner}).dictionary, {.depth = 3})
                           .errors.back());
        }
        const double seconds = entry.learner == Learner::Itkrm ? itkrm : iterationSeconds(patches, 3, entry.learner);
        fmt::print(" {:.0f} ms, {:.1f}× |\n", 1e3 * seconds, seconds / itkrm);
    }
}

/// Both errors are shares of what the means of patches side by side leave.
void benchmarkShifts() {
    const Image colours = readImage(dataFolder() / "classic/peppers.tiff");
    const Image image(colours.width(), colours.height());
    asMat(brightnessPlanes(colours, colours.bounds()).front()).copyTo(asMat(image, 0));
    const auto leftBy = [&](const Dictionary& atoms, int count) {
        return cv::norm(asMat(rebuildImage(image, atoms, count), 0), asMat(image, 0));
    };
    const Dictionary few = learnDictionary(image, {.atoms = 16, .learner = Learner::Convolutional}).dictionary;
    fmt::print("\n| Atoms | Error with three for each 8×8 pixels |\n|---|---|\n| 16, convolutional | {:.3f} |\n",
               errorByShifts(*peppers().canvas(), few, 3, allPatches));
    for (const Learner learner : {Learner::Itkrm, Learner::Ksvd}) {
        const Dictionary many = learnDictionary(image, {.learner = learner}).dictionary;
        fmt::print("| 64, {} | {:.3f} |\n", learnerOf(learner).title, leftBy(many, 3) / leftBy(many, 0));
    }
}

void benchmarkKernels() {
    printHeader("Peppers", "Peer");
    const PatchSource patches = peppers();
    const auto count = static_cast<double>(patches.count());
    for (const auto& [sparsity, heldToAvx2] : {std::pair(3, false), {3, true}, {5, false}}) {
        if (heldToAvx2 && comparedSets().size() == 1) {
            continue;
        }
        const double rate = askPeer({"flops"}, heldToAvx2);
        const double product = 2 * 64 * 64 * count / rate;
        printRow(fmt::format("One ITKrM iteration, S = {}{}", sparsity, heldToAvx2 ? ", OpenBLAS held to AVX2" : ""),
                 fmt::format("{:.1f} ms at {:.0f} GFLOPS", 1e3 * product, rate / 1e9), [&, chosen = sparsity] {
                     const double seconds = iterationSeconds(patches, chosen);
                     return fmt::format("{:.1f} ms, {:.2f}×", 1e3 * seconds, seconds / product);
                 });
    }
    const Dictionary dictionary = dctDictionary(8, 256);
    const double peer = peerPursuitSeconds(dictionary);
    const auto pursueAll = [&, packed = pack(dictionary)] {
        parallelFor(patches.chunkCount(), {}, [&](int chunk) {
            BlockCoder coder(packed, 5);
            patches.forEachBlock(0, chunk, [&](const SignalBlock& block) { coder.pursue(block); });
        });
    };
    printRow("OMP, 256 atoms, 5 steps, per patch", fmt::format("{:.0f} µs", 1e6 * peer), [&] {
        const double seconds = medianSeconds(9, {pursueAll}).front() / count;
        return fmt::format("{:.2f} µs, {:.0f}× as fast", 1e6 * seconds, peer / seconds);
    });
}

} // namespace

int main(int argc, char** argv) {
    return runChosen(argc, argv,
                     {{"kernels", benchmarkKernels}, {"learners", benchmarkLearners}, {"shifts", benchmarkShifts}});
}
