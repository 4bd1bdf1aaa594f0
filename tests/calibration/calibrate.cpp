// Fits the noise meter's regressions on simulated noise, and writes them as C++.
// Usage: calibrate grey|colour PICTURES OUTPUT, where PICTURES is a folder of clean colour PNGs.

#include "core/image/planes.h"
#include "core/io/atomic_file.h"
#include "core/io/image_file.h"
#include "core/noise/evidence/curve_meter.h"
#include "core/noise/evidence/spectrum_meter.h"
#include "core/support/parallel.h"
#include "core/support/random.h"
#include "tests/calibration/examples.h"
#include "tests/calibration/fingerprint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

using namespace patchlab;
using namespace patchlab::calibration;
namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t seed = 1;
constexpr int shots = 160'000;
constexpr int perceptrons = 3;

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

/// The examples that `make` gives for the numbers below `count`, in their order.
std::vector<Example> examplesOf(int count, const std::function<std::optional<Example>(int)>& make) {
    std::vector<Example> examples;
    parallelReduce(count, {}, [&](int index) -> Merge {
        return [&examples, example = make(index)] {
            if (example) {
                examples.push_back(*example);
            }
        };
    });
    return examples;
}

Fitted reportedFit(std::span<const Example> examples, std::array<int, 3> sizes) {
    std::array<Fitted, perceptrons> members;
    parallelFor(perceptrons, {}, [&](int index) { members.at(index) = fit(examples, sizes, seed + index); });
    Fitted all{members.front().sizes};
    for (const Fitted& member : members) {
        fmt::print(stderr, "{} examples, loss {:.4f}, held out {:.4f}\n", examples.size(), member.trainingLoss,
                   member.heldOutLoss);
        all.weights.insert(all.weights.end(), member.weights.begin(), member.weights.end());
    }
    return all;
}

std::string fitMeters(std::span<const cv::Mat> pictures, int kind) {
    const auto [name, channels] = kinds.at(kind);
    const auto shot = [&](int stage, int index) {
        Dice dice(Random(seed, Stream::Noise, stage, index * static_cast<int>(kinds.size()) + kind).bits());
        return takeShot(pictures, kinds.at(kind).channels, dice);
    };
    const Fitted curve = reportedFit(examplesOf(shots / 2, [&](int index) { return curveExample(shot(0, index)); }),
                                     {96, 48, CurveMeter::OutputCount});
    const Fitted spectrum =
        reportedFit(examplesOf(shots, [&](int index) { return spectrumExample(shot(1, index), curve.regression()); }),
                    {128, 64, channels * static_cast<int>(spectrumRings.size()) + SpectrumMeter::VerdictCount});
    return curve.source(fmt::format("{}Curve", name)) + spectrum.source(fmt::format("{}Spectrum", name)) +
           fmt::format("{} {:.3f}\n", fingerprintLabel, fmt::join(fingerprintOf(channels, curve.regression()), " "));
}

} // namespace

int main(int argc, char** argv) try {
    const std::string_view table = argc == 4 ? argv[1] : "";
    const auto kind = static_cast<int>(std::ranges::find(kinds, table, &Kind::name) - kinds.begin());
    if (kind == std::ssize(kinds)) {
        throw Error("usage: calibrate grey|colour PICTURES OUTPUT");
    }
    cv::setNumThreads(0); // The shots are spread over the threads.
    const std::vector<cv::Mat> pictures = readPictures(argv[2]);
    const std::string source = fitMeters(pictures, kind);
    writeFile(argv[3], "// Written by scripts/calibrate. Do not edit.\n" + source, true);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
