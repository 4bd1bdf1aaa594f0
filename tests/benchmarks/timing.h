#pragma once

#include "core/image/image.h"
#include "core/io/image_file.h"
#include "core/support/error.h"
#include "core/support/stopwatch.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>

namespace patchlab::benchmarks {

[[nodiscard]] inline std::filesystem::path dataFolder() {
    const char* folder = std::getenv("PATCHLAB_DATA");
    if (folder == nullptr) {
        throw Error("set PATCHLAB_DATA to the folder of test images");
    }
    return folder;
}

[[nodiscard]] inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

[[nodiscard]] inline double secondsOf(const std::function<void()>& work) {
    const Stopwatch stopwatch;
    work();
    return stopwatch.seconds();
}

/// The median seconds of each piece of work. They take turns, so that a busy spell of the machine slows all alike.
[[nodiscard]] inline std::vector<double> medianSeconds(int rounds, const std::vector<std::function<void()>>& works) {
    std::vector<std::vector<double>> seconds(works.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < works.size(); ++i) {
            seconds[i].push_back(secondsOf(works[i]));
        }
    }
    std::vector<double> medians(works.size());
    std::ranges::transform(seconds, medians.begin(), median);
    return medians;
}

/// A large picture with the detail of real photographs: the landscape images of a Berkeley set, side by side.
[[nodiscard]] inline Image collage(int width, int height, bool colour) {
    std::vector<std::filesystem::path> paths(
        std::filesystem::directory_iterator(dataFolder() / (colour ? "cbsd68" : "bsd68")), {});
    std::ranges::sort(paths);
    std::vector<Image> photos;
    for (const std::filesystem::path& path : paths) {
        if (Image photo = readImage(path); photo.width() > photo.height()) {
            photos.push_back(std::move(photo));
        }
    }
    const Image& first = photos.front();
    Image result(width, height, first.channels(), first.info());
    const int across = width / first.width() + 1;
    for (int channel = 0; channel < result.channels(); ++channel) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const Image& photo = photos[(y / first.height() * across + x / first.width()) % photos.size()];
                result.at(x, y, channel) = photo.at(x % first.width(), y % first.height(), channel);
            }
        }
    }
    return result;
}

} // namespace patchlab::benchmarks
