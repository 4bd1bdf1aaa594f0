#include "core/blur/psf.h"

#include "core/blur/stack.h"
#include "core/image/orientation.h"
#include "core/noise/evidence/blocks.h"
#include "core/support/error.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

Stack uprightChannel(std::span<const Image> slices, int channel) {
    const Orientation turn = orientationOf(slices.front().info().orientation);
    const cv::Size size = asRect(turn.uprightBounds(slices.front())).size();
    Stack stack{cv::Mat1f(size.height * static_cast<int>(slices.size()), size.width), static_cast<int>(slices.size())};
    for (int row = 0; row < stack.values.rows; ++row) {
        const Image& slice = slices[row / size.height];
        if (slice.bounds() != slices.front().bounds() || slice.channels() != slices.front().channels()) {
            throw Error("the blur's slices differ in size");
        }
        for (int x = 0; x < size.width; ++x) {
            stack.values(row, x) = slice.plane(channel)[turn.storedIndex(x, row % size.height, slice)] +
                                   static_cast<float>(slice.info().offset);
        }
    }
    if (!cv::checkRange(stack.values)) {
        throw Error("the blur has values that are not finite");
    }
    return stack;
}

Stack smoothed(const Stack& stack) {
    return stack.eachSlice([](int, cv::Mat1f& slice) { cv::blur(slice, slice, {3, 3}); });
}

/// From the second differences along the top and bottom rows, where the point has the least light.
float noiseAtRim(const Stack& stack) {
    std::vector<float> bends{0};
    for (int rim = 0; rim < 2 * stack.depth; ++rim) {
        const float* row = stack.slice(rim / 2)[rim % 2 * (stack.size().height - 1)];
        for (int x = 1; x + 1 < stack.values.cols; ++x) {
            bends.push_back(std::abs(row[x - 1] - 2 * row[x] + row[x + 1]));
        }
    }
    constexpr float medianBend = 1.652F; // Of white noise with a deviation of 1.
    return quantile(bends, 0.5) / medianBend;
}

/// Without the offset, and with zeros where there is only noise. A frame that the light fills has no offset.
Stack lightIn(const Stack& stack) {
    constexpr std::size_t plateau = 200; // So many level pixels are a ground, and so are two in five.
    const float noise = noiseAtRim(stack);
    const Stack smooth = noise > 0 ? smoothed(stack) : stack;
    const float dark = quantile(std::vector(smooth.values.begin(), smooth.values.end()), 0.05);
    std::vector<float> ground;
    for (int i = 0; i < static_cast<int>(stack.values.total()); ++i) {
        if (smooth.values(i) <= dark + 2 * noise) {
            ground.push_back(stack.values(i));
        }
    }
    const bool even = noise == 0 && ground.size() == stack.values.total();
    if (even || (ground.size() < plateau && 5 * ground.size() < 2 * stack.values.total())) {
        return {cv::max(stack.values, 0), stack.depth};
    }
    const float offset = quantile(ground, 0.5);
    // A mean of nine has a third of the noise. Areas above three of its deviations count if they reach six.
    return stack.eachSlice([&](int z, cv::Mat1f& slice) {
        cv::Mat1i areas;
        std::vector<bool> plain(cv::connectedComponents(smooth.slice(z) > offset + noise, areas));
        for (int i = 0; i < static_cast<int>(areas.total()); ++i) {
            plain[areas(i)] = plain[areas(i)] || smooth.slice(z)(i) > offset + 2 * noise;
        }
        std::ranges::transform(slice, areas, slice.begin(), [&](float value, int area) {
            return area > 0 && plain[area] ? std::max(0.0F, value - offset) : 0;
        });
    });
}

/// The middle of the peak, if the light lies compactly and symmetrically around it.
std::optional<cv::Point2d> middleOfSpot(const cv::Mat1f& light, cv::Point brightest) {
    constexpr double symmetric = 0.8; // The share of the light that a half turn leaves in place.
    constexpr double compact = 0.5;   // Up to here, one axis of the light is less than twice the other.
    const cv::Moments peak = cv::moments(cv::max(light - cv::norm(light, cv::NORM_INF) / 3, 0));
    const cv::Point2d middle(peak.m10 / peak.m00, peak.m01 / peak.m00);
    cv::Mat1f turned;
    cv::warpAffine(light, turned, cv::Matx23d(-1, 0, 2 * middle.x, 0, -1, 2 * middle.y), light.size());
    const cv::Moments all = cv::moments(light);
    const bool spot = cv::sum(cv::min(light, turned))[0] > symmetric * all.m00 &&
                      std::hypot(all.mu20 - all.mu02, 2 * all.mu11) <= compact * (all.mu20 + all.mu02);
    // A peak of few pixels cannot be moved by less than one without being changed.
    constexpr int resolved = 7;
    const bool smooth = cv::countNonZero(light > light(brightest) / 3) >= resolved;
    return spot ? std::optional(smooth ? middle : cv::Point2d(brightest)) : std::nullopt;
}

