#include "core/pipeline/stages.h"

#include "core/denoise/inpaint.h"
#include "core/image/mask_editing.h"
#include "core/repair/hot_pixels.h"

namespace patchlab {

void repair(Page& page, const DenoiseOptions& options, bool measureAgain, const Progress& progress) {
    if (!page.mask.any() && !options.hotPixels && !page.padding.any()) {
        return;
    }
    Image image = withGaps(*page.image, page.mask);
    if (options.hotPixels) {
        std::vector<Image*> frames{&image};
        for (auto& side : page.neighbours) {
            for (std::shared_ptr<const Image>& frame : side) {
                const auto copy = std::make_shared<Image>(*frame);
                frames.push_back(copy.get());
                frame = copy;
            }
        }
        page.hotPixels = mendHotPixels(frames, page.noise.model, progress);
        if (measureAgain && page.hotPixels.any()) {
            page.image = std::make_shared<const Image>(image);
            page.magnitudes.clear();
            measureStage(page, options, progress.silent());
        }
    }
    if (page.mask.any()) {
        const std::optional<Dictionary> atoms = page.series ? page.series->dictionary : options.dictionary;
        image = inpaint(image, page.mask, {options.method, atoms, options.seed}, progress);
    }
    if (page.padding.any()) {
        page.withPadding = page.mask.any() || options.hotPixels ? std::make_shared<const Image>(image) : page.image;
        image = withGaps(std::move(image), page.padding);
    }
    page.noise.subject = page.noise.subject.of(image, progress.silent());
    page.image = std::make_shared<const Image>(std::move(image));
}

void repairStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    repair(page, options, isMeasured(options) && !page.series, progress);
}

} // namespace patchlab
