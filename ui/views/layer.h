#pragma once

#include "core/denoise/sketch.h"
#include "core/image/mask.h"
#include "core/image/strength_map.h"
#include "ui/model/picture.h"
#include "ui/views/figure.h"

#include <QImage>

namespace patchlab::ui {

/// A picture and how to show it.
struct Layer {
    Picture picture;
    DisplayRanges ranges;
    Picture subtracted; ///< If set, the difference is shown.
    QPoint origin;      ///< Where a picture of only a region lies in the whole image.
    /// Both are of the whole image, and tint it so that what lies under a stroke stays visible.
    Mask filled;
    StrengthMap spared;
    /// If set, the denoised one of the two pictures is shown as this makes it from `noisy`.
    std::optional<Sketch> sketch;
    Picture noisy;

    bool operator==(const Layer&) const = default;

    /// What denoising removed, with zero as mid-grey and three deviations as white.
    [[nodiscard]] static Layer removed(Picture noisy, Picture denoised, double deviation);

    /// The stored pixels that it covers.
    [[nodiscard]] QRect bounds() const;
    /// Such as "128" or "12, 80, 255"; empty outside the layer.
    [[nodiscard]] QString valuesAt(QPoint pixel) const;
    /// An sRGB image of `size`, transparent where the layer is not.
    [[nodiscard]] QImage render(QSize size, const QTransform& fromStored) const;
};

/// The upright `part` of its stored pixels, with a frame around the `marker` unless that is empty.
[[nodiscard]] Figure figureOf(const Layer& layer, const QString& title, const QRect& part, const QRect& marker = {},
                              bool luma = false);

} // namespace patchlab::ui
