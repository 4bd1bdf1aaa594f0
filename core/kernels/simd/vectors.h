// The vector types, and the loops over them that all kernels share.

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::Vec<hn::CappedTag<float, maxLanes>>;
using Ints = hn::Vec<hn::CappedTag<std::int32_t, maxLanes>>;

constexpr hn::CappedTag<float, maxLanes> floats;
constexpr hn::CappedTag<std::int32_t, maxLanes> ints;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));

/// The widest tile of six rows whose sums and operands fit in the registers.
constexpr int tileVectors = lanes == 16 ? 4 : 2;

constexpr int paddedToVectors(int count) {
    return (count + lanes - 1) / lanes * lanes;
}

template <int Count>
using Constant = std::integral_constant<int, Count>;

/// Calls `body(first, Constant<vectors>)` for tiles of up to `Widest` vectors that cover the columns from `first` on.
template <int Widest, typename Body>
HWY_INLINE void forEachTile(int columns, const Body& body, int first = 0) {
    for (; first + (Widest - 1) * lanes < columns; first += Widest * lanes) {
        body(first, Constant<Widest>());
    }
    if constexpr (Widest > 1) {
        forEachTile<Widest - 1>(columns, body, first);
    }
}

/// Calls `body(Constant<0>)` to `body(Constant<Count − 1>)`. Unrolled like this, arrays of vectors live in registers.
template <int Count, typename Body>
HWY_INLINE void unrolled(const Body& body) {
    if constexpr (Count > 0) {
        unrolled<Count - 1>(body);
        body(Constant<Count - 1>());
    }
}

/// Working memory of this thread, with no particular content. Each `Owner` has its own.
template <typename T, auto Owner>
T* scratch(std::size_t count) {
    thread_local AlignedVector<T> memory;
    if (memory.size() < count) {
        memory.resize(count);
    }
    return memory.data();
}

enum class Scratch { Magnitudes, Factor, Directions, Panel, Keys, Lines };

/// first, first + 1 and so on. Highway's own writes them to memory one by one, and the load then waits for that.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> countingFrom(Tag tag, std::ptrdiff_t first) {
    return hn::Iota(tag, 0) + hn::Set(tag, static_cast<hn::TFromD<Tag>>(first));
}

HWY_INLINE float sumOf(Floats values) {
    return hn::GetLane(hn::SumOfLanes(floats, values));
}

/// Magnitudes of floats have the same order as their bits, and integer comparisons are quicker.
HWY_INLINE Ints magnitudeBits(Floats values) {
    return hn::BitCast(ints, hn::Abs(values));
}
