#include "core/pipeline/pipeline.h"

#include "core/image/mask_editing.h"
#include "core/pipeline/band_pages.h"
#include "core/pipeline/stages.h"
#include "core/support/error.h"
#include "core/support/validation.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <map>
#include <mutex>

namespace patchlab {
namespace {

constexpr std::array<Stage, 19> stages{{
    {StageName::Unstripe, unstripeStage, 0.05},
    {StageName::Measure, measureStage, 0.25},
    {StageName::Repair, repairStage, 0.1},
    {StageName::Relate, relateStage, 0.02},
    {StageName::Learn, learnStage, 0.55},
    {StageName::Weigh, weighStage, 0.03},
    {.name = StageName::Spare, .render = spareStage},
    {.name = StageName::Flux, .render = fluxStage},
    {.name = StageName::Bound, .render = boundStage},
    {.name = StageName::Split, .render = splitStage},
    {.name = StageName::Cut, .render = cutStage},
    {.name = StageName::Unbias, .render = unbiasStage},
    {.name = StageName::Stabilise, .render = stabiliseStage},
    {.name = StageName::Grain, .render = grainStage},
    {.name = StageName::Temper, .render = temperStage, .reach = temperReach},
    {.name = StageName::Project, .render = projectStage},
    {.name = StageName::Keep, .render = keepStage, .reach = keepReach},
    {.name = StageName::Smooth, .render = smoothStage, .reach = smoothReach},
    {.name = StageName::Filter, .render = filterStage, .reach = filterReach},
}};

/// A page as each stage that analyses has left it.
using Analysis = std::map<StageName, std::shared_ptr<const Page>>;

Page analyse(Page page, Analysis& analysis, const DenoiseOptions& options, const Progress& progress) {
    const std::optional<SeriesFindings> series = page.series;
    for (double done = 0; const Stage& stage : stages) {
        if (analysis.contains(stage.name)) {
            page = *analysis.at(stage.name);
            page.series = series;
        } else if (stage.analyse != nullptr) {
            stage.analyse(page, options, progress.part(done, done + stage.effort));
            progress.throwIfStopped();
            analysis[stage.name] = std::make_shared<const Page>(page);
        }
        done += stage.effort;
    }
    return page;
}

Findings findingsOf(const Page& page) {
    const auto components = static_cast<int>(page.subspace.axes.size());
    const std::string shared = fmt::format("; the bands share {} component{}", components, components == 1 ? "" : "s");
    return {page.dictionary, page.noise.sigma, describe(page.noise.model) + (components > 0 ? shared : ""),
            page.notice,     page.noise.model, page.hotPixels,
            components};
}

/// Of the time that a region takes, for the progress.
double shareOfAnalysing(const Region& region) {
    constexpr double pixelsInThatTime = 2e5; // Filtering so many takes about as long as analysing a page.
    return pixelsInThatTime / (pixelsInThatTime + std::abs(1.0 * region.width * region.height));
}

DenoiseResult rendered(const Page& page, const DenoiseOptions& options, const Region& region, Image& room,
                       const Progress& progress) {
    DenoiseResult result{findingsOf(page)};
    result.audit = renderStrips(page, options, stages, region, room, progress);
    result.image = std::move(room);
    progress.report(1);
    return result;
}

SeriesFindings seriesFindingsOf(const Page& sample) {
    return {findingsOf(sample), sample.steadyVariance, sample.ricianSigmas, sample.subspace, sample.manner};
}

} // namespace

struct Pipeline::State {
    Frames frames;
    DenoiseOptions options;
    std::map<int, std::pair<FrameTraits, SeriesFindings>> series; ///< By their first pages.
    std::map<int, std::pair<int, Analysis>> latest;               ///< For each of a few channels, one page.
    std::shared_ptr<const SeriesFindings> given;
    /// Where an axis of channels is a spectrum, another pipeline does the work on all bands at once.
    std::optional<Pipeline> spectrum;
    bool spectrumKnown = false;
    std::map<std::tuple<int, int, int, int, int, std::optional<Method>>, std::shared_ptr<const DenoiseResult>> spectra;
    std::mutex analysing;
    std::mutex storing; ///< Held only briefly, so that `with` never waits for an analysis.

