#pragma once

#include "core/blur/exposure.h"
#include "core/denoise/across_frames.h"
#include "core/denoise/development.h"
#include "core/denoise/second_opinion.h"
#include "core/denoise/subspace.h"
#include "core/denoise/tails.h"
#include "core/image/padding.h"
#include "core/noise/evidence/quantisation.h"
#include "core/noise/transform/rician.h"
#include "core/pipeline/neighbours.h"
#include "core/pipeline/parameters.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// For each channel, those of its rows and of its columns.
using StripeOffsets = std::vector<std::array<std::vector<double>, 2>>;

/// How one stabilised plane is to be treated, beyond what the noise model says.
struct PlaneManner {
    Tails tails{};
    Smoothing smoothing;
    float pooling = 0;    ///< The width over which few counts are pooled, if they are.
    double darkening = 0; ///< The share of a gamma curve's that its colours show.
};

/// What was found in the sample of a series.
struct SeriesFindings : Findings {
    /// The `quietVariance` of its frames, if they all have about the same noise.
    std::optional<double> steadyVariance;
    std::vector<Magnitude> magnitudes;
    Subspace subspace;
    std::vector<PlaneManner> manner;
    ColourFilters filters;
};

/// What the stages have found in a page. Each sees what those before it left.
struct Page : PageInput {
    std::optional<SeriesFindings> series; ///< If it is part of one.
    Mask padding;
    Mask highlights; ///< Blown ones at the edge. They are part of the picture, but come back as they came.
    StripeOffsets stripes;
    std::shared_ptr<const Image> stripePart; ///< What unstriping took from `image`, if it ran.
    bool stripesArePlain = false;
    ImageNoise noise;
    PerSide<NeighbourNoise> neighbourNoise;
    std::vector<Magnitude> magnitudes; ///< For each channel of a magnitude image.
    std::optional<BlockMatrix> jpegBounds;
    Subspace subspace;
    Dictionary dictionary;
    std::vector<PlaneManner> manner; ///< For each channel of the noise model.
    ColourFilters filters;
    Psf psf;
    Exposure exposure; ///< If there is a blur.
    Mask hotPixels;
    std::string notice;
    std::shared_ptr<const Image> withPadding; ///< If `image` has gaps in its place.

    /// With gaps for the mask and the padding.
    [[nodiscard]] std::shared_ptr<const Image> imageWithGaps() const;
    /// The file's own samples, but for those that were to be repaired, and with gaps for the padding.
    [[nodiscard]] Image givenIn(const Region& region) const;
    /// What a result starts from.
    [[nodiscard]] const Image& original() const { return withPadding ? *withPadding : *image; }
};

inline constexpr int usualTileSide = 1024;
/// Above so many, memory is dearer than time.
inline constexpr std::size_t manySamples = 20'000'000;

struct Stage;

/// What turns a result into a sharper one.
struct Sharpening {
    Region region;
    Image change;
};

/// What goes down the list of stages, and comes back. A stage may pass it on several times, with a part in each.
struct Tile {
    const Page& page;
    const DenoiseOptions& options;
    std::span<const Stage> stagesLeft;
    Progress progress;
    const Image* input = nullptr;
    Neighbours neighbours;
    Image* output = nullptr; ///< It covers `region` of the input.
    Region region;
    Sharpening* sharpening = nullptr;
    ChannelGroup group;
    std::vector<PlaneNoise> noise;
    Region kept;              ///< The part of `region` that is being made.
    Region padded;            ///< That part with the reach of the stages left.
    std::vector<Grid> planes; ///< Of `padded`, in units of the noise: noisy on the way down, and clean on the way up.
    Grid field;               ///< Of `padded`: the factor on the noise at each pixel, unless it is empty.
    FrameSides sides;
    bool mostlyNoise = false;     ///< The plane is what a band holds outside its spectrum's components.
    std::optional<double> ground; ///< The level of such a plane, if it is known.
};

