#include "core/pipeline/stages.h"

#include "core/image/gaps.h"
#include "core/pipeline/auditor.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

void pasteRows(const Image& part, cv::Range rows, int top, Image& whole, const Progress& progress) {
    forEachSlab(rows.size(), progress, [&](cv::Range slab) {
        for (int channel = 0; channel < part.channels(); ++channel) {
            asMat(part, channel).rowRange(slab + rows.start).copyTo(asMat(whole, channel).rowRange(slab + top));
        }
    });
}

/// One that cut through a JPEG's blocks would be widened, and so copied once more.
std::vector<cv::Range> stripsOf(int height, int highest) {
    constexpr int block = 8;
    std::vector<cv::Range> strips = evenParts(divideRoundingUp(height, block), highest / block);
    for (cv::Range& rows : strips) {
        rows = {block * rows.start, std::min(height, block * rows.end)};
    }
    return strips;
}

/// Whichever way the stages took, padding and blown highlights come back as they came.
void returnEdgeAreas(const Page& page, const Region& part, Image& result) {
    for (const Mask& area : {page.padding, page.highlights}) {
        for (int channel = 0; area.any() && channel < result.channels(); ++channel) {
            asMat(page.original(), channel)(asRect(part)).copyTo(asMat(result, channel), asMat(area)(asRect(part)));
        }
    }
}

/// Sharpening makes no light negative, and takes nothing beyond a picture's white.
void sharpen(const Page& page, const Sharpening& sharpening, Image& result) {
    const ImageInfo& info = result.info();
    const bool shown = info.peak && (info.rgb || info.sampleType == SampleType::UInt8 || page.filters.side > 0);
    const auto black = static_cast<float>(-info.offset);
    const float white = shown ? *info.peak + black : INFINITY;
    for (int channel = 0; channel < sharpening.change.channels(); ++channel) {
        std::ranges::transform(
            result.plane(channel), sharpening.change.plane(channel), result.plane(channel).begin(),
            [&](float value, float change) {
                return change == 0 ? value : std::clamp(value + change, std::min(value, black), std::max(value, white));
            });
    }
}

} // namespace

Audit renderStrips(const Page& page, const DenoiseOptions& options, std::span<const Stage> steps, Region region,
                   Image& result, const Progress& progress) {
    constexpr int stripHeight = usualTileSide / 2; // Beside a large picture, memory is dearer than margins.
    const Image& original = page.original();
    requireInside(region, original);
    const bool filtered = page.notice.empty() && options.strength > 0;
    Auditor auditor(page);
    const auto render = [&](const Region& part, const Progress& share) {
        Image strip = original.cropped(part, share);
        if (filtered) {
            Sharpening sharpening{part,
                                  page.psf.empty() ? Image() : Image(part.width, part.height, strip.pictureChannels())};
            Tile tile{page, options, steps, share, page.image.get(), page.neighbours, &strip, part, &sharpening};
            passOn(tile);
            returnEdgeAreas(page, part, strip);
            auditor.add(strip, part, share);
            if (!page.psf.empty()) {
                sharpen(page, sharpening, strip);
                returnEdgeAreas(page, part, strip);
            }
        }
        return strip;
    };
    const Region lowest{0, 0, region.width, std::min(region.height, stripHeight / 2)};
    const int reach =
        !filtered ? 0 : reachOf({.page = page, .options = options, .stagesLeft = steps, .region = lowest});
    const int highest = std::max(stripHeight * page.noise.subject.cell(), 3 * reach); // Each strip outlasts the reach.
    if (region.height <= highest ||
        std::size_t{1} * region.width * region.height * original.channels() <= manySamples) {
        result = render(region, progress);
    } else {
        if (&result != &original) {
            result = Image(region.width, region.height, original.channels(), original.info());
            result.info().cropX += region.x;
            result.info().cropY += region.y;
        }
        const std::vector<cv::Range> strips = stripsOf(region.height, highest);
        Image waiting; // The last rows of a strip, whose input the next one still needs.
        for (std::size_t index = 0; index < strips.size(); ++index) {
            const cv::Range rows = strips[index];
            const Image strip = render({region.x, region.y + rows.start, region.width, rows.size()},
                                       progress.step(index, strips.size()));
            pasteRows(waiting, {0, waiting.height()}, rows.start - waiting.height(), result, progress);
            const int done = rows.size() - (rows.end < region.height ? reach : 0);
            pasteRows(strip, {0, done}, rows.start, result, progress);
            waiting = done < rows.size() ? strip.cropped({0, done, region.width, reach}, progress) : Image();
        }
    }
    return options.strength > 0 ? auditor.auditOf(region, options) : Audit();
}

} // namespace patchlab
