// The Fourier transform of many columns at once, by Stockham's scheme, which needs no reordering.

/// A complex number in each lane.
struct Wave {
    Floats real;
    Floats imaginary;
};

/// Of order `Radix`, in place. The terms j and `Radix` − j share a cosine and, but for its sign, a sine.
template <int Radix>
HWY_INLINE void butterfly(Wave (&waves)[Radix], const std::array<std::complex<float>, Radix>& roots) {
    constexpr int pairs = (Radix - 1) / 2;
    Wave in[Radix];
    unrolled<Radix>([&](auto j) HWY_ATTR { in[j] = waves[j]; });
    unrolled<Radix / 2 + 1>([&](auto k) HWY_ATTR {
        Wave even = in[0];
        Wave odd{hn::Zero(floats), hn::Zero(floats)};
        if constexpr (Radix % 2 == 0) {
            const auto [real, imaginary] = in[Radix / 2];
            even = k % 2 == 0 ? Wave{even.real + real, even.imaginary + imaginary}
                              : Wave{even.real - real, even.imaginary - imaginary};
        }
        unrolled<pairs>([&](auto pair) HWY_ATTR {
            const Wave& low = in[pair + 1];
            const Wave& high = in[Radix - 1 - pair];
            const Floats cosine = hn::Set(floats, roots[(pair + 1) * k % Radix].real());
            const Floats sine = hn::Set(floats, roots[(pair + 1) * k % Radix].imag());
            even = {hn::MulAdd(cosine, low.real + high.real, even.real),
                    hn::MulAdd(cosine, low.imaginary + high.imaginary, even.imaginary)};
            odd = {hn::NegMulAdd(sine, low.imaginary - high.imaginary, odd.real),
                   hn::MulAdd(sine, low.real - high.real, odd.imaginary)};
        });
        if constexpr (2 * k() % Radix == 0) {
            waves[k] = even;
        } else {
            waves[k] = {even.real + odd.real, even.imaginary + odd.imaginary};
            waves[Radix - k] = {even.real - odd.real, even.imaginary - odd.imaginary};
        }
    });
}

/// Takes out one more factor of the length. `done` is the product of those before it.
template <int Radix>
void fourierPass(const ComplexGrid& from, ComplexGrid& to, std::span<const std::complex<float>> roots, int done) {
    const int part = from[0].rows() / Radix;
    const std::ptrdiff_t stride = from[0].stride();
    std::array<std::complex<float>, Radix> own;
    unrolled<Radix>([&](auto j) HWY_ATTR { own[j] = roots[j * part]; });
    for (int first = 0; first < part; first += done) {
        const std::array source{from[0].row(first), from[1].row(first)};
        const std::array target{to[0].row(Radix * first), to[1].row(Radix * first)};
        std::array<std::complex<float>, Radix> turns;
        unrolled<Radix>([&](auto k) HWY_ATTR { turns[k] = roots[k * first]; });
        for (std::ptrdiff_t at = 0; at < done * stride; at += lanes) {
            Wave waves[Radix];
            unrolled<Radix>([&](auto j) HWY_ATTR {
                waves[j] = {hn::Load(floats, source[0] + j * part * stride + at),
                            hn::Load(floats, source[1] + j * part * stride + at)};
            });
            butterfly<Radix>(waves, own);
            unrolled<Radix>([&](auto k) HWY_ATTR {
                const Floats cosine = hn::Set(floats, turns[k].real());
                const Floats sine = hn::Set(floats, turns[k].imag());
                hn::Store(hn::NegMulAdd(sine, waves[k].imaginary, cosine * waves[k].real), floats,
                          target[0] + k * done * stride + at);
                hn::Store(hn::MulAdd(sine, waves[k].real, cosine * waves[k].imaginary), floats,
                          target[1] + k * done * stride + at);
            });
        }
    }
}

inline void fourier(ComplexGrid& columns, ComplexGrid& spare, std::span<const std::complex<float>> roots) {
    int done = 1;
    for (const auto& [radix, pass] :
         {std::pair(4, &fourierPass<4>), {2, &fourierPass<2>}, {3, &fourierPass<3>}, {5, &fourierPass<5>}}) {
        for (; columns[0].rows() / done % radix == 0; done *= radix) {
            pass(columns, spare, roots, done);
            std::swap(columns, spare);
        }
    }
}
