#include "core/pipeline/pipeline.h"

#include "core/image/mask_editing.h"
#include "core/pipeline/sample.h"
#include "core/support/validation.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <map>
#include <mutex>

namespace patchlab {
namespace {

constexpr std::array<Stage, 23> stages{{
    {StageName::Unstripe, unstripeStage, 0.05},
    {StageName::Measure, measureStage, 0.25},
    {StageName::Repair, repairStage, 0.1},
    {StageName::Relate, relateStage, 0.02},
    {StageName::Learn, learnStage, 0.55},
    {StageName::Weigh, weighStage, 0.03},
    {StageName::Focus, focusStage},
    {.name = StageName::Spare, .render = spareStage, .reach = spareReach},
    {.name = StageName::Flux, .render = fluxStage, .reach = fluxReach},
    {.name = StageName::Bound, .render = boundStage, .reach = boundReach},
    {.name = StageName::Deblur, .render = deblurStage, .reach = deblurReach},
    {.name = StageName::Split, .render = splitStage, .reach = splitReach},
    {.name = StageName::Pool, .render = poolStage, .reach = poolReach},
    {.name = StageName::Cut, .render = cutStage, .reach = cutReach},
    {.name = StageName::Unbias, .render = unbiasStage},
    {.name = StageName::Stabilise, .render = stabiliseStage},
    {.name = StageName::Grain, .render = grainStage},
    {.name = StageName::Temper, .render = temperStage, .reach = temperReach},
    {.name = StageName::Project, .render = projectStage, .reach = projectReach},
    {.name = StageName::Keep, .render = keepStage, .reach = keepReach},
    {.name = StageName::Smooth, .render = smoothStage, .reach = smoothReach},
    {.name = StageName::Develop, .render = developStage, .reach = developReach},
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

} // namespace

Findings findingsOf(const Page& page) {
    const auto components = static_cast<int>(page.subspace.axes.size());
    const std::string shared = fmt::format("; the bands share {} component{}", components, components == 1 ? "" : "s");
    return {page.dictionary, page.noise.sigma, describe(page.noise.model) + (components > 0 ? shared : ""),
            page.notice,     page.noise.model, page.hotPixels,
            components,      page.psf};
}

SeriesFindings seriesFindingsOf(const Page& page, std::optional<double> steadyVariance) {
    return {findingsOf(page), steadyVariance, page.magnitudes, page.subspace, page.manner, page.filters};
}

struct Pipeline::State {
    Frames frames;
    DenoiseOptions options;
    std::map<int, std::pair<FrameTraits, SeriesFindings>> series; ///< By their first pages.
    std::map<int, std::pair<int, Analysis>> latest;               ///< For each of a few channels, one page.
    std::shared_ptr<const SeriesFindings> given;
    std::optional<Pictures> pictures; ///< Once it is known whether the channels are a spectrum.
    std::map<std::tuple<int, int, int, int, int, std::optional<Method>>, std::shared_ptr<const DenoiseResult>> spectra;
    std::mutex analysing;
    std::mutex storing; ///< Held only briefly, so that `with` never waits for an analysis.

    /// Runs one analysis at a time. A thread that waits inside must not take up a task that asks for the same lock.
    template <typename Work>
    auto inTurn(const Work& work) {
        const std::scoped_lock lock(analysing);
        return tbb::this_task_arena::isolate(work);
    }

    const Pictures& grouped(const Progress& progress) {
        inTurn([&] { group(progress.silent()); });
        return pictures.value();
    }

    Page analysed(int picture, const Progress& progress) {
        const Pictures& all = grouped(progress);
        return inTurn([&] { return analysePicture(all, picture, progress); });
    }

    /// Bands stay together if the first picture shows that they share components.
    void group(const Progress& progress) {
        if (pictures) {
            return;
        }
        const std::optional<Pictures> volumes = slicesTogether(frames, options, progress);
        std::optional<Pictures> bands = volumes ? volumes : bandsTogether(frames, options, progress);
        if (bands) {
            forget(); // It may be of pages apart.
        }
        if (bands && !volumes && (given ? given->subspace : analysePicture(*bands, 0, progress).subspace).empty()) {
            bands.reset();
            forget();
        }
        const std::scoped_lock brief(storing);
        pictures = bands.value_or(Pictures{frames});
    }

    void forget() {
        const std::scoped_lock brief(storing);
        series.clear();
        latest.clear();
    }

    DenoiseResult render(int picture, std::optional<Region> region, const Progress& progress,
                         std::optional<Method> standIn) {
        const double share =
            shareOfAnalysing(region ? *region : grouped(progress).frames.page(picture, progress)->bounds());
        const Page found = analysed(picture, progress.part(0, share));
        DenoiseOptions chosen = options;
        chosen.method = standIn.value_or(chosen.method);
        Image room;
        return rendered(found, chosen, region.value_or(found.image->bounds()), room, progress.part(share, 1));
    }

    /// The other bands are asked for soon, so the latest results are kept.
    std::shared_ptr<const DenoiseResult> spectrumAt(int page, const Region& region, const Progress& progress,
                                                    std::optional<Method> standIn) {
        constexpr std::size_t mostSamples = std::size_t{1} << 26U;
        const std::tuple key(page, region.x, region.y, region.width, region.height, standIn);
        if (const std::scoped_lock brief(storing); spectra.contains(key)) {
            return spectra.at(key);
        }
        auto result = std::make_shared<const DenoiseResult>(render(page, region, progress, standIn));
        const std::scoped_lock brief(storing);
        std::size_t samples = result->image.samples().size();
        std::erase_if(spectra,
                      [&](const auto& kept) { return (samples += kept.second->image.samples().size()) > mostSamples; });
        return spectra[key] = result;
    }

    Page analysePicture(const Pictures& all, int index, const Progress& progress) {
        const StackAxes axes = options.strength == 0 ? StackAxes() : axesFor(all.frames, options.across);
        const std::vector<int> members = axes.pagesAlong(index, {AxisKind::Time, AxisKind::Depth});
        const bool sampling = members.size() > 1 && !given && !series.contains(members.front());
        if (sampling) {
            const FrameTraits traits = traitsOf(*all.frames.page(members.front(), progress));
            const SeriesFindings shared = findingsOfSeries(all, axes, members, options, progress);
            const std::scoped_lock brief(storing);
            series[members.front()] = {traits, shared};
        }
        constexpr int mostChannels = 8;
        const std::vector<int> channels = all.frames.axes().pagesAlong(index, {AxisKind::Channel});
        const auto slot = static_cast<int>(std::ranges::find(channels, index) - channels.begin()) % mostChannels;
        Analysis analysis;
        if (const std::scoped_lock brief(storing); latest.contains(slot) && latest.at(slot).first == index) {
            analysis = latest.at(slot).second;
        } else {
            latest.erase(slot);
        }
        Page page = analysis.empty() ? Page{inputOf(all, axes, index, options, progress)} : *analysis.begin()->second;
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
    if (affected > StageName::Focus) {
        changed.state_->series = state_->series;
        changed.state_->given = state_->given;
        changed.state_->pictures = state_->pictures;
    } else if (!state_->pictures || state_->pictures->bands > 1) {
        return changed; // Its pictures may be others.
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
    const Page page = state_->analysed(0, progress);
    return std::make_shared<const SeriesFindings>(page.series ? *page.series
                                                              : seriesFindingsOf(page, steadyVarianceOf(page, 1)));
}

const Frames& Pipeline::frames() const {
    return state_->frames;
}

const DenoiseOptions& Pipeline::options() const {
    return state_->options;
}

Findings Pipeline::findings(int page, const Progress& progress) const {
    const Pictures& pictures = state_->grouped(progress);
    const Findings all = findingsOf(state_->analysed(pictures.pictureOf(page), progress));
    return pictures.bands == 1 ? all : findingsOfBand(all, pictures.bandOf(page), *frames().page(page, progress));
}

std::vector<int> Pipeline::pagesWith(int page, const Progress& progress) const {
    const Pictures& pictures = state_->grouped(progress);
    std::vector<int> pages(pictures.bands);
    std::ranges::generate(pages, [&, band = 0]() mutable { return pictures.pageOf(pictures.pictureOf(page), band++); });
    return pages;
}

int Pipeline::reach(int page, const Region& region, const Progress& progress) const {
    const Page found = state_->analysed(state_->grouped(progress).pictureOf(page), progress);
    return reachOf({.page = found, .options = options(), .stagesLeft = stages, .region = region});
}

DenoiseResult Pipeline::render(int page, std::optional<Region> region, const Progress& progress,
                               std::optional<Method> standIn) const {
    const Pictures& pictures = state_->grouped(progress);
    if (pictures.bands == 1) {
        return state_->render(page, region, progress, standIn);
    }
    const std::shared_ptr<const Image> image = frames().page(page, progress);
    const Region part = region.value_or(image->bounds());
    return resultOfBand(*state_->spectrumAt(pictures.pictureOf(page), part, progress, standIn), pictures.bandOf(page),
                        *image, part);
}

DenoiseResult Pipeline::renderInPlace(const Progress& progress) const {
    requireInRange("the number of pages", frames().pageCount(), 1, 1);
    const double analysing = shareOfAnalysing(frames().page(0, progress)->bounds());
    const Page found = state_->analysed(0, progress.part(0, analysing));
    const std::shared_ptr<Image> image = frames().take(0, progress);
    state_->forget();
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

int reachOf(Tile tile) {
    int reach = 0;
    for (const Stage& stage : std::span(tile.stagesLeft)) {
        tile.stagesLeft = tile.stagesLeft.subspan(1);
        reach += stage.reach == nullptr ? 0 : stage.reach(tile);
        if (stage.name == StageName::Split) {
            break; // It speaks for the rest, whose pixels may be a mosaic's cells.
        }
    }
    return reach;
}

void passOn(Tile& tile) {
    const std::span<const Stage> left = tile.stagesLeft;
    const auto next = std::ranges::find_if(left, &Stage::render);
    tile.stagesLeft = {next + 1, left.end()};
    next->render(tile);
    tile.stagesLeft = left;
}

} // namespace patchlab