    /// Runs one analysis at a time. A thread that waits inside must not take up a task that asks for the same lock.
    template <typename Work>
    auto inTurn(const Work& work) {
        const std::scoped_lock lock(analysing);
        return tbb::this_task_arena::isolate(work);
    }

    bool isSpectrum(const Progress& progress) {
        return inTurn([&] { return spectrumKnown ? spectrum.has_value() : findSpectrum(progress); });
    }

    Page analysed(int index, const Progress& progress) {
        return inTurn([&] { return analysePage(index, progress); });
    }

    bool findSpectrum(const Progress& progress) {
        std::optional<Pipeline> found;
        try {
            if (const std::optional<Frames> bands = bandsAsChannels(frames, options);
                bands && found.emplace(*bands, options).findings(0, progress.silent()).components == 0) {
                found.reset();
            }
        } catch (const Error&) {
            progress.throwIfStopped();
            found.reset(); // Each page alone will tell what is wrong with it.
        }
        const std::scoped_lock brief(storing);
        spectrum = std::move(found);
        spectrumKnown = true;
        return spectrum.has_value();
    }

    /// The other bands are asked for soon, so the latest results are kept.
    std::shared_ptr<const DenoiseResult> spectrumAt(int page, const Region& region, const Progress& progress,
                                                    std::optional<Method> standIn) {
        constexpr std::size_t mostSamples = std::size_t{1} << 26U;
        const std::tuple key(page, region.x, region.y, region.width, region.height, standIn);
        if (const std::scoped_lock brief(storing); spectra.contains(key)) {
            return spectra.at(key);
        }
        auto result = std::make_shared<const DenoiseResult>(spectrum->render(page, region, progress, standIn));
        const std::scoped_lock brief(storing);
        std::size_t samples = result->image.samples().size();
        std::erase_if(spectra,
                      [&](const auto& kept) { return (samples += kept.second->image.samples().size()) > mostSamples; });
        return spectra[key] = result;
    }

