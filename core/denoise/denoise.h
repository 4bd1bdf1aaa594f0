#pragma once

#include "core/image/image.h"
#include "core/sparse/dictionary.h"
#include "core/support/progress.h"

#include <cstdint>
#include <optional>
#include <string>

namespace patchlab {

enum class Method {
    Sparse,   ///< Codes each patch in the dictionary. The fastest.
    Balanced, ///< Then filters groups of similar patches, guided by that result.
    Best,     ///< Repeats the group filter, removing a little of the noise each time.
};

struct DenoiseOptions {
    Method method = Method::Balanced;
    /// The deviation of white Gaussian noise in each channel, in the image's own units. Estimated if not given.
    std::optional<double> sigma;
    double strength = 1; ///< Scales the noise that is assumed. Zero changes no pixel.
    /// Learned from the noisy image if not given.
    std::optional<Dictionary> dictionary;
    std::uint64_t seed = 0;

    bool operator==(const DenoiseOptions&) const = default;
};

struct DenoiseResult {
    Image image;
    Dictionary dictionary; ///< The one that was used.
    double sigma = 0;      ///< The noise's overall deviation, given or estimated, before `strength`.
    std::string noise;     ///< Its kind, in plain words.
    std::string notice;    ///< Why the image was left as it is, if it was.
};

/// @throws InvalidOption naming the first option that is out of range.
void validate(const DenoiseOptions& options);

/// Removes noise from every channel but alpha. Pixels that are not finite stay as they are.
[[nodiscard]] DenoiseResult denoise(const Image& image, const DenoiseOptions& options = {},
                                    const Progress& progress = {});

} // namespace patchlab
