#include "core/noise/noise_model.h"

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

/// The mean of the smallest eigenvalues of the patch covariance, dropping the largest until mean and median agree
/// (Chen, Zhu and Heng 2015).
double whiteVariance(std::vector<Grid> planes) {
    constexpr int patchSize = 8;
    if (!hasTexture(planes, patchSize)) {
        return 0;
    }
    const PatchSource patches(std::move(planes), patchSize, 60'000, 0);
    cv::Mat1f rows;
    for (int chunk = 0; chunk < patches.chunkCount(); ++chunk) {
        patches.forEachBlock(0, chunk, [&](const SignalBlock& block) {
            for (int n = 0; n < block.count; ++n) {
                if (block.energies[n] > 0) {
                    rows.push_back(asMat(block.vectors).row(n));
                }
            }
        });
    }
    cv::Mat1d covariance;
    cv::mulTransposed(rows, covariance, true, cv::noArray(), 1.0 / rows.rows, CV_64F);
    cv::Mat1d eigenvalues;
    cv::eigen(covariance, eigenvalues);
    const int last = eigenvalues.rows - 1; // The removed mean.
    for (int first = 0;; ++first) {
        const double mean = cv::mean(eigenvalues.rowRange(first, last))[0];
        if (mean <= eigenvalues((first + last - 1) / 2)) {
            return std::max(0.0, mean);
        }
    }
}

} // namespace

void requireValidSigma(double sigma) {
    requireInRange("sigma", sigma, 0, 1e30);
}

NoiseModel estimateNoise(const Image& image, const Progress& progress) {
    double variance = 0;
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        progress.throwIfStopped();
        variance += whiteVariance({finitePlane(image, channel, image.bounds())});
    }
    return {std::sqrt(variance / image.pictureChannels())};
}

std::string describe(const NoiseModel& model) {
    return model.sigma > 0 ? "white noise" : "no noise";
}

} // namespace patchlab
