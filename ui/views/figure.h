#pragma once

#include "ui/views/layer.h"
#include "ui/views/mosaic.h"
#include "ui/views/plot.h"

namespace patchlab::ui {

/// Pictures for print, on white. `format` is "pdf", "svg" or "png", and "csv" for a plot.
[[nodiscard]] QByteArray exportPlot(const Plot& plot, const QString& format);

/// The paper's figure: the image, the curves and each dictionary, lettered from (a).
[[nodiscard]] QByteArray exportFigure(const Layer& image, const Plot& plot, const std::vector<Mosaic>& mosaics,
                                      const QString& format);

} // namespace patchlab::ui
