#pragma once

#include "core/blur/psf.h"
#include "core/blur/stack.h"

namespace patchlab {

/// A blur on a periodic domain, by the Fourier transform. Stacks are given as their matrices.
class Convolution {
public:
    /// `psf` has one channel. The domain is at least as large, and of an even width.
    Convolution(const Psf& psf, cv::Size size, int depth);

    [[nodiscard]] cv::Mat1f blurred(const cv::Mat1f& scene) const;
    /// The adjoint: each place gathers from where its light goes.
    [[nodiscard]] cv::Mat1f gathered(const cv::Mat1f& picture) const;
    /// The x that minimises ‖Ax − picture‖² + weight·‖x − prior‖², and Ax.
    [[nodiscard]] std::array<cv::Mat1f, 2> fitted(const cv::Mat1f& picture, const cv::Mat1f& prior, float weight) const;

private:
    /// Half of the spectrum, in an order that only `inverse` needs to know.
    [[nodiscard]] cv::Mat2f forward(const cv::Mat1f& values) const;
    [[nodiscard]] cv::Mat1f inverse(cv::Mat2f waves) const;
    [[nodiscard]] cv::Mat1f filtered(const cv::Mat1f& values, bool adjoint) const;

    cv::Size size_;
    int depth_;
    cv::Mat2f transfer_;
};

} // namespace patchlab
