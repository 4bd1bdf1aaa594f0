#include "core/noise/subject.h"

#include "core/image/planes.h"
#include "core/noise/bayer.h"

namespace patchlab {

NoiseSubject::NoiseSubject(const Image& image, bool mosaic, const Progress& progress)
    : sites_(mosaic ? std::make_shared<const Image>(splitMosaic(image, progress)) : nullptr),
      levels_(levelsOf(channelsOf(image), progress)), greyAsColour_(image.info().rgb && !hasColour(image)),
      xTrans_(!mosaic && isXTrans(image)) {}

} // namespace patchlab
