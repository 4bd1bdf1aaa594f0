#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

namespace patchlab {

/// What a random stream is for. Streams of one seed are independent between purposes.
enum class Stream : std::uint8_t { Start, Patches, Redraw, Noise, Candidates, Signals, Truth, Erasure, Grain };

/// SplitMix64. Cheap to start, so every block of work takes its own stream and the thread count changes nothing.
/// The distributions are written out because those of <random> differ between standard libraries.
class Random {
public:
    Random(std::uint64_t seed, Stream stream, std::uint64_t major = 0, std::uint64_t minor = 0)
        : state_(mix(mix(mix(mix(seed + increment) + static_cast<std::uint64_t>(stream)) + major) + minor)) {}

    std::uint64_t bits() { return mix(state_ += increment); }

    /// In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

    /// In [0, count).
    std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(uniform() * static_cast<double>(count)); }

    /// Standard normal, by Box and Muller.
    double normal() {
        hasSpare_ = !hasSpare_;
        if (!hasSpare_) {
            return spare_;
        }
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        const double angle = 2 * std::numbers::pi * uniform();
        spare_ = radius * std::sin(angle);
        return radius * std::cos(angle);
    }

private:
    static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

    static std::uint64_t mix(std::uint64_t value) {
        value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9;
        value = (value ^ (value >> 27U)) * 0x94d049bb133111eb;
        return value ^ (value >> 31U);
    }

    std::uint64_t state_;
    double spare_ = 0;
    bool hasSpare_ = false;
};

/// Leaps of this size, around a ring of `total` places, visit each once. Multiples of the golden ratio spread most
/// evenly, so any stretch of the visits covers the whole ring.
[[nodiscard]] inline std::int64_t spreadingLeap(std::int64_t total) {
    auto leap = static_cast<std::int64_t>(static_cast<double>(total) / std::numbers::phi);
    while (std::gcd(leap, total) != 1) {
        ++leap;
    }
    return leap;
}

[[nodiscard]] inline std::int64_t afterLeaps(std::int64_t count, std::int64_t leap, std::int64_t total) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(count) * leap % total);
}

} // namespace patchlab
