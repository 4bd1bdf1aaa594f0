#include "core/denoise/motion.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

constexpr int stepsPerLevel = 3;

struct FlowFit {
    double window;   ///< The deviation of its Gaussian, in pixels.
    double damping;  ///< The squared gradient below which the flow stays as it is.
    float tolerance; ///< A difference far beyond this belongs to something that moves otherwise, and counts less.
};

std::vector<cv::Mat> motionPyramid(const cv::Mat1f& frame) {
    constexpr int smallestSide = 16;
    constexpr std::size_t mostLevels = 5;
    std::vector<cv::Mat> levels{frame};
    while (levels.size() < 2 ||
           (levels.size() < mostLevels && std::min(levels.back().rows, levels.back().cols) >= 2 * smallestSide)) {
        cv::Mat smaller;
        cv::pyrDown(levels.back(), smaller);
        levels.push_back(smaller);
    }
    return levels;
}

cv::Mat2f resizedFlow(const cv::Mat2f& flow, cv::Size size) {
    cv::Mat2f resized;
    cv::resize(flow, resized, size, 0, 0, size.width < flow.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
    return resized * std::exp2(std::round(std::log2(1.0 * size.width / flow.cols)));
}

/// One Gauss-Newton step on the squared difference in a window around each pixel.
void refineFlow(const cv::Mat1f& frame, const cv::Mat1f& other, const FlowFit& fit, cv::Mat2f& flow) {
    const auto [window, damping, tolerance] = fit;
    cv::Mat1f warped;
    cv::remap(other, warped, sourcesOf(flow, frame.size()), {}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, NAN);
    cv::Mat_<cv::Vec<float, 5>> sums(frame.size(), cv::Vec<float, 5>());
    for (int y = 1; y + 1 < frame.rows; ++y) {
        for (int x = 1; x + 1 < frame.cols; ++x) {
            const float dx = (frame(y, x + 1) - frame(y, x - 1) + warped(y, x + 1) - warped(y, x - 1)) / 4;
            const float dy = (frame(y + 1, x) - frame(y - 1, x) + warped(y + 1, x) - warped(y - 1, x)) / 4;
            // Each pixel votes for a whole displacement, so that the window also smooths the flow.
            const float aim = frame(y, x) - warped(y, x) + dx * flow(y, x)[0] + dy * flow(y, x)[1];
            if (const float misfit = (frame(y, x) - warped(y, x)) / tolerance; std::isfinite(aim)) {
                sums(y, x) = cv::Vec<float, 5>(dx * dx, dx * dy, dy * dy, dx * aim, dy * aim) / (1 + misfit * misfit);
            }
        }
    }
    sums = widelyBlurred(sums, window);
    flow = widelyBlurred(flow, window);
    for (int y = 0; y < frame.rows; ++y) {
        for (int x = 0; x < frame.cols; ++x) {
            const cv::Vec<double, 5> sum = sums(y, x);
            const cv::Matx22d normal(sum[0] + damping, sum[1], sum[1], sum[2] + damping);
            const cv::Vec2d old = flow(y, x);
            const cv::Vec2d step = normal.solve(cv::Vec2d(sum[3], sum[4]) + damping * old, cv::DECOMP_LU) - old;
            flow(y, x) = old + step / std::max(1.0, cv::norm(step) / 2); // The gradient holds no further.
        }
    }
}

} // namespace

MotionFinder::MotionFinder(const cv::Mat1f& frame) : levels_(motionPyramid(frame)) {}

cv::Mat2f MotionFinder::driftTo(const cv::Mat1f& other, cv::Mat2f flow) const {
    constexpr double slightBlur = 0.5; // More would lose the fine texture that only the drift can follow.
    const cv::Mat1f frame = levels_.front();
    const cv::Mat1f first = widelyBlurred(frame, slightBlur);
    const cv::Mat1f second = widelyBlurred(other, slightBlur);
    for (int step = 0; step < stepsPerLevel; ++step) {
        refineFlow(first, second, {.window = 64, .damping = 0.001, .tolerance = 1}, flow);
    }
    return flow;
}

cv::Mat2f MotionFinder::motionTo(const cv::Mat1f& other, const cv::Mat2f& guess) const {
    const std::vector<cv::Mat> others = motionPyramid(other);
    cv::Mat2f flow = guess.empty() ? cv::Mat2f::zeros(levels_[1].size()) : guess;
    for (std::size_t level = levels_.size() - 1; level > 0; --level) { // Full size would add little but noise.
        flow = resizedFlow(flow, levels_[level].size());
        for (int step = 0; step < stepsPerLevel; ++step) {
            refineFlow(levels_[level], others[level],
                       {.window = 3, .damping = 0.04 / std::exp2(level), .tolerance = 10}, flow);
        }
    }
    return flow;
}

cv::Mat2f commonest(const cv::Mat2f& flow, cv::Size size) {
    std::array<cv::Mat1f, 2> parts;
    cv::split(flow, parts.data());
    return resizedFlow(cv::Mat2f(flow.size(), cv::Vec2f(medianOf(parts[0]), medianOf(parts[1]))), size);
}

float medianOf(const cv::Mat1f& plane) {
    std::vector<float> values(plane.begin(), plane.end());
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
}

cv::Mat widelyBlurred(const cv::Mat& values, double deviation) {
    const int factor = std::max(1, static_cast<int>(deviation / 2));
    cv::Mat blurred;
    if (factor == 1) {
        cv::GaussianBlur(values, blurred, {}, deviation);
        return blurred;
    }
    // OpenCV averages over areas quickly only for whole factors.
    cv::copyMakeBorder(values, blurred, 0, (factor - values.rows % factor) % factor, 0,
                       (factor - values.cols % factor) % factor, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    const cv::Size padded = blurred.size();
    cv::resize(blurred, blurred, padded / factor, 0, 0, cv::INTER_AREA);
    cv::GaussianBlur(blurred, blurred, {}, deviation / factor);
    cv::resize(blurred, blurred, padded);
    return blurred(cv::Rect({}, values.size())).clone();
}

cv::Mat2f sourcesOf(const cv::Mat2f& flow, cv::Size size) {
    cv::Mat2f sources = resizedFlow(flow, size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            sources(y, x) += cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
        }
    }
    return sources;
}

} // namespace patchlab
