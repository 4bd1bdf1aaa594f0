#include "core/blur/add_blur.h"

#include "core/blur/kernels.h"
#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/support/validation.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {

Image addBlur(Image image, double width) {
    if (width == 0) {
        return image;
    }
    requireInRange("the blur", width, narrowestGaussian, widestGaussian, "pixels, or 0");
    const int side = gaussianPsf(cv::Matx22d::eye() * width * width).width();
    parallelFor(image.pictureChannels(), {}, [&](int channel) {
        cv::Mat1f blurred;
        cv::GaussianBlur(asMat(finitePlane(image, channel, image.bounds())), blurred, {side, side}, width);
        blurred.copyTo(asMat(image, channel), ~gapsOf(image, channel, image.bounds()));
    });
    image.info().sampleType = SampleType::Float;
    return image;
}

} // namespace patchlab
