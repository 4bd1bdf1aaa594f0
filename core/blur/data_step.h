#pragma once

#include "core/blur/convolution.h"
#include "core/blur/deconvolution.h"

namespace patchlab {

/// Minimises ‖W(Ax − y)‖² + μ‖x − prior‖² over scenes above a floor, where a clipped pixel only says "at least". The
/// method of multipliers splits that into the periodic problem and terms of one pixel each (after Almeida and
/// Figueiredo 2013). It carries on from call to call, so a few rounds are enough.
class DataStep {
public:
    /// The plane covers the periodic domain. Lamps are taken out of it here, and come back in `finish`.
    DataStep(BlurredPlane plane, cv::Mat1f sigmas, const Progress& progress);

    /// The pilot at first.
    [[nodiscard]] const cv::Mat1f& scene() const { return scene_; }
    [[nodiscard]] const cv::Mat1f& floor() const { return floor_; }

    void approach(const cv::Mat1f& prior, float weight, int rounds, const Progress& progress);

    [[nodiscard]] Deconvolved finish(const cv::Mat1f& scene) const;

private:
    BlurredPlane plane_;
    cv::Mat1f sigmas_;
    Convolution blur_;
    cv::Mat1f lamps_;
    cv::Mat1f floor_;
    cv::Mat1f scene_;
    cv::Mat1f reblurred_;
    /// What the periodic problem was last given for Ax and for x. Their distances from those are the multipliers.
    cv::Mat1f picture_;
    cv::Mat1f guess_;
    float weight_ = 0;
};

} // namespace patchlab
