#pragma once

#include "core/blur/convolution.h"

namespace patchlab {

/// Light beyond the top of the range. How bright it was is hardly known, and a linear step that tried to explain it
/// would ring. So it is found apart, and the pixels that it lights are given little say.
struct Lamps {
    cv::Mat1f light; ///< Above the top.
    cv::Mat1f glare; ///< That light, blurred.
    cv::Mat1f trust; ///< From 0 to 1: the weight that is left to each pixel.
};

/// By a few steps of Richardson and Lucy, in which a clipped pixel only says "at least" (after Whyte et al. 2014).
/// `pilot` is the denoised picture, and `sigmas` its noise. Empty if no light falls mostly on clipped pixels.
[[nodiscard]] std::optional<Lamps> lampsIn(const Stack& pilot, const cv::Mat1f& clipped, float top, float black,
                                           const cv::Mat1f& sigmas, const Convolution& blur, const Progress& progress);

/// Where it is not trusted, the picture becomes a mean of what is nearby and trusted.
[[nodiscard]] Stack withoutGlare(const Stack& pilot, const cv::Mat1f& trust);

} // namespace patchlab
