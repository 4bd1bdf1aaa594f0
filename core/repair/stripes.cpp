#include "core/repair/stripes.h"

#include "core/noise/evidence/blocks.h"

#include <Eigen/SparseCholesky>
#include <opencv2/imgproc.hpp>

#include <numbers>
#include <numeric>

namespace patchlab {
namespace {

constexpr int partCount = 4;
constexpr int runLength = 8; ///< Samples are taken in runs, within which a scene's flatness shows.
constexpr int fewestLines = 48;

cv::Size sizeOf(const Lines& lines) {
    return lines.columns ? cv::Size(lines.plane.rows, lines.plane.cols) : lines.plane.size();
}

/// A row for each line in the range, in units of the limits' distance, with NaN for what does not count.
cv::Mat1f samplesOf(const Lines& lines, cv::Range range, int mostRuns) {
    const int length = sizeOf(lines).width;
    const int runs = std::min(mostRuns, length / runLength);
    cv::Mat1f samples(range.size(), runs * runLength);
    for (int run = 0; run < runs; ++run) {
        const auto start = static_cast<int>(std::int64_t{run} * length / runs);
        for (int line = range.start; line < range.end; ++line) {
            for (int i = 0; i < runLength; ++i) {
                const float value = lines.columns ? lines.plane(start + i, line) : lines.plane(line, start + i);
                samples(line - range.start, run * runLength + i) =
                    value > lines.lowest && value < lines.highest
                        ? static_cast<float>((value - lines.lowest) / (lines.highest - lines.lowest))
                        : NAN;
            }
        }
    }
    return samples;
}

float quantileOf(std::vector<float> values, double share) {
    std::erase_if(values, [](float value) { return !std::isfinite(value); });
    return values.empty() ? 0 : quantile(std::move(values), share);
}

/// From each line to the next. NaN where there is nothing to go by.
struct Steps {
    std::vector<float> sizes;
    std::vector<float> variances;
    std::array<std::vector<float>, partCount> parts; ///< The sizes in each part of the lines.
};

/// Weighted least squares of each row of `changes` on that of `basis`. The parts follow each other, or take turns.
Steps fitSteps(const cv::Mat1f& changes, const cv::Mat1f& basis, const cv::Mat1f& weights, bool inTurns) {
    const int runs = changes.cols / runLength;
    Steps steps;
    for (int line = 0; line < changes.rows; ++line) {
        std::array<cv::Vec2f, partCount> sums{};
        for (int run = 0; run < runs; ++run) {
            cv::Vec2f& sum = sums.at(inTurns ? run % partCount : run * partCount / runs);
            for (int i = run * runLength; i < (run + 1) * runLength; ++i) {
                sum += weights(line, i) * basis(line, i) * cv::Vec2f(changes(line, i), basis(line, i));
            }
        }
        const cv::Vec2f all = sums[0] + sums[1] + sums[2] + sums[3];
        steps.sizes.push_back(all[0] / all[1]);
        steps.variances.push_back(1 / all[1]);
        for (int part = 0; part < partCount; ++part) {
            steps.parts.at(part).push_back(sums.at(part)[0] / sums.at(part)[1]);
        }
    }
    return steps;
}

/// The differences between neighbouring lines, less each pair's median, and how little the scene adds to each.
struct Changes {
    explicit Changes(const cv::Mat1f& samples)
        : values(samples.rowRange(1, samples.rows) - samples.rowRange(0, samples.rows - 1)) {
        for (int line = 0; line < values.rows; ++line) {
            medians.push_back(quantileOf({values[line], values[line] + values.cols}, 0.5));
            values.row(line) -= medians.back();
        }
        const cv::Mat1b counts = cv::abs(values) <= 2;
        values.setTo(0, ~counts);
        const cv::Mat1f squares = values.mul(values);
        cv::blur(squares, weights, {5, 5});
        constexpr double floorShare = 0.05; // No place is trusted much more than the usual one.
        constexpr double tiny = 1e-14;
        const cv::Mat1f middle = weights.col(weights.cols / 2).clone();
        const double usual = quantileOf({middle.begin(), middle.end()}, 0.5);
        weights = 1 / (weights + squares / 2 + floorShare * usual + tiny);
        weights.setTo(0, ~counts);
    }

    [[nodiscard]] Steps offsetSteps() const {
        Steps steps = fitSteps(values, cv::Mat1f(values.size(), 1), weights, false);
        std::ranges::transform(steps.sizes, medians, steps.sizes.begin(), std::plus());
        return steps;
    }

