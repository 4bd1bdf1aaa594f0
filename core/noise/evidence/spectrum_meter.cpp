#include "core/noise/evidence/spectrum_meter.h"

#include "core/kernels/grid_eigen.h"
#include "core/noise/evidence/shapes.h"
#include "core/noise/transform/stabiliser.h"
#include "core/support/parallel.h"

#include <Eigen/Eigenvalues>

#include <numbers>

namespace patchlab {
namespace {

constexpr Rings fineRings{4, 5};

/// An even sample of the mean-free patches, one in each row.
Eigen::MatrixXd samplePatches(std::span<const PatchAt> patches) {
    constexpr std::size_t enough = 1000;
    const std::size_t count = std::min(enough, patches.size());
    Eigen::MatrixXd sample(count, blockArea);
    for (Eigen::Index row = 0; row < sample.rows(); ++row) {
        const PatchAt& patch = patches[row * patches.size() / count];
        for (int pixel = 0; pixel < blockArea; ++pixel) {
            sample(row, pixel) = patch.corner[pixel / blockSide * patch.stride + pixel % blockSide];
        }
    }
    return sample.colwise() - sample.rowwise().mean().eval();
}

/// The variances along the principal axes of the rows, from the smallest.
Eigen::VectorXd principalVariances(const Eigen::MatrixXd& rows) {
    Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(rows.cols(), rows.cols());
    moments.selfadjointView<Eigen::Lower>().rankUpdate(rows.transpose(), 1 / std::max<double>(1, rows.rows()));
    return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(moments, Eigen::EigenvaluesOnly).eigenvalues().cwiseMax(0);
}

/// A lattice leaves no block quiet, but fills few of the patches' principal axes. The weaker half of those holds only
/// white noise, less a share that the size of the sample fixes (Marchenko and Pastur).
double varianceOfWeakAxes(const Eigen::VectorXd& variances, Eigen::Index samples) {
    constexpr int axes = blockArea - 1;
    if (samples < 4 * axes) {
        return std::numeric_limits<double>::infinity();
    }
    const double shortfall = 8 / (3 * std::numbers::pi) * std::sqrt(axes / static_cast<double>(samples));
    return variances.segment(1, axes / 2).mean() / (1 - shortfall);
}

void addRing(std::span<const Block> blocks, Rings rings, Features& features) {
    constexpr std::array shares{0.03, 0.15, 0.4, 0.75};
    for (const float energy : quantiles(energiesIn(blocks, rings), shares)) {
        features.addVariance(energy);
    }
    features.addVariance(quietEnergy(blocks, rings, 1.0 / 12));
}

void addScales(const ScaleBlocks& blocks, Features& features) {
    for (int ring = 0; ring < ringCount; ++ring) {
        addRing(blocks[0], {ring, ring}, features);
    }
    for (int scale = 1, present = 0; scale < scaleCount; ++scale) {
        present = blocks[scale].empty() ? present : scale;
        for (const Rings rings : {Rings{0, 0}, {1, 1}, {2, 5}}) {
            addRing(blocks[present], rings, features);
        }
        addSpared(blocks[present], features);
    }
}

/// Noise is everywhere, at every brightness, while texture seldom is.
void addBrightnessQuarters(std::span<const Block> blocks, Features& features) {
    const std::vector<int> order = byBrightness(blocks);
    const std::size_t size = std::max<std::size_t>(1, order.size() / 4);
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        const std::vector<Block> part = picked(blocks, std::span(order).subspan(quarter * order.size() / 4, size));
        for (const Rings rings : {Rings{0, 1}, {2, 3}, fineRings}) {
            features.addVariance(quietEnergy(part, rings, 0.2));
        }
        addSpared(part, features);
    }
}

/// The detail of one scene lies along one axis of colour, and that of unrelated stains along all three.
void addColourAxes(const Survey& survey, std::span<const Pieces> planes, Features& features) {
    Eigen::MatrixXd colours;
    for (int i = 0; i < 3; ++i) {
        const Pieces quarter = halved(halved(planes[i]));
        const Eigen::MatrixXd patches = samplePatches(survey.patchesOf(quarter, 2));
        colours.conservativeResize(patches.size(), 3);
        colours.col(i) = patches.reshaped();
    }
    for (const double variance : principalVariances(colours)) {
        features.addVariance(variance);
    }
}

} // namespace

