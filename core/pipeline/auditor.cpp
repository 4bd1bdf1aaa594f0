#include "core/pipeline/auditor.h"

#include "core/denoise/auditing.h"
#include "core/image/gaps.h"

#include <atomic>
#include <numeric>

namespace patchlab {
namespace {

/// Over the samples with data in these rows.
cv::Vec4d sumsOf(const Image& before, const Image& after, cv::Range rows) {
    cv::Vec4d sums;
    for (int channel = 0; channel < before.pictureChannels(); ++channel) {
        const Region slab{0, rows.start, before.width(), rows.size()};
        const cv::Mat1f given = asMat(before, channel).rowRange(rows);
        const cv::Mat1f result = asMat(after, channel).rowRange(rows);
        const cv::Mat1b known =
            mayHaveGaps(before, channel, slab) ? cv::Mat1b(gapsOf(before, channel, slab) == 0) : cv::Mat1b();
        const double count = known.empty() ? static_cast<double>(given.total()) : cv::countNonZero(known);
        const double level = cv::mean(given, known)[0];
        sums += cv::Vec4d(count * (level + before.info().offset), count * (level - cv::mean(result, known)[0]),
                          cv::norm(given, result, cv::NORM_L2SQR, known), count);
    }
    return sums;
}

double varianceOf(const StripeOffsets& stripes) {
    double sum = 0;
    for (const auto& directions : stripes) {
        for (const std::vector<double>& offsets : directions) {
            sum += offsets.empty() ? 0 : std::pow(cv::norm(offsets), 2) / static_cast<double>(offsets.size());
        }
    }
    return stripes.empty() ? 0 : sum / static_cast<double>(stripes.size());
}

} // namespace

Auditor::Auditor(const Page& page)
    : page_(page), suspectCells_(divideRoundingUp(page.image->height(), Audit::cellSide),
                                 divideRoundingUp(page.image->width(), Audit::cellSide), std::uint8_t{0}) {}

/// The pictures cover `place`. Each cell that meets its `rows` is judged at its middle, or as near as they come.
void Auditor::markSuspect(const Image& before, const Image& after, const Region& place, cv::Range rows) {
    const ImageNoise& noise = page_.noise;
    const int step = noise.subject.cell();
    // A place that starts inside a mosaic's cell leaves that cell out.
    const Region whole{place.x % step, place.y % step, place.width - place.x % step, place.height - place.y % step};
    if (std::min(whole.width, whole.height) < step) {
        return;
    }
    const std::array sites =
        step == 1 ? std::array<Image, 2>()
                  : std::array{noise.subject.split(before.cropped(whole)), noise.subject.split(after.cropped(whole))};
    const Image& input = step == 1 ? before : sites[0];
    const Region covered{(place.x + whole.x) / step, (place.y + whole.y) / step, input.width(), input.height()};
    // Even the right blur leaves a fifth more than the noise at strong edges. A wrong one leaves several times as much.
    const double allowance = page_.psf.empty() ? 1 : 1.5 * (noise.sigma > 0 ? page_.exposure.unit / noise.sigma : 1);
    cv::Mat1b suspect;
    for (const ChannelGroup group : noise.groups()) {
        const std::vector<Grid> removed = noise.stabiliser(group).removedBetween(input, step == 1 ? after : sites[1]);
        const Grid field = noise.fieldIn(group, covered, noise.subject.channelsOf(*page_.image).bounds());
        for (int plane = 0; plane < group.count; ++plane) {
            const int channel = group.first + plane;
            if (field.rows() > 0) {
                asMat(removed[plane]) /= asMat(field);
            }
            // The bands of a spectrum have shown each other's noise better than the meter could.
            const double level = std::max(page_.manner[channel].tails.margin(),
                                          page_.subspace.empty() ? 1 : page_.subspace.unshared[channel]);
            const cv::Mat1b marked =
                unlikeNoise(removed[plane], Spectrum(noise.model.channels[channel]), allowance * level);
            suspect = suspect.empty() ? marked : cv::Mat1b(suspect | marked);
        }
    }
    constexpr int side = Audit::cellSide;
    for (int y = (place.y + rows.start) / side; y * side < place.y + rows.end && !suspect.empty(); ++y) {
        for (int x = place.x / side; x * side < place.x + place.width; ++x) {
            const cv::Point middle = cv::Point(x * side + side / 2 - place.x, y * side + side / 2 - place.y);
            std::atomic_ref(suspectCells_(y, x)) |= suspect(std::clamp(middle.y / step / sumCell, 0, suspect.rows - 1),
                                                            std::clamp(middle.x / step / sumCell, 0, suspect.cols - 1));
        }
    }
}

void Auditor::add(const Image& result, const Region& part, const Progress& progress) {
    constexpr int slabPixels = 400'000; // Each thread holds three copies of one.
    const int slabHeight = std::clamp(slabPixels / part.width, 64, 192);
    const int margin = page_.noise.subject.cell() * auditReach;
    const std::vector<cv::Range> slabs = evenParts(part.height, slabHeight);
    parallelReduce(static_cast<int>(slabs.size()), progress.silent(), [&](int index) -> Merge {
        const int top = std::max(0, slabs[index].start - margin);
        const Region seen{0, top, part.width, std::min(part.height, slabs[index].end + margin) - top};
        const Region place{part.x, part.y + top, seen.width, seen.height};
        const Image before = page_.givenIn(place);
        const Image after = result.cropped(seen);
        // Only stripes that have shown themselves as a detector's count as noise.
        if (page_.stripesArePlain) {
            markSuspect(page_.image->cropped(place), after, place, slabs[index] - top);
        } else {
            markSuspect(before, after, place, slabs[index] - top);
        }
        return [this, sums = sumsOf(before, after, slabs[index] - top)] { sums_ += sums; };
    });
}

Audit Auditor::auditOf(const Region& region, const DenoiseOptions& options) const {
    const auto [before, lost, squares, count] = sums_.val;
    const cv::Point last = asRect(region).br() - cv::Point(1, 1);
    const cv::Rect cells(asRect(region).tl() / Audit::cellSide, last / Audit::cellSide + cv::Point(1, 1));
    const double deviation =
        std::sqrt(std::max(0.0, squares - lost * lost / std::max(1.0, count)) / std::max(1.0, count));
    const double sigma =
        std::hypot(page_.noise.sigma, page_.stripesArePlain ? std::sqrt(varianceOf(page_.stripes)) : 0);
    constexpr double barelyVisible = 0.006; // Of the contrast: a grey level and a half in 255.
    const double contrast = std::ranges::max(page_.noise.subject.levels(), {}, &Levels::spread).spread();
    return {.flux = before == 0 ? 1 : 1 - lost / before,
            .removed = sigma > 0 ? deviation / sigma : 0,
            .suspect = cells.empty() ? 0 : cv::mean(suspectCells_(cells))[0] / 255,
            .suspectCells = toMask(suspectCells_),
            .littleNoise = isMeasured(options) && !options.noiseRegion && sigma <= barelyVisible * contrast,
            .ofBlur = !page_.psf.empty()};
}

} // namespace patchlab
