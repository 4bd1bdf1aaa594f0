// Choosing the strongest atoms and fitting them, with one signal in each lane.

/// The magnitude with its last bits replaced by the atom's number, so that a maximum also tells where it was found.
/// The numbers are complemented, and the first of equal atoms wins.
struct RankingKeys {
    HWY_INLINE explicit RankingKeys(int atoms)
        : numberBits(hn::Set(ints, static_cast<int>(std::bit_ceil(static_cast<unsigned>(atoms))) - 1)) {}

    [[nodiscard]] HWY_INLINE Ints of(Floats correlations, Ints atoms) const {
        const Ints sign = hn::SignBit(ints);
        return (hn::BitCast(ints, correlations) | (sign | numberBits)) ^ (sign | atoms);
    }
    [[nodiscard]] HWY_INLINE Ints atomOf(Ints key) const { return hn::AndNot(key, numberBits); }
    [[nodiscard]] HWY_INLINE Ints magnitudeOf(Ints key) const { return hn::AndNot(numberBits, key); }

    Ints numberBits;
};

/// Writes the `ranks` largest keys of the signals from `first` on to `largest`, a vector for each rank.
HWY_INLINE void rankKeys(const Grid& correlations, int first, const RankingKeys& keys, int ranks,
                         std::int32_t* largest) {
    const float* const rows = correlations.row(first);
    const std::ptrdiff_t stride = correlations.stride();
    std::fill_n(largest, ranks * lanes, 0);
    for (int k = 0; k < correlations.columns(); k += lanes) {
        Floats square[lanes];
        const Ints atoms = countingFrom(ints, k);
        unrolled<lanes>([&](auto i) HWY_ATTR {
            square[i] = hn::BitCast(floats, keys.of(hn::Load(floats, rows + i * stride + k), atoms));
        });
        transposeSquare(square);
        // Each rank keeps the largest key that it is offered, and hands the others on.
        for (int rank = 0; rank < ranks - 1; ++rank) {
            Ints kept = hn::Load(ints, largest + rank * lanes);
            unrolled<lanes>([&](auto i) HWY_ATTR {
                const Ints offered = hn::BitCast(ints, square[i]);
                square[i] = hn::BitCast(floats, hn::Min(kept, offered));
                kept = hn::Max(kept, offered);
            });
            hn::Store(kept, ints, largest + rank * lanes);
        }
        Ints last = hn::Load(ints, largest + (ranks - 1) * lanes);
        unrolled<lanes>([&](auto i) HWY_ATTR { last = hn::Max(last, hn::BitCast(ints, square[i])); });
        hn::Store(last, ints, largest + (ranks - 1) * lanes);
    }
}

/// For the rare signal whose order depends on the bits that the keys lack.
HWY_NOINLINE inline void chooseExactly(const Grid& correlations, int signal, SparseCodes& codes) {
    float* magnitudes = scratch<float, Scratch::Magnitudes>(correlations.columns());
    const float* const row = correlations.row(signal);
    std::transform(row, row + correlations.columns(), magnitudes, [](float value) { return std::abs(value); });
    for (int step = 0; step < codes.maxSteps(); ++step) {
        float* strongest = std::max_element(magnitudes, magnitudes + correlations.columns());
        *strongest = -1;
        codes.atom(step, signal) = static_cast<int>(strongest - magnitudes);
    }
}

