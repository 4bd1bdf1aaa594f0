// Convolution with a sum of separable kernels, a row at a time.

/// Line `term` of `lines` gets the column sums of one separable kernel.
inline void convolveDown(const Grid& plane, const Grid& taps, int y, float* lines, std::ptrdiff_t stride) {
    const int radius = taps.columns() - 1;
    std::array<const float*, EvenFilter::longestRadius + 1> above{};
    std::array<const float*, EvenFilter::longestRadius + 1> below{};
    for (int tap = 0; tap <= radius; ++tap) {
        above[tap] = plane.row(mirrored(y - tap, plane.rows()));
        below[tap] = plane.row(mirrored(y + tap, plane.rows()));
    }
    forEachTile<4>(plane.columns(), [&](int x, auto vectors) HWY_ATTR {
        for (int term = 0; term < taps.rows(); ++term) {
            Floats sums[vectors];
            unrolled<vectors>([&](auto v) HWY_ATTR { sums[v] = hn::Zero(floats); });
            for (int tap = 0; tap <= radius; ++tap) {
                const Floats weight = hn::Set(floats, taps.row(term)[tap] * (tap == 0 ? 0.5F : 1));
                unrolled<vectors>([&](auto v) HWY_ATTR {
                    const int at = x + v * lanes;
                    sums[v] = hn::MulAdd(weight, hn::Load(floats, above[tap] + at) + hn::Load(floats, below[tap] + at),
                                         sums[v]);
                });
            }
            unrolled<vectors>([&](auto v)
                                  HWY_ATTR { hn::Store(sums[v], floats, lines + term * stride + x + v * lanes); });
        }
    });
}

inline void convolveAcross(const float* lines, std::ptrdiff_t stride, const Grid& taps, int width, float* result) {
    forEachTile<4>(width, [&](int x, auto vectors) HWY_ATTR {
        Floats sums[vectors];
        unrolled<vectors>([&](auto v) HWY_ATTR { sums[v] = hn::Zero(floats); });
        for (int term = 0; term < taps.rows(); ++term) {
            const float* middle = lines + term * stride + x;
            for (int tap = 0; tap < taps.columns(); ++tap) {
                const Floats weight = hn::Set(floats, taps.row(term)[tap] * (tap == 0 ? 0.5F : 1));
                unrolled<vectors>([&](auto v) HWY_ATTR {
                    const float* at = middle + v * lanes;
                    sums[v] = hn::MulAdd(weight, hn::LoadU(floats, at - tap) + hn::LoadU(floats, at + tap), sums[v]);
                });
            }
        }
        unrolled<vectors>([&](auto v) HWY_ATTR { hn::Store(sums[v], floats, result + x + v * lanes); });
    });
    std::fill(result + width, result + paddedToVectors(width), 0.0F);
}

inline void convolve(const Grid& plane, const EvenFilter& filter, int begin, int end, Grid& result) {
    constexpr int margin = paddedToLanes(EvenFilter::longestRadius);
    const int width = plane.columns();
    const std::ptrdiff_t stride = paddedToLanes(width) + 2 * margin;
    float* lines = scratch<float, Scratch::Lines>(stride * filter.down.rows()) + margin;
    for (int y = begin; y < end; ++y) {
        convolveDown(plane, filter.down, y, lines, stride);
        for (int term = 0; term < filter.down.rows(); ++term) {
            float* line = lines + term * stride;
            for (int tap = 1; tap < filter.across.columns(); ++tap) {
                line[-tap] = line[mirrored(-tap, width)];
                line[width - 1 + tap] = line[mirrored(width - 1 + tap, width)];
            }
        }
        convolveAcross(lines, stride, filter.across, width, result.row(y));
    }
}

inline void sumSquares(Grid& plane, int side) {
    const int margin = paddedToLanes(side);
    const int width = plane.columns();
    float* line = scratch<float, Scratch::Lines>(margin + paddedToLanes(width)) + margin;
    std::fill(line - margin, line, 0.0F);
    const auto sumAlong = [&](const float* from, std::ptrdiff_t step, int count, float* to) HWY_ATTR {
        forEachTile<4>(width, [&](int x, auto vectors) HWY_ATTR {
            Floats sums[vectors];
            unrolled<vectors>([&](auto v) HWY_ATTR { sums[v] = hn::Zero(floats); });
            for (int tap = 0; tap < count; ++tap) {
                unrolled<vectors>([&](auto v)
                                      HWY_ATTR { sums[v] += hn::LoadU(floats, from + x + v * lanes - tap * step); });
            }
            unrolled<vectors>([&](auto v) HWY_ATTR { hn::Store(sums[v], floats, to + x + v * lanes); });
        });
    };
    for (int y = plane.rows() - 1; y >= 0; --y) {
        sumAlong(plane.row(y), plane.stride(), std::min(side, y + 1), line);
        sumAlong(line, 1, side, plane.row(y));
        std::fill(plane.row(y) + width, plane.row(y) + paddedToVectors(width), 0.0F);
    }
}

inline void readLine(const float* values, std::ptrdiff_t step, const LineWeights& weights, const float* gains,
                     int count, float* readings) {
    static_assert(sumCell == 4);
    const auto cells = hn::IndicesFromVec(floats, hn::ShiftRight<2>(hn::Iota(ints, 0)));
    const LineWeights taps = weights;
    for (int x = 0; x < count; x += lanes) {
        Floats sum = hn::Set(floats, taps[0]) * hn::LoadU(floats, values + x);
        unrolled<3>([&](auto index) HWY_ATTR {
            const std::ptrdiff_t reach = (index + 1) * step;
            sum = hn::MulAdd(hn::Set(floats, taps[index + 1]),
                             hn::LoadU(floats, values + x - reach) + hn::LoadU(floats, values + x + reach), sum);
        });
        hn::StoreU(sum * hn::TableLookupLanes(hn::LoadU(floats, gains + x / sumCell), cells), floats, readings + x);
    }
}