/// The least radius that leaves next to none of the light outside, given its sum at each place along an axis.
int radiusAround(const cv::Mat1f& sums, int middle) {
    constexpr double negligible = 5e-4;
    const auto size = static_cast<int>(sums.total());
    const auto at = [&](int place) { return place >= 0 && place < size ? sums(place) : 0; };
    int radius = std::max(middle, size - 1 - middle);
    for (double spare = negligible * cv::sum(sums)[0]; radius > 0; --radius) {
        spare -= at(middle - radius) + at(middle + radius);
        if (spare < 0) {
            break;
        }
    }
    return radius;
}

cv::Mat1f summedAlong(const cv::Mat1f& values, int axis) {
    cv::Mat1f sums;
    cv::reduce(values, sums, axis, cv::REDUCE_SUM);
    return sums;
}

} // namespace

Psf::Psf(std::span<const Image> slices) {
    if (slices.empty() || slices.front().pixelCount() == 0) {
        throw Error("the blur is empty");
    }
    const int channels = slices.front().info().rgb && !hasColour(slices.front()) ? 1 : slices.front().pictureChannels();
    std::vector<Stack> lights(channels);
    Stack all;
    for (int channel = 0; channel < channels; ++channel) {
        const Stack& light = lights[channel] = lightIn(uprightChannel(slices, channel));
        const double sum = cv::sum(light.values)[0];
        if (!(sum > 0)) {
            throw Error("the blur is empty: no point stands out in it");
        }
        all = {channel == 0 ? cv::Mat1f(light.values / sum) : cv::Mat1f(all.values + light.values / sum), light.depth};
    }
    const cv::Size size = all.size();
    cv::Point brightest;
    cv::minMaxLoc(all.values, nullptr, nullptr, nullptr, &brightest);
    const int focus = brightest.y / size.height;
    brightest.y %= size.height;
    // One whose brightest pixel is the middle has been centred by its maker.
    const std::optional<cv::Point2d> spot = brightest == cv::Point(size.width / 2, size.height / 2)
                                                ? std::nullopt
                                                : middleOfSpot(all.slice(focus), brightest);
    const cv::Point2d middle = spot.value_or(cv::Point(size.width / 2, size.height / 2));

    const cv::Mat1f rows = summedAlong(all.values, 1).reshape(1, all.depth);
    const auto limited = [&](const cv::Mat1f& sums, int at) {
        // Around a spot, what one side of the frame lacks would be missing from the other.
        const int framed = spot ? std::max(1, std::min(at, static_cast<int>(sums.total()) - 1 - at)) : INT_MAX;
        return std::min({radiusAround(sums, at), framed, largestSide / 2});
    };
    const cv::Point3i radius(limited(summedAlong(all.values, 0), cvRound(middle.x)),
                             limited(summedAlong(rows, 0), cvRound(middle.y)), limited(summedAlong(rows, 1), focus));
    const cv::Size kept(2 * radius.x + 1, 2 * radius.y + 1);
    const cv::Matx23d shift(1, 0, radius.x - middle.x, 0, 1, radius.y - middle.y);
    std::vector<float> values;
    for (const Stack& light : lights) {
        double share = 0;
        for (int z = focus - radius.z; z <= focus + radius.z; ++z) {
            cv::Mat1f part(kept, 0);
            if (z >= 0 && z < all.depth) {
                cv::warpAffine(light.slice(z).clone(), part, shift, kept, cv::INTER_LANCZOS4);
            }
            share += cv::sum(part)[0] / cv::sum(light.values)[0];
            std::ranges::transform(part, std::back_inserter(values), [](float value) { return std::max(0.0F, value); });
        }
        // A volume's haze has no end, and what is cut of it stays in the picture.
        if (constexpr double most = 0.9;
            all.depth == 1 && share < most && std::max(kept.width, kept.height) == largestSide) {
            throw Error(fmt::format("the blur spreads over more than {0}×{0} pixels, which is the limit", largestSide));
        }
    }
    *this = {kept.width, kept.height, 2 * radius.z + 1, channels, std::move(values)};
}

} // namespace patchlab
