// Sums of the chosen atoms.

/// Adds Ψx to some columns of a signal, or subtracts it.
template <int Vectors>
HWY_INLINE void addCode(const SparseCodes& codes, int signal, const Grid& atoms, int first, bool subtract,
                        Floats (&sums)[Vectors]) {
    for (int step = 0; step < codes.steps[signal]; ++step) {
        const Floats coefficient = hn::Set(floats, codes.coefficients.row(step)[signal]);
        const float* atom = atoms.row(codes.atom(step, signal)) + first;
        unrolled<Vectors>([&](auto v) HWY_ATTR {
            const Floats values = hn::Load(floats, atom + v * lanes);
            sums[v] = subtract ? hn::NegMulAdd(coefficient, values, sums[v]) : hn::MulAdd(coefficient, values, sums[v]);
        });
    }
}

HWY_FLATTEN inline void synthesise(const SparseCodes& codes, int count, const Grid& atoms, Grid& signals) {
    forEachTile<2 * tileVectors>(atoms.columns(), [&](int first, auto vectors) HWY_ATTR {
        for (int n = 0; n < count; ++n) {
            Floats sums[vectors()];
            unrolled<vectors()>([&](auto v) HWY_ATTR { sums[v] = hn::Zero(floats); });
            addCode(codes, n, atoms, first, false, sums);
            float* signal = signals.row(n) + first;
            unrolled<vectors()>([&](auto v) HWY_ATTR { hn::Store(sums[v], floats, signal + v * lanes); });
        }
    });
}

HWY_FLATTEN inline void sumResiduals(SignalBlock& block, const SparseCodes& codes, const Grid& atoms, Grid& sums,
                                     std::span<float> weights) {
    float* const sumRows = sums.row(0);
    const std::ptrdiff_t stride = sums.stride();
    const float* const correlations = codes.correlations.row(0);
    const int* const chosen = codes.atoms.data();
    forEachTile<8>(atoms.columns(), [&](int first, auto vectors) HWY_ATTR {
        for (int n = 0; n < block.count; ++n) {
            float* signal = block.vectors.row(n) + first;
            Floats residual[vectors()];
            unrolled<vectors()>([&](auto v) HWY_ATTR { residual[v] = hn::Load(floats, signal + v * lanes); });
            addCode(codes, n, atoms, first, true, residual);
            unrolled<vectors()>([&](auto v) HWY_ATTR { hn::Store(residual[v], floats, signal + v * lanes); });
            for (int i = n, end = codes.steps[n] * blockSize; i < end; i += blockSize) {
                const float correlation = correlations[i];
                if (correlation == 0) {
                    continue;
                }
                const Floats sign = hn::CopySignToAbs(hn::Set(floats, 1), hn::Set(floats, correlation));
                float* sum = sumRows + chosen[i] * stride + first;
                if (first == 0) {
                    weights[chosen[i]] += std::abs(correlation);
                }
                unrolled<vectors()>([&](auto v) HWY_ATTR {
                    hn::Store(hn::MulAdd(sign, residual[v], hn::Load(floats, sum + v * lanes)), floats,
                              sum + v * lanes);
                });
            }
        }
    });
}
