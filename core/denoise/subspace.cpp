#include "core/denoise/subspace.h"

#include "core/denoise/motion.h"
#include "core/denoise/probes.h"
#include "core/image/gaps.h"
#include "core/noise/model/photons.h"
#include "core/noise/transform/stabiliser.h"
#include "core/support/parallel.h"

#include <Eigen/Eigenvalues>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

struct Scatter {
    Eigen::MatrixXd covariance;
    double count = 0;
};

/// Of these bands' means in square cells, over rows throughout the picture.
Scatter scatterOf(const Image& image, const ImageNoise& noise, std::span<const int> bands, int cell,
                  const Progress& progress) {
    constexpr int enough = 200'000;
    constexpr int fewestRows = 64;
    const cv::Size cells(image.width() / cell, image.height() / cell);
    const int rows = std::min(cells.height, std::max(fewestRows, enough / image.width() / cell));
    const Stabiliser stabiliser = noise.stabiliser({0, image.pictureChannels()});
    const auto size = std::ssize(bands);
    Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(size + 1, size + 1); // The last band is 1 throughout.
    parallelReduce(cells.empty() ? 0 : rows, progress, [&](int row) -> Merge {
        const auto y = static_cast<int>((2LL * row + 1) * cells.height / (2LL * rows));
        const StableRegion line = stabiliser.stabilise(image, {0, y * cell, cells.width * cell, cell});
        Eigen::MatrixXd values = Eigen::MatrixXd::Ones(cells.width, size + 1);
        cv::Mat1b unusable(cell, cells.width * cell, std::uint8_t{0});
        for (int i = 0; i < size; ++i) {
            cv::Mat1f means;
            cv::resize(asMat(line.planes[bands[i]]), means, {cells.width, 1}, 0, 0, cv::INTER_AREA);
            values.col(i) = Eigen::VectorXf::Map(means[0], cells.width).cast<double>();
            unusable |= line.setAside[bands[i]];
        }
        cv::resize(unusable, unusable, {cells.width, 1}, 0, 0, cv::INTER_AREA);
        for (int x = 0; x < cells.width; ++x) {
            values.row(x) *= unusable(x) == 0 ? 1 : 0;
        }
        return [&moments, product = Eigen::MatrixXd(values.transpose() * values)] { moments += product; };
    });
    const double count = moments(size, size);
    const Eigen::VectorXd means = moments.col(size).head(size) / count;
    return {cell * cell * (moments.topLeftCorner(size, size) / count - means * means.transpose()), count};
}

/// Single photons, and the places that have most of them, reach so much further than noise of a band's weight.
constexpr float photonMargin = 2.5F;

/// Without axes yet. It has no weights either, unless the bands count photons, and fewer than one on average.
Subspace poissonWeights(const Image& image, const ImageNoise& noise) {
    const int size = image.pictureChannels();
    Subspace found{std::vector<float>(size, 1), {}, std::vector(size, photonMargin)};
    double counts = 0;
    for (int band = 0; band < size; ++band) {
        const ChannelNoise& channel = noise.model.channels[band];
        const double photon = photonOf(channel);
        if (photon == 0) {
            return {};
        }
        found.means.push_back(cv::mean(asMat(image, band), ~gapsOf(image, band, image.bounds()))[0]);
        const double sigma = sigmaAt(channel, found.means.back());
        constexpr double least = 0.25; // Photons. Three in one pixel are then no spike.
        found.weights.push_back(std::max(sigma, least * photon));
        counts += std::pow(sigma / photon, 2);
    }
    return counts < size ? found : Subspace();
}

/// The noise is known, and the components show only in cells of several pixels.
Subspace withAxesOfCounts(Subspace found, const Image& image, ImageNoise weighed, std::span<const int> bands,
                          const Progress& progress) {
    weighed.weights = found.weights;
    constexpr int cell = 4;
    const auto [covariance, count] = scatterOf(image, weighed, bands, cell, progress);
    const auto size = static_cast<double>(bands.size());
    if (!(count > size / 2)) {
        return {};
    }
    constexpr double unevenness = 1.2; // Counts that lie unevenly carry noise past the edge of Marchenko and Pastur.
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
    const auto strong = (solver.eigenvalues().array() > unevenness * std::pow(1 + std::sqrt(size / count), 2)).count();
    const Eigen::MatrixXf axes = solver.eigenvectors().rightCols(strong).cast<float>();
    for (const auto& axis : axes.colwise()) {
        found.axes.emplace_back(axis.begin(), axis.end());
    }
    return found.empty() ? Subspace() : found;
}

} // namespace

