#pragma once

#include "core/image/mask.h"

#include <string>

namespace patchlab {

/// What was removed, beside what the noise should look like.
struct Audit {
    static constexpr int cellSide = 8;

    double flux = 1;          ///< The result's sum over the input's.
    double removed = 0;       ///< The deviation of what was removed, over that of the noise.
    double suspect = 0;       ///< The share of the picture where more was removed than that noise explains.
    Mask suspectCells;        ///< Where that is: a flag for each square of `cellSide` pixels of the whole page.
    bool littleNoise = false; ///< The meter found almost none. If there is more, a plain area will show it.
    bool ofBlur = false;      ///< A blur was undone, and all this is of the result blurred again.
};

/// In one line.
[[nodiscard]] std::string describe(const Audit& audit);

/// The input minus the result, as floats without alpha. NaN where the input has no data.
[[nodiscard]] Image removedPart(const Image& input, const Image& result);

} // namespace patchlab
