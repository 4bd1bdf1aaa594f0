#pragma once

#include "core/noise/levels.h"
#include "core/noise/noise_model.h"

#include <memory>

namespace patchlab {

/// An image as its noise model sees it: a mosaic as its four sites, an enlarged one at half its size, and any other as
/// it is.
class NoiseSubject {
public:
    NoiseSubject() = default;
    NoiseSubject(const Image& image, bool mosaic, const Progress& progress, Enlargement enlargement = {});

    /// Another image of the same kind.
    [[nodiscard]] NoiseSubject of(const Image& image, const Progress& progress) const;
    /// What the channels of such an image, or of a part that starts at a cell's corner, would be.
    [[nodiscard]] Image split(const Image& image, const Progress& progress = {}) const;

    /// `image` is the one that this was made from.
    [[nodiscard]] const Image& channelsOf(const Image& image) const { return sites_ ? *sites_ : image; }
    /// The side of the cell of pixels that each pixel of those channels stands for.
    [[nodiscard]] int cell() const { return sites_ ? 2 : 1; }
    [[nodiscard]] bool mosaic() const { return sites_ && enlargement_ == Enlargement::None; }
    [[nodiscard]] Enlargement enlargement() const { return enlargement_; }
    /// Such a mosaic stays whole, and all its sites have one curve.
    [[nodiscard]] bool xTrans() const { return xTrans_; }
    [[nodiscard]] const std::vector<Levels>& levels() const { return levels_; }
    /// Whether the image is a grey picture that is stored as colour.
    [[nodiscard]] bool greyAsColour() const { return greyAsColour_; }

private:
    Enlargement enlargement_ = Enlargement::None;
    std::shared_ptr<const Image> sites_;
    std::vector<Levels> levels_;
    bool greyAsColour_ = false;
    bool xTrans_ = false;
};

} // namespace patchlab