Grid Subspace::component(int axis, std::span<const Grid> bands) const {
    Grid sum(bands.front().rows(), bands.front().columns());
    forEachSlab(sum.rows(), {}, [&](cv::Range rows) {
        const cv::Mat1f part = asMat(sum).rowRange(rows);
        for (std::size_t band = 0; band < bands.size(); ++band) {
            cv::scaleAdd(asMat(bands[band]).rowRange(rows), axes[axis][band] / sigmas[band], part, part);
        }
    });
    return sum;
}

void Subspace::add(int axis, const Grid& component, float factor, std::span<Grid> bands) const {
    parallelFor(static_cast<int>(bands.size()), {}, [&](int band) {
        const cv::Mat1f plane = asMat(bands[band]);
        cv::scaleAdd(asMat(component), factor * axes[axis][band] * sigmas[band], plane, plane);
    });
}

PlaneNoise Subspace::noiseOfComponent(int axis, std::span<const PlaneNoise> bands) const {
    NoiseSpectrum rings{};
    for (std::size_t ring = 0; ring < rings.size(); ++ring) {
        for (std::size_t band = 0; band < bands.size(); ++band) {
            rings.at(ring) = std::hypot(rings.at(ring), axes[axis][band] * bands[band].spectrum.rings.at(ring));
        }
    }
    const Spectrum spectrum(rings);
    return {isCorrelated(spectrum) ? spectrum : Spectrum(), bands.front().strength};
}

Grid Subspace::fieldOfComponent(int axis, std::span<const Grid> bands, const ImageNoise& noise) const {
    if (weights.empty()) {
        return {};
    }
    Grid variances(bands.front().rows(), bands.front().columns());
    for (std::size_t band = 0; band < bands.size(); ++band) {
        const ChannelNoise& channel = noise.model.channels[band];
        const double share = std::pow(axes[axis][band] / weights[band], 2);
        asMat(variances) += asMat(bands[band]) * (share * photonOf(channel) * weights[band]) +
                            share * std::pow(sigmaAt(channel, noise.subject.levels()[band].median), 2);
    }
    constexpr double pedestal = 0.3; // Where counts are fewest, a single one stands far above their deviation.
    Grid field = convolved(variances, gaussianFilter(componentFieldReach / 3.0, componentFieldReach));
    cv::sqrt(cv::Mat1f(cv::max(asMat(field), 0) + pedestal), asMat(field));
    return field;
}

std::optional<double> Subspace::groundOutside(int band, std::span<const Levels> levels) const {
    if (weights.empty()) {
        return std::nullopt;
    }
    const auto meanOf = [&](std::size_t i) { return (means[i] - levels[i].median) / weights[i]; };
    double ground = meanOf(band);
    for (const std::vector<float>& axis : axes) {
        for (std::size_t other = 0; other < axis.size(); ++other) {
            ground -= axis[band] * axis[other] * meanOf(other);
        }
    }
    return ground;
}

PlaneNoise Subspace::noiseOutside(int band, const PlaneNoise& noise) const {
    double inside = 0;
    for (const std::vector<float>& axis : axes) {
        inside += axis[band] * axis[band];
    }
    constexpr double least = 0.01;
    NoiseSpectrum rings = noise.spectrum.rings;
    for (double& amplitude : rings) {
        amplitude *= (weights.empty() ? sigmas[band] : photonMargin) * std::sqrt(std::max(least, 1 - inside));
    }
    return {rings, noise.strength};
}

