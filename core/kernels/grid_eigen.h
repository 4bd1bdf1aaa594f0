#pragma once

#include "core/kernels/grid.h"

#include <Eigen/Core>

namespace patchlab {

using RowMajorMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

[[nodiscard]] inline Eigen::Map<RowMajorMatrix, 0, Eigen::OuterStride<>> asMatrix(Grid& grid) {
    return {grid.row(0), grid.rows(), grid.columns(), Eigen::OuterStride<>(grid.stride())};
}

[[nodiscard]] inline Eigen::Map<const RowMajorMatrix, 0, Eigen::OuterStride<>> asMatrix(const Grid& grid) {
    return {grid.row(0), grid.rows(), grid.columns(), Eigen::OuterStride<>(grid.stride())};
}

/// The patch that starts `offset` floats into a plane.
template <typename Plane>
[[nodiscard]] auto patchOf(Plane& plane, std::ptrdiff_t offset, int patchSize) {
    return asMatrix(plane).block(offset / plane.stride(), offset % plane.stride(), patchSize, patchSize);
}

} // namespace patchlab
