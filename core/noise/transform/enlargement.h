#pragma once

#include "core/noise/noise_model.h"

namespace patchlab {

/// In cells of 2×2 pixels, how far one sways the enlarged picture.
inline constexpr int enlargingReach = 4;

/// How the image follows from its means of 2×2 pixels, noise and all, if it does.
[[nodiscard]] Enlargement enlargementOf(const Image& image);

/// Those means, without alpha, and NaN where a pixel lacks data.
[[nodiscard]] Image reduced(const Image& image);

/// Enlarges what became of the means, which cover `cells`, and adds it to `output`, which covers `region`.
void addEnlargedChange(Enlargement kind, const Image& before, const Image& after, const Region& cells,
                       const Region& region, Image& output);

} // namespace patchlab
