#include "core/denoise/probes.h"

#include "core/noise/model/spectrum.h"

#include <Eigen/Core>

#include <numbers>

namespace patchlab {

cv::Mat1f Probe::drawn(int radius) const {
    cv::Mat1f shape(2 * radius + 1, 2 * radius + 1, 0.0F);
    for (int pixel = 0; pixel < shape.rows * shape.cols; ++pixel) {
        for (int spot = -rowReach; spot <= rowReach; ++spot) {
            const cv::Point offset = cv::Point(pixel % shape.cols - radius, pixel / shape.cols - radius) - spot * step;
            shape(pixel) +=
                rowWeights[spot + rowReach] * static_cast<float>(std::exp(-offset.dot(offset) / (2 * width * width)));
        }
    }
    return shape / (2 * std::numbers::pi * width * width);
}

std::vector<ProbeNoise> noiseOfProbes(std::span<const Probe> probes, const Spectrum& spectrum) {
    constexpr int steps = 32; // To half a cycle per pixel. The other half plane mirrors this one.
    constexpr auto pi = std::numbers::pi_v<float>;
    const Eigen::ArrayXXf across =
        ((Eigen::ArrayXf::LinSpaced(2 * steps, -steps, steps - 1) + 0.5F) / (2 * steps)).replicate(1, steps);
    const Eigen::ArrayXXf down = across.col(0).tail(steps).transpose().replicate(2 * steps, 1);
    const Eigen::ArrayXXf power =
        across.binaryExpr(down, [&](float u, float v) { return static_cast<float>(powerAt(spectrum, 0, u, v)); });
    std::vector<ProbeNoise> found;
    for (const Probe& probe : probes) {
        const Eigen::ArrayXXf phase = 2 * pi * (across * probe.step.x + down * probe.step.y);
        Eigen::ArrayXXf response = Eigen::ArrayXXf::Constant(2 * steps, steps, Probe::rowWeights[Probe::rowReach]);
        for (int spot = 1; spot <= Probe::rowReach; ++spot) {
            response += 2 * Probe::rowWeights[Probe::rowReach + spot] * (phase * spot).cos();
        }
        response *= (-2 * static_cast<float>(std::pow(pi * probe.width, 2)) * (across.square() + down.square())).exp();
        const Eigen::ArrayXXd passed = (power * response.square()).cast<double>();
        found.push_back({passed.mean(), passed.square().mean() / std::pow(passed.mean(), 2)});
    }
    return found;
}

} // namespace patchlab