std::vector<Pieces> stablePlanes(const Survey& survey, const Image& source, std::span<const ChannelNoise> noise) {
    const Stabiliser stabiliser(survey.group(), noise, survey.levels());
    std::vector<Pieces> planes(noise.size(), Pieces(survey.regions().size()));
    parallelFor(static_cast<int>(survey.regions().size()), {}, [&](int region) {
        std::vector<Grid> stable = stabiliser.evenedOut(source, survey.regions()[region]);
        for (std::size_t i = 0; i < planes.size(); ++i) {
            planes[i][region] = std::move(stable[i]);
        }
    });
    return planes;
}

SpectrumMeter::SpectrumMeter(const Survey& survey, std::span<const ChannelNoise> curves) : planes_(curves.size()) {
    const std::vector<Pieces> planes = stablePlanes(survey, survey.image(), curves);
    std::vector<ScaleBlocks> blocks(planes_);
    std::ranges::transform(planes, blocks.begin(), [&](const Pieces& plane) { return survey.blocksOf(plane); });
    const std::vector<Block>& brightness = blocks[0][0];

    // Texture only ever adds to an estimate of white noise, so the least of several is the best.
    const Eigen::MatrixXd sample = samplePatches(survey.patchesOf(planes[0]));
    const Eigen::VectorXd axes = principalVariances(sample);
    double white = varianceOfWeakAxes(axes, sample.rows());
    for (const ScaleBlocks& plane : blocks) {
        constexpr double quietShare = 0.05;
        constexpr double leastBlocks = 200; // Fewer would give a mean that scatters.
        const double share = std::max(quietShare, leastBlocks / static_cast<double>(brightness.size()));
        white = std::min<double>(white, quietEnergy(plane[0], fineRings, share));
    }

    constexpr double negligibleVariance = 1e-8;
    features_ = Features(quietEnergy(brightness, {2, 3}, 0.3) + negligibleVariance);
    for (const ScaleBlocks& plane : blocks) {
        addScales(plane, features_);
    }
    addBrightnessQuarters(brightness, features_);
    addShapes(survey.patchesOf(planes[0]), features_);
    for (const int rank : {2, 8, 16, 32, 44, 52, 58, 61, 63}) {
        features_.addVariance(axes[rank]);
    }
    if (planes_ == 3) {
        addColourAxes(survey, planes, features_);
    }
    const Levels& levels = survey.levels().front();
    const double sigma = sigmaAt(curves.front(), levels.median);
    for (const double variance : {white, 1.0, std::pow(levels.spread() / sigma, 2), std::pow(levels.step / sigma, 2)}) {
        features_.addVariance(variance);
    }
    features_.add(std::log(curves.front().curve.back().sigma / curves.front().curve.front().sigma));
    features_.addCount(brightness.size());
    features_.addCount(blocks[0].back().size());
}

SpectrumMeter::Reading SpectrumMeter::read(const Regression& regression) const {
    const std::vector<float> outputs = regression(features_.values());
    const std::span verdicts = std::span(outputs).last(VerdictCount);
    Reading reading{std::vector<NoiseSpectrum>(planes_), planes_ > 1 && verdicts[Unrelated] > 0};
    auto output = outputs.begin();
    for (NoiseSpectrum& spectrum : reading.spectra) {
        std::ranges::generate(spectrum, [&] { return features_.sigmaOf(*output++); });
        if (verdicts[White] > 0) {
            spectrum.fill(std::sqrt(pixelVariance(spectrum)));
        }
    }
    return reading;
}

} // namespace patchlab
