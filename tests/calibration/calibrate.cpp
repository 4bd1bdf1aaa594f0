// Fits the noise meter's regressions on simulated noise, and writes them as C++.
// Usage: calibrate PICTURES OUTPUT [SHOTS], where PICTURES is a folder of clean colour PNGs.

#include "core/image/planes.h"
#include "core/io/atomic_file.h"
#include "core/io/image_file.h"
#include "core/noise/meter/curve_meter.h"
#include "core/noise/meter/spectrum_meter.h"
#include "core/support/parallel.h"
#include "core/support/random.h"
#include "tests/calibration/examples.h"

#include <fmt/format.h>

#include <set>

using namespace patchlab;
using namespace patchlab::calibration;
namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t seed = 1;
constexpr int usualShots = 160'000;

struct Kind {
    std::string_view name;
    int channels;
};
constexpr std::array<Kind, 2> kinds{{{"grey", 1}, {"colour", 3}}};

std::vector<cv::Mat> readPictures(const fs::path& folder) {
    std::vector<cv::Mat> pictures;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        if (path.extension() != ".png") {
            continue;
        }
        const Image image = readImage(path);
        if (!image.info().rgb || image.info().peak != 255) {
            throw Error(path.string() + " is not an 8-bit colour picture");
        }
        cv::merge(std::vector<cv::Mat>{asMat(image, 0), asMat(image, 1), asMat(image, 2)}, pictures.emplace_back());
    }
    if (pictures.empty()) {
        throw Error("no pictures in " + folder.string());
    }
    return pictures;
}

struct Stage {
    std::string_view name;
    int shots;
    std::function<std::optional<Example>(const Shot&, int kind)> example;
    std::function<std::array<int, 3>(int channels)> sizes;
};

std::array<Fitted, kinds.size()> fitStage(const Stage& stage, int number, std::span<const cv::Mat> pictures,
                                          std::string& source) {
    std::array<std::vector<Example>, kinds.size()> examples;
    parallelReduce(stage.shots * static_cast<int>(kinds.size()), {}, [&](int index) -> Merge {
        const int kind = index % static_cast<int>(kinds.size());
        Dice dice(Random(seed, Stream::Noise, number, index).bits());
        return [&examples, kind, example = stage.example(takeShot(pictures, kinds[kind].channels, dice), kind)] {
            if (example) {
                examples[kind].push_back(*example);
            }
        };
    });
    std::array<Fitted, kinds.size()> fitted;
    parallelFor(kinds.size(), {},
                [&](int kind) { fitted[kind] = fit(examples[kind], stage.sizes(kinds[kind].channels), seed); });
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        const std::string name = fmt::format("{}{}", kinds[kind].name, stage.name);
        fmt::print(stderr, "{}: {} examples, loss {:.4f}, held out {:.4f}\n", name, examples[kind].size(),
                   fitted[kind].trainingLoss, fitted[kind].heldOutLoss);
        source += fitted[kind].source(name);
    }
    return fitted;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 3) {
        throw Error("usage: calibrate PICTURES OUTPUT [SHOTS]");
    }
    cv::setNumThreads(0); // The shots are spread over the threads.
    const std::vector<cv::Mat> pictures = readPictures(argv[1]);
    const int shots = argc > 3 ? std::stoi(argv[3]) : usualShots;
    std::string source = "// Written by scripts/calibrate. Do not edit.\n";
    const auto curves = fitStage({"Curve", shots / 2, [](const Shot& shot, int) { return curveExample(shot); },
                                  [](int) { return std::array<int, 3>{64, 48, CurveMeter::OutputCount}; }},
                                 0, pictures, source);
    const auto spectrumSizes = [](int channels) {
        return std::array{96, 64, channels * static_cast<int>(spectrumBands.size()) + SpectrumMeter::VerdictCount};
    };
    fitStage({"Spectrum", shots,
              [&](const Shot& shot, int kind) { return spectrumExample(shot, curves[kind].regression()); },
              spectrumSizes},
             1, pictures, source);
    writeFile(argv[2], source, true);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
