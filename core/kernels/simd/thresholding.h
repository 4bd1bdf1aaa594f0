// Choosing the strongest atoms and fitting them, with one signal in each lane.

/// Chooses the atoms of the signals from `first` on.
HWY_FLATTEN inline void chooseStrongest(const Grid& correlations, int first, SparseCodes& codes) {
    const int atoms = correlations.columns();
    const int padded = paddedToVectors(atoms);
    const float* const rows = correlations.row(first);
    const std::ptrdiff_t stride = correlations.stride();
    auto* magnitudes = scratch<std::int32_t, Scratch::Magnitudes>(padded * lanes);
    for (int k = 0; k < atoms; k += lanes) {
        Floats square[lanes];
        unrolled<lanes>([&](auto i) HWY_ATTR { square[i] = hn::Load(floats, rows + i * stride + k); });
        transposeSquare(square);
        unrolled<lanes>([&](auto i)
                            HWY_ATTR { hn::Store(magnitudeBits(square[i]), ints, magnitudes + (k + i) * lanes); });
    }
    constexpr std::int32_t taken = -1;
    std::fill(magnitudes + atoms * lanes, magnitudes + padded * lanes, taken);

    constexpr int chains = 4; // Each scans a quarter of the atoms, since a running maximum waits for itself.
    const int share = padded / chains;
    for (int step = 0; step < codes.maxSteps(); ++step) {
        LaneMaxima maxima[chains];
        Ints index = hn::Zero(ints);
        for (int k = 0; k < share; ++k, index += hn::Set(ints, 1)) {
            unrolled<chains>(
                [&](auto c) HWY_ATTR { maxima[c].offer(hn::Load(ints, magnitudes + (c * share + k) * lanes), index); });
        }
        unrolled<chains - 1>([&](auto c) HWY_ATTR {
            maxima[0].offer(maxima[c + 1].value, maxima[c + 1].index + hn::Set(ints, (c + 1) * share));
        });
        int* chosen = &codes.atom(step, first);
        float* values = codes.correlations.row(step) + first;
        hn::Store(maxima[0].index, ints, chosen);
        for (int lane = 0; lane < lanes; ++lane) {
            const int atom = chosen[lane];
            magnitudes[atom * lanes + lane] = taken;
            values[lane] = rows[lane * stride + atom];
        }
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

inline void threshold(const Grid& correlations, int count, const Grid& gram, SparseCodes& codes) {
    for (int first = 0; first < count; first += lanes) {
        chooseStrongest(correlations, first, codes);
    }
    for (int first = 0; first < count; first += lanes) {
        fitChosen(gram, first, codes);
    }
    codes.steps.fill(codes.maxSteps());
}
