#include "core/noise/evidence/curve_meter.h"

#include "core/noise/evidence/shapes.h"

#include <numeric>
#include <utility>

namespace patchlab {
namespace {

constexpr std::array<Rings, 3> curveRings{{{0, 1}, {2, 3}, {4, 5}}};

/// Bins are narrow both in brightness and in their number of blocks, so that neither a few bright cells nor their
/// large dark background goes unheard. Where blocks are scarce, neighbouring bins share them.
std::array<std::vector<int>, CurveMeter::binCount> binsOf(std::span<const Block> blocks) {
    constexpr std::ptrdiff_t smallestBin = 24;
    const std::vector<int> order = byBrightness(blocks);
    const std::ptrdiff_t count = std::ssize(order);
    const float darkest = blocks[order[count / 500]].mean;
    const float range = blocks[order[count - 1 - count / 500]].mean - darkest;
    std::array<std::vector<int>, CurveMeter::binCount> bins;
    std::ptrdiff_t end = 0;
    for (int bin = 0; bin < CurveMeter::binCount; ++bin) {
        const std::ptrdiff_t begin = end;
        for (; end < count; ++end) {
            const double byLevel = range > 0 ? std::clamp((blocks[order[end]].mean - darkest) / range, 0.0F, 1.0F) : 0;
            const double byRank = static_cast<double>(end) / static_cast<double>(count);
            if ((byLevel + byRank) / 2 * CurveMeter::binCount >= bin + 1) {
                break;
            }
        }
        const std::ptrdiff_t size = std::min(count, std::max(smallestBin, end - begin));
        const auto first = order.begin() + std::clamp<std::ptrdiff_t>((begin + end - size) / 2, 0, count - size);
        bins[bin].assign(first, first + size);
    }
    return bins;
}

/// The share of each patch's pixels that have `value`.
void appendShares(std::span<const PatchAt> patches, float value, std::vector<float>& shares) {
    for (const PatchAt& patch : patches) {
        int count = 0;
        for (int y = 0; y < blockSide; ++y) {
            for (int x = 0; x < blockSide; ++x) {
                count += patch.corner[y * patch.stride + x] == value ? 1 : 0;
            }
        }
        shares.push_back(static_cast<float>(count) / (blockSide * blockSide));
    }
}

/// Each colour less the mean of the three, where little of the scene's texture is left.
std::vector<Block> colourDifferences(const Survey& survey, std::vector<Pieces> planes) {
    for (std::size_t piece = 0; piece < survey.regions().size(); ++piece) {
        const cv::Mat1f grey = (asMat(planes[0][piece]) + asMat(planes[1][piece]) + asMat(planes[2][piece])) / 3;
        for (Pieces& plane : planes) {
            asMat(plane[piece]) -= grey;
        }
    }
    std::vector<Block> blocks;
    for (const Pieces& plane : planes) {
        std::ranges::copy(measureBlocks(survey.patchesOf(plane)), std::back_inserter(blocks));
    }
    return blocks;
}

/// Grey, unless the differences between neighbours, noise and all, lie along one other axis of colour.
cv::Vec3d toneOf(const Survey& survey, std::span<const Pieces> planes) {
    const std::array patches{survey.patchesOf(planes[0]), survey.patchesOf(planes[1]), survey.patchesOf(planes[2])};
    constexpr int apart = 3; // Beyond a grain.
    cv::Matx33d directions;
    for (std::size_t i = 0; i < patches.front().size(); ++i) {
        cv::Vec3d step;
        for (int colour = 0; colour < 3; ++colour) {
            const auto [corner, stride] = patches.at(colour)[i];
            step[colour] = corner[apart * (stride + 1)] - corner[0];
        }
        directions += step * cv::normalize(step).t(); // Half way to an equal say, so that edges do not decide.
    }
    cv::Vec3d shares;
    cv::Matx33d axes;
    cv::eigen(directions, shares, axes);
    const cv::Vec3d axis = cv::Vec3d(axes.val) * (3 / (axes(0, 0) + axes(0, 1) + axes(0, 2)));
    constexpr double elsewhere = 0.04; // Rounding to grey levels leaves about half of this.
    constexpr double tinted = 0.1;
    const double tilt = cv::norm(axis - cv::Vec3d::all(1), cv::NORM_INF);
    return shares[1] + shares[2] < elsewhere * shares[0] && tilt > tinted && tilt < 1 - tinted ? axis
                                                                                               : cv::Vec3d::all(1);
}

template <typename Value>
double meanOver(std::span<const int> indices, const Value& valueAt) {
    return std::transform_reduce(indices.begin(), indices.end(), 0.0, std::plus(), valueAt) /
           static_cast<double>(indices.size());
}

/// Whether far more pixels have the value than chance would give it.
bool isPiledUp(const Survey& survey, int channel, double value) {
    constexpr double leastShare = 1e-3;
    double excess = -1;
    for (const Region& region : survey.regions()) {
        excess += cv::countNonZero(asMat(survey.image(), channel)(asRect(region)) == value) -
                  leastShare * asRect(region).area();
    }
    return excess > 0;
}

void addQuietEnergies(std::span<const Block> blocks, Features& features) {
    addSpared(blocks, features);
    features.addVariance(cv::mean(energiesIn(blocks, curveRings[1]))[0]);
    for (const Rings rings : curveRings) {
        features.addVariance(quietEnergy(blocks, rings, 0.1));
        features.addVariance(quietEnergy(blocks, rings, 0.5));
        features.addVariance(quantile(energiesIn(blocks, rings), 0.2));
    }
}

} // namespace

CurveMeter::CurveMeter(const Survey& survey)
    : levels_(survey.levels().begin(), survey.levels().end()), origin_(survey.origin()), unit_(survey.unit()) {
    const std::vector<Pieces> planes = survey.cut(survey.image(), origin_, unit_);
    std::vector<float> atBlack;
    std::vector<float> atCeiling;
    for (int i = 0; i < std::ssize(planes); ++i) {
        const std::vector<PatchAt> patches = survey.patchesOf(planes[i]);
        std::ranges::copy(measureBlocks(patches), std::back_inserter(blocks_));
        appendShares(patches, static_cast<float>((levels_[i].lowest - origin_) / unit_), atBlack);
        appendShares(patches, static_cast<float>((levels_[i].highest - origin_) / unit_), atCeiling);
        const int channel = survey.group().first + i;
        piledUp_.push_back(
            {isPiledUp(survey, channel, levels_[i].lowest), isPiledUp(survey, channel, levels_[i].highest)});
    }
    if (planes.size() == 3) {
        tone_ = toneOf(survey, planes);
    }
    const std::vector<Block> differences =
        planes.size() == 3 ? colourDifferences(survey, planes) : std::vector<Block>();
    bins_ = binsOf(blocks_);

    constexpr double belowFloatPrecision = 1e-14;
    features_ = Features(quietEnergy(blocks_, curveRings[1], 0.3) + belowFloatPrecision);
    const double lowest = (std::ranges::min(levels_, {}, &Levels::lowest).lowest - origin_) / unit_;
    double previous = lowest;
    for (int index = 0; index < binCount; ++index) {
        const std::span<const int> members = bins_[index];
        binLevels_[index] = meanOver(members, [&](int i) { return blocks_[i].mean; });
        features_.addVariance(std::pow(binLevels_[index] - std::exchange(previous, binLevels_[index]), 2));
        features_.addVariance(std::pow(binLevels_[index] - lowest, 2));
        features_.addCount(members.size());
        features_.add(std::sqrt(meanOver(members, [&](int i) { return atBlack[i]; })));
        features_.add(std::sqrt(meanOver(members, [&](int i) { return atCeiling[i]; })));
        addQuietEnergies(picked(blocks_, members), features_);
        for (const Rings rings : std::span(curveRings).first(differences.empty() ? 0 : curveRings.size())) {
            features_.addVariance(quietEnergy(picked(differences, members), rings, 0.3));
        }
    }
    addShapes(survey.patchesOf(planes[planes.size() / 2]), features_);
    features_.addVariance(1);
    features_.addVariance(std::pow(levels_.front().step / unit_, 2));
}

std::vector<NoisePoint> CurveMeter::curveOf(std::span<const float> outputs) const {
    // Levels less than half a deviation apart cannot be told apart in a noisy pixel, so such bins are merged.
    struct Run {
        double weight = 0;
        double level = 0;
        double output = 0;
    };
    std::vector<Run> runs;
    for (int index = 0; index < binCount; ++index) {
        if (runs.empty() || (outputs[Constant] < 0 &&
                             binLevels_[index] - runs.back().level > features_.sigmaOf(runs.back().output) / 2)) {
            runs.emplace_back();
        }
        Run& run = runs.back();
        run.weight += static_cast<double>(bins_[index].size());
        const double share = static_cast<double>(bins_[index].size()) / run.weight;
        run.level = std::lerp(run.level, binLevels_[index], share);
        run.output = std::lerp(run.output, double{outputs[index]}, share);
    }
    std::vector<NoisePoint> curve(runs.size());
    std::ranges::transform(runs, curve.begin(), [&](const Run& run) {
        return NoisePoint{origin_ + unit_ * run.level, unit_ * features_.sigmaOf(run.output)};
    });
    return curve;
}

/// Compares the channels in the fine rings of the blocks that are quietest in the coarse ones.
std::vector<double> CurveMeter::gainsOver(const ChannelNoise& shared) const {
    const std::size_t channels = levels_.size();
    const std::size_t count = blocks_.size() / channels;
    std::vector<float> coarse(count);
    std::vector<double> fine(blocks_.size());
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        const double variance = std::pow(sigmaAt(shared, origin_ + unit_ * blocks_[i].mean) / unit_, 2);
        coarse[i % count] += static_cast<float>(blocks_[i].energyIn({0, 2}) / variance);
        fine[i] = blocks_[i].energyIn({3, 5}) / variance;
    }
    constexpr double quietShare = 0.25;
    const std::vector<int> quiet = smallest(coarse, quietShare);
    std::vector<double> gains(channels);
    for (std::size_t channel = 0; channel < channels; ++channel) {
        gains[channel] = std::sqrt(meanOver(quiet, [&](int i) { return fine[channel * count + i]; }));
    }
    constexpr double smallestGain = 0.1; // A colour that is clipped nearly everywhere must not outweigh the others.
    const double largest = std::ranges::max(gains);
    std::ranges::transform(gains, gains.begin(),
                           [&](double gain) { return largest > 0 ? std::max(smallestGain, gain / largest) : 1; });
    return gains;
}

std::vector<ChannelNoise> CurveMeter::read(const Regression& regression) const {
    const std::vector<float> outputs = regression(features_.values());
    std::vector<ChannelNoise> channels(levels_.size(), {.curve = curveOf(outputs)});
    const std::vector<double> gains = channels.size() > 1 ? gainsOver(channels.front()) : std::vector{1.0};
    for (std::size_t i = 0; i < channels.size(); ++i) {
        for (NoisePoint& point : channels[i].curve) {
            point.sigma *= gains[i];
        }
        constexpr double steps = 100; // Further digits would differ between sample types.
        channels[i].tone = std::round(steps * tone_[static_cast<int>(i)]) / steps;
        if (outputs[CutOff] > 0) {
            channels[i].black = piledUp_[i][0] ? std::optional(levels_[i].lowest) : std::nullopt;
            channels[i].ceiling = piledUp_[i][1] ? std::optional(levels_[i].highest) : std::nullopt;
        }
    }
    return channels;
}

} // namespace patchlab
