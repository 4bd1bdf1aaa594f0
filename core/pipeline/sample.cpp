#include "core/pipeline/sample.h"

#include "core/blur/blur_meter.h"
#include "core/image/orientation.h"
#include "core/noise/evidence/frame_variance.h"

#include <map>

namespace patchlab {
namespace {

/// Some rows of a frame, and the same of the next frame.
using SampledBlock = std::array<std::shared_ptr<const Image>, 2>;

/// Large frames each give other rows, so that together they cover the field. A plain area needs one whole frame.
std::vector<SampledBlock> sampleOf(const Pictures& pictures, const StackAxes& axes, std::span<const int> series,
                                   const DenoiseOptions& options, const Progress& progress) {
    constexpr int pixels = 1'200'000;
    constexpr int mostFrames = 16;
    constexpr int alignment = 8; // Keeps a mosaic's cells and a JPEG's blocks in step.
    constexpr int fewestRows = 128;
    const std::shared_ptr<const Image> like = pictures.frames.page(series.front(), progress);
    const int count = options.noiseRegion ? 1 : std::min(mostFrames, static_cast<int>(series.size()));
    const int usable = like->height() >= alignment ? like->height() / alignment * alignment : like->height();
    const int wanted = std::max(fewestRows, pixels / count / like->width() / alignment * alignment);
    const int rows = options.noiseRegion ? like->height() : std::min(usable, wanted);
    std::vector<SampledBlock> sample(count);
    std::map<int, std::shared_ptr<const Image>> latest; // In a short series the pairs overlap.
    for (int index = 0; index < count; ++index) {
        const std::vector<int> pair = pagesAround(axes, series[(2 * index + 1) * series.size() / (2 * count)], 2);
        const int top = (like->height() - rows) * index / std::max(1, count - 1) / alignment * alignment;
        std::erase_if(latest, [&](const auto& entry) { return std::ranges::count(pair, entry.first) == 0; });
        std::ranges::transform(pair, sample[index].begin(), [&](int page) {
            progress.throwIfStopped();
            latest[page] = latest[page] ? latest[page] : pictures.frames.peek(page, progress);
            const auto frame = likened(latest[page], *like, pictures.maskOf(page, options.mask));
            return std::make_shared<const Image>((frame ? frame : like)->cropped({0, top, like->width(), rows}));
        });
    }
    return sample;
}

/// Those that most of a few blocks show.
Stripes stripesOf(std::span<const SampledBlock> sample, const DenoiseOptions& options, const Progress& progress) {
    const std::size_t voters = std::min<std::size_t>(3, sample.size());
    std::array<std::size_t, 2> votes{};
    for (std::size_t voter = 0; voter < voters; ++voter) {
        Page block{{sample[voter * sample.size() / voters].front()}};
        unstripeStage(block, options, progress);
        const bool turned = orientationOf(block.image->info().orientation).transposes;
        for (std::size_t along = 0; along < votes.size() && !block.stripes.empty(); ++along) {
            votes.at(turned ? 1 - along : along) += block.stripes.front().at(along).empty() ? 0 : 1;
        }
    }
    constexpr std::array kinds{Stripes::None, Stripes::Rows, Stripes::Columns, Stripes::Both};
    return kinds.at((2 * votes[0] > voters ? 1 : 0) + (2 * votes[1] > voters ? 2 : 0));
}

/// Each block loses its own stripes and padding. The meters and the learner then read all as one picture.
Page pageOf(std::span<const SampledBlock> sample, std::size_t side, const DenoiseOptions& options,
            const Progress& progress) {
    const Image& like = *sample.front().front();
    Image all(like.width(), like.height() * static_cast<int>(sample.size()), like.channels(), like.info());
    Page page;
    for (int top = 0; const SampledBlock& pair : sample) {
        Page block{{pair.at(side)}};
        unstripeStage(block, options, progress);
        const std::shared_ptr<const Image> holed = block.imageWithGaps();
        for (int channel = 0; channel < like.channels(); ++channel) {
            asMat(*holed, channel).copyTo(asMat(all, channel).rowRange(top, top + like.height()));
        }
        top += like.height();
        page.stripes = block.stripes;
    }
    page.image = std::make_shared<const Image>(std::move(all));
    return page;
}

/// The `quietVariance` of each block, in rising order.
std::vector<double> variancesOfBlocks(const Page& page, int blocks) {
    std::vector<double> variances;
    for (int block = 0; block < blocks && !noisyGroups(page.noise.model).empty(); ++block) {
        const Region middle = middleOf(*page.image, block, blocks);
        variances.push_back(quietVariance(page.noise.model, page.noise.subject, middle, *page.image));
    }
    std::erase_if(variances, [](double variance) { return std::isnan(variance); });
    std::ranges::sort(variances);
    return variances;
}

} // namespace

std::optional<double> steadyVarianceOf(const Page& page, int blocks) {
    if (!std::ranges::all_of(page.noise.model.channels, &NoiseMap::empty, &ChannelNoise::field)) {
        return std::nullopt;
    }
    const std::vector<double> variances = variancesOfBlocks(page, blocks);
    const auto at = [&](std::size_t quarter) {
        return variances.empty() ? NAN : variances[variances.size() * quarter / 4];
    };
    // Texture only adds, so a few frames that read higher prove nothing. Each gets a second look of its own.
    return differPlainly(at(0), at(2)) || differPlainly(at(3), at(2)) ? std::nullopt : std::optional(at(2));
}

SeriesFindings findingsOfSeries(const Pictures& pictures, const StackAxes& axes, std::span<const int> series,
                                const DenoiseOptions& options, const Progress& progress) {
    const std::vector<SampledBlock> sample = sampleOf(pictures, axes, series, options, progress);
    const auto blocks = static_cast<int>(sample.size());
    DenoiseOptions chosen = options;
    chosen.stripes = options.stripes == Stripes::Auto ? stripesOf(sample, options, progress) : options.stripes;
    if (!options.noiseMap.empty()) { // The blocks lie elsewhere than on the map.
        chosen.sigma = std::ranges::max(options.noiseMap.values());
        chosen.noiseMap = {};
    }
    Page page = pageOf(sample, 0, chosen, progress);
    page.volume = pictures.volumes;
    const bool measured = isMeasured(options) && !options.noiseRegion;
    const std::shared_ptr<const Image> next = measured ? pageOf(sample, 1, chosen, progress).image : nullptr;
    page.noise = noiseOf(*page.image, chosen, progress.part(0, 0.3), next.get());
    std::optional<double> steady = isMeasured(options) ? std::optional<double>(NAN) : std::nullopt;
    steady = measured ? steadyVarianceOf(page, blocks) : steady;
    completeNoise(page, *page.image, chosen, false);
    repair(page, chosen, false, progress.part(0.3, 0.4));
    relateStage(page, chosen, progress.silent());
    learnStage(page, chosen, progress.part(0.4, 1));
    weigh(page, chosen, static_cast<int>(series.size()), progress.silent());
    if (std::holds_alternative<AutoPsf>(options.psf)) {
        // The seams between the blocks would pass for sharp edges.
        page.psf =
            measuredPsf(*pictures.frames.peek(series[series.size() / 2], progress), page.noise.model.channels.front());
    }
    progress.throwIfStopped();
    return seriesFindingsOf(page, steady);
}

} // namespace patchlab
