// Products and transposes of small matrices.

/// Three row-major matrices. The left one is read an element at a time, so it may as well be stored transposed.
struct Product {
    const float* left = nullptr;
    std::ptrdiff_t leftRowStep = 0;
    std::ptrdiff_t leftDepthStep = 1;
    const float* right = nullptr;
    std::ptrdiff_t rightStride = 0;
    float* result = nullptr;
    std::ptrdiff_t resultStride = 0;
    int depth = 0;
};

inline Product productOf(const Grid& left, const Grid& right, Grid& result) {
    return {left.row(0), left.stride(), 1, right.row(0), right.stride(), result.row(0), result.stride(), right.rows()};
}

template <int Rows, int Vectors, bool Accumulate>
HWY_NOINLINE HWY_FLATTEN void multiplyTile(const Product& product, int row, int column) {
    const auto [leftStart, rowStep, depthStep, rightStart, rightStride, resultStart, stride, depth] = product;
    const std::ptrdiff_t leftStep = rowStep;
    const std::ptrdiff_t resultStride = stride;
    const float* left = leftStart + row * rowStep;
    const float* right = rightStart + column;
    float* result = resultStart + row * stride + column;

    Floats sums[Rows * Vectors];
    unrolled<Rows * Vectors>([&](auto i) HWY_ATTR {
        const float* sum = result + i / Vectors * resultStride + i % Vectors * lanes;
        sums[i] = Accumulate ? hn::Load(floats, sum) : hn::Zero(floats);
    });
#pragma GCC unroll 4
    for (int step = 0; step < depth; ++step, left += depthStep, right += rightStride) {
        Floats factors[Vectors];
        unrolled<Vectors>([&](auto v) HWY_ATTR { factors[v] = hn::Load(floats, right + v * lanes); });
        unrolled<Rows * Vectors>([&](auto i) HWY_ATTR {
            sums[i] = hn::MulAdd(hn::Set(floats, left[i / Vectors * leftStep]), factors[i % Vectors], sums[i]);
        });
    }
    unrolled<Rows * Vectors>([&](auto i) HWY_ATTR {
        hn::Store(sums[i], floats, result + i / Vectors * resultStride + i % Vectors * lanes);
    });
}

/// Computes the rows from `begin` to `end` in their first `columns` columns.
template <bool Accumulate>
void multiplyRows(const Product& product, int begin, int end, int columns) {
    forEachTile<tileVectors>(columns, [&](int column, auto vectors) HWY_ATTR {
        int row = begin;
        for (; row + 6 <= end && row + 8 != end; row += 6) {
            multiplyTile<6, vectors(), Accumulate>(product, row, column);
        }
        for (; row + 4 <= end; row += 4) {
            multiplyTile<4, vectors(), Accumulate>(product, row, column);
        }
        for (; row < end; ++row) {
            multiplyTile<1, vectors(), Accumulate>(product, row, column);
        }
    });
}

inline void multiply(const Grid& left, int rows, const Grid& right, Grid& product) {
    multiplyRows<false>(productOf(left, right, product), 0, rows, right.columns());
}

/// Each round separates the even elements from the odd ones, and log₂(lanes) rounds make a transpose. With eight lanes
/// that takes two instructions, so the halves are transposed within themselves, and then change places.
HWY_INLINE void transposeSquare(Floats (&rows)[lanes]) {
    unrolled<std::countr_zero(unsigned{lanes})>([&]([[maybe_unused]] auto round) HWY_ATTR {
        Floats next[lanes];
        unrolled<lanes / 2>([&](auto i) HWY_ATTR {
            if constexpr (lanes != 8) {
                next[i] = hn::ConcatEven(floats, rows[2 * i + 1], rows[2 * i]);
                next[i + lanes / 2] = hn::ConcatOdd(floats, rows[2 * i + 1], rows[2 * i]);
            } else if constexpr (round < 2) {
                constexpr int upper = i / 2 * 4 + i % 2;
                next[2 * i] = hn::InterleaveLower(floats, rows[upper], rows[upper + 2]);
                next[2 * i + 1] = hn::InterleaveUpper(floats, rows[upper], rows[upper + 2]);
            } else {
                next[i] = hn::ConcatLowerLower(floats, rows[i + lanes / 2], rows[i]);
                next[i + lanes / 2] = hn::ConcatUpperUpper(floats, rows[i + lanes / 2], rows[i]);
            }
        });
        unrolled<lanes>([&](auto i) HWY_ATTR { rows[i] = next[i]; });
    });
}

/// Transposes the square of one vector's width at (`row`, `column`) to (`column`, `row`).
HWY_NOINLINE HWY_FLATTEN inline void transposeBlock(const Grid& matrix, int row, int column, Grid& transposed) {
    const int rowsIn = matrix.rows() - row;
    const int rowsOut = transposed.rows() - column;
    const std::ptrdiff_t strideIn = matrix.stride();
    const std::ptrdiff_t strideOut = transposed.stride();
    const float* from = matrix.row(row) + column;
    float* to = transposed.row(column) + row;
    Floats square[lanes];
    unrolled<lanes>(
        [&](auto i) HWY_ATTR { square[i] = i < rowsIn ? hn::Load(floats, from + i * strideIn) : hn::Zero(floats); });
    transposeSquare(square);
    unrolled<lanes>([&](auto i) HWY_ATTR {
        if (i < rowsOut) {
            hn::Store(square[i], floats, to + i * strideOut);
        }
    });
}

inline void transpose(const Grid& matrix, Grid& transposed) {
    for (int row = 0; row < matrix.rows(); row += lanes) {
        for (int column = 0; column < matrix.columns(); column += lanes) {
            transposeBlock(matrix, row, column, transposed);
        }
    }
}

HWY_FLATTEN inline void columnEnergies(const Grid& matrix, Grid& energies) {
    forEachTile<4>(matrix.columns(), [&](int column, auto vectors) HWY_ATTR {
        Floats sums[vectors()];
        unrolled<vectors()>([&](auto v) HWY_ATTR { sums[v] = hn::Zero(floats); });
        for (int row = 0; row < matrix.rows(); ++row) {
            unrolled<vectors()>([&](auto v) HWY_ATTR {
                const Floats values = hn::Load(floats, matrix.row(row) + column + v * lanes);
                sums[v] = hn::MulAdd(values, values, sums[v]);
            });
        }
        unrolled<vectors()>([&](auto v) HWY_ATTR { hn::Store(sums[v], floats, energies.row(0) + column + v * lanes); });
    });
}
