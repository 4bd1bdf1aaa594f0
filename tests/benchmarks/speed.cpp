// Times denoising and inpainting, and prints Markdown tables.
// Usage: speed_benchmark [camera] [denoising] [variants] [stacks] [inpainting] [meter] [sizes]

#include "core/denoise/inpaint.h"
#include "core/denoise/method_table.h"
#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/planes.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/workflow/batch.h"
#include "tests/benchmarks/comparison.h"
#include "tests/benchmarks/timing.h"
#include "tests/io/raw_files.h"

#include <QTemporaryDir>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/photo.hpp>

#include <fstream>
#include <future>
#include <malloc.h>

using namespace patchlab;
using namespace patchlab::benchmarks;

namespace {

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
void writeCameraJpeg(const std::string& path, cv::Size size) {
    std::vector<cv::String> names;
    cv::glob(dataFolder() / "polyu/*_real.JPG", names);
    constexpr int side = 512;
    const int across = size.width / side + 1;
    cv::Mat3b picture((size.height / side + 1) * side, across * side);
    for (int index = 0; index < picture.rows / side * across; ++index) {
        cv::imread(names.at(index % names.size()))
            .copyTo(picture({index % across * side, index / across * side, side, side}));
    }
    cv::imwrite(path, picture({{}, size}), {cv::IMWRITE_JPEG_QUALITY, 95});
}

/// As the command line does it.
void denoiseFile(const std::filesystem::path& input, const std::filesystem::path& output, Method method) {
    const FileReport report = runBatch({{{input, output}}}, {{method}, {.overwrite = true}}).files.at(0);
    if (report.status != FileStatus::Done) {
        throw Error(report.reason);
    }
}

void benchmarkCamera() {
    const QTemporaryDir folder;
    const std::string input = folder.filePath("shot.jpg").toStdString();
    writeCameraJpeg(input, {3000, 2000});
    using Job = std::function<void(const std::string& output)>;
    const auto product = [&](Method method) -> std::pair<std::string, Job> {
        return {fmt::format("`{}`, {}", settingsOf(method).name, comparedSets().front()),
                [&input, method](const std::string& output) { denoiseFile(input, output, method); }};
    };
    const Job peer = [&](const std::string& output) {
        cv::Mat averaged;
        cv::fastNlMeansDenoisingColored(cv::imread(input), averaged, 5, 5, 7, 21);
        cv::imwrite(output, averaged);
    };
    const std::vector<std::pair<std::string, Job>> rows{
        {"Colour non-local means", peer}, product(Method::Fast), product(Method::Balanced)};
    // Two jobs of one thread share nothing, so they show what a second core of this machine can give.
    const auto runAtOnce = [&](const Job& job, int copies, int threadsEach) {
        cv::setNumThreads(threadsEach);
        std::vector<std::future<void>> running;
        for (int copy = 0; copy < copies; ++copy) {
            const std::string output = folder.filePath(QString("clean%1.jpg").arg(copy)).toStdString();
            running.push_back(std::async(std::launch::async, withThreads, threadsEach, [=] { job(output); }));
        }
        std::ranges::for_each(running, [](std::future<void>& one) { one.get(); });
        cv::setNumThreads(threads);
    };
    // All take turns, so that a change in the machine's load reaches each alike.
    std::vector<std::function<void()>> work;
    for (const auto& row : rows) {
        for (const std::pair<int, int>& shape : {std::pair(1, threads), {1, 1}, {threads, 1}}) {
            work.emplace_back([&, shape] { runAtOnce(row.second, shape.first, shape.second); });
        }
    }
    useInstructionSet(comparedSets().front());
    const std::vector<double> seconds = medianSeconds(3, work);
    useInstructionSet(instructionSets().front());
    fmt::print("\n| A camera's JPEG of 6 MP, file to file | Time | Two threads over one | Two jobs at once |\n"
               "|---|---|---|---|\n");
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::span own = std::span(seconds).subspan(3 * i, 3);
        fmt::print("| {} | {:.2f} s, {:.3f}× | {:.2f}× | {:.2f}× |\n", rows[i].first, own[0], own[0] / seconds[0],
                   own[1] / own[0], threads * own[1] / own[2]);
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
    const std::filesystem::path raw = folder.filePath("shot.dng").toStdString();
    {
        Image mosaic = addNoise(collage(6000, 4000, false), 10);
        std::ranges::transform(mosaic.samples(), mosaic.samples().begin(),
                               [](float value) { return 400 + 12 * value; });
        writeImage(testing::asRaw(std::move(mosaic)), raw);
    }
    const std::filesystem::path jpeg = folder.filePath("shot.jpg").toStdString();
    writeCameraJpeg(jpeg, {6000, 4000});
    for (const std::filesystem::path& input : {jpeg, raw}) {
        const std::filesystem::path output = folder.filePath("clean").toStdString() + input.extension().string();
        takePeakMemory();
        const double seconds = medianSeconds(1, {[&] { denoiseFile(input, output, Method::Balanced); }}).front();
        fmt::print("| 24 MP {}, file to file | {:.1f} s, {:.1f}× | {:.2f} GB |\n", input == raw ? "RAW" : "JPEG",
                   seconds, seconds / smallest, takePeakMemory());
    }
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

int main(int argc, char** argv) {
    return runChosen(argc, argv,
                     {{"camera", benchmarkCamera},
                      {"denoising", benchmarkDenoising},
                      {"variants", benchmarkVariants},
                      {"stacks", benchmarkStacks},
                      {"inpainting", benchmarkInpainting},
                      {"meter", benchmarkMeter},
                      {"sizes", benchmarkSizes}});
}
