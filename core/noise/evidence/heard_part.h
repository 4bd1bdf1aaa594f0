#pragma once

#include "core/noise/subject.h"

namespace patchlab {

/// An image as the meters should hear it.
struct HeardPart {
    Image image;
    std::vector<double> bridged; ///< The share of the pixels, in each of the subject's channels, that were gaps.
};

/// The meters need whole blocks, so scattered gaps are bridged. A calm margin, such as a scanner's lid or a print's
/// paper, says nothing about the picture inside, and becomes a gap. Empty if there is neither.
[[nodiscard]] std::optional<HeardPart> heardPartOf(const Image& image, const NoiseSubject& subject, bool keepMargins);

} // namespace patchlab
