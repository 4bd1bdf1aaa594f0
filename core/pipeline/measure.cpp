#include "core/pipeline/stages.h"

#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/padding.h"
#include "core/noise/frame_differences.h"

namespace patchlab {

void measureStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    requireSuitable(page.mask, *page.image);
    std::optional<Image> holed = page.mask.any() ? std::optional(withGaps(*page.image, page.mask)) : std::nullopt;
    page.padding = options.strength > 0 ? paddingOf(holed ? *holed : *page.image) : Mask();
    if (page.padding.any()) {
        holed = withGaps(std::move(holed).value_or(*page.image), page.padding);
    }
    const Image& image = holed ? *holed : *page.image;
    const bool measured = !options.sigma && !options.camera && !options.noiseProfile;
    if ((measured || options.noiseProfile) && page.series) {
        page.noise = noiseWith(image, withOffset(page.series->model, image.info().offset), progress);
        return;
    }
    page.noise = noiseOf(image, options, progress);
    if (measured && page.successors && !options.noiseRegion) {
        page.noise.model = boundedByDifferences(page.noise.model, page.noise.subject, image, *page.successors);
        page.noise.sigma = overallSigma(page.noise.model, image);
    }
}

} // namespace patchlab