    cv::Mat1f values;
    cv::Mat1f weights;
    std::vector<float> medians;
};

/// The deviation of independent errors with such steps, by the smaller of them: a scene's edges make the large ones.
double deviationBehind(std::span<const float> steps) {
    std::vector<float> bends;
    for (std::size_t i = 1; i < steps.size(); ++i) {
        bends.push_back(std::abs(steps[i] - steps[i - 1]));
    }
    constexpr double lowQuantile = 0.385; // At 30%, of the size of a standard Gaussian.
    return quantileOf(std::move(bends), 0.3) / lowQuantile / std::sqrt(6);
}

/// The usual size of the second differences between lines that are `lag` apart.
double bendAt(std::span<const float> steps, std::size_t lag) {
    std::vector<float> bends;
    for (std::size_t i = lag; i + lag <= steps.size(); ++i) {
        const auto sum = [&](std::size_t first) { return std::reduce(&steps[first], &steps[first] + lag); };
        bends.push_back(std::abs(sum(i) - sum(i - lag)));
    }
    return quantileOf(std::move(bends), 0.5);
}

/// A detector's errors are independent, so lines three apart differ no more than neighbours do. What comes through a
/// lens or a slit is wider than a pixel.
bool areIndependent(std::span<const float> steps) {
    constexpr double byChance = 1.45; // Independent errors pass it once in two hundred pictures.
    return bendAt(steps, 3) < byChance * bendAt(steps, 1);
}

/// The same by the median of the fine frequencies, which a periodic pattern does not sway.
double deviationByFrequency(std::span<const float> steps, double limit) {
    cv::Mat1f profile(1, static_cast<int>(steps.size()) / 2 * 2);
    for (int i = 0; i < profile.cols; ++i) {
        const double step = std::isfinite(steps[i]) ? std::clamp<double>(steps[i], -limit, limit) : 0;
        profile(i) = static_cast<float>((i > 0 ? profile(i - 1) : 0) + step);
    }
    // A window keeps a strong wave from leaking into all frequencies. Its mean square is 1.
    profile -= cv::mean(profile)[0];
    for (int i = 0; i < profile.cols; ++i) {
        profile(i) *=
            static_cast<float>(std::sqrt(8.0 / 3) * std::pow(std::sin(std::numbers::pi * (i + 0.5) / profile.cols), 2));
    }
    cv::dct(profile, profile);
    profile = cv::abs(profile);
    constexpr double gaussianMedian = 0.6745;
    return quantileOf({profile.begin() + profile.cols / 2, profile.end()}, 0.5) / gaussianMedian;
}

double deviationOf(const Steps& steps) {
    const double inSpace = deviationBehind(steps.sizes);
    return std::min(inSpace, deviationByFrequency(steps.sizes, 6 * inSpace));
}

bool arePlain(const Steps& steps, double leastError = 0) {
    constexpr double plain = 3; // Over the error. Pictures without stripes reach 2.
    double error = 0;
    for (const int first : {0, 1}) {
        std::vector<float> apart(steps.sizes.size());
        std::ranges::transform(steps.parts.at(first), steps.parts.at(first + 2), apart.begin(), std::minus());
        error += deviationBehind(apart) / std::sqrt(2 * partCount) / 2;
    }
    return error > 0 && deviationOf(steps) > plain * std::max(error, leastError);
}

/// The likeliest independent errors of this deviation, if the scene adds so much variance to each step.
Eigen::VectorXd errorsBehind(const Steps& steps, double deviation, const cv::Mat1d& sceneVariances) {
    const auto count = static_cast<int>(steps.sizes.size());
    std::vector<Eigen::Triplet<double>> terms{{count, count, 1}};
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(count + 1);
    for (int i = 0; i < count; ++i) {
        constexpr double dependence = 5;   // A scene's errors go together along a line.
        constexpr double slowShare = 0.01; // Of the errors' variance: leaves what is wider than ten lines or so.
        constexpr double edge = 5;         // Deviations. A higher step is the scene's.
        const double size = steps.sizes[i];
        const double doubt = dependence * steps.variances[i] + slowShare * deviation * deviation + sceneVariances(i) +
                             std::pow(2 * std::max(0.0, std::abs(size) - edge * deviation), 2);
        const bool known = std::isfinite(size) && std::isnormal(doubt);
        const double weight = known ? deviation * deviation / doubt : 0;
        terms.insert(terms.end(), {{i, i, 1 + weight}, {i + 1, i + 1, weight}, {i + 1, i, -weight}});
        sums.segment<2>(i) += Eigen::Vector2d(-weight, weight) * (known ? size : 0);
    }
    Eigen::SparseMatrix<double> normal(count + 1, count + 1);
    normal.setFromTriplets(terms.begin(), terms.end());
    return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(normal).solve(sums);
}

/// Many sensors read odd and even lines apart, so that pattern is an error too.
std::vector<double> integrated(Steps steps) {
    const auto count = static_cast<int>(steps.sizes.size());
    const auto sign = [](int line) { return line % 2 == 0 ? 1.0F : -1.0F; };
    std::vector<float> alternating(count);
    for (int i = 0; i < count; ++i) {
        alternating[i] = sign(i) * steps.sizes[i];
    }
    const float oddEven = quantileOf(std::move(alternating), 0.5);
    for (int i = 0; i < count; ++i) {
        steps.sizes[i] -= sign(i) * oddEven;
    }
    const double deviation = deviationBehind(steps.sizes);
    // The scene's own steps are what the errors leave. Where they are large, the next round trusts the steps less.
    constexpr int rounds = 4;
    constexpr double sceneShare = 0.5; // The rest of what is left is the steps' own error.
    cv::Mat1d sceneVariances(1, count, 0.0);
    Eigen::VectorXd found;
    for (int round = 0; round < rounds; ++round) {
        found = errorsBehind(steps, deviation, sceneVariances);
        for (int i = 0; i < count; ++i) {
            const double left = steps.sizes[i] - (found[i + 1] - found[i]);
            sceneVariances(i) = std::isfinite(left) ? left * left : 0;
        }
        cv::GaussianBlur(sceneVariances, sceneVariances, {5, 1}, 1);
        sceneVariances *= sceneShare;
    }
    std::vector<double> errors(count + 1);
    for (int i = 0; i <= count; ++i) {
        errors[i] = found[i] - sign(i) * oddEven / 2;
    }
    return errors;
}

/// Zeros, unless the steps plainly grow with the level.
std::vector<double> gainsIn(const cv::Mat1f& samples, float centre) {
    Changes changes(samples);
    cv::Mat1f levels = (samples.rowRange(1, samples.rows) + samples.rowRange(0, samples.rows - 1)) / 2;
    cv::patchNaNs(levels, centre);
    cv::blur(levels, levels, {5, 5});
    for (int line = 0; line < levels.rows; ++line) {
        const cv::Mat1f weights = changes.weights.row(line);
        if (const double total = cv::sum(weights)[0]; total > 0) {
            levels.row(line) -= weights.dot(levels.row(line)) / total;
            changes.values.row(line) -= weights.dot(changes.values.row(line)) / total;
        }
    }
    const Steps steps = fitSteps(changes.values, levels, changes.weights, true);
    return arePlain(steps) ? integrated(steps) : std::vector<double>(samples.rows);
}

bool canShowStripes(const Lines& lines) {
    return sizeOf(lines).height >= fewestLines && sizeOf(lines).width >= partCount * runLength &&
           lines.highest > lines.lowest;
}

} // namespace

bool areStriped(const Lines& lines) {
    constexpr int enoughLines = 192;
    constexpr int enoughRuns = 48;
    const int count = sizeOf(lines).height;
    const cv::Range middle(std::max(0, (count - enoughLines) / 2), std::min(count, (count + enoughLines) / 2));
    if (!canShowStripes(lines)) {
        return false;
    }
    const Changes changes(samplesOf(lines, middle, enoughRuns));
    // Spots on a black ground give each line a step or two of their own.
    if (cv::countNonZero(changes.weights) < runLength * changes.weights.rows) {
        return false;
    }
    const Steps steps = changes.offsetSteps();
    // The parts of a tiled picture agree exactly, but no fit is much better than its own variance says.
    constexpr double leastShare = 0.8;
    return arePlain(steps, leastShare * std::sqrt(quantileOf(steps.variances, 0.5) / 2)) && areIndependent(steps.sizes);
}

LineErrors removeStripes(const Lines& lines) {
    if (!canShowStripes(lines)) {
        return {};
    }
    constexpr int enoughRuns = 128;
    const double span = lines.highest - lines.lowest;
    cv::Mat1f samples = samplesOf(lines, {0, sizeOf(lines).height}, enoughRuns);
    const float centre = quantileOf({samples.begin(), samples.end()}, 0.5);
    LineErrors errors{.gains = gainsIn(samples, centre), .centre = lines.lowest + span * centre};
    for (int line = 0; line < samples.rows; ++line) {
        constexpr double largestGain = 0.5;
        errors.gains[line] = std::clamp(errors.gains[line], -largestGain, largestGain);
        samples.row(line) -= errors.gains[line] * (samples.row(line) - centre);
    }
    errors.offsets = integrated(Changes(samples).offsetSteps());
    for (double& offset : errors.offsets) {
        offset *= span;
    }
    cv::Mat1f plane = lines.plane;
    for (int y = 0; y < plane.rows; ++y) {
        for (int x = 0; x < plane.cols; ++x) {
            if (const double value = plane(y, x); value > lines.lowest && value < lines.highest) {
                const int line = lines.columns ? x : y;
                plane(y, x) = static_cast<float>(
                    std::clamp(value - errors.offsets[line] - errors.gains[line] * (value - errors.centre),
                               lines.lowest, lines.highest));
            }
        }
    }
    return errors;
}

} // namespace patchlab
