#pragma once

#include "core/sparse/dictionary.h"

#include <Eigen/Core>

namespace patchlab {

[[nodiscard]] inline Eigen::Map<const Eigen::MatrixXf> asMatrix(const Dictionary& dictionary) {
    return {dictionary.values().data(), dictionary.dimension(), dictionary.atomCount()};
}

[[nodiscard]] inline Dictionary toDictionary(const Eigen::MatrixXd& atoms) {
    return {static_cast<int>(atoms.rows()), std::vector<float>(atoms.data(), atoms.data() + atoms.size())};
}

} // namespace patchlab
