#pragma once

#include "core/image/planes.h"
#include "core/noise/levels.h"
#include "core/noise/model/channel_groups.h"
#include "core/noise/transform/stabilising_curve.h"

namespace patchlab {

/// A region of some channels, in units in which the noise is the same at every brightness.
struct StableRegion {
    Region region;
    /// Red, green and blue become the brightness and two opponent planes, by a rotation; a mosaic's sites have three.
    std::vector<Grid> planes;
    /// For each channel, the pixels that lack data or are extreme. The planes hold their neighbours' mean instead.
    std::vector<cv::Mat1b> setAside;
};

/// Takes one group of noisy channels into the units of their noise, and back.
class Stabiliser {
public:
    /// `noise` and `levels` have one entry for each channel of the group.
    Stabiliser(ChannelGroup group, std::span<const ChannelNoise> noise, std::span<const Levels> levels);

    /// The planes alone, with nothing set aside and zeros where there is no data.
    [[nodiscard]] std::vector<Grid> evenedOut(const Image& image, const Region& region) const;
    [[nodiscard]] StableRegion stabilise(const Image& image, const Region& region, const Progress& progress = {}) const;

    /// The planes of the difference, each pixel over the deviation at its level, and zeros where there is no data.
    [[nodiscard]] std::vector<Grid> removedBetween(const Image& before, const Image& after) const;

    /// What the first plane holds where all channels are at one of their levels.
    [[nodiscard]] double brightnessAt(double Levels::* level) const;

    /// Turns the cleaned planes back into the image's units, and writes the part `kept` of them to `output`, which
    /// covers `outputRegion` of the image. Pixels that were set aside are not written. `removedShare` is how much of
    /// the noise the cleaning was to remove.
    void restore(StableRegion cleaned, double removedShare, const Image& image, const Region& kept, Image& output,
                 const Region& outputRegion, const Progress& progress = {}) const;

private:
    [[nodiscard]] Grid stableChannel(const Image& image, int channel, const Region& region,
                                     const Progress& progress) const;
    [[nodiscard]] double uncut(int channel, double mean) const;

    ChannelGroup group_;
    std::vector<ChannelNoise> noise_;
    std::vector<Levels> levels_;
    std::vector<StabilisingCurve> curves_;
    cv::Matx44f rotation_ = cv::Matx44f::eye();
    double largestChange_ = 0;
};

} // namespace patchlab
