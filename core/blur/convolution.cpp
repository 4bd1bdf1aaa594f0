#include "core/blur/convolution.h"

#include "core/blur/kernels.h"
#include "core/kernels/groups.h"

namespace patchlab {
namespace {

/// So many lines are transformed together. They stay in the cache meanwhile.
constexpr int linesTogether = 2 * maxLanes;

/// Transforms the columns of each of `count` matrices that lie below each other, or else their rows.
void transformLines(const ComplexMatrix& waves, int count, bool rows) {
    const int length = rows ? waves[0].cols : waves[0].rows / count;
    const int lines = rows ? waves[0].rows : waves[0].cols;
    const int strips = divideRoundingUp(lines, linesTogether);
    const std::vector<std::complex<float>> roots = rootsOfUnity(length);
    constexpr int valuesInTask = 1 << 17;
    const int together = divideRoundingUp(valuesInTask, length * linesTogether);
    parallelFor(length > 1 ? divideRoundingUp(count * strips, together) : 0, {}, [&](int task) {
        ComplexGrid columns{Grid(length, linesTogether), Grid(length, linesTogether)};
        ComplexGrid spare = columns;
        Grid across(rows ? linesTogether : 0, length);
        for (int strip = task * together; strip < std::min(count * strips, (task + 1) * together); ++strip) {
            const int first = strip % strips * linesTogether;
            const int taken = std::min(linesTogether, lines - first);
            const cv::Rect place =
                rows ? cv::Rect(0, first, length, taken) : cv::Rect(first, strip / strips * length, taken, length);
            const auto staged = [&](int part) { return asMat(rows ? across : columns[part])({{}, place.size()}); };
            for (const int part : {0, 1}) {
                waves[part](place).copyTo(staged(part));
                if (rows) {
                    groupKernels().transpose(across, columns[part]);
                }
            }
            filterKernels().fourier(columns, spare, roots);
            for (const int part : {0, 1}) {
                if (rows) {
                    groupKernels().transpose(columns[part], across);
                }
                staged(part).copyTo(waves[part](place));
            }
        }
    });
}

/// The values of a row at the opposite frequencies.
Eigen::ArrayXf opposite(const Eigen::Ref<const Eigen::ArrayXf>& row) {
    Eigen::ArrayXf turned(row.size());
    turned << row[0], row.tail(row.size() - 1).reverse();
    return turned;
}

} // namespace

Convolution::Convolution(const Psf& psf, cv::Size size, int depth) : size_(size), depth_(depth) {
    const auto wrapped = [](int place, int side, int length) { return (place - side / 2 + length) % length; };
    const cv::Mat1f taps = asMat(psf);
    for (cv::Mat1f& part : transfer_) {
        part = cv::Mat1f::zeros(depth * size.height, size.width);
    }
    for (int row = 0; row < taps.rows; ++row) {
        const auto [z, y] = std::div(row, psf.height());
        float* target =
            transfer_[0][wrapped(z, psf.depth(), depth) * size.height + wrapped(y, psf.height(), size.height)];
        for (int x = 0; x < taps.cols; ++x) {
            target[wrapped(x, psf.width(), size.width)] = taps(row, x);
        }
    }
    transform(transfer_);
}

void Convolution::transform(const ComplexMatrix& waves) const {
    transformLines(waves, 1, true);
    transformLines(waves, depth_, false);
    transformLines({waves[0].reshape(1, depth_), waves[1].reshape(1, depth_)}, 1, false);
}

void Convolution::changeSpectrum(const ComplexMatrix& values,
                                 const std::function<void(int row, float scale)>& change) const {
    transform(values);
    forEachRow(values[0].rows, {}, [&](int row) { change(row, 1 / static_cast<float>(values[0].total())); });
    transform({values[1], values[0]}); // With the parts exchanged, it is its own inverse.
}

cv::Mat1f Convolution::filtered(const cv::Mat1f& values, bool adjoint) const {
    const ComplexMatrix waves{values.clone(), cv::Mat1f::zeros(values.size())};
    changeSpectrum(waves, [&](int row, float scale) {
        const auto cosine = scale * rowOf(transfer_[0], row);
        const auto sine = (adjoint ? -scale : scale) * rowOf(transfer_[1], row);
        const Eigen::ArrayXf real = rowOf(waves[0], row);
        rowOf(waves[0], row) = cosine * real - sine * rowOf(waves[1], row);
        rowOf(waves[1], row) = sine * real + cosine * rowOf(waves[1], row);
    });
    return waves[0];
}

cv::Mat1f Convolution::blurred(const cv::Mat1f& scene) const {
    return filtered(scene, false);
}

cv::Mat1f Convolution::gathered(const cv::Mat1f& picture) const {
    return filtered(picture, true);
}

/// One transform serves both, as z = y + ip. Real pictures have conjugate values at opposite frequencies, which tells
/// Y from P there. X = (T̄Y + weight·P) / (|T|² + weight), and x + iAx comes back in the same way.
void Convolution::fit(const cv::Mat1f& picture, const cv::Mat1f& prior, float weight, const cv::Mat1f& scene,
                      const cv::Mat1f& reblurred) const {
    forEachRow(scene.rows, {}, [&](int row) {
        rowOf(scene, row) = rowOf(picture, row);
        rowOf(reblurred, row) = rowOf(prior, row);
    });
    changeSpectrum({scene, reblurred}, [&](int row, float scale) {
        const auto [z, y] = std::div(row, size_.height);
        const int other = (depth_ - z) % depth_ * size_.height + (size_.height - y) % size_.height;
        if (other < row) {
            return;
        }
        using Row = Eigen::ArrayXf;
        auto real = rowOf(scene, row);
        auto imaginary = rowOf(reblurred, row);
        const Row otherReal = opposite(rowOf(scene, other));
        const Row otherImaginary = opposite(rowOf(reblurred, other));
        const auto cosine = rowOf(transfer_[0], row);
        const auto sine = rowOf(transfer_[1], row);
        const Row gain = scale / 2 / (cosine.square() + sine.square() + weight);
        const auto yReal = real + otherReal;
        const auto yImaginary = imaginary - otherImaginary;
        const Row xReal = gain * (cosine * yReal + sine * yImaginary + weight * (imaginary + otherImaginary));
        const Row xImaginary = gain * (cosine * yImaginary - sine * yReal + weight * (otherReal - real));
        const auto blurredReal = cosine * xReal - sine * xImaginary;
        const auto blurredImaginary = cosine * xImaginary + sine * xReal;
        real = xReal - blurredImaginary;
        imaginary = blurredReal + xImaginary;
        rowOf(scene, other) = opposite(xReal + blurredImaginary);
        rowOf(reblurred, other) = opposite(blurredReal - xImaginary);
    });
}

} // namespace patchlab
