#include "core/noise/evidence/frame_differences.h"

#include "core/noise/evidence/blocks.h"
#include "core/noise/model/photons.h"
#include "core/noise/model/spectrum.h"
#include "core/noise/transform/stabiliser.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// NaN if there is too little to go by.
double quietEnergyOf(const Grid& plane, Rings rings) {
    std::vector<PatchAt> patches;
    for (int y = 0; y + blockSide <= plane.rows(); y += blockSide) {
        for (int x = 0; x + blockSide <= plane.columns(); x += blockSide) {
            patches.push_back({plane.row(y) + x, plane.stride()});
        }
    }
    std::vector<Block> blocks = measureBlocks(patches);
    std::erase_if(blocks, [](const Block& block) { return block.energyIn({}) == 0; });
    constexpr std::size_t fewestBlocks = 48;
    constexpr double quietShare = 0.4;
    return blocks.size() < fewestBlocks ? NAN : quietEnergy(blocks, rings, quietShare);
}

} // namespace

std::vector<Scaling> readDifferences(const NoiseModel& model, const NoiseSubject& subject, const Image& frames,
                                     const Image& next) {
    constexpr int side = 16;
    constexpr double allowance = 1.02; // The median block lies a little below the mean, more so if noise is correlated.
    std::vector<Scaling> bounds;
    const NoiseSubject nextSubject = subject.of(next, {});
    const Image& first = subject.channelsOf(frames);
    for (const ChannelGroup group : noisyGroups(model)) {
        if (isOfFewCounts(model.channels[group.first], subject.levels()[group.first].mean)) {
            continue; // Most differences are then nothing at all.
        }
        const Stabiliser stabiliser(group, group.of(model.channels), group.of(subject.levels()));
        const Grid plane = stabiliser.evenedOut(first, first.bounds()).front();
        const cv::Mat1f difference =
            asMat(plane) - asMat(stabiliser.evenedOut(nextSubject.channelsOf(next), first.bounds()).front());
        std::vector<double> energies;
        for (int y = 0; y + side <= difference.rows; y += side) {
            for (int x = 0; x + side <= difference.cols; x += side) {
                // Repeated frames, borders and saturation have no noise to show.
                if (const cv::Mat1f block = difference({x, y, side, side}); 2 * cv::countNonZero(block) > side * side) {
                    energies.push_back(block.dot(block) / (2 * side * side));
                }
            }
        }
        if (energies.empty()) {
            continue;
        }
        std::ranges::nth_element(energies, energies.begin() + std::ssize(energies) / 2);
        const double found =
            allowance * energies[energies.size() / 2] / pixelVariance(Spectrum(model.channels[group.first]));
        const double finest = quietEnergyOf(plane, {ringCount - 1, ringCount - 1});
        constexpr double plainSurplus = 0.75;
        const bool stays = found < plainSurplus * std::min(1.0, finest) && std::isfinite(finest) &&
                           !isCorrelated(Spectrum(model.channels[group.first]));
        bounds.push_back({group, std::min(1.0, stays ? finest : found), stays ? 1 - found / std::min(1.0, finest) : 0});
    }
    return bounds;
}

std::vector<Scaling> readPlainestFrame(const NoiseModel& model, std::span<const double> variances) {
    constexpr double textured = 1.03; // More than chance adds.
    constexpr double least = 0.9;     // Beyond this, the frame may really have less noise.
    if (variances.empty() || variances[variances.size() / 2] < textured) {
        return {};
    }
    return {{noisyGroups(model).front(), std::clamp(variances.front(), least, 1.0)}};
}

double quietVariance(const NoiseModel& model, const NoiseSubject& subject, Region region, const Image& frame,
                     const Image* other) {
    const ChannelGroup group = noisyGroups(model).front();
    const Stabiliser stabiliser(group, group.of(model.channels), group.of(subject.levels()));
    const auto planeOf = [&](const Image& whole) {
        const Image part = subject.split(whole.cropped(region));
        return stabiliser.evenedOut(part, part.bounds()).front();
    };
    const Grid plane = planeOf(frame);
    if (other != nullptr) {
        asMat(plane) -= asMat(planeOf(*other));
    }
    return quietEnergyOf(plane, {3, 5});
}

Region middleOf(const Image& image, int block, int blocks) {
    constexpr int enough = 256;
    const int height = image.height() / blocks;
    const cv::Size size(std::min(enough, image.width()), std::min(enough, height));
    return {(image.width() - size.width) / 4 * 2, block * height + (height - size.height) / 4 * 2, size.width,
            size.height};
}

bool differPlainly(double one, double other) {
    constexpr double sameVariance = 1.4;
    return one > sameVariance * other || other > sameVariance * one;
}

} // namespace patchlab
