// Finding the nearest patches. Each lane compares the reference with another corner of one row of the window.

/// Adds the distances to `Rows` rows of candidates at once: moving down the patch, all but one of their loads are
/// shared.
template <bool Sampled, int Rows, typename Size>
HWY_INLINE void patchDistances(const float* reference, const float* candidates, std::ptrdiff_t stride, Size side,
                               Floats (&sums)[Rows]) {
    const auto addColumn = [&](int x, auto phase) HWY_ATTR {
        Floats rows[Rows];
        unrolled<Rows - 1>([&](auto i) HWY_ATTR { rows[i] = hn::LoadU(floats, candidates + i * stride + x); });
        HWY_UNROLL(8)
        for (int y = 0; y < side; ++y) {
            rows[Rows - 1] = hn::LoadU(floats, candidates + (y + Rows - 1) * stride + x);
            if (!Sampled || isSampled(phase, y)) {
                const Floats pixel = hn::Set(floats, reference[y * stride + x]);
                unrolled<Rows>([&](auto i) HWY_ATTR {
                    const Floats difference = rows[i] - pixel;
                    sums[i] = hn::MulAdd(difference, difference, sums[i]);
                });
            }
            unrolled<Rows - 1>([&](auto i) HWY_ATTR { rows[i] = rows[i + 1]; });
        }
    };
    constexpr int period = Sampled ? samplingPeriod : 1;
    for (int x = 0; x < side; x += period) {
        unrolled<period>([&](auto phase) HWY_ATTR {
            if (x + phase < side) {
                addColumn(x + phase, phase);
            }
        });
    }
}

constexpr std::int32_t noKey = std::numeric_limits<std::int32_t>::max();
constexpr std::int32_t indexMask = SearchWindow::maxCandidates - 1;

/// A key is a distance whose last bits are replaced by the candidate's index, so all keys differ.
template <bool Sampled>
HWY_FLATTEN void fillKeys(const Grid& plane, int patchSize, const SearchWindow& window, std::int32_t* keys) {
    const int pitch = paddedToVectors(window.width);
    const std::ptrdiff_t stride = plane.stride();
    const float* const reference = plane.row(0) + window.reference;
    const float* const first = plane.row(0) + window.first;
    const std::ldiv_t centre = std::ldiv(window.reference - window.first, stride);
    const Floats pull = hn::Set(floats, window.pull / (Sampled ? samplingPeriod : 1));
    const auto fillRows = [&](int y, auto rows, auto side) HWY_ATTR {
        for (int x = 0; x < window.width; x += lanes) {
            Floats sums[rows()];
            const Floats across = countingFrom(floats, x - centre.rem);
            unrolled<rows()>([&](auto i) HWY_ATTR {
                const Floats down = hn::Set(floats, static_cast<float>(y + i - centre.quot));
                sums[i] = pull * hn::Sqrt(hn::MulAdd(across, across, down * down));
            });
            patchDistances<Sampled>(reference, first + y * stride + x, stride, side, sums);
            const auto inside = hn::FirstN(ints, std::min(lanes, window.width - x));
            const Ints indices = countingFrom(ints, y * pitch + x);
            unrolled<rows()>([&](auto i) HWY_ATTR {
                const Ints key =
                    hn::AndNot(hn::Set(ints, indexMask), magnitudeBits(sums[i])) | (indices + hn::Set(ints, i * pitch));
                hn::Store(hn::IfThenElse(inside, key, hn::Set(ints, noKey)), ints, keys + (y + i) * pitch + x);
            });
        }
    };
    constexpr int slab = lanes == 16 ? 8 : 6;
    withPatchSize(patchSize, [&](auto side) HWY_ATTR {
        int y = 0;
        for (; y + slab <= window.height; y += slab) {
            fillRows(y, Constant<slab>(), side);
        }
        for (; y + 2 <= window.height; y += 2) {
            fillRows(y, Constant<2>(), side);
        }
        if (y < window.height) {
            fillRows(y, Constant<1>(), side);
        }
    });
}

inline int countKeysUpTo(const std::int32_t* keys, int count, std::int32_t limit) {
    int found = 0;
    for (int i = 0; i < count; i += lanes) {
        found += static_cast<int>(hn::CountTrue(ints, hn::Lt(hn::Load(ints, keys + i), hn::Set(ints, limit + 1))));
    }
    return found;
}