/// A factor analysis, which starts from what a regression on the other bands leaves of each (HySime).
Subspace subspaceOf(const Image& image, const ImageNoise& noise, const Progress& progress) {
    std::vector<int> bands;
    double independent = 1; // The share of the pixels that bring fresh noise.
    for (int band = 0; const ChannelNoise& channel : noise.model.channels) {
        if (isNoisy(channel)) {
            bands.push_back(band);
            independent = std::min(independent,
                                   pixelVariance(channel.spectrum) / std::pow(std::ranges::max(channel.spectrum), 2));
        }
        ++band;
    }
    const auto size = std::ssize(bands);
    if (size < fewestBands || size > mostBands || noise.model.colour) {
        return {};
    }
    if (Subspace counted = poissonWeights(image, noise); !counted.weights.empty()) {
        return withAxesOfCounts(std::move(counted), image, noise, bands, progress);
    }
    const auto [covariance, count] = scatterOf(image, noise, bands, 1, progress);
    if (count < 4.0 * static_cast<double>(size)) {
        return {};
    }
    // Noise alone has no eigenvalue above this (Marchenko and Pastur), but for the errors of its levels.
    const double edge = 1.03 * std::pow(1 + std::sqrt(static_cast<double>(size) / (count * independent)), 2);
    // What a band alone shows beyond this, in variances of the meter's reading, is a picture of its own.
    constexpr double leastNoise = 0.1;
    constexpr double mostNoise = 1.4;
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(size, size);
    const Eigen::ArrayXd unshared = (covariance + 1e-3 * identity).ldlt().solve(identity).diagonal().array().inverse();
    Eigen::ArrayXd variances = unshared;
    Eigen::MatrixXd axes;
    for (int round = 0; round < 4; ++round) {
        progress.throwIfStopped();
        if (round > 0) {
            const Eigen::MatrixXd outside = identity - axes * axes.transpose();
            const Eigen::MatrixXd scaled = outside * variances.rsqrt().matrix().asDiagonal();
            constexpr double prior = 0.01; // Holds a band that lies all inside at its level.
            variances *= ((scaled * covariance * scaled.transpose()).diagonal().array() + prior) /
                         (outside.diagonal().array() + prior);
        }
        variances = variances.max(leastNoise).min(mostNoise);
        const Eigen::VectorXd gains = variances.rsqrt();
        const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gains.asDiagonal() * covariance *
                                                                    gains.asDiagonal());
        axes = solver.eigenvectors().rightCols((solver.eigenvalues().array() > edge).count());
    }
    // Noise that the bands share would pass for a component, and leave each band less than its meter read.
    constexpr double leastOwnNoise = 0.5;
    const Eigen::ArrayXd inside = axes.rowwise().squaredNorm();
    const auto sharing = (inside < 0.5 && covariance.diagonal().array() > edge * variances &&
                          variances > leastOwnNoise && variances < mostNoise)
                             .count();
    Subspace found{std::vector<float>(image.pictureChannels(), 1)};
    found.unshared = found.sigmas;
    for (Eigen::Index axis = 0; axis < axes.cols() && 2 * sharing >= size; ++axis) {
        std::vector<float>& weights = found.axes.emplace_back(found.sigmas.size());
        for (int i = 0; i < size; ++i) {
            weights[bands[i]] = static_cast<float>(axes(i, axis));
            found.sigmas[bands[i]] = static_cast<float>(std::sqrt(variances[i]));
            found.unshared[bands[i]] =
                static_cast<float>(std::sqrt(unshared[i] * count / (count - static_cast<double>(size))));
        }
    }
    return found;
}

std::vector<Grid> removeAllButPlain(std::vector<Grid> planes, cv::Point origin, std::span<const PlaneNoise> noise,
                                    const MethodSetup& setup, const Progress& progress, const Grid& shares,
                                    std::optional<double> level) {
    constexpr double groundWidth = 20;
    constexpr double plain = 5.5; // Deviations. Chance reaches it once in some millions of pixels.
    const std::array<Probe, 4> probes{{{0.8}, {1.6}, {3.2}, {6.4}}};
    const std::vector<ProbeNoise> expected = noiseOfProbes(probes, noise.front().spectrum);
    const cv::Mat1f plane = asMat(planes.front());
    const cv::Mat1f ground =
        level ? cv::Mat1f(plane.size(), static_cast<float>(*level)) : widelyBlurred(plane, groundWidth);
    const cv::Mat1f relief = shares.rows() > 0 ? cv::Mat1f((plane - ground) / asMat(shares)) : plane - ground;
    cv::Mat1b wanted(plane.size(), 0);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        cv::Mat1b found = cv::abs(widelyBlurred(relief, probes[i].width)) >
                          plain * noise.front().strength * std::sqrt(expected[i].variance);
        const int side = 2 * cvRound(2 * probes[i].width + 4) + 1;
        cv::dilate(found, found, cv::Mat::ones(side, side, CV_8U));
        wanted |= found;
    }
    if (cv::countNonZero(wanted) == 0) {
        return {toGrid(ground)};
    }
    cv::Mat1f share;
    cv::boxFilter(wanted, share, CV_32F, {5, 5});
    planes = removeNoise(std::move(planes), origin, noise, setup, progress, shares);
    return {toGrid(ground + share.mul(asMat(planes.front()) - ground, 1.0 / 255))};
}

} // namespace patchlab
