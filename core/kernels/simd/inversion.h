// Inverting a Gram matrix by the sweep operator, a vector's width of pivots at a time.
//
// Sweeping pivot p of A is the rank-one update A − vvᵀ/a_pp, where v is row p with 1 taken from its own entry. After
// all pivots A has become 2I − A⁻¹. Only the blocks on and below the diagonal are kept up to date.

template <bool Accumulate>
void multiplyLowerBlocks(const Product& product, int size) {
    for (int row = 0; row < size; row += lanes) {
        multiplyRows<Accumulate>(product, row, std::min(size, row + lanes), row + lanes);
    }
}

/// Completes the block row at `first` from the block column below it.
inline void mirrorBlockRow(Grid& matrix, int first) {
    for (int row = first + lanes; row < matrix.rows(); row += lanes) {
        transposeBlock(matrix, row, first, matrix);
    }
}

/// Fills `vectors` with v and `scaled` with −v/a_pp, for `count` pivots from `first` on.
HWY_FLATTEN inline void sweepPanel(const Grid& matrix, int first, int count, float* vectors, float* scaled) {
    const int size = matrix.columns();
    const std::ptrdiff_t stride = matrix.stride();
    const Floats iota = hn::Iota(floats, 0);

    // The pivots depend on each other through the diagonal block alone. Settling that first frees the other columns
    // from waiting for divisions.
    Floats block[lanes];
    float factors[lanes];
    unrolled<lanes>([&](auto p) HWY_ATTR {
        block[p] = p < count ? hn::Load(floats, matrix.row(first + p) + first) : hn::Zero(floats);
    });
    unrolled<lanes>([&](auto p) HWY_ATTR {
        if (p < count) {
            const Floats pivot = hn::TableLookupLanes(block[p], hn::IndicesFromVec(floats, hn::Set(ints, p())));
            const Floats factor = hn::Set(floats, -1) / pivot;
            const Floats vector = block[p] - hn::IfThenElseZero(hn::Eq(iota, hn::Set(floats, p())), hn::Set(floats, 1));
            const Floats product = vector * factor;
            factors[p] = hn::GetLane(factor);
            hn::Store(vector, floats, vectors + p * stride + first);
            hn::Store(product, floats, scaled + p * stride + first);
            unrolled<lanes - 1 - p()>([&](auto i) HWY_ATTR {
                block[p + 1 + i] =
                    hn::MulAdd(hn::Set(floats, vectors[p * stride + first + p + 1 + i]), product, block[p + 1 + i]);
            });
        }
    });
    for (int column = 0; column < size; column += lanes) {
        if (column == first) {
            continue;
        }
        unrolled<lanes>([&](auto p) HWY_ATTR {
            block[p] = p < count ? hn::Load(floats, matrix.row(first + p) + column) : hn::Zero(floats);
        });
        unrolled<lanes>([&](auto p) HWY_ATTR {
            if (p < count) {
                hn::Store(block[p], floats, vectors + p * stride + column);
                hn::Store(block[p] * hn::Set(floats, factors[p]), floats, scaled + p * stride + column);
                unrolled<lanes - 1 - p()>([&](auto i) HWY_ATTR {
                    block[p + 1 + i] =
                        hn::MulAdd(hn::Set(floats, scaled[p * stride + first + p + 1 + i]), block[p], block[p + 1 + i]);
                });
            }
        });
    }
}

/// matrix = factor·matrix + shift·I in the lower blocks.
inline void scaleLowerBlocks(Grid& matrix, float factor, float shift) {
    const int size = matrix.rows();
    for (int row = 0; row < size; ++row) {
        float* values = matrix.row(row);
        for (int column = 0; column <= row; column += lanes) {
            hn::Store(hn::Load(floats, values + column) * hn::Set(floats, factor), floats, values + column);
        }
        values[row] += shift;
    }
}

inline void invertGram(const Grid& group, const Grid& transposed, float ridge, Grid& noiseShare) {
    const int size = group.rows();
    const std::ptrdiff_t stride = noiseShare.stride();
    multiplyLowerBlocks<false>(productOf(group, transposed, noiseShare), size);
    float largest = 0;
    for (int i = 0; i < size; ++i) {
        largest = std::max(largest, noiseShare.row(i)[i]);
    }
    // With no pivot above 1, taking 1 from it cancels no digits.
    const float safeRidge = std::max(ridge, smallestRelativeRidge * largest);
    const float scale = 1 / (largest + safeRidge);
    scaleLowerBlocks(noiseShare, scale, scale * safeRidge);

    float* vectors = scratch<float, Scratch::Panel>(2 * lanes * stride);
    float* scaled = vectors + lanes * stride;
    for (int first = 0; first < size; first += lanes) {
        const int count = std::min(lanes, size - first);
        mirrorBlockRow(noiseShare, first);
        sweepPanel(noiseShare, first, count, vectors, scaled);
        multiplyLowerBlocks<true>({vectors, 1, stride, scaled, stride, noiseShare.row(0), stride, count}, size);
    }
    scaleLowerBlocks(noiseShare, -ridge * scale, 2 * ridge * scale);
    for (int first = 0; first < size; first += lanes) {
        mirrorBlockRow(noiseShare, first);
    }
}
