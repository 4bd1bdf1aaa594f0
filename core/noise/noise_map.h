#pragma once

#include "core/image/image.h"

namespace patchlab {

/// One number for each cell of a grid that is laid over a whole picture, as it is stored. Copies share the numbers.
class NoiseMap {
public:
    NoiseMap() = default;
    /// Row by row.
    /// @throws InvalidOption if their count is another, or one is negative or not finite.
    NoiseMap(int columns, int rows, std::vector<float> values);
    /// One cell for each pixel of a grey picture.
    explicit NoiseMap(const Image& picture);

    [[nodiscard]] bool empty() const { return !values_; }
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] std::span<const float> values() const { return values_ ? *values_ : std::span<const float>(); }
    /// At a pixel of a picture of that size: linear between the cells' middles, and 1 if there are none.
    [[nodiscard]] float at(int x, int y, const Region& picture) const;

    bool operator==(const NoiseMap& other) const;

private:
    int columns_ = 0;
    int rows_ = 0;
    std::shared_ptr<const std::vector<float>> values_;
};

} // namespace patchlab
