#pragma once

#include "core/noise/levels.h"
#include "core/noise/noise_model.h"

#include <memory>

namespace patchlab {

/// An image as its noise model sees it: a mosaic as its four sites, and any other as it is.
class NoiseSubject {
public:
    NoiseSubject() = default;
    NoiseSubject(const Image& image, bool mosaic, const Progress& progress);

    /// `image` is the one that this was made from.
    [[nodiscard]] const Image& channelsOf(const Image& image) const { return sites_ ? *sites_ : image; }
    [[nodiscard]] bool mosaic() const { return sites_ != nullptr; }
    /// Such a mosaic stays whole: the filters find its patches in step by themselves.
    [[nodiscard]] bool xTrans() const { return xTrans_; }
    [[nodiscard]] const std::vector<Levels>& levels() const { return levels_; }
    /// Whether the image is a grey picture that is stored as colour.
    [[nodiscard]] bool greyAsColour() const { return greyAsColour_; }

private:
    std::shared_ptr<const Image> sites_;
    std::vector<Levels> levels_;
    bool greyAsColour_ = false;
    bool xTrans_ = false;
};

} // namespace patchlab