/// Chooses the atoms of the signals from `first` on.
HWY_FLATTEN inline void chooseStrongest(const Grid& correlations, int first, SparseCodes& codes) {
    const int steps = codes.maxSteps();
    const RankingKeys keys(paddedToVectors(correlations.columns()));
    auto* largest = scratch<std::int32_t, Scratch::Keys>((steps + 1) * lanes);
    rankKeys(correlations, first, keys, steps + 1, largest);

    auto close = hn::FirstN(ints, 0);
    for (int step = 0; step < steps; ++step) {
        const Ints key = hn::Load(ints, largest + step * lanes);
        const Ints next = hn::Load(ints, largest + (step + 1) * lanes);
        close = hn::Or(
            close, hn::And(keys.magnitudeOf(key) == keys.magnitudeOf(next), keys.magnitudeOf(key) > hn::Zero(ints)));
        // The padding ranks last, unless an overflow has made it NaN.
        hn::Store(hn::Min(keys.atomOf(key), hn::Set(ints, correlations.columns() - 1)), ints, &codes.atom(step, first));
    }
    for (std::intptr_t lane = 0; (lane = hn::FindFirstTrue(ints, close)) >= 0;) {
        chooseExactly(correlations, first + static_cast<int>(lane), codes);
        close = hn::AndNot(hn::FirstN(ints, lane + 1), close);
    }
    const Ints starts = hn::Iota(ints, 0) * hn::Set(ints, static_cast<int>(correlations.stride()));
    for (int step = 0; step < steps; ++step) {
        const Ints places = starts + hn::Load(ints, &codes.atom(step, first));
        hn::Store(hn::GatherIndex(floats, correlations.row(first), places), floats,
                  codes.correlations.row(step) + first);
    }
}

/// Solves G_II·x = c_I by an LDLᵀ factor. A dependent atom gets 1/d = 0, and so drops out.
inline void fitChosen(const Grid& gram, int first, SparseCodes& codes) {
    const int steps = codes.maxSteps();
    float* lower = scratch<float, Scratch::Factor>((steps + 2) * steps * lanes);
    float* inverseDiagonal = lower + steps * steps * lanes;
    float* overlaps = inverseDiagonal + steps * lanes;
    const auto at = [&](int row, int column) { return lower + (row * steps + column) * lanes; };
    const auto solution = [&](int step) { return codes.coefficients.row(step) + first; };

    for (int row = 0; row < steps; ++row) {
        const Ints gramRow = hn::Load(ints, &codes.atom(row, first)) * hn::Set(ints, static_cast<int>(gram.stride()));
        Floats distance = hn::Set(floats, 1);
        Floats forward = hn::Load(floats, codes.correlations.row(row) + first);
        for (int column = 0; column < row; ++column) {
            Floats overlap = hn::GatherIndex(floats, gram.row(0), gramRow + hn::Load(ints, &codes.atom(column, first)));
            for (int i = 0; i < column; ++i) {
                overlap =
                    hn::NegMulAdd(hn::Load(floats, overlaps + i * lanes), hn::Load(floats, at(column, i)), overlap);
            }
            const Floats multiplier = overlap * hn::Load(floats, inverseDiagonal + column * lanes);
            hn::Store(overlap, floats, overlaps + column * lanes);
            hn::Store(multiplier, floats, at(row, column));
            distance = hn::NegMulAdd(overlap, multiplier, distance);
            forward = hn::NegMulAdd(overlap, hn::Load(floats, solution(column)), forward);
        }
        const auto independent = hn::Gt(distance, hn::Set(floats, dependenceThreshold));
        const Floats inverse = hn::IfThenElseZero(independent, hn::Set(floats, 1) / distance);
        hn::Store(inverse, floats, inverseDiagonal + row * lanes);
        hn::Store(forward * inverse, floats, solution(row));
    }
    for (int row = steps - 1; row > 0; --row) {
        const Floats coefficient = hn::Load(floats, solution(row));
        for (int column = 0; column < row; ++column) {
            const Floats multiplier = hn::Load(floats, at(row, column));
            hn::Store(hn::NegMulAdd(multiplier, coefficient, hn::Load(floats, solution(column))), floats,
                      solution(column));
        }
    }
}

inline void choose(const Grid& correlations, int count, SparseCodes& codes) {
    for (int first = 0; first < count; first += lanes) {
        chooseStrongest(correlations, first, codes);
    }
    codes.steps.fill(codes.maxSteps());
}

inline void threshold(const Grid& correlations, int count, const Grid& gram, SparseCodes& codes) {
    choose(correlations, count, codes);
    for (int first = 0; first < count; first += lanes) {
        fitChosen(gram, first, codes);
    }
}
