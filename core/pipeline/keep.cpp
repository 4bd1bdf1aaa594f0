#include "core/pipeline/stages.h"

#include "core/denoise/auditing.h"
#include "core/denoise/faint_detail.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

#include <atomic>

namespace patchlab {
namespace {

/// Each cell is judged at its middle, or as near to it as the tile comes.
void markSuspectCells(const cv::Mat1b& suspect, const Tile& tile) {
    const int side = Audit::cellSide / (tile.page.noise.subject.mosaic() ? 2 : 1);
    const cv::Rect kept = asRect(tile.kept);
    cv::Mat1b cells = tile.suspectCells;
    for (int y = kept.y / side; y * side < kept.br().y; ++y) {
        for (int x = kept.x / side; x * side < kept.br().x; ++x) {
            std::atomic_ref(cells(y, x)) |=
                suspect(std::min((y * side + side / 2 - tile.padded.y) / sumCell, suspect.rows - 1),
                        std::min((x * side + side / 2 - tile.padded.x) / sumCell, suspect.cols - 1));
        }
    }
}

} // namespace

/// The one stage that sees the noisy planes beside the filtered ones.
void keepStage(Tile& tile) {
    constexpr double fluxWidth = 1.5; // A point source's. Narrower would leave more noise.
    std::vector<Grid> noisy = tile.planes;
    passOn(tile);
    restoreFaintDetail(noisy, tile.planes, tile.noise, tile.progress, tile.field);
    std::vector<cv::Mat1b> suspect(noisy.size());
    parallelFor(static_cast<int>(noisy.size()), tile.progress.silent(), [&](int i) {
        const cv::Mat1f clean = asMat(tile.planes[i]);
        if (cv::Mat1f smooth; tile.options.keepFlux) {
            cv::GaussianBlur(asMat(noisy[i]) - clean, smooth, {}, fluxWidth, fluxWidth, cv::BORDER_REFLECT);
            clean += smooth;
        }
        if (const double grain = tile.options.keepGrain; i == 0 && grain > 0) {
            cv::addWeighted(clean, 1 - grain, asMat(noisy[i]), grain, 0, clean);
        }
        const cv::Mat1f removed = asMat(noisy[i]);
        removed -= clean;
        if (tile.field.rows() > 0) {
            removed /= asMat(tile.field);
        }
        suspect[i] = unlikeNoise(noisy[i], tile.noise[i].spectrum);
    });
    for (const cv::Mat1b& plane : suspect) {
        markSuspectCells(plane, tile);
    }
}

/// The filter's margin is near enough to clean to serve this stage too.
int keepReach(const Tile& tile) {
    return std::max(0, faintDetailReach - filterReach(tile));
}

} // namespace patchlab
