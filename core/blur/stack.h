#pragma once

#include "core/image/planes.h"

namespace patchlab {

/// A picture or a volume, as one continuous matrix with the slices below each other.
struct Stack {
    cv::Mat1f values;
    int depth = 1;

    [[nodiscard]] cv::Size size() const { return {values.cols, values.rows / depth}; }
    [[nodiscard]] cv::Mat1f slice(int z) const { return values.rowRange(z * size().height, (z + 1) * size().height); }

    /// `work` gets a copy of each slice, whose filters then see no other, and changes it.
    [[nodiscard]] Stack eachSlice(const std::function<void(int z, cv::Mat1f& slice)>& work) const {
        Stack result{cv::Mat1f(values.size()), depth};
        parallelFor(depth, {}, [&](int z) {
            cv::Mat1f copy = slice(z).clone();
            work(z, copy);
            copy.copyTo(result.slice(z));
        });
        return result;
    }
};

} // namespace patchlab