/// Moves the kept lanes to the front. Highway's own does that in one instruction on AVX-512, but below it GCC copies
/// its table to the stack on every call.
template <typename Mask>
HWY_INLINE Ints keptFirst(Ints values, Mask keep) {
    if constexpr (lanes > 8) {
        return hn::Compress(values, keep);
    } else {
        static constexpr auto orders = [] {
            std::array<std::array<std::int32_t, 8>, 256> table{};
            for (unsigned bits = 0; bits < table.size(); ++bits) {
                for (unsigned left = bits, place = 0; left != 0; left &= left - 1) {
                    table[bits][place++] = std::countr_zero(left);
                }
            }
            return table;
        }();
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(ints, keep, bits.data());
        return hn::TableLookupLanes(values, hn::SetTableIndices(ints, orders[bits[0]].data()));
    }
}

inline int keepKeysUpTo(std::int32_t* keys, int count, std::int32_t limit) {
    int kept = 0;
    for (int i = 0; i < count; i += lanes) {
        const Ints values = hn::Load(ints, keys + i);
        const auto keep = hn::Lt(values, hn::Set(ints, limit + 1));
        hn::StoreU(keptFirst(values, keep), ints, keys + kept);
        kept += static_cast<int>(hn::CountTrue(ints, keep));
    }
    hn::StoreU(hn::Set(ints, noKey), ints, keys + kept);
    return kept;
}

/// A key that `wanted` keys do not exceed: the largest of as many minima, each over a share of all keys.
inline std::int32_t boundOfSmallest(const std::int32_t* keys, int count, int wanted) {
    const int shares = (wanted / lanes + 2) | 1; // Most rows have another length, so each share crosses all columns.
    Ints largest = hn::Zero(ints);
    for (int share = 0; share < shares; ++share) {
        Ints least = hn::Set(ints, noKey - 1);
        for (int i = share * lanes; i < count; i += shares * lanes) {
            least = hn::Min(least, hn::Load(ints, keys + i));
        }
        largest = hn::Max(largest, least);
    }
    return hn::GetLane(hn::MaxOfLanes(ints, largest));
}

/// Moves the `wanted` smallest keys to the front, in their order, by bisecting on the largest of them.
inline void keepSmallestKeys(std::int32_t* keys, int count, int wanted) {
    std::int64_t tooLow = -SearchWindow::maxCandidates - 1;
    std::int64_t enough = boundOfSmallest(keys, count, wanted);
    count = keepKeysUpTo(keys, count, static_cast<std::int32_t>(enough));
    constexpr std::int64_t usualGap = 1 << 23; // A factor of two in the distance.
    for (std::int64_t gap = usualGap; count > wanted; gap = std::min<std::int64_t>(2 * gap, noKey)) {
        const auto limit = static_cast<std::int32_t>(enough - std::min(gap, (enough - tooLow) / 2));
        const int found = countKeysUpTo(keys, count, limit);
        (found < wanted ? tooLow : enough) = limit;
        if (found == wanted || (found > wanted && found < count / 2)) {
            count = keepKeysUpTo(keys, count, limit);
        }
    }
}

inline void match(const Grid& plane, int patchSize, const SearchWindow& window, std::span<std::ptrdiff_t> members) {
    const int pitch = paddedToVectors(window.width);
    const auto stride = static_cast<std::int32_t>(plane.stride());
    auto* keys = scratch<std::int32_t, Scratch::Keys>(SearchWindow::maxCandidates + lanes);
    (window.sampled ? fillKeys<true> : fillKeys<false>)(plane, patchSize, window, keys);
    const auto [y, x] = std::div(static_cast<int>(window.reference - window.first), stride);
    keys[y * pitch + x] = y * pitch + x - SearchWindow::maxCandidates;
    keepSmallestKeys(keys, window.height * pitch, static_cast<int>(members.size()));
    const float rowsPerIndex = 1.0F / static_cast<float>(pitch);
    const std::ptrdiff_t first = window.first;
    for (std::size_t n = 0; n < members.size(); ++n) {
        const std::int32_t index = keys[n] & indexMask;
        const auto row = static_cast<std::int32_t>((static_cast<float>(index) + 0.5F) * rowsPerIndex);
        members[n] = first + index + row * (stride - pitch);
    }
}
