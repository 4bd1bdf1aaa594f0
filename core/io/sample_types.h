#pragma once

#include "core/image/image.h"

#include <Eigen/Core>

#include <cstdint>
#include <limits>

namespace patchlab {

/// Calls `function` with a zero of the C++ type that holds such samples.
template <typename Function>
auto withSampleType(SampleType type, const Function& function) {
    switch (type) {
    case SampleType::UInt8:
        return function(std::uint8_t{});
    case SampleType::Int8:
        return function(std::int8_t{});
    case SampleType::UInt16:
        return function(std::uint16_t{});
    case SampleType::Int16:
        return function(std::int16_t{});
    case SampleType::UInt32:
        return function(std::uint32_t{});
    case SampleType::Int32:
        return function(std::int32_t{});
    case SampleType::Double:
        return function(double{});
    case SampleType::Half:
        return function(Eigen::half{});
    case SampleType::Float:
        break;
    }
    return function(float{});
}

inline int bitsOf(SampleType type) {
    return withSampleType(type, [](auto zero) { return 8 * int{sizeof zero}; });
}

inline double lowestOf(SampleType type) {
    return withSampleType(type, []<typename T>(T) -> double { return std::numeric_limits<T>::lowest(); });
}

inline double highestOf(SampleType type) {
    return withSampleType(type, []<typename T>(T) -> double { return std::numeric_limits<T>::max(); });
}

/// TIFF's code for unsigned, signed or floating-point samples.
inline int tiffSampleFormat(SampleType type) {
    return isFloatingPoint(type) ? 3 : (lowestOf(type) < 0 ? 2 : 1);
}

/// A min-is-white sample and its usual counterpart add up to this. Floats have no top, and are negated.
inline double minIsWhiteSum(SampleType type, int bits) {
    if (isFloatingPoint(type)) {
        return 0;
    }
    return lowestOf(type) < 0 ? -1 : std::exp2(bits) - 1;
}

} // namespace patchlab
