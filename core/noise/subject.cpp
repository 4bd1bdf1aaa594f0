#include "core/noise/subject.h"

#include "core/image/planes.h"
#include "core/noise/bayer.h"
#include "core/noise/transform/enlargement.h"

namespace patchlab {

NoiseSubject::NoiseSubject(const Image& image, bool mosaic, const Progress& progress, Enlargement enlargement)
    : enlargement_(enlargement), greyAsColour_(image.info().rgb && !hasColour(image)) {
    if (mosaic || enlargement != Enlargement::None) {
        sites_ = std::make_shared<const Image>(mosaic ? splitMosaic(image, progress) : reduced(image));
    }
    levels_ = levelsOf(channelsOf(image), progress);
    xTrans_ = !sites_ && isXTrans(image);
}

NoiseSubject NoiseSubject::of(const Image& image, const Progress& progress) const {
    return {image, mosaic(), progress, enlargement_};
}

Image NoiseSubject::split(const Image& image, const Progress& progress) const {
    return !sites_ ? image : mosaic() ? splitMosaic(image, progress) : reduced(image);
}

} // namespace patchlab
