// Convolution with a sum of separable kernels, a few rows at a time.

/// The rows that these share stay in the nearest cache, where whole rows would not fit.
constexpr int rowsAtOnce = 8;

/// For each of `count` rows from `top`, one line of `lines` for each separable kernel gets its column sums.
inline void convolveDown(const Grid& plane, const Grid& taps, int top, int count, float* lines, std::ptrdiff_t stride) {
    const int radius = taps.columns() - 1;
    const int terms = taps.rows();
    std::array<const float*, 2 * (EvenFilter::longestRadius + rowsAtOnce)> rows{};
    for (int i = 0; i < 2 * radius + count + rowsAtOnce; ++i) {
        rows[i] = plane.row(mirrored(top - radius + i, plane.rows()));
    }
    forEachTile<4>(plane.columns(), [&](int x, auto vectors) HWY_ATTR {
        // The processor does not foresee so many rows.
        for (const float* next : std::span(rows).subspan(2 * radius + count, rowsAtOnce)) {
            for (int at = 0; at < vectors * lanes; at += maxLanes) {
                hwy::Prefetch(next + x + at);
            }
        }
        for (int term = 0; term < terms; ++term) {
            const float* weights = taps.row(term);
            for (int y = 0; y < count; ++y) {
                const float* const* middle = &rows[radius + y];
                Floats sums[vectors];
                unrolled<vectors>([&](auto v) HWY_ATTR {
                    sums[v] = hn::Set(floats, *weights) * hn::Load(floats, *middle + x + v * lanes);
                });
                for (int tap = 1; tap <= radius; ++tap) {
                    const Floats weight = hn::Set(floats, weights[tap]);
                    unrolled<vectors>([&](auto v) HWY_ATTR {
                        const int at = x + v * lanes;
                        sums[v] = hn::MulAdd(
                            weight, hn::Load(floats, middle[-tap] + at) + hn::Load(floats, middle[tap] + at), sums[v]);
                    });
                }
                float* line = lines + (y * terms + term) * stride + x;
                unrolled<vectors>([&](auto v) HWY_ATTR { hn::Store(sums[v], floats, line + v * lanes); });
            }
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

inline void convolve(const Grid& plane, const EvenFilter& filter, int begin, int end, float* result,
                     std::ptrdiff_t resultStride) {
    constexpr int margin = paddedToLanes(EvenFilter::longestRadius);
    const int width = plane.columns();
    const std::ptrdiff_t stride = paddedToLanes(width) + 2 * margin;
    const int terms = filter.down.rows();
    float* lines = scratch<float, Scratch::Lines>(stride * terms * rowsAtOnce) + margin;
    for (int top = begin; top < end; top += rowsAtOnce) {
        const int count = std::min(rowsAtOnce, end - top);
        convolveDown(plane, filter.down, top, count, lines, stride);
        for (float* line = lines; line < lines + count * terms * stride; line += stride) {
            for (int tap = 1; tap < filter.across.columns(); ++tap) {
                line[-tap] = line[mirrored(-tap, width)];
                line[width - 1 + tap] = line[mirrored(width - 1 + tap, width)];
            }
        }
        for (int y = 0; y < count; ++y) {
            convolveAcross(lines + y * terms * stride, stride, filter.across, width, result + (top + y) * resultStride);
        }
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
