#include "core/noise/block_energy.h"

#include "core/sparse/block_coder.h"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace patchlab {
namespace {

/// Columns in the order coarse, middle, fine.
Grid dctByBand() {
    Grid basis(blockSide * blockSide, blockSide * blockSide - 1);
    const auto wave = [](int frequency, int at) {
        return std::sqrt((frequency == 0 ? 1.0 : 2.0) / blockSide) *
               std::cos(CV_PI * (at + 0.5) * frequency / blockSide);
    };
    int column = 0;
    for (int sum = 1; sum < 2 * blockSide - 1; ++sum) {
        for (int i = std::max(0, sum - blockSide + 1); i <= std::min(sum, blockSide - 1); ++i, ++column) {
            for (int pixel = 0; pixel < basis.rows(); ++pixel) {
                basis.row(pixel)[column] =
                    static_cast<float>(wave(i, pixel / blockSide) * wave(sum - i, pixel % blockSide));
            }
        }
    }
    return basis;
}

double meanSquare(const float* values, int count) {
    return std::transform_reduce(values, values + count, 0.0, std::plus(), [](double x) { return x * x; }) / count;
}

} // namespace

cv::Mat1b widenedIfAffordable(const cv::Mat1b& dead, const cv::Mat1b& doubtful) {
    const cv::Mat1b both = dead | doubtful;
    return 4 * cv::countNonZero(~both) > cv::countNonZero(~dead) ? both : dead;
}

cv::Mat1b deadPixels(const Image& image, int channel, const Region& region) {
    const cv::Mat1f plane = asMat(image, channel)(asRect(region)).clone();
    const cv::Mat1b finite = cv::abs(plane) <= largestMeasurement;
    const cv::Mat square = cv::Mat::ones(7, 7, CV_8U);
    cv::Mat1f contrast;
    cv::morphologyEx(plane, contrast, cv::MORPH_GRADIENT, square);
    cv::Mat1b dead;
    cv::dilate(contrast == 0, dead, square);

    // Clipping weakens the noise well before it makes an area constant.
    double lowest = 0;
    double highest = 0;
    cv::minMaxLoc(plane, &lowest, &highest, nullptr, nullptr, finite);
    const auto clippedAt = [&](double limit) -> cv::Mat1b {
        cv::Mat1b share;
        cv::blur(plane == limit, share, square.size());
        return share > 16;
    };
    dead |= clippedAt(highest) | ~finite;
    // Where photons are few, zeros are everywhere, and are counts like any other.
    return widenedIfAffordable(dead, clippedAt(lowest));
}

void measureBlocks(const Grid& plane, const cv::Mat1b& dead, std::vector<BlockEnergy>& blocks) {
    cv::Mat1b spoilt;
    cv::dilate(dead, spoilt, cv::Mat::ones(blockSide, blockSide, CV_8U), {0, 0});
    std::vector<PatchAt> patches;
    for (int y = 0; y + blockSide <= plane.rows(); y += blockSide / 2) {
        for (int x = 0; x + blockSide <= plane.columns(); x += blockSide / 2) {
            if (spoilt(y, x) == 0) {
                patches.push_back({plane.row(y) + x, plane.stride()});
            }
        }
    }
    static const Grid basis = dctByBand();
    SignalBlock block(basis.rows());
    Grid spectra(blockSize, basis.columns());
    for (std::span rest(patches); !rest.empty(); rest = rest.subspan(block.count)) {
        codingKernels().cutPatches(rest.first(std::min<std::size_t>(blockSize, rest.size())), blockSide, block);
        codingKernels().multiply(block.vectors, block.count, basis, spectra);
        for (int n = 0; n < block.count; ++n) {
            const float* spectrum = spectra.row(n);
            const BlockEnergy energy{block.means[n], meanSquare(spectrum, coarseFrequencies),
                                     meanSquare(spectrum + coarseFrequencies, middleFrequencies),
                                     meanSquare(spectrum + coarseFrequencies + middleFrequencies, fineFrequencies)};
            if (std::isfinite(energy.mean + energy.coarse + energy.middle + energy.fine)) {
                blocks.push_back(energy);
            }
        }
    }
}

BlockEnergy quietest(std::span<BlockEnergy> blocks, double share) {
    constexpr std::size_t enough = 30;
    const auto wanted = static_cast<std::size_t>(share * static_cast<double>(blocks.size()));
    const std::span quiet = blocks.first(std::min(blocks.size(), std::max(enough, wanted)));
    std::ranges::nth_element(blocks, quiet.end() - 1, {},
                             [](const BlockEnergy& block) { return block.coarse + 2 * block.middle; });
    BlockEnergy mean;
    for (const BlockEnergy& block : quiet) {
        for (const auto member : {&BlockEnergy::mean, &BlockEnergy::coarse, &BlockEnergy::middle, &BlockEnergy::fine}) {
            mean.*member += block.*member / static_cast<double>(quiet.size());
        }
    }
    return mean;
}

} // namespace patchlab
