#include "core/blur/convolution.h"

#include "core/blur/kernels.h"

#include <complex>

namespace patchlab {
namespace {

/// Each axis in turn is brought into the rows, where its transform runs fastest.
cv::Mat2f transformedAndTransposed(const cv::Mat2f& waves) {
    cv::Mat2f result(waves.cols, waves.rows);
    forEachSlab(waves.rows, {}, [&](cv::Range slab) {
        cv::Mat2f part;
        cv::dft(waves.rowRange(slab), part, cv::DFT_ROWS);
        cv::transpose(part, result.colRange(slab));
    });
    return result;
}

cv::Mat2f transposedAndTransformedBack(const cv::Mat2f& waves) {
    cv::Mat2f result(waves.cols, waves.rows);
    forEachSlab(result.rows, {}, [&](cv::Range slab) {
        cv::dft(waves.colRange(slab).t(), result.rowRange(slab), cv::DFT_ROWS | cv::DFT_INVERSE | cv::DFT_SCALE);
    });
    return result;
}

cv::Mat2f withColumns(const cv::Mat2f& waves, int columns) {
    return waves.reshape(2, static_cast<int>(waves.total()) / columns);
}

Eigen::Map<Eigen::ArrayXcf> wavesIn(const cv::Mat2f& waves, cv::Range rows) {
    return {const_cast<std::complex<float>*>(waves.ptr<std::complex<float>>(rows.start)),
            Eigen::Index{rows.size()} * waves.cols};
}

} // namespace

Convolution::Convolution(const Psf& psf, cv::Size size, int depth) : size_(size), depth_(depth) {
    const auto wrapped = [](int place, int side, int length) { return (place - side / 2 + length) % length; };
    const cv::Mat1f taps = asMat(psf);
    cv::Mat1f point = cv::Mat1f::zeros(depth * size.height, size.width);
    for (int row = 0; row < taps.rows; ++row) {
        const auto [z, y] = std::div(row, psf.height());
        float* target = point[wrapped(z, psf.depth(), depth) * size.height + wrapped(y, psf.height(), size.height)];
        for (int x = 0; x < taps.cols; ++x) {
            target[wrapped(x, psf.width(), size.width)] = taps(row, x);
        }
    }
    transfer_ = forward(point);
}

/// OpenCV packs a real row's spectrum by leaving out the two imaginary parts that are always zero.
cv::Mat2f Convolution::forward(const cv::Mat1f& values) const {
    cv::Mat2f waves(size_.width / 2 + 1, values.rows);
    forEachSlab(values.rows, {}, [&](cv::Range slab) {
        cv::Mat1f part(slab.size(), size_.width + 2);
        cv::dft(values.rowRange(slab), part.colRange(1, size_.width + 1), cv::DFT_ROWS);
        for (int y = 0; y < part.rows; ++y) {
            part(y, 0) = std::exchange(part(y, 1), 0);
            part(y, size_.width + 1) = 0;
        }
        cv::transpose(cv::Mat(part).reshape(2), waves.colRange(slab));
    });
    waves = transformedAndTransposed(withColumns(waves, size_.height));
    return depth_ == 1 ? waves : withColumns(transformedAndTransposed(withColumns(waves, depth_)), waves.cols);
}

cv::Mat1f Convolution::inverse(cv::Mat2f waves) const {
    if (depth_ > 1) {
        waves = withColumns(transposedAndTransformedBack(waves.reshape(2, depth_)), waves.cols);
    }
    waves = withColumns(transposedAndTransformedBack(waves), depth_ * size_.height);
    cv::Mat1f values(waves.cols, size_.width);
    forEachSlab(values.rows, {}, [&](cv::Range slab) {
        const cv::Mat1f part = cv::Mat(waves.colRange(slab).t()).reshape(1);
        part.col(0).copyTo(part.col(1));
        cv::dft(part.colRange(1, size_.width + 1), values.rowRange(slab),
                cv::DFT_ROWS | cv::DFT_INVERSE | cv::DFT_SCALE);
    });
    return values;
}

cv::Mat1f Convolution::filtered(const cv::Mat1f& values, bool adjoint) const {
    cv::Mat2f waves = forward(values);
    cv::mulSpectrums(waves, transfer_, waves, 0, adjoint);
    return inverse(waves);
}

cv::Mat1f Convolution::blurred(const cv::Mat1f& scene) const {
    return filtered(scene, false);
}

cv::Mat1f Convolution::gathered(const cv::Mat1f& picture) const {
    return filtered(picture, true);
}

std::array<cv::Mat1f, 2> Convolution::fitted(const cv::Mat1f& picture, const cv::Mat1f& prior, float weight) const {
    const cv::Mat2f seen = forward(picture);
    const cv::Mat2f scene = forward(prior);
    forEachRow(scene.rows, {}, [&](int y) {
        const auto transfer = wavesIn(transfer_, {y, y + 1});
        auto x = wavesIn(scene, {y, y + 1});
        auto data = wavesIn(seen, {y, y + 1});
        x = transfer.conjugate() * data + weight * x;
        x *= Eigen::ArrayXf((transfer.abs2() + weight).inverse());
        data = transfer * x;
    });
    return {inverse(scene), inverse(seen)};
}

} // namespace patchlab
