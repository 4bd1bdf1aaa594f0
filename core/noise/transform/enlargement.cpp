#include "core/noise/transform/enlargement.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/bayer.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

cv::Mat1f meansOfCells(const cv::Mat1f& plane) {
    cv::Mat1f means;
    cv::copyMakeBorder(plane, means, 0, plane.rows % 2, 0, plane.cols % 2, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    cv::resize(means, means, means.size() / 2, 0, 0, cv::INTER_AREA);
    return means;
}

/// A second round makes up for what the means have blurred.
cv::Mat1f enlargedAs(Enlargement kind, const cv::Mat1f& means) {
    const int method = kind == Enlargement::Repeated ? cv::INTER_NEAREST : cv::INTER_CUBIC;
    cv::Mat1f plane;
    cv::resize(means, plane, means.size() * 2, 0, 0, method);
    cv::resize(cv::Mat1f(2 * means - meansOfCells(plane)), plane, plane.size(), 0, 0, method);
    return plane;
}

/// The mean square of what the means do not hold, away from the edge.
double lostBy(Enlargement kind, const cv::Mat1f& plane) {
    const cv::Rect inner(enlargingReach, enlargingReach, plane.cols - 2 * enlargingReach,
                         plane.rows - 2 * enlargingReach);
    return cv::norm(plane(inner), enlargedAs(kind, meansOfCells(plane))(inner), cv::NORM_L2SQR) / inner.area();
}

} // namespace

Enlargement enlargementOf(const Image& image) {
    constexpr int side = 64;
    constexpr int across = 3;
    constexpr int mostChannels = 4;
    // A JPEG's blocks lie at full size, and a spectrum's bands help each other there.
    if (std::min(image.width(), image.height()) < side || image.channels() > mostChannels ||
        !image.info().quantisation.empty()) {
        return Enlargement::None;
    }
    const double rounding = isFloatingPoint(image.info().sampleType) ? 0 : 1.0 / 12;
    const int windows = across * across * image.pictureChannels();
    int heard = 0;
    bool repeated = true;
    double shares = 0;
    for (int i = 0; i < windows; ++i) {
        const auto [channel, place] = std::div(i, across * across);
        const auto startOf = [](int index, int size) { return index * (size - side) / (across - 1) / 2 * 2; };
        const Region window{startOf(place % across, image.width()), startOf(place / across, image.height()), side,
                            side};
        if (mayHaveGaps(image, channel, window) && cv::countNonZero(gapsOf(image, channel, window)) > 0) {
            continue;
        }
        const cv::Mat1f plane = asMat(image, channel)(asRect(window));
        // What the next octave holds. Beside it, the finest has a share of 4 in white noise and of 0.5 in a photograph.
        // Enlarging fourfold empties that one too, and leaves in both only its errors on the third.
        constexpr double thirdShare = 0.1;
        const cv::Mat1f half = meansOfCells(plane);
        const double next =
            std::max(lostBy(Enlargement::Smooth, half), thirdShare * lostBy(Enlargement::Smooth, meansOfCells(half)));
        if (next > 2 * rounding) {
            repeated = repeated && lostBy(Enlargement::Repeated, plane) == 0;
            shares += (lostBy(Enlargement::Smooth, plane) - rounding) / next;
            ++heard;
        }
        constexpr double nextToNothing = 0.06;
        if (!repeated && shares > nextToNothing * windows) {
            return Enlargement::None;
        }
    }
    return 2 * heard < windows ? Enlargement::None : repeated ? Enlargement::Repeated : Enlargement::Smooth;
}

Image reduced(const Image& image) {
    const Region cells = cellsOf(image.bounds());
    const ImageInfo& info = image.info();
    Image means(cells.width, cells.height, image.pictureChannels(),
                {.sampleType = info.sampleType, .peak = info.peak, .offset = info.offset});
    means.info().rgb = info.rgb;
    for (int channel = 0; channel < means.channels(); ++channel) {
        cv::Mat1f plane = asMat(image, channel).clone();
        meansOfCells(plane.setTo(NAN, gapsOf(image, channel, image.bounds()))).copyTo(asMat(means, channel));
    }
    return means;
}

void addEnlargedChange(Enlargement kind, const Image& before, const Image& after, const Region& cells,
                       const Region& region, Image& output) {
    for (int channel = 0; channel < after.channels(); ++channel) {
        cv::Mat1f change = asMat(after, channel) - asMat(before, channel)(asRect(cells));
        cv::patchNaNs(change);
        const cv::Mat1f plane = asMat(output, channel);
        cv::add(plane, enlargedAs(kind, change)(asRect(region) - 2 * asRect(cells).tl()), plane,
                ~gapsOf(output, channel, output.bounds()));
    }
}

} // namespace patchlab
