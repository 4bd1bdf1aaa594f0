#include "core/noise/evidence/survey.h"
#include "core/image/gaps.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Between blocks, at each scale. Odd steps meet every phase of a JPEG's blocks and of a mosaic equally often.
constexpr std::array<int, scaleCount> blockSteps{5, 5, 3};
/// The parts of a large picture have blocks to spare.
constexpr int sparseStep = 9;

/// A pixel this many times the picture's contrast beyond its usual levels is extreme.
constexpr double extremeContrasts = 4;

const cv::Size neighbourhood(7, 7);

cv::Mat1b widened(const cv::Mat1b& mask) {
    cv::Mat1b wide;
    cv::dilate(mask, wide, cv::Mat::ones(neighbourhood, CV_8U));
    return wide;
}

cv::Mat1b constantAreas(const cv::Mat1f& plane) {
    cv::Mat1b changing = cv::Mat1b::zeros(plane.size());
    if (plane.cols > 1 && plane.rows > 1) {
        const cv::Rect inner(0, 0, plane.cols - 1, plane.rows - 1);
        cv::bitwise_or(plane(inner) != plane(inner + cv::Point(1, 0)), plane(inner) != plane(inner + cv::Point(0, 1)),
                       changing(inner));
    }
    return widened(~widened(changing));
}

cv::Mat1b unusualPixels(const cv::Mat1f& plane, const Levels& levels) {
    const double margin = extremeContrasts * levels.spread();
    return ~((plane >= std::max(levels.lowest, levels.usualLow - margin)) &
             (plane <= std::min(levels.highest, levels.usualHigh + margin)));
}

/// Of 255 pixels. Clipping weakens the noise well before it makes an area constant: from about one pixel in sixteen.
constexpr int weakening = 16;
/// What is mostly at black was crushed by a tone curve, and its noise with it, or has too few photons to tell.
constexpr int crushing = 128;

cv::Mat1b clippedAreas(const cv::Mat1f& plane, double limit, int mostClipped) {
    cv::Mat1b share;
    cv::blur(plane == limit, share, neighbourhood);
    return share > mostClipped;
}

} // namespace

Survey::Survey(const Image& image, ChannelGroup group, std::span<const Levels> levels, std::vector<Region> regions)
    : image_(&image), group_(group), levels_(levels.begin(), levels.end()), regions_(std::move(regions)) {
    std::vector<cv::Mat1b> deadInAny(regions_.size());
    dead_.resize(regions_.size());
    parallelFor(static_cast<int>(regions_.size()), {}, [&](int index) {
        const Region& region = regions_[index];
        cv::Mat1b unusable = cv::Mat1b::zeros(asRect(region).size());
        cv::Mat1b constantInAll(unusable.size(), 255);
        cv::Mat1b constantInAny(unusable.size(), 0);
        for (int i = 0; i < group.count; ++i) {
            const cv::Mat1f plane = asMat(image, group.first + i)(asRect(region));
            const cv::Mat1b constant = constantAreas(plane);
            constantInAll &= constant;
            constantInAny |= constant;
            unusable |= gapsOf(image, group.first + i, region) | unusualPixels(plane, levels[i]);
        }
        dead_[index] = unusable | constantInAll;
        deadInAny[index] = unusable | constantInAny;
    });
    placeBlocks();
    if (group.count > 1) {
        // One saturated colour weakens the noise, but a vivid photograph may have little else.
        narrowIfAffordable(std::move(deadInAny));
    }
    avoidClipping(&Levels::highest, weakening);
}

void Survey::avoidCutBlack(std::span<const ChannelNoise> noise) {
    const bool cut = std::ranges::any_of(noise, [](const ChannelNoise& channel) { return channel.black.has_value(); });
    avoidClipping(&Levels::lowest, cut ? weakening : crushing);
}

void Survey::avoidClipping(double Levels::* limit, int mostClipped) {
    std::vector<cv::Mat1b> dead(regions_.size());
    parallelFor(static_cast<int>(regions_.size()), {}, [&](int region) {
        dead[region] = dead_[region].clone();
        for (int i = 0; i < group_.count; ++i) {
            dead[region] |= clippedAreas(asMat(*image_, group_.first + i)(asRect(regions_[region])), levels_[i].*limit,
                                         mostClipped);
        }
    });
    narrowIfAffordable(std::move(dead));
}

void Survey::narrowIfAffordable(std::vector<cv::Mat1b> dead) {
    if (std::ranges::equal(dead, dead_,
                           [](const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b, cv::NORM_INF) == 0; })) {
        return;
    }
    constexpr std::size_t leastShareLeft = 8; // An eighth of the blocks.
    Survey narrower = *this;
    narrower.dead_ = std::move(dead);
    narrower.placeBlocks();
    if (leastShareLeft * narrower.corners_.front().size() > corners_.front().size()) {
        *this = std::move(narrower);
    }
}

void Survey::placeBlocks() {
    corners_ = {};
    for (int region = 0; region < std::ssize(regions_); ++region) {
        cv::Mat1i sums;
        cv::integral(dead_[region] / 255, sums, CV_32S);
        for (int scale = 0; scale < scaleCount; ++scale) {
            const int side = blockSide << scale;
            const int step = scale == 0 && regions_.size() > 1 ? sparseStep : blockSteps[scale] << scale;
            for (int y = 0; y + side < sums.rows; y += step) {
                for (int x = 0; x + side < sums.cols; x += step) {
                    if (sums(y + side, x + side) + sums(y, x) == sums(y + side, x) + sums(y, x + side)) {
                        corners_[scale].push_back({region, {x >> scale, y >> scale}});
                    }
                }
            }
        }
    }
}

std::vector<Pieces> Survey::cut(const Image& source, double origin, double unit) const {
    std::vector<Pieces> planes(group_.count, Pieces(regions_.size()));
    parallelFor(group_.count * static_cast<int>(regions_.size()), {}, [&](int index) {
        const auto [part, channel] = std::div(index, group_.count);
        const cv::Mat1f values = asMat(source, group_.first + channel)(asRect(regions_[part]));
        Grid& piece = planes[channel][part] = Grid(values.rows, values.cols);
        for (int y = 0; y < values.rows; ++y) {
            std::transform(values[y], values[y] + values.cols, piece.row(y),
                           [=](float value) { return static_cast<float>((value - origin) / unit); });
        }
        asMat(piece).setTo(0, dead_[part]);
    });
    return planes;
}

std::vector<PatchAt> Survey::patchesOf(const Pieces& plane, int scale) const {
    std::vector<PatchAt> patches(corners_[scale].size());
    std::ranges::transform(corners_[scale], patches.begin(), [&](const Corner& corner) {
        return PatchAt{plane[corner.region].row(corner.at.y) + corner.at.x, plane[corner.region].stride()};
    });
    return patches;
}

ScaleBlocks Survey::blocksOf(Pieces plane) const {
    ScaleBlocks blocks;
    for (int scale = 0; scale < scaleCount; ++scale) {
        if (scale > 0) {
            plane = halved(plane);
        }
        blocks[scale] = measureBlocks(patchesOf(plane, scale));
    }
    return blocks;
}

Pieces halved(const Pieces& plane) {
    Pieces half(plane.size());
    std::ranges::transform(plane, half.begin(), [](const Grid& piece) { return halved(piece); });
    return half;
}

} // namespace patchlab
