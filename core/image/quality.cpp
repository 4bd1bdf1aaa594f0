#include "core/image/quality.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <limits>

namespace patchlab {
namespace {

struct ComparedRange {
    double peak = 0;
    float lowest = -std::numeric_limits<float>::infinity();
    float highest = std::numeric_limits<float>::infinity();
};

ComparedRange comparedRange(const Image& reference, const Image& image, std::optional<double> peak) {
    if (reference.bounds() != image.bounds() || reference.pictureChannels() != image.pictureChannels()) {
        throw Error(fmt::format("the reference is {}×{} with {} channels, but the image is {}×{} with {}",
                                reference.width(), reference.height(), reference.pictureChannels(), image.width(),
                                image.height(), image.pictureChannels()));
    }
    const ImageInfo& info = reference.info();
    if (peak) {
        requireInRange("peak", *peak, 1e-30, 1e38);
    } else if (!info.peak) {
        throw Error("the reference holds floats of unknown range, so the peak must be given");
    }
    ComparedRange range{peak ? *peak : *info.peak};
    // A reference that leaves its own range, being signed or noisy floats, is no reason to clip.
    const auto inside = [&](float value) { return value >= 0 && value <= *info.peak; };
    if (info.peak && std::ranges::all_of(reference.samples(), inside)) {
        range.lowest = 0;
        range.highest = *info.peak;
    }
    return range;
}

/// The sum of the similarity over the rows of `x` and `y` that the window fits around.
double similaritySum(const cv::Mat1d& x, const cv::Mat1d& y, int radius) {
    constexpr double windowSigma = 1.5; // Wang et al. 2004.
    const auto localMean = [radius](const cv::Mat& values) {
        cv::Mat1d mean;
        cv::GaussianBlur(values, mean, {2 * radius + 1, 2 * radius + 1}, windowSigma);
        return mean;
    };
    const cv::Mat1d meanX = localMean(x);
    const cv::Mat1d meanY = localMean(y);
    const cv::Mat1d squares = localMean(x.mul(x) + y.mul(y));
    const cv::Mat1d products = localMean(x.mul(y));
    constexpr double c1 = 0.01 * 0.01;
    constexpr double c2 = 0.03 * 0.03;
    double sum = 0;
    for (int row = radius; row < x.rows - radius; ++row) {
        for (int column = radius; column < x.cols - radius; ++column) {
            const double meanProduct = meanX(row, column) * meanY(row, column);
            const double meanSquares = std::pow(meanX(row, column), 2) + std::pow(meanY(row, column), 2);
            sum += (2 * meanProduct + c1) * (2 * (products(row, column) - meanProduct) + c2) /
                   ((meanSquares + c1) * (squares(row, column) - meanSquares + c2));
        }
    }
    return sum;
}

} // namespace

double psnr(const Image& reference, const Image& image, std::optional<double> peak) {
    const ComparedRange range = comparedRange(reference, image, peak);
    const double shift = image.info().offset - reference.info().offset;
    double squaredError = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < reference.pixelCount() * reference.pictureChannels(); ++i) {
        const double difference =
            double{std::clamp(image.samples()[i], range.lowest, range.highest)} - reference.samples()[i] + shift;
        if (std::isfinite(difference)) {
            squaredError += difference * difference;
            ++count;
        }
    }
    if (count == 0) {
        throw Error("the images have no finite pixels to compare");
    }
    return 10 * std::log10(range.peak * range.peak * static_cast<double>(count) / squaredError);
}

double ssim(const Image& reference, const Image& image, std::optional<double> peak, const Progress& progress) {
    const ComparedRange range = comparedRange(reference, image, peak);
    const int radius = std::min({5, (image.width() - 1) / 2, (image.height() - 1) / 2});
    const int rows = image.height() - 2 * radius;
    constexpr int slabRows = 64;
    const int slabs = divideRoundingUp(rows, slabRows);
    double sum = 0;
    parallelReduce(slabs * image.pictureChannels(), progress, [&](int index) -> Merge {
        const int top = index % slabs * slabRows;
        const Region slab{0, top, image.width(), std::min(slabRows, rows - top) + 2 * radius};
        const auto prepared = [&](const Image& source) {
            const Grid plane = finitePlane(source, index / slabs, slab);
            cv::Mat1d scaled;
            cv::Mat(cv::min(cv::max(asMat(plane), range.lowest), range.highest))
                .convertTo(scaled, CV_64F, 1 / range.peak, source.info().offset / range.peak);
            return scaled;
        };
        return [&sum, part = similaritySum(prepared(reference), prepared(image), radius)] { sum += part; };
    });
    return sum / (static_cast<double>(rows) * (image.width() - 2 * radius) * image.pictureChannels());
}

} // namespace patchlab
