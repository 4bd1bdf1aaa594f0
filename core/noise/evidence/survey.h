#pragma once

#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/levels.h"
#include "core/noise/model/channel_groups.h"
#include "core/noise/model/spectrum.h"

namespace patchlab {

/// One plane, as a piece for each region of a survey.
using Pieces = std::vector<Grid>;

/// A plane's blocks at each scale. A scale that is too small for any has none.
using ScaleBlocks = std::array<std::vector<Block>, scaleCount>;

/// The places where a group of channels says something about its noise. That leaves out what is constant, saturated,
/// extreme, invisible or without data. Planes that are cut by one survey give their blocks in the same order.
class Survey {
public:
    /// `levels` has one entry for each channel of the group.
    Survey(const Image& image, ChannelGroup group, std::span<const Levels> levels, std::vector<Region> regions);

    /// Also leaves out what touches black, if the noise was cut off there, and else what is mostly black.
    void avoidCutBlack(std::span<const ChannelNoise> noise);

    [[nodiscard]] const Image& image() const { return *image_; }
    [[nodiscard]] ChannelGroup group() const { return group_; }
    [[nodiscard]] std::span<const Levels> levels() const { return levels_; }
    /// The meters measure (value − origin)/unit, so that the samples' scale drops out.
    [[nodiscard]] double origin() const { return levels_.front().median; }
    [[nodiscard]] double unit() const { return std::ranges::max(levels_, {}, &Levels::spread).spread(); }
    [[nodiscard]] std::span<const Region> regions() const { return regions_; }
    [[nodiscard]] bool empty() const { return corners_.front().empty(); }

    /// The group's channels of `source`, which has the image's size, as (value − `origin`)/`unit`.
    [[nodiscard]] std::vector<Pieces> cut(const Image& source, double origin, double unit) const;
    /// `plane` has been halved `scale` times.
    [[nodiscard]] std::vector<PatchAt> patchesOf(const Pieces& plane, int scale = 0) const;
    [[nodiscard]] ScaleBlocks blocksOf(Pieces plane) const;

private:
    struct Corner {
        int region = 0;
        cv::Point at;
    };

    void avoidClipping(double Levels::* limit, int mostClipped);
    void narrowIfAffordable(std::vector<cv::Mat1b> dead);
    void placeBlocks();

    const Image* image_;
    ChannelGroup group_;
    std::vector<Levels> levels_;
    std::vector<Region> regions_;
    std::vector<cv::Mat1b> dead_; ///< For each region.
    std::array<std::vector<Corner>, scaleCount> corners_;
};

[[nodiscard]] Pieces halved(const Pieces& plane);

} // namespace patchlab
