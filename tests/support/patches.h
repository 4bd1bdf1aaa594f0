#pragma once

#include "core/image/image.h"

#include <Eigen/Core>

namespace patchlab::fixtures {

/// Y: every mean-free patch of the first channel as a column, cut without the product's code.
[[nodiscard]] inline Eigen::MatrixXd allPatchesOf(const Image& image, int side) {
    const int across = image.width() - side + 1;
    Eigen::MatrixXd patches(side * side, across * (image.height() - side + 1));
    for (int n = 0; n < patches.cols(); ++n) {
        for (int i = 0; i < side * side; ++i) {
            patches(i, n) = image.at(n % across + i % side, n / across + i / side);
        }
        patches.col(n).array() -= patches.col(n).mean();
    }
    return patches;
}

} // namespace patchlab::fixtures
