#pragma once

#include <cstddef>
#include <vector>

namespace patchlab {

/// A matrix as a container file holds it, before anything is known about its meaning.
struct StoredMatrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<float> values; ///< Column after column.

    [[nodiscard]] StoredMatrix transposed() const {
        StoredMatrix result{columns, rows, values};
        for (std::size_t i = 0; i < values.size(); ++i) {
            result.values[i % rows * columns + i / rows] = values[i];
        }
        return result;
    }
};

} // namespace patchlab
