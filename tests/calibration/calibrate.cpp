// Fits the noise meter's regressions on simulated noise, and writes them as C++.
// Usage: calibrate meters|floor PICTURES OUTPUT, where PICTURES is a folder of clean colour PNGs. The floor meter is
// fitted on the readings of the others, as they are built in.

#include "core/image/planes.h"
#include "core/io/atomic_file.h"
#include "core/io/image_file.h"
#include "core/noise/meter/curve_meter.h"
#include "core/noise/meter/floor_meter.h"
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
constexpr int shots = 160'000;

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

std::string fitMeters(std::span<const cv::Mat> pictures) {
    std::string source;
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
    return source;
}

std::string fitFloor(std::span<const cv::Mat> pictures) {
    constexpr int floorShots = 60'000;
    std::vector<Example> examples;
    parallelReduce(floorShots, {}, [&](int index) -> Merge {
        Dice dice(Random(seed, Stream::Noise, 2, index).bits());
        const int channels = dice.chance(0.25) ? 3 : 1;
        return [&examples,
                example = floorExample((dice.chance(0.35) ? takeFineShot : takeShot)(pictures, channels, dice))] {
            if (example) {
                examples.push_back(*example);
            }
        };
    });
    const Fitted fitted = fit(examples, {64, 48, FloorMeter::OutputCount}, seed);
    fmt::print(stderr, "whiteFloor: {} examples, loss {:.4f}, held out {:.4f}\n", examples.size(), fitted.trainingLoss,
               fitted.heldOutLoss);
    return fitted.source("whiteFloor");
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        throw Error("usage: calibrate meters|floor PICTURES OUTPUT");
    }
    cv::setNumThreads(0); // The shots are spread over the threads.
    const auto fitting = argv[1] == std::string_view("floor") ? fitFloor : fitMeters;
    writeFile(argv[3], "// Written by scripts/calibrate. Do not edit.\n" + fitting(readPictures(argv[2])), true);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
