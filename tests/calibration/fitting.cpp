#include "tests/calibration/fitting.h"

#include "core/support/random.h"

#include <Eigen/Core>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>
#include <numeric>

namespace patchlab::calibration {
namespace {

constexpr int epochs = 60;
constexpr int batchSize = 128;
constexpr float peakRate = 2.5e-3F;
constexpr float weightDecay = 0.08F;
constexpr std::size_t heldOutShare = 25; // One example in so many.

using Matrix = Eigen::MatrixXf;

/// The last column holds the biases.
struct Layer {
    Matrix weights;
    Matrix momentum = Matrix::Zero(weights.rows(), weights.cols());
    Matrix energy = momentum;

    void descend(const Matrix& gradient, float rate) {
        momentum += 0.1F * (gradient - momentum);
        energy += 0.01F * (gradient.cwiseAbs2() - energy);
        weights.array() -= rate * (momentum.array() / (energy.array().sqrt() + 1e-6F) + weightDecay * weights.array());
    }
};

class Network {
public:
    Network(std::array<int, 4> sizes, Random& random) {
        for (std::size_t i = 1; i < sizes.size(); ++i) {
            const double deviation = (i + 1 < sizes.size() ? 1 : 0.1) / std::sqrt(sizes[i - 1]);
            layers.push_back({Matrix::NullaryExpr(sizes[i], sizes[i - 1] + 1,
                                                  [&] { return static_cast<float>(deviation * random.normal()); })});
        }
    }

    /// Returns the summed loss of the examples, one in each column, and learns from them if the rate is above zero.
    double step(const Matrix& features, std::span<const Example* const> examples, float rate) {
        std::vector<Matrix> values{features};
        for (const Layer& layer : layers) {
            values.back().conservativeResize(values.back().rows() + 1, Eigen::NoChange);
            values.back().bottomRows(1).setOnes();
            const Matrix sums = layer.weights * values.back();
            values.push_back(&layer == &layers.back() ? sums : sums.cwiseMax(0));
        }
        Matrix slopes = Matrix::Zero(values.back().rows(), features.cols());
        const auto outputs = static_cast<std::size_t>(slopes.rows());
        double loss = 0;
        for (Eigen::Index n = 0; n < features.cols(); ++n) {
            loss += examples[n]->loss({values.back().col(n).data(), outputs}, {slopes.col(n).data(), outputs});
        }
        for (std::size_t i = layers.size(); i-- > 0 && rate > 0;) {
            const Matrix gradient = slopes * values[i].transpose() / features.cols();
            if (const Eigen::Index units = values[i].rows() - 1; i > 0) {
                const Matrix back = layers[i].weights.leftCols(units).transpose() * slopes;
                slopes = (values[i].topRows(units).array() > 0).select(back, 0);
            }
            layers[i].descend(gradient, rate);
        }
        return loss;
    }

    std::vector<Layer> layers;
};

} // namespace

Fitted fit(std::span<const Example> examples, std::array<int, 3> sizes, std::uint64_t seed) {
    const auto inputs = static_cast<int>(examples.front().features.size());
    Matrix features(inputs, examples.size());
    for (Eigen::Index n = 0; n < features.cols(); ++n) {
        features.col(n) = Eigen::VectorXf::Map(examples[n].features.data(), inputs);
    }
    const Eigen::VectorXf mean = features.rowwise().mean();
    features.colwise() -= mean;
    const Eigen::VectorXf gain = (features.cwiseAbs2().rowwise().mean().array() + 0.01F).rsqrt();
    features = gain.asDiagonal() * features;

    Fitted fitted{{inputs, sizes[0], sizes[1], sizes[2]}};
    Random random(seed, Stream::Start);
    Network network(fitted.sizes, random);
    const auto meanLoss = [&](std::span<const int> order, const std::function<float()>& nextRate) {
        double loss = 0;
        for (std::size_t first = 0; first < order.size(); first += batchSize) {
            const std::span batch = order.subspan(first, std::min<std::size_t>(batchSize, order.size() - first));
            std::vector<const Example*> chosen(batch.size());
            std::ranges::transform(batch, chosen.begin(), [&](int n) { return &examples[n]; });
            loss += network.step(features(Eigen::indexing::all, batch), chosen, nextRate());
        }
        return loss / static_cast<double>(order.size());
    };
    std::vector<int> all(examples.size());
    std::iota(all.begin(), all.end(), 0);
    const std::span training = std::span(all).subspan(all.size() / heldOutShare);
    const double steps = epochs * std::ceil(static_cast<double>(training.size()) / batchSize);
    double step = 0;
    for (int epoch = 0; epoch < epochs; ++epoch) {
        for (std::int64_t n = std::ssize(training); n > 1; --n) {
            std::swap(training[n - 1], training[random.below(n)]);
        }
        fitted.trainingLoss = meanLoss(training, [&] {
            const double done = ++step / steps;
            return static_cast<float>(peakRate * std::min(1.0, 30 * done) * (1 + std::cos(std::numbers::pi * done)) /
                                      2);
        });
    }
    fitted.heldOutLoss = meanLoss(std::span(all).first(all.size() / heldOutShare), [] { return 0.0F; });

    // The first layer takes the standardisation in.
    Matrix& first = network.layers.front().weights;
    first.leftCols(inputs) = first.leftCols(inputs) * gain.asDiagonal();
    first.col(inputs) -= first.leftCols(inputs) * mean;
    for (const Layer& layer : network.layers) {
        for (const float weight : layer.weights.reshaped<Eigen::RowMajor>()) {
            fitted.weights.push_back(std::round(weight * 1e4F) / 1e4F);
        }
    }
    return fitted;
}

std::string Fitted::source(std::string_view name) const {
    constexpr std::size_t perLine = 16;
    std::string text = fmt::format("constexpr std::array<float, {}> {}Weights{{\n", weights.size(), name);
    for (std::size_t first = 0; first < weights.size(); first += perLine) {
        text +=
            fmt::format("{:.4f}F,\n",
                        fmt::join(std::span(weights).subspan(first, std::min(perLine, weights.size() - first)), "F,"));
    }
    return text + fmt::format("}};\nconstexpr Regression {0}{{{{{1}}}, {0}Weights}};\n", name, fmt::join(sizes, ", "));
}

} // namespace patchlab::calibration
