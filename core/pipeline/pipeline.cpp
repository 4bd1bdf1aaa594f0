#include "core/pipeline/pipeline.h"

#include "core/denoise/auditing.h"
#include "core/image/mask_editing.h"
#include "core/pipeline/stages.h"
#include "core/support/parallel.h"

#include <tbb/task_arena.h>

#include <map>
#include <mutex>

namespace patchlab {
namespace {

constexpr std::array<Stage, 12> stages{{
    {StageName::Unstripe, unstripeStage, 0.05},
    {StageName::Measure, measureStage, 0.25},
    {StageName::Repair, repairStage, 0.1},
    {StageName::Learn, learnStage, 0.6},
    {.name = StageName::Bound, .render = boundStage},
    {.name = StageName::Split, .render = splitStage},
    {.name = StageName::Cut, .render = cutStage},
    {.name = StageName::Unbias, .render = unbiasStage},
    {.name = StageName::Stabilise, .render = stabiliseStage},
    {.name = StageName::Trim, .render = trimStage},
    {.name = StageName::Keep, .render = keepStage, .reach = keepReach},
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
    return {page.dictionary, page.noise.sigma, describe(page.noise.model),
            page.notice,     page.noise.model, page.hotPixels};
}

} // namespace

struct Pipeline::State {
    Frames frames;
    DenoiseOptions options;
    std::map<int, std::pair<FrameTraits, SeriesFindings>> series; ///< By their first pages.
    std::map<int, std::pair<int, Analysis>> latest;               ///< For each of a few channels, one page.
    std::mutex analysing;
    std::mutex storing; ///< Held only briefly, so that `with` never waits for an analysis.

    Page analysed(int index, const Progress& progress) {
        const std::scoped_lock lock(analysing);
        const StackAxes axes = options.strength == 0 ? StackAxes() : axesFor(frames, options.across);
        const std::vector<int> members = axes.pagesAlong(index, {AxisKind::Time, AxisKind::Depth});
        const bool sampling = members.size() > 1 && !series.contains(members.front());
        if (Analysis unkept; sampling) {
            const FrameTraits traits = traitsOf(*frames.page(members.front(), progress));
            const Page sample =
                analyse({sampleOf(frames, axes, members, options, progress)}, unkept, options, progress);
            const std::scoped_lock brief(storing);
            series[members.front()] = {traits, {findingsOf(sample), sample.steadyVariance, sample.ricianSigmas}};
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
        if (members.size() > 1 && series.at(members.front()).first == traitsOf(*page.image)) {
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
    if (affected > StageName::Learn) {
        changed.state_->series = state_->series;
    }
    for (auto& [slot, page] : changed.state_->latest = state_->latest) {
        page.second.erase(page.second.lower_bound(affected), page.second.end());
    }
    return changed;
}

const Frames& Pipeline::frames() const {
    return state_->frames;
}

const DenoiseOptions& Pipeline::options() const {
    return state_->options;
}

Findings Pipeline::findings(int page, const Progress& progress) const {
    // A thread that waits inside the analysis must not take up a task that asks for the same lock.
    return findingsOf(tbb::this_task_arena::isolate([&] { return state_->analysed(page, progress); }));
}

DenoiseResult Pipeline::render(int page, std::optional<Region> region, const Progress& progress,
                               std::optional<Method> standIn) const {
    constexpr double samplesInThatTime = 2e5; // Filtering so many takes about as long as analysing a page.
    const double area = region ? 1.0 * region->width * region->height : 0;
    const double samples = region ? area : static_cast<double>(frames().page(page, progress)->samples().size());
    const double analysing = samplesInThatTime / (samplesInThatTime + std::abs(samples));
    const Page found =
        tbb::this_task_arena::isolate([&] { return state_->analysed(page, progress.part(0, analysing)); });
    region = region.value_or(found.image->bounds());
    DenoiseResult result{findingsOf(found), found.original().cropped(*region, progress)};
    DenoiseOptions chosen = options();
    chosen.method = standIn.value_or(chosen.method);
    if (found.notice.empty() && chosen.strength > 0) {
        Tile tile{found,
                  chosen,
                  stages,
                  progress.part(analysing, 1),
                  found.image.get(),
                  found.neighbours,
                  &result.image,
                  *region,
                  cv::Mat1b(divideRoundingUp(found.image->height(), Audit::cellSide),
                            divideRoundingUp(found.image->width(), Audit::cellSide), std::uint8_t{0})};
        passOn(tile);
        result.audit = auditOf(*found.image, result.image, *region, found.noise.sigma, tile.suspectCells);
    }
    progress.report(1);
    return result;
}

std::shared_ptr<const Image> Page::imageWithGaps() const {
    return mask.any() || padding.any() ? std::make_shared<const Image>(withGaps(withGaps(*image, mask), padding))
                                       : image;
}

void passOn(Tile& tile) {
    const std::span<const Stage> left = tile.stagesLeft;
    const auto next = std::ranges::find_if(left, &Stage::render);
    tile.stagesLeft = {next + 1, left.end()};
    next->render(tile);
    tile.stagesLeft = left;
}

} // namespace patchlab
