#pragma once

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <initializer_list>

namespace patchlab::calibration {

/// The random choices of one simulation.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}

    bool chance(double probability) { return between(0, 1) < probability; }
    double between(double low, double high) { return random_.uniform(low, high); }
    /// Uniform in the logarithm.
    double scaleBetween(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
    int below(int count) { return random_.uniform(0, count); }
    int oneOf(std::initializer_list<int> choices) { return choices.begin()[below(static_cast<int>(choices.size()))]; }

    /// White Gaussian noise of unit variance.
    cv::Mat normal(cv::Size size, int channels) {
        cv::Mat field(size, CV_32FC(channels));
        random_.fill(field.reshape(1), cv::RNG::NORMAL, 0, 1);
        return field;
    }

    /// One row of a table whose rows have a `weight`.
    template <typename Table>
    const auto& rowOf(const Table& table) {
        double total = 0;
        for (const auto& row : table) {
            total += row.weight;
        }
        double left = between(0, total);
        return *std::find_if(table.begin(), table.end() - 1, [&](const auto& row) { return (left -= row.weight) < 0; });
    }

private:
    cv::RNG random_;
};

[[nodiscard]] inline cv::Mat blurred(const cv::Mat& picture, double sigma) {
    cv::Mat result;
    cv::GaussianBlur(picture, result, {}, sigma);
    return result;
}

[[nodiscard]] inline cv::Mat clipped(const cv::Mat& picture, double low = 0, double high = 255) {
    return cv::Mat(cv::min(cv::max(picture.reshape(1), low), high)).reshape(picture.channels());
}

/// As a file of 8 bits would hold it.
[[nodiscard]] inline cv::Mat inGreyLevels(const cv::Mat& picture) {
    cv::Mat rounded;
    picture.convertTo(rounded, CV_8U);
    rounded.convertTo(rounded, CV_32F);
    return rounded;
}

[[nodiscard]] inline cv::Mat raised(const cv::Mat& picture, double power) {
    cv::Mat result;
    cv::pow(clipped(picture, 1e-9, 1e9), power, result);
    return result;
}

[[nodiscard]] inline cv::Mat unitVariance(const cv::Mat& field) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(field.reshape(1), mean, deviation);
    return (field - cv::Scalar::all(mean[0])) / (deviation[0] + 1e-9);
}

/// A grey plane, copied into each of `channels`.
[[nodiscard]] inline cv::Mat repeated(const cv::Mat& plane, int channels) {
    cv::Mat result;
    cv::merge(std::vector(channels, plane), result);
    return result;
}

[[nodiscard]] inline cv::Mat greyOf(const cv::Mat& picture) {
    cv::Mat grey = picture;
    if (picture.channels() == 3) {
        cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
    }
    return grey;
}

} // namespace patchlab::calibration
