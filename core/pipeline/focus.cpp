#include "core/pipeline/stages.h"

#include "core/blur/blur_meter.h"
#include "core/blur/kernels.h"
#include "core/image/orientation.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab {
namespace {

Psf psfOfOptics(const Page& page, const Optics& optics, std::optional<Voxel> told) {
    const Voxel voxel = told.value_or(page.voxel);
    if (!(voxel.across > 0) || (page.volume && !(voxel.depth > 0))) {
        throw Error(fmt::format("the optics need the voxel's {}, which the file does not give; set it as voxel, in "
                                "nanometres",
                                voxel.across > 0 ? "depth" : "size"));
    }
    return widefieldPsf(optics, voxel, asRect(page.image->bounds()).size(), page.volume ? page.image->channels() : 1);
}

/// The channels that this page has, of a blur that may have one for each.
Psf suitedPsf(const Psf& psf, const Page& page) {
    const Image& image = *page.image;
    const int own = page.volume ? 1 : page.filters.side > 0 && psf.channels() > 1 ? 0 : image.pictureChannels();
    if (psf.channels() > 1 && psf.channels() != own * page.channelPages) {
        throw Error(fmt::format("the blur has {} channels, and the picture {}", psf.channels(),
                                std::max(1, own) * page.channelPages));
    }
    const Region upright = orientationOf(image.info().orientation).uprightBounds(image);
    const int slices = page.volume ? image.channels() : 1;
    if (psf.depth() > 1 && slices == 1) {
        throw Error(fmt::format("the blur has {} slices, and the picture is no volume of grey slices", psf.depth()));
    }
    if (psf.width() > upright.width + 1 || psf.height() > upright.height + 1 || psf.depth() > 2 * slices + 1) {
        throw Error(fmt::format("the blur, {}×{}{}, is larger than the picture, {}×{}{}", psf.width(), psf.height(),
                                slices > 1 ? fmt::format("×{}", psf.depth()) : "", upright.width, upright.height,
                                slices > 1 ? fmt::format("×{}", slices) : ""));
    }
    return psf.forChannels(page.channelPage * own, own);
}

} // namespace

/// Settles the blur. The frames of a series share one that was measured, so that the result does not flicker.
void focusStage(Page& page, const DenoiseOptions& options, const Progress& /*progress*/) {
    if (options.strength == 0 || !asksToSharpen(options) || (!page.notice.empty() && page.noise.sigma > 0)) {
        return;
    }
    if (options.optics) {
        page.psf = psfOfOptics(page, *options.optics, options.voxel);
    } else if (const double* width = std::get_if<double>(&options.psf)) {
        page.psf = suitedPsf(gaussianPsf(cv::Matx22d::eye() * *width * *width), page);
    } else if (const Psf* given = std::get_if<Psf>(&options.psf)) {
        page.psf = suitedPsf(*given, page);
    } else {
        page.psf = page.series ? page.series->psf : measuredPsf(*page.image, page.noise.model.channels.front());
    }
    if (!page.psf.empty()) {
        page.notice.clear(); // A picture without noise can be sharpened too.
        page.exposure = exposureOf(*page.image, page.noise, page.psf, std::holds_alternative<AutoPsf>(options.psf));
    }
}

} // namespace patchlab