    Page analysePage(int index, const Progress& progress) {
        const StackAxes axes = options.strength == 0 ? StackAxes() : axesFor(frames, options.across);
        const std::vector<int> members = axes.pagesAlong(index, {AxisKind::Time, AxisKind::Depth});
        const bool sampling = members.size() > 1 && !given && !series.contains(members.front());
        if (Analysis unkept; sampling) {
            const FrameTraits traits = traitsOf(*frames.page(members.front(), progress));
            const Page sample =
                analyse({sampleOf(frames, axes, members, options, progress)}, unkept, options, progress);
            const std::scoped_lock brief(storing);
            series[members.front()] = {traits, seriesFindingsOf(sample)};
        }
        constexpr int mostChannels = 8;
        const std::vector<int> channels = frames.axes().pagesAlong(index, {AxisKind::Channel});
        const auto slot = static_cast<int>(std::ranges::find(channels, index) - channels.begin()) % mostChannels;
        Analysis analysis;
        if (const std::scoped_lock brief(storing); latest.contains(slot) && latest.at(slot).first == index) {
            analysis = latest.at(slot).second;
        } else {
            latest.erase(slot);
        }
        Page page =
            analysis.empty() ? Page{inputOf(frames, axes, index, options, progress)} : *analysis.begin()->second;
        if (given) {
            page.series = *given;
        } else if (members.size() > 1 && series.at(members.front()).first == traitsOf(*page.image)) {
            page.series = series.at(members.front()).second;
        }
        page = analyse(std::move(page), analysis, options, sampling ? progress.silent() : progress);
        const std::scoped_lock brief(storing);
        latest[slot] = {index, std::move(analysis)};
        return page;
    }
};

Pipeline::Pipeline(Frames frames, DenoiseOptions options) : state_(new State{std::move(frames), std::move(options)}) {
    validate(state_->options);
}

Pipeline Pipeline::with(DenoiseOptions options) const {
    const StageName affected = firstAffected(state_->options, options);
    Pipeline changed(state_->frames, std::move(options));
    const std::scoped_lock brief(state_->storing);
    if (affected > StageName::Weigh) {
        changed.state_->series = state_->series;
        changed.state_->given = state_->given;
        changed.state_->spectrumKnown = state_->spectrumKnown;
        if (state_->spectrum) {
            changed.state_->spectrum = state_->spectrum->with(changed.options());
        }
    }
    for (auto& [slot, page] : changed.state_->latest = state_->latest) {
        page.second.erase(page.second.lower_bound(affected), page.second.end());
    }
    return changed;
}

Pipeline::Pipeline(Frames frames, DenoiseOptions options, std::shared_ptr<const SeriesFindings> ofWhole)
    : Pipeline(std::move(frames), std::move(options)) {
    state_->given = std::move(ofWhole);
}

std::shared_ptr<const SeriesFindings> Pipeline::seriesFindings(const Progress& progress) const {
    Page page = state_->analysed(0, progress);
    page.steadyVariance = page.series ? std::nullopt : steadyVarianceOf(page);
    return std::make_shared<const SeriesFindings>(page.series.value_or(seriesFindingsOf(page)));
}

const Frames& Pipeline::frames() const {
    return state_->frames;
}

const DenoiseOptions& Pipeline::options() const {
    return state_->options;
}

Findings Pipeline::findings(int page, const Progress& progress) const {
    if (state_->isSpectrum(progress)) {
        const std::shared_ptr<const Image> image = frames().page(page, progress);
        const BandPlace place = bandPlaceOf(frames(), page);
        return findingsOfBand(state_->spectrum->findings(place.page, progress), place.band, *image);
    }
    return findingsOf(state_->analysed(page, progress));
}

DenoiseResult Pipeline::render(int page, std::optional<Region> region, const Progress& progress,
                               std::optional<Method> standIn) const {
    if (state_->isSpectrum(progress)) {
        const std::shared_ptr<const Image> image = frames().page(page, progress);
        const BandPlace place = bandPlaceOf(frames(), page);
        region = region.value_or(image->bounds());
        return resultOfBand(*state_->spectrumAt(place.page, *region, progress, standIn), place.band, *image, *region);
    }
    const double analysing = shareOfAnalysing(region ? *region : frames().page(page, progress)->bounds());
    const Page found = state_->analysed(page, progress.part(0, analysing));
    DenoiseOptions chosen = options();
    chosen.method = standIn.value_or(chosen.method);
    Image room;
    return rendered(found, chosen, region.value_or(found.image->bounds()), room, progress.part(analysing, 1));
}

DenoiseResult Pipeline::renderInPlace(const Progress& progress) const {
    requireInRange("the number of pages", frames().pageCount(), 1, 1);
    const double analysing = shareOfAnalysing(frames().page(0, progress)->bounds());
    const Page found = state_->analysed(0, progress.part(0, analysing));
    const std::shared_ptr<Image> image = frames().take(0, progress);
    {
        const std::scoped_lock brief(state_->storing);
        state_->latest.clear();
    }
    Image room;
    return rendered(found, options(), found.image->bounds(), image ? *image : room, progress.part(analysing, 1));
}

std::shared_ptr<const Image> Page::imageWithGaps() const {
    return mask.any() || padding.any() ? std::make_shared<const Image>(withGaps(withGaps(*image, mask), padding))
                                       : image;
}

Image Page::givenIn(const Region& region) const {
    Image given = image->cropped(region);
    for (int channel = 0; stripePart && channel < given.pictureChannels(); ++channel) {
        asMat(given, channel) += asMat(*stripePart, channel)(asRect(region));
    }
    return given;
}

void passOnWider(Tile& tile, const Region& wider, const std::function<void(const Region&, Image&)>& finish) {
    Tile whole = tile;
    whole.region = wider;
    std::optional<Image> room;
    if (wider != tile.region) {
        whole.output = &room.emplace(tile.page.original().cropped(wider, tile.progress));
    }
    passOn(whole);
    finish(wider, *whole.output);
    for (int channel = 0; room && channel < room->channels(); ++channel) {
        asMat(*room, channel)(asRect(tile.region) - asRect(wider).tl()).copyTo(asMat(*tile.output, channel));
    }
}

void passOn(Tile& tile) {
    const std::span<const Stage> left = tile.stagesLeft;
    const auto next = std::ranges::find_if(left, &Stage::render);
    tile.stagesLeft = {next + 1, left.end()};
    next->render(tile);
    tile.stagesLeft = left;
}

} // namespace patchlab
