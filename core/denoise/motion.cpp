#include "core/denoise/motion.h"

#include "core/image/planes.h"

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

#include <numeric>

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

/// One Gauss-Newton step on the squared difference in a window around each pixel. The flow changes no faster than the
/// window, so it is solved for in cells.
void refineFlow(const cv::Mat1f& frame, const cv::Mat1f& other, const FlowFit& fit, cv::Mat2f& flow) {
    const auto [window, damping, tolerance] = fit;
    const int side = static_cast<int>(std::lround(window / 2));
    const cv::Size cells((frame.cols + side - 1) / side, (frame.rows + side - 1) / side);
    cv::Mat1f warped;
    cv::remap(other, warped, sourcesOf(flow, frame.size()), {}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, NAN);
    cv::Mat_<cv::Vec<float, 7>> sums(cells, cv::Vec<float, 7>());
    cv::Mat1f votes(7, frame.cols, 0.0F);
    for (int y = 0; y < frame.rows; ++y) {
        const auto row = [&](const cv::Mat1f& plane, int down, int right) {
            return Eigen::ArrayXf::Map(plane[std::clamp(y + down, 0, frame.rows - 1)] + 1 + right,
                                       std::max(0, frame.cols - 2));
        };
        const auto vote = [&](int index) { return Eigen::ArrayXf::Map(votes[index] + 1, std::max(0, frame.cols - 2)); };
        const Eigen::Array2Xf::ConstMapType moved(flow[y][0].val, 2, frame.cols);
        const auto inner = Eigen::seqN(1, std::max(0, frame.cols - 2));
        const Eigen::ArrayXf change = row(frame, 0, 0) - row(warped, 0, 0);
        Eigen::ArrayXf dx = (row(frame, 0, 1) - row(frame, 0, -1) + row(warped, 0, 1) - row(warped, 0, -1)) / 4;
        Eigen::ArrayXf dy = (row(frame, 1, 0) - row(frame, -1, 0) + row(warped, 1, 0) - row(warped, -1, 0)) / 4;
        // Each pixel votes for a whole displacement, so that the window also smooths the flow.
        Eigen::ArrayXf aim = change + dx * moved(0, inner).transpose() + dy * moved(1, inner).transpose();
        Eigen::ArrayXf trust = 1 / (1 + (change / tolerance).square());
        for (Eigen::Index x = 0; x < aim.size(); ++x) {
            if (std::isnan(aim[x])) {
                aim[x] = dx[x] = dy[x] = trust[x] = 0;
            }
        }
        vote(0) += trust * dx * dx;
        vote(1) += trust * dx * dy;
        vote(2) += trust * dy * dy;
        vote(3) += trust * dx * aim;
        vote(4) += trust * dy * aim;
        Eigen::ArrayXf::Map(votes[5], frame.cols) += moved.row(0);
        Eigen::ArrayXf::Map(votes[6], frame.cols) += moved.row(1);
        if ((y + 1) % side == 0 || y + 1 == frame.rows) {
            for (int cell = 0; cell < cells.width; ++cell) {
                const int width = std::min(side, frame.cols - cell * side);
                for (int index = 0; index < votes.rows; ++index) {
                    sums(y / side, cell)[index] =
                        std::accumulate(&votes(index, cell * side), &votes(index, cell * side) + width, 0.0F) /
                        static_cast<float>(width * (y % side + 1));
                }
            }
            votes = 0;
        }
    }
    cv::GaussianBlur(sums, sums, {}, window / side);
    cv::Mat2f solved(cells);
    std::transform(sums.begin(), sums.end(), solved.begin(), [&, least = damping](const cv::Vec<double, 7>& sum) {
        const cv::Vec2d old(sum[5], sum[6]);
        const cv::Vec2d aim = cv::Vec2d(sum[3], sum[4]) + least * old;
        const cv::Vec2d step = cv::Matx22d(sum[2] + least, -sum[1], -sum[1], sum[0] + least) * aim /
                                   ((sum[0] + least) * (sum[2] + least) - sum[1] * sum[1]) -
                               old;
        return cv::Vec2f(old + step / std::max(1.0, cv::norm(step) / 2)); // The gradient holds no further.
    });
    cv::resize(solved, solved, cells * side);
    flow = solved(cv::Rect({}, frame.size()));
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
    return {size, cv::Vec2f(medianOf(parts[0]), medianOf(parts[1])) *
                      std::exp2(std::round(std::log2(1.0 * size.width / flow.cols)))};
}

float medianOf(const cv::Mat1f& plane) {
    const int step = plane.total() > 10'000 ? 3 : 1;
    std::vector<float> values;
    for (int y = 0; y < plane.rows; y += step) {
        for (int x = 0; x < plane.cols; x += step) {
            values.push_back(plane(y, x));
        }
    }
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
}

cv::Mat1f widelyBlurred(const cv::Mat1f& values, double deviation) {
    const int factor = std::max(1, static_cast<int>(deviation / 2));
    const auto blur = [width = deviation / factor](const cv::Mat1f& plane) {
        return convolved(toGrid(plane), gaussianFilter(width, cvCeil(3 * width)));
    };
    if (factor == 1) {
        return asMat(blur(values)).clone();
    }
    cv::Mat1f blurred;
    // OpenCV averages over areas quickly only for whole factors.
    cv::copyMakeBorder(values, blurred, 0, (factor - values.rows % factor) % factor, 0,
                       (factor - values.cols % factor) % factor, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    const cv::Size padded = blurred.size();
    cv::resize(blurred, blurred, padded / factor, 0, 0, cv::INTER_AREA);
    cv::resize(asMat(blur(blurred)), blurred, padded);
    return blurred(cv::Rect({}, values.size()));
}

Grid resampled(const Grid& plane, const cv::Mat2f& sources) {
    Grid result(sources.rows, sources.cols);
    for (int y = 0; y < sources.rows; ++y) {
        filterKernels().resample(plane, lanczos(), sources[y][0].val, sources.cols, result.row(y));
    }
    return result;
}

cv::Mat2f sourcesOf(const cv::Mat2f& flow, cv::Size size) {
    cv::Mat2f sources = flow.size() == size ? flow.clone() : resizedFlow(flow, size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            sources(y, x) += cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
        }
    }
    cv::patchNaNs(sources, -1); // A failed fit points outside, since resampling indexes by these.
    return sources;
}

} // namespace patchlab
