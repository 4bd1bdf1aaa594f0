#pragma once

#include "core/blur/psf.h"
#include "core/blur/stack.h"

namespace patchlab {

/// The real and the imaginary parts.
using ComplexMatrix = std::array<cv::Mat1f, 2>;

/// A blur on a periodic domain, by the Fourier transform. Stacks are given as their matrices.
class Convolution {
public:
    /// `psf` has one channel. The domain is at least as large, and its sides have no prime factor above 5.
    Convolution(const Psf& psf, cv::Size size, int depth);

    [[nodiscard]] cv::Mat1f blurred(const cv::Mat1f& scene) const;
    /// The adjoint: each place gathers from where its light goes.
    [[nodiscard]] cv::Mat1f gathered(const cv::Mat1f& picture) const;
    /// Fills `scene` with the x that minimises ‖Ax − picture‖² + weight·‖x − prior‖², and `reblurred` with Ax.
    void fit(const cv::Mat1f& picture, const cv::Mat1f& prior, float weight, const cv::Mat1f& scene,
             const cv::Mat1f& reblurred) const;

private:
    void transform(const ComplexMatrix& waves) const;
    /// In place. `change` gets each row of the spectrum, and the factor that the way back needs.
    void changeSpectrum(const ComplexMatrix& values, const std::function<void(int row, float scale)>& change) const;
    [[nodiscard]] cv::Mat1f filtered(const cv::Mat1f& values, bool adjoint) const;

    cv::Size size_;
    int depth_;
    ComplexMatrix transfer_;
};

} // namespace patchlab
