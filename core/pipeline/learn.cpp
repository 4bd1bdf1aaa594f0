#include "core/pipeline/stages.h"

#include "core/denoise/training.h"
#include "core/image/patch_source.h"
#include "core/sparse/block_coder.h"

#include <fmt/format.h>

namespace patchlab {

void learnStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    const Training& training = settingsOf(options.method).training;
    const std::optional<Dictionary> given = page.series ? page.series->dictionary : options.dictionary;
    page.dictionary = given ? brightnessAtoms(*given) : denoisingDct(training);
    const int patchSize = page.dictionary.patchSize();
    const Image& channels = page.noise.subject.channelsOf(*page.image);
    if (std::min(channels.width(), channels.height()) < patchSize) {
        page.notice = fmt::format("the image is smaller than one {0}×{0} patch and was left as it is", patchSize);
    } else if (page.noise.sigma == 0 && !options.sigma && page.stripes.empty()) {
        page.notice = "no noise could be measured, so the image was left as it is; set sigma to denoise it anyway";
    } else if (!given && page.noise.sigma > 0 && options.strength > 0) {
        LearningOptions learning = denoisingLearningOptions(training);
        learning.seed = options.seed;
        try {
            page.dictionary =
                learnFromNoisy({page.image.get(), 1}, {&page.noise, 1}, learning, {}, progress).dictionary;
        } catch (const NoTexture&) {
            return; // The DCT serves a flat picture as well as any dictionary.
        }
    }
}

} // namespace patchlab
