#pragma once

#include "ui/views/layer.h"
#include "ui/views/mosaic.h"
#include "ui/views/plot.h"

namespace patchlab::ui {

/// What a figure is made for. Its type is 7 points or more in a column, and 18 or more on a slide.
enum class FigureSize { Page, Slide, Column };

/// The size that the user last chose.
[[nodiscard]] FigureSize figureSize();
void setFigureSize(FigureSize size);

/// Pictures for print, on white. `format` is "pdf", "svg" or "png", and "csv" for a plot.
[[nodiscard]] QByteArray exportPlot(const Plot& plot, const QString& format);

/// Like the paper's figure: the image, the plots and each dictionary, lettered from (a). Where no atom has colours,
/// the image is the luma that they were learned on.
[[nodiscard]] QByteArray exportFigure(const Layer& image, const std::vector<Plot>& plots,
                                      const std::vector<Mosaic>& mosaics, const QString& format);

} // namespace patchlab::ui
