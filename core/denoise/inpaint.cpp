#include "core/denoise/inpaint.h"

#include "core/denoise/hole_filling.h"
#include "core/denoise/method_table.h"
#include "core/denoise/mosaic_tint.h"
#include "core/image/colours.h"
#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/learning/learners.h"
#include "core/noise/bayer.h"
#include "core/noise/model/channel_groups.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

constexpr int holeTileSide = 512;
constexpr int holeMargin = 32; ///< The reach of a patch and of the search for similar ones.

/// Learns from the known pixels of the samples. The DCT serves where there is nothing to learn.
Dictionary dictionaryAround(const Image& image, const Mask& mask, std::uint64_t seed, const Progress& progress) {
    const LearningOptions options{
        .atoms = 144, .sparsity = 3, .iterations = 20, .patches = 20'000, .start = Start::Dct, .seed = seed};
    std::vector<Image> samples;
    for (const Region& region : sampleRegions(image)) {
        if (const Mask part = toMask(asMat(mask)(asRect(region))); part.missingCount() < part.flags().size()) {
            samples.push_back(withGaps(image.cropped(region), part));
        }
    }
    try {
        Dictionary learned = learnDictionary(samples, options, {}, progress).dictionary;
        progress.throwIfStopped();
        return learned;
    } catch (const NoTexture&) {
        return startingDictionary(options);
    }
}

/// Holes wider than this many pixels get their first guess from a copy of half the size.
bool hasWideHoles(const cv::Mat1b& holes) {
    constexpr int narrow = 6;
    cv::Mat1b inner;
    cv::erode(holes, inner, cv::Mat::ones(narrow, narrow, CV_8U));
    return cv::countNonZero(inner) > 0;
}

class HoleFiller {
public:
    HoleFiller(const Dictionary& dictionary, bool refined)
        : dictionary_(pack(dictionary, 1)), patchSize_(dictionary.patchSize()), refined_(refined) {}

    /// What the holes hold is never read.
    void fill(std::span<const cv::Mat1f> planes, const cv::Mat1b& holes, const Progress& progress) const {
        const bool guessed = std::min(holes.rows, holes.cols) > 4 * patchSize_ && hasWideHoles(holes);
        if (guessed) {
            guessFromHalfSize(planes, holes, progress.part(0, 0.2));
        }
        std::vector<cv::Rect> tiles;
        for (int y = 0; y < holes.rows; y += holeTileSide) {
            for (int x = 0; x < holes.cols; x += holeTileSide) {
                const cv::Rect tile = cv::Rect(x, y, holeTileSide, holeTileSide) & cv::Rect({}, holes.size());
                if (const cv::Rect touched = cv::boundingRect(holes(tile)); !touched.empty()) {
                    tiles.push_back(touched + tile.tl());
                }
            }
        }
        for (std::size_t index = 0; index < tiles.size(); ++index) {
            fillTile(planes, holes, tiles[index], guessed,
                     progress.part(guessed ? 0.2 : 0, 1).step(index, tiles.size()));
        }
    }

private:
    void guessFromHalfSize(std::span<const cv::Mat1f> planes, const cv::Mat1b& holes, const Progress& progress) const {
        std::vector<cv::Mat1f> halves;
        cv::Mat1b halfHoles;
        for (const cv::Mat1f& plane : planes) {
            halves.push_back(halvedAround(plane, halfHoles = holes));
        }
        fill(halves, halfHoles, progress);
        for (std::size_t i = 0; i < planes.size(); ++i) {
            cv::resize(halves[i], halves[i], {}, 2, 2, cv::INTER_LINEAR);
            halves[i]({{}, holes.size()}).copyTo(planes[i], holes);
        }
    }

    void fillTile(std::span<const cv::Mat1f> planes, const cv::Mat1b& holes, cv::Rect tile, bool guessed,
                  const Progress& progress) const {
        const cv::Rect area = (tile - cv::Point(holeMargin, holeMargin) + cv::Size(2 * holeMargin, 2 * holeMargin)) &
                              cv::Rect({}, holes.size());
        HoledPlanes holed{{}, holes(area).clone()};
        for (const cv::Mat1f& plane : planes) {
            const cv::Mat1f guess = asMat(holed.planes.emplace_back(toGrid(plane(area))));
            if (!guessed) {
                fillGaps(guess, holed.holes);
            }
        }
        if (std::min(area.width, area.height) >= std::max(patchSize_, 16)) {
            const cv::Mat1f before = asMat(holed.planes.front()).clone();
            fillSparsely(holed, dictionary_, patchSize_, progress.part(0, refined_ ? 0.3 : 1));
            // How far the sparse fit has moved from the smooth guess tells how uncertain both are.
            const double doubt = cv::norm(before, asMat(holed.planes.front()), cv::NORM_L2, holed.holes) /
                                 std::sqrt(cv::countNonZero(holed.holes));
            if (constexpr double negligible = 1e-5; refined_ && doubt > negligible) {
                refineByGroups(holed, doubt, progress.part(0.3, 1));
            }
        }
        for (std::size_t i = 0; i < planes.size(); ++i) {
            asMat(holed.planes[i])(tile - area.tl()).copyTo(planes[i](tile), holes(tile));
        }
    }

    PackedDictionary dictionary_;
    int patchSize_;
    bool refined_;
};

/// Colours are filled as brightness and two opponent planes, all with a contrast of about 1.
void fillGroup(Image& image, ChannelGroup group, const Mask& mask, const HoleFiller& filler, const Progress& progress) {
    const cv::Rect whole = asRect(image.bounds());
    const cv::Rect area = (cv::boundingRect(asMat(mask)) - cv::Point(4 * holeMargin, 4 * holeMargin) +
                           cv::Size(8 * holeMargin, 8 * holeMargin)) &
                          whole;
    const cv::Mat1b masked = asMat(mask)(area);
    cv::Mat1b holes = masked.clone();
    for (int i = 0; i < group.count; ++i) {
        holes |= gapsOf(image, group.first + i, asRegion(area));
    }
    const cv::Mat1b known = ~holes;
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(asMat(image, group.first + group.count / 2)(area), mean, deviation, known);
    const double unit = deviation[0] > 0 ? 4 * deviation[0] : 1;
    const cv::Matx33d rotation = group.count == 3 ? opponentRotation() : cv::Matx33d::eye();
    std::vector<cv::Mat1f> planes(group.count);
    parallelFor(group.count, progress.silent(), [&](int plane) {
        planes[plane] = cv::Mat1f(area.size(), 0);
        for (int y = 0; y < area.height; ++y) {
            for (int i = 0; i < group.count; ++i) {
                const float* values = &image.at(area.x, area.y + y, group.first + i);
                const auto gain = static_cast<float>(rotation(plane, i) / unit);
                for (int x = 0; x < area.width; ++x) {
                    planes[plane](y, x) += (values[x] - static_cast<float>(mean[0])) * gain;
                }
            }
        }
    });
    filler.fill(planes, holes, progress);
    std::vector<cv::Point> points;
    cv::findNonZero(masked, points);
    for (int i = 0; i < group.count; ++i) {
        cv::Mat1f channel = asMat(image, group.first + i)(area);
        double lowest = 0;
        double highest = 0;
        cv::minMaxLoc(channel, &lowest, &highest, nullptr, nullptr, known);
        for (const cv::Point point : points) {
            double value = mean[0];
            for (int plane = 0; plane < group.count; ++plane) {
                value += unit * rotation(plane, i) * planes[plane](point);
            }
            channel(point) = static_cast<float>(std::clamp(value, lowest, highest));
        }
    }
}

void fillAll(Image& image, const Mask& mask, const InpaintOptions& options, const Progress& progress) {
    if (!mask.any()) {
        return;
    }
    const double learning = options.dictionary ? 0 : 0.15;
    const HoleFiller filler(options.dictionary
                                ? brightnessAtoms(*options.dictionary)
                                : dictionaryAround(image, mask, options.seed, progress.part(0, learning)),
                            settingsOf(options.method).refinesHoles);
    const std::vector<ChannelGroup> groups = channelGroups(image.pictureChannels(), image.info().rgb);
    for (std::size_t index = 0; index < groups.size(); ++index) {
        fillGroup(image, groups[index], mask, filler, progress.part(learning, 1).step(index, groups.size()));
    }
}

std::optional<MosaicTint> tintOf(const Image& image, const Mask& mask) {
    if (image.channels() > 1) {
        return {};
    }
    const Image known = withGaps(image, mask);
    const int side = isMosaic(known) ? 2 : isXTrans(known) ? 6 : 0;
    return side > 0 ? std::optional(MosaicTint(known, side)) : std::nullopt;
}

} // namespace

Image inpaint(const Image& image, const Mask& mask, const InpaintOptions& options, const Progress& progress) {
    requireSuitable(mask, image);
    Image result = image.cropped(image.bounds(), progress);
    if (!mask.any()) {
        return result;
    }
    if (mask.hasPages()) {
        for (int band = 0, bands = image.pictureChannels(); band < bands; ++band) {
            Image one(image.width(), image.height(), 1, image.info());
            one.info().rgb = one.info().alpha = false;
            asMat(image, band).copyTo(asMat(one, 0));
            asMat(inpaint(one, mask.forPage(band, bands), options, progress.step(band, bands)), 0)
                .copyTo(asMat(result, band));
        }
        return result;
    }
    if (std::optional<MosaicTint> tint = tintOf(image, mask)) {
        fillAll(tint->grey(), mask, options, progress);
        tint->restore(mask, result);
    } else {
        fillAll(result, mask, options, progress);
    }
    return result;
}

} // namespace patchlab
