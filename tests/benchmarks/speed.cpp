// Times the product beside its peers, on the same data and two threads, and prints Markdown tables.
// Usage: speed_benchmark [camera] [learning] [learners] [denoising] [variants] [stacks] [inpainting] [meter] [threads]
// [sizes] All of them are the default.

#include "core/denoise/inpaint.h"
#include "core/denoise/method_table.h"
#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/kernels/instruction_sets.h"
#include "core/learning/learners.h"
#include "core/noise/add_noise.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/decay.h"
#include "core/support/parallel.h"
#include "core/workflow/denoise_file.h"
#include "tests/benchmarks/timing.h"
#include "tests/io/raw_files.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/photo.hpp>

#include <fstream>
#include <malloc.h>
#include <set>
#include <utility>

using namespace patchlab;
using namespace patchlab::benchmarks;

namespace {

constexpr int threads = 2;

double askPeer(const QStringList& arguments, bool heldToAvx2 = false) {
    // Settings that tie OpenBLAS to an older processor would flatter the product.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("OPENBLAS_CORETYPE");
    environment.remove("OPENBLAS_L2_SIZE");
    environment.insert("OPENBLAS_NUM_THREADS", QString::number(threads));
    if (heldToAvx2) {
        environment.insert("OPENBLAS_CORETYPE", "Haswell");
    }
    QProcess python;
    python.setProcessEnvironment(environment);
    python.start("/usr/bin/python3", QStringList{PATCHLAB_SOURCE "/tests/benchmarks/peers.py"} + arguments);
    if (!python.waitForFinished(-1) || python.exitCode() != 0) {
        throw Error("a peer failed: " + python.readAllStandardError().toStdString());
    }
    return python.readAllStandardOutput().toDouble();
}

/// AVX2, if there is a better instruction set too, and the best.
std::vector<std::string> comparedSets() {
    std::vector<std::string> sets = instructionSets();
    std::erase_if(sets, [best = sets.front()](const std::string& set) { return set != best && set != "AVX2"; });
    std::ranges::reverse(sets);
    return sets;
}

void printHeader(std::string_view title, std::string_view second) {
    fmt::print("\n| {} | {} | {} |\n|---|---|", title, second, fmt::join(comparedSets(), " | "));
    fmt::print("{}\n", fmt::join(std::vector<std::string>(comparedSets().size(), "---|"), ""));
}

void printRow(std::string_view title, std::string_view peer, const std::function<std::string()>& measure) {
    fmt::print("| {} | {} |", title, peer);
    for (const std::string& set : comparedSets()) {
        useInstructionSet(set);
        fmt::print(" {} |", measure());
    }
    useInstructionSet(instructionSets().front());
    fmt::print("\n");
    std::fflush(stdout);
}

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

void benchmarkLearning() {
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

/// Has a peer in Python work on the grey image, and returns the seconds that this took.
double filterByPeer(const QString& peer, Image& image) {
    const QTemporaryDir folder;
    const QString file = folder.filePath("image.tif");
    writeImage(image, file.toStdString(), {.sampleType = SampleType::Float});
    const double seconds = askPeer({peer, file});
    asMat(readImage(file.toStdString()), 0).copyTo(asMat(image, 0));
    return seconds;
}

/// Real cameras' crops side by side, stored as a camera would.
void writeCameraJpeg(const std::string& path) {
    std::vector<cv::String> names;
    cv::glob(dataFolder() / "polyu/*_real.JPG", names);
    constexpr int side = 512;
    cv::Mat3b picture(4 * side, 6 * side);
    for (int index = 0; index < 24; ++index) {
        cv::imread(names.at(index)).copyTo(picture({index % 6 * side, index / 6 * side, side, side}));
    }
    cv::imwrite(path, picture({0, 0, 3000, 2000}), {cv::IMWRITE_JPEG_QUALITY, 95});
}

void benchmarkCamera() {
    const QTemporaryDir folder;
    const std::string input = folder.filePath("shot.jpg").toStdString();
    const std::string output = folder.filePath("clean.jpg").toStdString();
    writeCameraJpeg(input);
    const double peer = medianSeconds(3, {[&] {
                                          cv::Mat averaged;
                                          cv::fastNlMeansDenoisingColored(cv::imread(input), averaged, 5, 5, 7, 21);
                                          cv::imwrite(output, averaged);
                                      }})
                            .front();
    printHeader("A camera's JPEG of 6 MP, file to file", "Colour non-local means");
    for (const Method method : {Method::Fast, Method::Balanced}) {
        const auto product = [&] {
            Warnings warnings;
            denoiseToFile({Pipeline(openFrames(input, warnings), {method}), {.save = {.overwrite = true}}, output}, {});
        };
        printRow(fmt::format("`{}`", settingsOf(method).name), fmt::format("{:.1f} s", peer), [&] {
            const std::vector<double> seconds = medianSeconds(3, {product, [&] { withThreads(1, product); }});
            return fmt::format("{:.2f} s, {:.2f}×; {:.2f}× as fast as on one thread", seconds[0], seconds[0] / peer,
                               seconds[1] / seconds[0]);
        });
    }
}

void benchmarkDenoising() {
    printHeader("4 MP grey, σ = 25", "PSNR");
    const Image clean = collage(2000, 2000, false);
    const Image noisy = addNoise(clean, 25);
    cv::Mat1b bytes;
    cv::Mat1b averaged;
    asMat(noisy, 0).convertTo(bytes, CV_8U);
    const auto nonLocalMeans = [&] { cv::fastNlMeansDenoising(bytes, averaged, 25, 7, 21); };
    const auto decibels = [&](const Image& result) { return fmt::format("{:.2f} dB", psnr(clean, result)); };
    for (const MethodSettings& method : methodTable()) {
        const auto product = [&] { return denoise(noisy, {.method = method.method, .sigma = 25}).image; };
        printRow(fmt::format("`{}`", method.name), decibels(product()), [&] {
            const std::vector<double> seconds =
                medianSeconds(method.method == Method::Best ? 3 : 5, {nonLocalMeans, product});
            return fmt::format("{:.2f} s, {:.2f}×", seconds[1], seconds[1] / seconds[0]);
        });
    }
    const double unit = medianSeconds(3, {nonLocalMeans}).front();
    const auto printPeer = [&](std::string_view title, const Image& result, double seconds) {
        fmt::print("| {} | {} | {:.2f} s, {:.2f}× |\n", title, decibels(result), seconds, seconds / unit);
    };
    Image result = noisy;
    averaged.convertTo(asMat(result, 0), CV_32F);
    printPeer("OpenCV, non-local means", result, unit);
    for (const auto& [peer, title] : {std::pair("means", "scikit-image, non-local means"),
                                      {"variation", "scikit-image, total variation"},
                                      {"wavelets", "scikit-image, wavelets"},
                                      {"bm3d", "FFmpeg, bm3d"}}) {
        const double seconds = filterByPeer(peer, result = noisy);
        printPeer(title, result, seconds);
    }
}

void benchmarkVariants() {
    printHeader("`balanced`, 4 MP", "Against");
    const Image grey = addNoise(collage(2000, 2000, false), 25);
    const Image colour = addNoise(collage(2000, 2000, true), 25);
    const auto againstPlain = [&](const Image& image, const DenoiseOptions& options) {
        const std::vector<double> seconds = medianSeconds(
            5, {[&] { std::ignore = denoise(grey, {.sigma = 25}); }, [&] { std::ignore = denoise(image, options); }});
        return fmt::format("{:.2f}×", seconds[1] / seconds[0]);
    };
    printRow("Colour", "grey", [&] { return againstPlain(colour, {.sigma = 25}); });
    printRow("Blind", "σ given", [&] { return againstPlain(grey, {}); });
}

void benchmarkMeter() {
    fmt::print("\n| Measuring the noise | Time | Against balanced |\n|---|---|---|\n");
    for (const auto& [side, colour] : {std::pair(256, false), {512, false}, {512, true}, {2000, false}}) {
        const Image noisy = addNoise(collage(side, side, colour), 25);
        const std::vector<double> seconds = medianSeconds(
            3, {[&] { std::ignore = estimateNoise(noisy); }, [&] { std::ignore = denoise(noisy, {.sigma = 25}); }});
        fmt::print("| {0}×{0} {1} | {2:.0f} ms | {3:.3f}× |\n", side, colour ? "colour" : "grey", 1e3 * seconds[0],
                   seconds[0] / seconds[1]);
    }
}

void benchmarkThreads() {
    fmt::print("\n| Two threads against one | Speed-up |\n|---|---|\n");
    const auto report = [](std::string_view title, const std::function<void()>& work) {
        const std::vector<double> seconds = medianSeconds(5, {[&] { withThreads(1, work); }, work});
        fmt::print("| {} | {:.2f}× |\n", title, seconds[0] / seconds[1]);
    };
    const PatchSource patches = peppers();
    report("ITKrM on Peppers", [&] { iterationSeconds(patches, 3); });
    const Image noisy = addNoise(collage(2000, 2000, false), 25);
    report("sparse, 4 MP", [&] { std::ignore = denoise(noisy, {.method = Method::Sparse, .sigma = 25}); });
    report("balanced, 4 MP", [&] { std::ignore = denoise(noisy, {.sigma = 25}); });
}

/// The most memory that this process has held since the last call, in gigabytes.
double takePeakMemory() {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    status >> kilobytes;
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
    return kilobytes * 1024 / 1e9;
}

void benchmarkSizes() {
    fmt::print("\n| balanced, colour, blind | Time | Peak memory |\n|---|---|---|\n");
    double smallest = 0;
    for (const auto& [width, height, rounds] : {std::tuple(1897, 1265, 3), {6000, 4000, 1}}) {
        const Image noisy = addNoise(collage(width, height, true), 25);
        takePeakMemory();
        const double seconds = medianSeconds(rounds, {[&] { std::ignore = denoise(noisy); }}).front();
        smallest = smallest > 0 ? smallest : seconds;
        fmt::print("| {:.1f} MP | {:.1f} s, {:.1f}× | {:.2f} GB |\n", 1e-6 * width * height, seconds,
                   seconds / smallest, takePeakMemory());
    }
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.filePath("shot.dng").toStdString();
    {
        Image mosaic = addNoise(collage(6000, 4000, false), 10);
        std::ranges::transform(mosaic.samples(), mosaic.samples().begin(),
                               [](float value) { return 400 + 12 * value; });
        writeImage(testing::asRaw(std::move(mosaic)), path);
    }
    takePeakMemory();
    Warnings warnings;
    const double seconds =
        medianSeconds(1,
                      {[&] { denoiseToFile({Pipeline(openFrames(path, warnings)), {}, path.string() + ".dng"}, {}); }})
            .front();
    fmt::print("| 24 MP RAW, file to file | {:.1f} s, {:.1f}× | {:.2f} GB |\n", seconds, seconds / smallest,
               takePeakMemory());
}

void benchmarkStacks() {
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.filePath("stack.tif").toStdString();
    const Image scene = readImage(dataFolder() / "set12/08.png");
    fmt::print("\n| Frames of 512×512 | A frame, against one alone | Peak memory |\n|---|---|---|\n");
    for (const int frames : {6, 60}) {
        ImageWriter writer(path, frames, {.overwrite = true});
        for (int frame = 0; frame < frames; ++frame) {
            writer.write(addNoise(scene, 20, frame));
        }
        writer.commit();
        const double alone =
            medianSeconds(5, {[noisy = addNoise(scene, 20)] { std::ignore = denoise(noisy); }}).front();
        takePeakMemory();
        Warnings warnings;
        const double seconds =
            denoiseToFile(
                {Pipeline(openFrames(path, warnings), {.across = Across::Pages}), {.save = {.overwrite = true}}, path},
                {})
                .seconds /
            frames;
        fmt::print("| {} | {:.2f} s, {:.2f}× | {:.3f} GB |\n", frames, seconds, seconds / alone, takePeakMemory());
    }
}

/// Each fills the image in place, and returns the seconds that this took.
std::array<std::function<double(Image&, const Mask&)>, 4> fillers() {
    const auto own = [](Method method) {
        return [method](Image& image, const Mask& mask) {
            return medianSeconds(1, {[&] { image = inpaint(image, mask, {method}); }}).front();
        };
    };
    const auto openCv = [](Image& image, const Mask& mask) {
        cv::Mat1b bytes = asMat(image, 0);
        const double seconds =
            medianSeconds(1, {[&] { cv::inpaint(bytes.clone(), asMat(mask), bytes, 3, cv::INPAINT_NS); }}).front();
        bytes.convertTo(asMat(image, 0), CV_32F);
        return seconds;
    };
    const auto scikitImage = [](Image& image, const Mask& mask) {
        image = withGaps(image, mask);
        return filterByPeer("inpaint", image);
    };
    return {openCv, scikitImage, own(Method::Sparse), own(Method::Balanced)};
}

void benchmarkInpainting() {
    constexpr int pictures = 7;
    fmt::print("\n| Erased | OpenCV | scikit-image | `sparse` | `balanced` |\n|---|---|---|---|---|\n");
    for (const double share : {0.5, 0.8}) {
        fmt::print("| {:.0f}% |", 100 * share);
        for (const auto& fill : fillers()) {
            double decibels = 0;
            double seconds = 0;
            for (int index = 1; index <= pictures; ++index) {
                const Image clean = readImage(dataFolder() / fmt::format("set12/{:02}.png", index));
                Image filled = clean;
                seconds += fill(filled, erasedAtRandom({}, clean, share, index)) / pictures;
                decibels += psnr(clean, filled) / pictures;
            }
            fmt::print(" {:.2f} dB, {:.2f} s |", decibels, seconds);
        }
        fmt::print("\n");
    }
    fmt::print("\n| Filling | Time | Against denoising 512×512 grey pixels |\n|---|---|---|\n");
    const Image noisy = addNoise(collage(512, 512, false), 25);
    const auto report = [&](std::string_view title, const Image& image, const Mask& mask) {
        const std::vector<double> seconds =
            medianSeconds(3, {[&] { std::ignore = inpaint(image, mask); }, [&] { std::ignore = denoise(noisy); }});
        fmt::print("| {} | {:.2f} s | {:.1f}× |\n", title, seconds[0], seconds[0] / seconds[1]);
    };
    report("Half of 512×512 grey pixels", collage(512, 512, false), erasedAtRandom({}, noisy, 0.5, 0));
    const Image large = collage(6000, 4000, true);
    Mask scratches;
    for (const int at : {500, 2000, 3300}) {
        scratches = painted(scratches, large, std::array{std::pair(at, at), std::pair(at + 400, at + 100)}, 4);
    }
    report("Three scratches in 24 MP of colour", large, scratches);
}

} // namespace

int main(int argc, char** argv) try {
    const std::set<std::string> chosen(argv + 1, argv + argc);
    cv::setNumThreads(threads);
    for (const auto& [name, benchmark] : {std::pair("camera", &benchmarkCamera),
                                          {"learning", &benchmarkLearning},
                                          {"learners", &benchmarkLearners},
                                          {"denoising", &benchmarkDenoising},
                                          {"variants", &benchmarkVariants},
                                          {"stacks", &benchmarkStacks},
                                          {"inpainting", &benchmarkInpainting},
                                          {"meter", &benchmarkMeter},
                                          {"threads", &benchmarkThreads},
                                          {"sizes", &benchmarkSizes}}) {
        if (chosen.empty() || chosen.contains(name)) {
            withThreads(threads, benchmark);
        }
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
