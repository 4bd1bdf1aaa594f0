#include "core/pipeline/stages.h"

#include "core/denoise/flattening.h"
#include "core/image/gaps.h"
#include "core/support/random.h"

namespace patchlab {
namespace {

/// Filled pixels have no noise to put back, and would show as smooth patches. They get some with the same spectrum,
/// which depends only on the place, so that tiles agree.
void addGrainToFilled(Tile& tile, std::size_t plane) {
    const Mask mask =
        tile.page.mask.forPage(tile.group.first + static_cast<int>(plane), tile.page.image->pictureChannels());
    const cv::Mat1b filled = bytesUnder(tile, [&](const cv::Rect& part) { return asMat(mask)(part); });
    if (cv::countNonZero(filled) == 0) {
        return;
    }
    const Flattening shape(tile.noise[plane].spectrum, 0);
    Grid white(filled.rows, filled.cols);
    forEachRow(filled.rows, tile.progress, [&](int y) {
        for (int x = 0; x < filled.cols; ++x) {
            Random random(tile.options.seed + tile.group.first + plane, Stream::Grain, tile.padded.y + y,
                          tile.padded.x + x);
            white.row(y)[x] = static_cast<float>(random.normal() * tile.options.keepGrain) * shape.sigma();
        }
    });
    const Grid grain = shape.unflattened(white);
    if (tile.field.rows() > 0) {
        cv::multiply(asMat(grain), asMat(tile.field), asMat(grain));
    }
    const cv::Mat1f clean = asMat(tile.planes[plane]);
    cv::add(clean, asMat(grain), clean, filled);
}

} // namespace

/// Puts back a share of the brightness noise. Each band of a spectrum is a brightness.
void grainStage(Tile& tile) {
    const double share = tile.options.keepGrain;
    const std::size_t count = share == 0 ? 0 : tile.page.subspace.empty() ? 1 : tile.planes.size();
    const std::span grainy = std::span(tile.planes).first(count);
    const std::vector<Grid> noisy(grainy.begin(), grainy.end());
    passOn(tile);
    for (std::size_t i = 0; i < count; ++i) {
        const cv::Mat1f clean = asMat(tile.planes[i]);
        cv::addWeighted(clean, 1 - share, asMat(noisy[i]), share, 0, clean);
        if (tile.page.mask.any()) {
            addGrainToFilled(tile, i);
        }
    }
}

} // namespace patchlab
