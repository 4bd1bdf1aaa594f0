#pragma once

#include "core/image/planes.h"
#include "core/support/random.h"

#include <numbers>

namespace patchlab::fixtures {

/// Gaussian spots of one shape on a flat ground, one near the middle of each cell of a grid.
struct SpotField {
    static constexpr int cell = 40;
    static constexpr float ground = 100;

    /// A matched filter finds each at `snr` deviations of white noise of `sigma`. Negative makes them dark.
    SpotField(int cells, double snr, double sigma, double width, double length = 0)
        : clean(cells * cell, cells * cell), apertures(cells * cell, cells * cell, 0.0F) {
        length = std::max(length, width);
        const double height = snr * sigma / std::sqrt(std::numbers::pi * width * length);
        for (int index = 0; index < cells * cells; ++index) {
            Random random(0, Stream::Signals, index);
            const cv::Point corner(index % cells * cell, index / cells * cell);
            const double shift = 6 * random.uniform() - 3;
            const cv::Point2d middle =
                places.emplace_back(corner.x + cell / 2.0 + shift, corner.y + cell / 2.0 + 6 * random.uniform() - 3);
            const double angle = std::numbers::pi * random.uniform();
            const cv::Point2d along(std::cos(angle), std::sin(angle));
            for (int pixel = 0; pixel < cell * cell; ++pixel) {
                const cv::Point at = corner + cv::Point(pixel % cell, pixel / cell);
                const cv::Point2d offset = cv::Point2d(at) - middle;
                const double radius = std::hypot(offset.dot(along) / length, offset.cross(along) / width);
                clean.at(at.x, at.y) = ground + static_cast<float>(height * std::exp(-radius * radius / 2));
                apertures(at) = radius < 3 ? 1 : 0;
            }
        }
    }

    /// Above the ground, within three deviations of the spots.
    [[nodiscard]] double fluxIn(const Image& image, int channel = 0) const {
        return apertures.dot(asMat(image, channel) - ground);
    }

    Image clean;
    cv::Mat1f apertures;
    std::vector<cv::Point2d> places;
};

} // namespace patchlab::fixtures
