#include "core/noise/noise_map.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab {
namespace {

/// Where the map has no data, neither has its picture, and any level will do.
std::vector<float> deviationsIn(const Image& picture) {
    if (picture.pictureChannels() != 1 && (!picture.info().rgb || hasColour(picture))) {
        throw InvalidOption(fmt::format("a noise map must have one channel, not {}", picture.pictureChannels()));
    }
    const cv::Mat1f values = cv::Mat1f(asMat(finitePlane(picture, 0, picture.bounds())) + picture.info().offset);
    return {values.begin(), values.end()};
}

} // namespace

NoiseMap::NoiseMap(int columns, int rows, std::vector<float> values)
    : columns_(columns), rows_(rows), values_(std::make_shared<const std::vector<float>>(std::move(values))) {
    if (columns < 1 || rows < 1 || std::ssize(*values_) != std::int64_t{columns} * rows) {
        throw InvalidOption(fmt::format("a noise map of {}×{} cannot have {} values", columns, rows, values_->size()));
    }
    if (!std::ranges::all_of(*values_, [](float value) { return value >= 0 && value <= largestMeasurement; })) {
        throw InvalidOption("a noise map holds deviations, which must be finite and not negative");
    }
}

NoiseMap::NoiseMap(const Image& picture) : NoiseMap(picture.width(), picture.height(), deviationsIn(picture)) {}

float NoiseMap::at(int x, int y, const Region& picture) const {
    if (empty()) {
        return 1;
    }
    const double across = std::clamp((x + 0.5) * columns_ / picture.width - 0.5, 0.0, columns_ - 1.0);
    const double down = std::clamp((y + 0.5) * rows_ / picture.height - 0.5, 0.0, rows_ - 1.0);
    const auto left = static_cast<int>(across);
    const auto top = static_cast<int>(down);
    const auto inRow = [&](std::size_t row) {
        const float* cells = &(*values_)[row * columns_];
        return cells[left] + (across - left) * (cells[std::min(left + 1, columns_ - 1)] - cells[left]);
    };
    return static_cast<float>(inRow(top) + (down - top) * (inRow(std::min(top + 1, rows_ - 1)) - inRow(top)));
}

bool NoiseMap::operator==(const NoiseMap& other) const {
    return values_ == other.values_ || (columns_ == other.columns_ && std::ranges::equal(values(), other.values()));
}

} // namespace patchlab
