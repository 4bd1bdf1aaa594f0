#include "core/sparse/cosine_transform.h"

namespace patchlab {

// The angle π(2j + 1)k/2n is π(j² + k² + k − (k − j)²)/2n, which makes the sum over j a convolution.
CosineTransform::CosineTransform(int length) : chirp_(cv::Mat2d::zeros(1, cv::getOptimalDFTSize(2 * length))) {
    const auto turn = [&](std::int64_t steps) {
        return std::polar(1.0, CV_PI * static_cast<double>(steps % (std::int64_t{4} * length)) / (2 * length));
    };
    for (int j = 0; j < length; ++j) {
        const std::int64_t square = std::int64_t{j} * j;
        before_.push_back(turn(square));
        after_.push_back(turn(square + j) * std::sqrt((j == 0 ? 1.0 : 2.0) / length));
        chirp_(j) = chirp_((chirp_.cols - j) % chirp_.cols) = {before_.back().real(), -before_.back().imag()};
    }
    cv::dft(chirp_, chirp_);
}

std::vector<double> CosineTransform::operator()(std::span<const float> signal) {
    const auto length = static_cast<int>(signal.size());
    work_ = cv::Mat2d::zeros(chirp_.size());
    for (int j = 0; j < length; ++j) {
        work_(j) = {signal[j] * before_[j].real(), signal[j] * before_[j].imag()};
    }
    cv::dft(work_, work_);
    cv::mulSpectrums(work_, chirp_, work_, 0);
    cv::idft(work_, work_, cv::DFT_SCALE);
    std::vector<double> coefficients(length);
    for (int k = 0; k < length; ++k) {
        coefficients[k] = work_(k)[0] * after_[k].real() - work_(k)[1] * after_[k].imag();
    }
    return coefficients;
}

} // namespace patchlab
