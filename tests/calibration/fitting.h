#pragma once

#include "core/noise/evidence/perceptron.h"

#include <functional>
#include <string>

namespace patchlab::calibration {

struct Example {
    std::vector<float> features;
    /// Returns the loss of these outputs, and adds its gradient to the second argument.
    std::function<float(std::span<const float>, std::span<float>)> loss;
};

/// A regression that owns its weights.
struct Fitted {
    std::array<int, 4> sizes{};
    std::vector<float> weights;
    double trainingLoss = 0;
    double heldOutLoss = 0; ///< On the examples that were kept back.

    [[nodiscard]] Regression regression() const { return {sizes, weights}; }
    /// The C++ that defines the regression under this name.
    [[nodiscard]] std::string source(std::string_view name) const;
};

/// Minimises the mean loss by Adam. `sizes` are those of the hidden layers and the output.
[[nodiscard]] Fitted fit(std::span<const Example> examples, std::array<int, 3> sizes, std::uint64_t seed);

} // namespace patchlab::calibration
