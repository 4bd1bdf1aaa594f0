#include "core/denoise/odds.h"

#include <map>

namespace patchlab {
namespace {

/// A Gaussian's density falls as exp(−strength²/2).
float loneLogOdds(const Sighting& sighting) {
    return (sighting.strength * sighting.strength - sighting.bar * sighting.bar) / 2;
}

/// Fades over the last quarter of the reach, so that a tile's edge changes nothing abruptly.
float nearness(cv::Point offset) {
    return std::clamp(4 * (1 - static_cast<float>(cv::norm(offset)) / companyReach), 0.0F, 1.0F);
}

} // namespace

std::vector<float> trustIn(std::span<const Sighting> sightings) {
    // One sure spot within reach makes them this many times as dense as the bars assume.
    constexpr float perCompanion = 40;
    std::map<std::pair<int, int>, std::vector<int>> squares;
    std::vector<float> likelihoods;
    for (int index = 0; const Sighting& one : sightings) {
        squares[{one.at.y / companyReach, one.at.x / companyReach}].push_back(index++);
        likelihoods.push_back(1 / (1 + std::exp(-loneLogOdds(one))));
    }
    std::vector<float> trust;
    for (const Sighting& one : sightings) {
        std::array<float, 2> company{}; // Like it, and opposite.
        for (int square = 0; square < 9; ++square) {
            for (const int index :
                 squares[{one.at.y / companyReach + square / 3 - 1, one.at.x / companyReach + square % 3 - 1}]) {
                const Sighting& other = sightings[index];
                const float likeness = &other == &one ? 0 : one.colour.dot(other.colour);
                company[likeness < 0 ? 1 : 0] += likeness * likeness * nearness(other.at - one.at) * likelihoods[index];
            }
        }
        const float logOdds =
            loneLogOdds(one) + std::log((1 + perCompanion * company[0]) / (1 + perCompanion * company[1]));
        trust.push_back(std::max(0.0F, std::tanh(logOdds / 2)));
    }
    return trust;
}

} // namespace patchlab
