#pragma once

#include <opencv2/core.hpp>

#include <span>

namespace patchlab {

/// How far one sighting speaks for another, in pixels.
inline constexpr int companyReach = 48;

/// Something that stands out of the noise, and may be chance.
struct Sighting {
    cv::Point at;
    float strength = 0; ///< In deviations.
    float bar = 0;      ///< The strength at which a lone one is as likely real as not.
    cv::Vec4f colour;   ///< Of unit length, over the planes. A dark spot's is a bright one's, negated.
};

/// How much of each is to be believed, from 0 to 1. Sightings like it nearby raise its odds. Opposite ones lower them,
/// since chance makes both alike wherever the noise is rougher than its model. At even odds the trust is nothing.
[[nodiscard]] std::vector<float> trustIn(std::span<const Sighting> sightings);

} // namespace patchlab
