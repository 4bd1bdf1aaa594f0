#include "core/noise/frame_differences.h"

#include "core/noise/spectrum.h"
#include "core/noise/stabiliser.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {

NoiseModel boundedByDifferences(NoiseModel model, const NoiseSubject& subject, const Image& frames, const Image& next) {
    constexpr int side = 16;
    constexpr double allowance = 1.02; // The median block lies a little below the mean, more so if noise is correlated.
    const NoiseSubject nextSubject(next, subject.mosaic(), {});
    const Image& first = subject.channelsOf(frames);
    for (const ChannelGroup group : noisyGroups(model)) {
        const Stabiliser stabiliser(group, group.of(model.channels), group.of(subject.levels()));
        const cv::Mat1f difference = asMat(stabiliser.evenedOut(first, first.bounds()).front()) -
                                     asMat(stabiliser.evenedOut(nextSubject.channelsOf(next), first.bounds()).front());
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
            allowance * energies[energies.size() / 2] / pixelVariance(model.channels[group.first].spectrum);
        for (ChannelNoise& channel : group.of(model.channels)) {
            for (NoisePoint& point : channel.curve) {
                point.sigma *= std::sqrt(std::min(1.0, found));
            }
        }
    }
    return model;
}

} // namespace patchlab
