#pragma once

#include "core/image/image.h"

#include <cstdint>
#include <limits>

namespace patchlab {

/// Calls `function` with a zero of the C++ type that holds such samples. Halves are held as floats.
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
    case SampleType::Float:
        break;
    }
    return function(float{});
}

inline bool isFloatingPoint(SampleType type) {
    return type == SampleType::Half || type == SampleType::Float || type == SampleType::Double;
}

inline int bitsOf(SampleType type) {
    return type == SampleType::Half ? 16 : withSampleType(type, [](auto zero) { return 8 * int{sizeof zero}; });
}

inline double lowestOf(SampleType type) {
    return withSampleType(type, []<typename T>(T) -> double { return std::numeric_limits<T>::lowest(); });
}

inline double highestOf(SampleType type) {
    return withSampleType(type, []<typename T>(T) -> double { return std::numeric_limits<T>::max(); });
}

/// A min-is-white sample and its usual counterpart add up to this. Floats have no top, and are negated.
inline float minIsWhiteSum(const ImageInfo& info) {
    if (isFloatingPoint(info.sampleType)) {
        return 0;
    }
    return lowestOf(info.sampleType) < 0 ? -1 : info.peak.value_or(static_cast<float>(highestOf(info.sampleType)));
}

} // namespace patchlab
