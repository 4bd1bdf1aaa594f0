#include "core/pipeline/stages.h"

#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/noise/frame_differences.h"

namespace patchlab {

void measureStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    const Image& image = *page.image;
    requireSuitable(page.mask, image);
    const bool measured = !options.sigma && !options.camera && !options.noiseProfile;
    if (measured && page.series) {
        page.noise = noiseWith(image, withOffset(page.series->model, image.info().offset), progress);
        return;
    }
    page.noise =
        page.mask.any() ? noiseOf(withGaps(image, page.mask), options, progress) : noiseOf(image, options, progress);
    if (measured && page.successors && !options.noiseRegion) {
        page.noise.model = boundedByDifferences(page.noise.model, page.noise.subject, image, *page.successors);
        page.noise.sigma = overallSigma(page.noise.model, image);
    }
}

} // namespace patchlab