/// Any of the functions may be missing.
struct Stage {
    StageName name;
    /// Looks at a bounded sample of the page, once, and may replace the image that later stages see.
    void (*analyse)(Page&, const DenoiseOptions&, const Progress&) = nullptr;
    double effort = 0; ///< The share of the time of all analysing, for the progress.
    /// Applies the stage, calls `passOn`, and undoes it.
    void (*render)(Tile&) = nullptr;
    int (*reach)(const Tile&) = nullptr; ///< How many pixels around a tile sway it.
};

[[nodiscard]] Findings findingsOf(const Page& page);
[[nodiscard]] SeriesFindings seriesFindingsOf(const Page& page, std::optional<double> steadyVariance);

/// Adds the stripes and the floor of a magnitude to the model of `image`. That floor may be `shared` with its series.
void completeNoise(Page& page, const Image& image, const DenoiseOptions& options, bool shared);
/// Fills the mask and mends hot pixels. The meter has heard those as noise, and may `measureAgain` without them.
void repair(Page& page, const DenoiseOptions& options, bool measureAgain, const Progress& progress);
/// Finds the `manner`, for a picture that is one of so many frames.
void weigh(Page& page, const DenoiseOptions& options, int frames, const Progress& progress);

/// Replaces `result` by the denoised region, which goes through the stages in strips if it is large. If the region is
/// all of the page, `result` may be its `original`, and then no second picture is held.
Audit renderStrips(const Page& page, const DenoiseOptions& options, std::span<const Stage> steps, Region region,
                   Image& result, const Progress& progress);

/// How much of the noise is meant to go.
[[nodiscard]] inline double removedShare(const DenoiseOptions& options) {
    return std::min(1.0, options.strength) * (1 - options.keepGrain);
}

/// That of the stages that are left.
[[nodiscard]] int reachOf(Tile tile);
/// Runs the stages that are left.
void passOn(Tile& tile);
/// The same for a region around the tile's, whose result goes through `finish`.
void passOnWider(Tile& tile, const Region& wider, const std::function<void(const Region&, Image&)>& finish);

/// Cuts the tile's region into parts of up to about this side, and works on a few at a time.
void forEachTile(const Tile& tile, int side, const Progress& progress,
                 const std::function<void(const Region&, const Progress&)>& work);

/// Multiplies the tile's field by these, if there are any.
void scaleField(Tile& tile, const cv::Mat1f& factors);
/// For each pixel of the tile's planes, the byte of the page's pixel at its place.
[[nodiscard]] cv::Mat1b bytesUnder(const Tile& tile, const std::function<cv::Mat1b(const cv::Rect&)>& ofPage);
/// The factor on the strength at which a part of the page is filtered. `spareStage` takes back what exceeds the map's.
[[nodiscard]] cv::Mat1b filteringLevels(const StrengthMap& map, const cv::Rect& part);

void unstripeStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void measureStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void repairStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void relateStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void learnStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void weighStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void focusStage(Page& page, const DenoiseOptions& options, const Progress& progress);
void spareStage(Tile& tile);
void fluxStage(Tile& tile);
void boundStage(Tile& tile);
void deblurStage(Tile& tile);
void splitStage(Tile& tile);
void poolStage(Tile& tile);
void cutStage(Tile& tile);
void unbiasStage(Tile& tile);
void stabiliseStage(Tile& tile);
void grainStage(Tile& tile);
void temperStage(Tile& tile);
void projectStage(Tile& tile);
void keepStage(Tile& tile);
void smoothStage(Tile& tile);
void developStage(Tile& tile);
void filterStage(Tile& tile);
[[nodiscard]] int spareReach(const Tile& tile);
[[nodiscard]] int fluxReach(const Tile& tile);
[[nodiscard]] int boundReach(const Tile& tile);
[[nodiscard]] int deblurReach(const Tile& tile);
[[nodiscard]] int splitReach(const Tile& tile);
[[nodiscard]] int poolReach(const Tile& tile);
[[nodiscard]] int cutReach(const Tile& tile);
[[nodiscard]] int temperReach(const Tile& tile);
[[nodiscard]] int projectReach(const Tile& tile);
[[nodiscard]] int keepReach(const Tile& tile);
[[nodiscard]] int smoothReach(const Tile& tile);
[[nodiscard]] int developReach(const Tile& tile);
[[nodiscard]] int filterReach(const Tile& tile);

} // namespace patchlab
