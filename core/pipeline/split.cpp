#include "core/pipeline/stages.h"

#include "core/image/planes.h"
#include "core/noise/bayer.h"
#include "core/noise/transform/enlargement.h"

namespace patchlab {
namespace {

Spectrum tilted(Spectrum spectrum, double fineStrength) {
    const auto factorAt = [&](double frequency) {
        constexpr double coarse = 0.06; // Cycles per pixel.
        constexpr double fine = 0.35;
        constexpr double least = 0.1; // Flattening follows no steeper fall.
        return std::pow(std::max(least, fineStrength), std::clamp((frequency - coarse) / (fine - coarse), 0.0, 1.0));
    };
    for (std::size_t i = 0; i < spectrum.rings.size(); ++i) {
        spectrum.rings.at(i) *= factorAt(noiseFrequencies.at(i));
    }
    for (int i = 0, side = Spectrum::gridSide; i < std::ssize(spectrum.grid); ++i) {
        const auto [down, across] = std::div(i, side);
        spectrum.grid[i] *= factorAt(std::hypot(across + 0.5, down + 0.5) / (2 * side));
    }
    return spectrum;
}

void forEachGroup(Tile& tile, const std::function<void(Tile&)>& work) {
    const Progress progress = tile.progress;
    const bool spectrum = !tile.page.subspace.empty();
    const std::vector<ChannelGroup> groups =
        spectrum ? std::vector{ChannelGroup{0, tile.page.image->pictureChannels()}} : tile.page.noise.groups();
    for (std::size_t index = 0; index < groups.size(); ++index) {
        tile.group = groups[index];
        tile.noise.clear();
        for (const ChannelNoise& channel : tile.group.of(tile.page.noise.model.channels)) {
            const double strength =
                tile.options.strength * (tile.noise.empty() || spectrum ? 1 : tile.options.colourStrength);
            tile.noise.push_back({tilted(Spectrum(channel), tile.options.fineStrength), static_cast<float>(strength)});
        }
        tile.progress = progress.step(index, groups.size());
        work(tile);
    }
}

void passOnEachGroup(Tile& tile) {
    forEachGroup(tile, passOn);
    if (tile.page.noise.subject.greyAsColour() && tile.page.subspace.empty()) {
        asMat(*tile.output, 0).copyTo(asMat(*tile.output, 1));
        asMat(*tile.output, 0).copyTo(asMat(*tile.output, 2));
    }
}

} // namespace

cv::Mat1b bytesUnder(const Tile& tile, const std::function<cv::Mat1b(const cv::Rect&)>& ofPage) {
    const cv::Rect padded = asRect(tile.padded);
    if (tile.page.noise.subject.cell() == 1) {
        return ofPage(padded);
    }
    const cv::Mat1b all = ofPage(cv::Rect(padded.tl() * 2, padded.size() * 2) & asRect(tile.page.image->bounds()));
    cv::Mat1b site(padded.size());
    const auto [down, across] = std::div(tile.group.first % 4, 2);
    for (int y = 0; y < site.rows; ++y) {
        for (int x = 0; x < site.cols; ++x) {
            site(y, x) = all(std::min(2 * y + down, all.rows - 1), std::min(2 * x + across, all.cols - 1));
        }
    }
    return site;
}

/// A mosaic goes on as its four sites, an enlarged picture at half its size, and channels in the groups that are
/// filtered together.
void splitStage(Tile& tile) {
    const NoiseSubject& subject = tile.page.noise.subject;
    if (subject.cell() == 1) {
        passOnEachGroup(tile);
        return;
    }
    Tile sites = tile;
    sites.input = &subject.channelsOf(*tile.input);
    sites.region = widened(cellsOf(tile.region), subject.mosaic() ? 0 : enlargingReach, sites.input->bounds());
    Image output = sites.input->cropped(sites.region, tile.progress);
    sites.output = &output;
    for (auto& side : sites.neighbours) {
        for (std::shared_ptr<const Image>& frame : side) {
            frame = std::make_shared<const Image>(subject.split(*frame, tile.progress.silent()));
        }
    }
    passOnEachGroup(sites);
    if (subject.mosaic()) {
        joinMosaic(output, tile.region, *tile.output);
    } else {
        addEnlargedChange(subject.enlargement(), *sites.input, output, sites.region, tile.region, *tile.output);
    }
}

int splitReach(const Tile& tile) {
    const NoiseSubject& subject = tile.page.noise.subject;
    Tile part = tile;
    part.progress = {};
    part.region = subject.cell() > 1 ? cellsOf(tile.region) : tile.region;
    int reach = 0;
    forEachGroup(part, [&](const Tile& group) { reach = std::max(reach, reachOf(group)); });
    return subject.cell() == 1 ? reach : 2 * (reach + (subject.mosaic() ? 0 : enlargingReach)) + 1;
}

} // namespace patchlab
