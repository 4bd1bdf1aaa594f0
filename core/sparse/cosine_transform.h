#pragma once

#include <opencv2/core.hpp>

#include <complex>
#include <span>

namespace patchlab {

/// The coefficients in `cosineBasis`, in n·log n steps for any length n (Bluestein 1968). For one thread.
class CosineTransform {
public:
    explicit CosineTransform(int length);

    [[nodiscard]] std::vector<double> operator()(std::span<const float> signal);

private:
    std::vector<std::complex<double>> before_;
    std::vector<std::complex<double>> after_;
    cv::Mat2d chirp_; ///< Its spectrum.
    cv::Mat2d work_;
};

} // namespace patchlab
