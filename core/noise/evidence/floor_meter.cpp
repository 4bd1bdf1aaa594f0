#include "core/noise/evidence/floor_meter.h"

#include "core/support/parallel.h"

#include <Eigen/Eigenvalues>

#include <numeric>

namespace patchlab {
namespace {

/// One patch in each row.
using PatchRows = Eigen::MatrixXf;

/// One column for each place in a patch, with a norm of 1. The higher the orders, the nearer to the finest frequency
/// lies what these differences see.
Eigen::MatrixXf differences(int acrossOrder, int downOrder) {
    const auto along = [](int order) {
        Eigen::MatrixXf filters = Eigen::MatrixXf::Identity(blockSide, blockSide);
        for (int size = blockSide - 1; size >= blockSide - order; --size) {
            filters = (filters.leftCols(size) - filters.rightCols(size)).eval();
        }
        return (filters / filters.col(0).norm()).eval();
    };
    const Eigen::MatrixXf across = along(acrossOrder);
    const Eigen::MatrixXf down = along(downOrder);
    return Eigen::MatrixXf::NullaryExpr(
        blockArea, across.cols() * down.cols(), [&](Eigen::Index pixel, Eigen::Index place) {
            return across(pixel % blockSide, place % across.cols()) * down(pixel / blockSide, place / across.cols());
        });
}

/// Skewness and kurtosis, squashed.
void addShape(const Eigen::ArrayXXf& readings, Features& features) {
    const Eigen::ArrayXXf standard = readings / (std::sqrt(readings.square().mean()) + 1e-12F);
    features.add(std::asinh(3 * standard.cube().mean()));
    features.add(std::log(0.1F + standard.square().square().mean()));
    features.add(standard.abs().mean());
}

/// How the finest energy within a patch follows the level beneath it, as that of photons does and a grain's does not.
void addLocalDependence(const PatchRows& centred, Features& features) {
    static const Eigen::MatrixXf finest = differences(3, 3);
    static const Eigen::MatrixXf beneath = finest.cwiseAbs2();
    Eigen::ArrayXXf sizes = (centred * finest).array().abs();
    Eigen::ArrayXXf levels = (centred * beneath).array();
    for (Eigen::ArrayXXf* values : {&sizes, &levels}) {
        values->colwise() -= values->rowwise().mean().eval();
        values->colwise() /= (values->square().rowwise().mean().sqrt() + 1e-12F).eval();
    }
    features.add((sizes * levels).mean());
}

} // namespace

FloorMeter::FloorMeter(const Survey& survey, int channel, std::span<const PatchAt> patches,
                       const ChannelNoise& reading) {
    constexpr std::size_t enough = 2000;
    const std::size_t count = std::min(enough, patches.size());
    const auto indexOf = [&](Eigen::Index row) { return static_cast<int>(row * patches.size() / count); };
    PatchRows centred = PatchRows::NullaryExpr(count, blockArea, [&](Eigen::Index row, Eigen::Index pixel) {
        const PatchAt& patch = patches[indexOf(row)];
        return patch.corner[pixel / blockSide * patch.stride + pixel % blockSide];
    });
    const Eigen::VectorXf means = centred.rowwise().mean();
    centred.colwise() -= means;
    const Eigen::MatrixXd precise = centred.cast<double>();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> axes(precise.transpose() * precise /
                                                              static_cast<double>(count));

    static const std::array fixed{differences(0, 0), differences(2, 0), differences(0, 2), differences(1, 1),
                                  differences(2, 2), differences(4, 4), differences(6, 6)};
    std::vector<Eigen::ArrayXXf> readings(fixed.size());
    std::ranges::transform(fixed, readings.begin(),
                           [&](const Eigen::MatrixXf& filters) { return (centred * filters).array().eval(); });
    readings.emplace_back((centred * axes.eigenvectors().middleCols(1, blockArea / 4).cast<float>()).array());

    constexpr double belowFloatPrecision = 1e-14;
    features_ = Features(readings[5].square().mean() + belowFloatPrecision);
    const Levels& levels = survey.levels()[channel];
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int row) { return means[row]; });
    constexpr std::array<std::size_t, binCount + 1> percents{0, 15, 50, 85, 100};
    for (int bin = 0; bin < binCount; ++bin) {
        const std::vector rows(&order[percents[bin] * count / 100], order.data() + percents[bin + 1] * count / 100);
        std::ranges::transform(rows, std::back_inserter(bins_[bin]), indexOf);
        levels_[bin] = survey.origin() + survey.unit() * means(rows).mean();
        for (const double size :
             {levels_[bin] - levels.lowest, levels_[bin] - levels_[0], sigmaAt(reading, levels_[bin])}) {
            features_.addVariance(std::pow(size / survey.unit(), 2));
        }
        for (const Eigen::ArrayXXf& values : readings) {
            const Eigen::ArrayXf energies = values(rows, Eigen::indexing::all).square().rowwise().mean();
            features_.addVariance(energies.mean());
            features_.addVariance(quantiles({energies.begin(), energies.end()}, std::array{0.25}).front());
        }
    }
    for (const int filter : {0, 1, 2, 4, 5}) {
        addShape(readings[filter], features_);
    }
    addLocalDependence(centred, features_);
    for (const int rank : {1, 4, 8, 16, 24, 32, 40, 48, 56, 60, 63}) {
        features_.addVariance(std::abs(axes.eigenvalues()[rank]));
    }
    for (const double amplitude : reading.spectrum) {
        features_.add(std::log(amplitude));
    }
    features_.addVariance(std::pow(levels.step / survey.unit(), 2));
    features_.addVariance(1);
    features_.addCount(count);
    features_.add(survey.group().count);
}

void yieldToFineScene(const Survey& survey, std::span<ChannelNoise> channels) {
    const std::vector<Pieces> planes = survey.cut(survey.image(), survey.origin(), survey.unit());
    std::vector<ChannelNoise> floors(channels.begin(), channels.end());
    if (survey.patchesOf(planes.front()).size() < FloorMeter::fewestPatches) {
        return;
    }
    std::vector<double> odds(planes.size());
    parallelFor(static_cast<int>(planes.size()), {}, [&](int i) {
        ChannelNoise reading = channels[i];
        reading.spectrum = channels.front().spectrum;
        const FloorMeter meter(survey, i, survey.patchesOf(planes[i]), reading);
        const std::vector<float> outputs = floorRegression()(meter.features().values());
        odds[i] = outputs[FloorMeter::Mistaken];
        floors[i].spectrum = whiteSpectrum;
        floors[i].curve.clear();
        for (int bin = 0; bin < FloorMeter::binCount; ++bin) {
            // Levels less than half a deviation apart cannot be told apart in a noisy pixel.
            if (const NoisePoint point{meter.level(bin), survey.unit() * meter.features().sigmaOf(outputs[bin])};
                bin == 0 || point.level - floors[i].curve.back().level > point.sigma / 2) {
                floors[i].curve.push_back(point);
            }
        }
    });
    if (std::reduce(odds.begin(), odds.end()) > 0) {
        std::ranges::copy(floors, channels.begin());
    }
}

} // namespace patchlab
