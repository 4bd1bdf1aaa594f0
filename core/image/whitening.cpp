#include "core/image/whitening.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

cv::Mat1f whiteningKernel() {
    constexpr int side = 33; // Twice the largest patch, so that every wave that fits in one is weighed rightly.
    constexpr double cutoff = 0.4;
    cv::Mat2d spectrum(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const double across = std::remainder(x, side) / side;
            const double down = std::remainder(y, side) / side;
            const double frequency = std::hypot(across, down);
            const double phase = -std::numbers::pi * (side - 1) * (across + down); // Moves the peak to the middle.
            spectrum(y, x) =
                frequency * std::exp(-std::pow(frequency / cutoff, 4)) * cv::Vec2d(std::cos(phase), std::sin(phase));
        }
    }
    cv::Mat1d kernel;
    cv::idft(spectrum, kernel, cv::DFT_SCALE | cv::DFT_REAL_OUTPUT);
    return kernel;
}

} // namespace

Image whitened(const Image& image, const Progress& progress) {
    const cv::Mat1f kernel = whiteningKernel();
    Image result(image.width(), image.height(), image.pictureChannels());
    result.info().rgb = image.info().rgb;
    for (int channel = 0; channel < result.channels(); ++channel) {
        progress.throwIfStopped();
        const Grid plane = finitePlane(image, channel, image.bounds());
        // The transform's rounding would give a flat picture a texture, unless that is all zeros.
        cv::filter2D(asMat(plane) - *plane.row(0), asMat(result, channel), CV_32F, kernel, {-1, -1}, 0,
                     cv::BORDER_REFLECT);
        asMat(result, channel).setTo(NAN, gapsOf(image, channel, image.bounds()));
    }
    return result;
}

} // namespace patchlab
