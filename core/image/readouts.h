#pragma once

#include "core/image/display.h"

namespace patchlab {

/// The levels at which readouts are plotted, from black to white.
[[nodiscard]] std::vector<double> evenLevels(DisplayRange range);

/// The percentage of a sample of the values that lies nearest to each of those levels. Values beyond count at the ends.
[[nodiscard]] std::vector<double> histogramOf(const Image& image, DisplayRange range);

/// The mean of the channels at each pixel of a line, as far as that lies in the image. The ends are given as x and y.
[[nodiscard]] std::vector<double> valuesAlong(const Image& image, std::pair<int, int> from, std::pair<int, int> to);

} // namespace patchlab
