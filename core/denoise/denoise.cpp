#include "core/denoise/denoise.h"

#include "core/denoise/sparse_pass.h"
#include "core/denoise/training.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/sparse/block_coder.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

/// planes[i] becomes Σ_j mix(i, j)·planes[j], for the first three.
void mixPlanes(std::vector<Grid>& planes, const cv::Matx33f& mix) {
    for (int y = 0; y < planes[0].rows(); ++y) {
        for (int x = 0; x < planes[0].columns(); ++x) {
            const cv::Vec3f mixed = mix * cv::Vec3f(planes[0].row(y)[x], planes[1].row(y)[x], planes[2].row(y)[x]);
            for (int i = 0; i < 3; ++i) {
                planes[i].row(y)[x] = mixed[i];
            }
        }
    }
}

} // namespace

void validate(const DenoiseOptions& options) {
    requireValidSigma(options.sigma.value_or(0));
    requireInRange("strength", options.strength, 0, 10);
    if (options.dictionary) {
        requirePatchSize(*options.dictionary);
    }
}

DenoiseResult denoise(const Image& image, const DenoiseOptions& options, const Progress& progress) {
    validate(options);
    const NoiseModel noise = options.sigma ? NoiseModel{*options.sigma} : estimateNoise(image, progress.silent());
    DenoiseResult result{image, options.dictionary.value_or(denoisingDct()), noise.sigma, describe(noise), {}};
    const int patchSize = result.dictionary.patchSize();
    if (std::min(image.width(), image.height()) < patchSize) {
        result.notice = fmt::format("the image is smaller than one {0}×{0} patch and was left as it is", patchSize);
        return result;
    }
    const auto sigma = static_cast<float>(noise.sigma * options.strength);
    if (sigma == 0 || !hasTexture(brightnessPlanes(image, image.bounds()), patchSize)) {
        return result;
    }
    if (!options.dictionary) {
        LearningOptions learning = denoisingLearningOptions();
        learning.seed = options.seed;
        result.dictionary = learnFromNoisy({&image, 1}, {&noise, 1}, learning, {}, progress.part(0, 0.3)).dictionary;
    }

    const cv::Matx33f opponent(0.57735027F, 0.57735027F, 0.57735027F, 0.70710678F, 0, -0.70710678F, 0.40824829F,
                               -0.81649658F, 0.40824829F);
    const bool colour = hasColour(image);
    const int channels = image.pictureChannels();
    std::vector<Grid> planes(channels);
    for (int channel = 0; channel < channels; ++channel) {
        planes[channel] = finitePlane(image, channel, image.bounds());
    }
    if (colour) {
        mixPlanes(planes, opponent);
    }
    const PackedDictionary packed = pack(result.dictionary);
    for (int channel = 0; channel < channels; ++channel) {
        planes[channel] = sparsePass(planes[channel], sigma, packed, patchSize,
                                     progress.part(0.3, 1).part(1.0 * channel / channels, (channel + 1.0) / channels));
    }
    if (colour) {
        mixPlanes(planes, opponent.t());
    }
    for (int channel = 0; channel < channels; ++channel) {
        asMat(planes[channel]).copyTo(asMat(result.image, channel), cv::abs(asMat(image, channel)) <= FLT_MAX);
    }
    return result;
}

} // namespace patchlab
