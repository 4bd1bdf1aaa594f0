#pragma once

#include "core/blur/psf.h"
#include "core/image/stack_axes.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// A view of one channel, with its slices below each other.
[[nodiscard]] cv::Mat1f asMat(const Psf& psf, int channel = 0);

/// `covariance` is in square pixels, with x first.
[[nodiscard]] Psf gaussianPsf(const cv::Matx22d& covariance);

/// By the scalar integral of Debye. It is no larger than a volume of this size needs, and flat for a single slice.
[[nodiscard]] Psf widefieldPsf(const Optics& optics, const Voxel& voxel, cv::Size picture, int slices);

/// In the directions in which a picture with this EXIF orientation is stored.
[[nodiscard]] Psf asStored(const Psf& psf, int orientation);

} // namespace patchlab
