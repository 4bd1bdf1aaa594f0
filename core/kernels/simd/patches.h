// Moving patches between a plane and the rows of a matrix.

/// A patch's row is short, and a full vector would mostly cross cache lines for nothing.
constexpr hn::CappedTag<float, 8> rowFloats;
constexpr int rowLanes = static_cast<int>(hn::MaxLanes(rowFloats));

/// Calls `body` with the usual patch sizes as constants, so that its loops unroll.
template <typename Body>
HWY_INLINE void withPatchSize(int patchSize, const Body& body) {
    if (patchSize == 8) {
        body(Constant<8>());
    } else if (patchSize == 7) {
        body(Constant<7>());
    } else if (patchSize == 6) {
        body(Constant<6>());
    } else if (patchSize == 5) {
        body(Constant<5>());
    } else {
        body(patchSize);
    }
}

/// May write a vector past the patch's end, so rows are filled in order and their padding is cleared afterwards.
HWY_INLINE void copyPatch(const float* corner, std::ptrdiff_t stride, int side, float* to) {
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; x += rowLanes) {
            hn::StoreU(hn::LoadU(rowFloats, corner + y * stride + x), rowFloats, to + y * side + x);
        }
    }
}

/// Zero in the lanes at and beyond `count`.
HWY_INLINE Floats firstOf(Floats values, int count) {
    return count >= lanes ? values : hn::IfThenElseZero(hn::FirstN(floats, std::max(count, 0)), values);
}

HWY_FLATTEN inline void cutPatches(std::span<const PatchAt> patches, int patchSize, SignalBlock& block) {
    const int count = block.count = static_cast<int>(patches.size());
    float* const rows = block.vectors.row(0);
    const std::ptrdiff_t stride = block.vectors.stride();
    withPatchSize(patchSize, [&](auto side) HWY_ATTR {
        const int dimension = side * side;
        for (int n = 0; n < count; ++n) {
            copyPatch(patches[n].corner, patches[n].stride, side, rows + n * stride);
        }
        // Summing differences from the corner makes the mean of a flat patch exact.
        for (int n = 0; n < count; ++n) {
            const float corner = rows[n * stride];
            Floats sum = hn::Zero(floats);
            for (int i = 0; i < dimension; i += lanes) {
                sum += firstOf(hn::Load(floats, rows + n * stride + i) - hn::Set(floats, corner), dimension - i);
            }
            block.means[n] = sumOf(sum) * (1.0F / static_cast<float>(dimension));
        }
        for (int n = 0; n < count; ++n) {
            float* patch = rows + n * stride;
            const Floats corner = hn::Set(floats, *patch);
            const Floats mean = hn::Set(floats, block.means[n]);
            block.means[n] += *patch;
            Floats energy = hn::Zero(floats);
            for (int i = 0; i < paddedToLanes(dimension); i += lanes) {
                const Floats centred = firstOf(hn::Load(floats, patch + i) - corner - mean, dimension - i);
                energy = hn::MulAdd(centred, centred, energy);
                hn::Store(centred, floats, patch + i);
            }
            block.energies[n] = sumOf(energy);
        }
    });
}

HWY_FLATTEN inline void cutGroup(const Grid& plane, int patchSize, std::span<const std::ptrdiff_t> members,
                                 Grid& group) {
    const int count = static_cast<int>(members.size());
    const float* const pixels = plane.row(0);
    const std::ptrdiff_t planeStride = plane.stride();
    float* const rows = group.row(0);
    const std::ptrdiff_t stride = group.stride();
    withPatchSize(patchSize, [&](auto side) HWY_ATTR {
        for (int n = 0; n < count; ++n) {
            copyPatch(pixels + members[n], planeStride, side, rows + n * stride);
        }
    });
    const int dimension = patchSize * patchSize;
    forEachTile<4>(paddedToLanes(dimension), [&](int column, auto vectors) HWY_ATTR {
        Floats means[vectors()];
        Floats inside[vectors()];
        unrolled<vectors()>([&](auto v) HWY_ATTR { means[v] = hn::Zero(floats); });
        for (int n = 0; n < count; ++n) {
            unrolled<vectors()>([&](auto v)
                                    HWY_ATTR { means[v] += hn::Load(floats, rows + n * stride + column + v * lanes); });
        }
        unrolled<vectors()>([&](auto v) HWY_ATTR {
            means[v] *= hn::Set(floats, 1.0F / static_cast<float>(count));
            inside[v] = firstOf(hn::Set(floats, 1), dimension - column - v * lanes);
        });
        for (int n = 0; n < count; ++n) {
            unrolled<vectors()>([&](auto v) HWY_ATTR {
                float* values = rows + n * stride + column + v * lanes;
                hn::Store((hn::Load(floats, values) - means[v]) * inside[v], floats, values);
            });
        }
    });
}

HWY_FLATTEN inline void addPatches(const Grid& patches, int patchSize, std::span<const std::ptrdiff_t> offsets,
                                   std::span<const float> weights, Grid& plane) {
    const int count = static_cast<int>(offsets.size());
    const float* const rows = patches.row(0);
    const std::ptrdiff_t stride = patches.stride();
    float* const pixels = plane.row(0);
    const std::ptrdiff_t planeStride = plane.stride();
    // Neighbours in the list overlap in the plane, and a load that overlaps a recent store has to wait for it.
    constexpr int spacing = 8;
    withPatchSize(patchSize, [&](auto side) HWY_ATTR {
        for (int start = 0; start < spacing; ++start) {
            for (int n = start; n < count; n += spacing) {
                float* const corner = pixels + offsets[n];
                for (int x = 0; x < side; x += rowLanes) {
                    const auto inside = hn::FirstN(rowFloats, std::min(side - x, rowLanes));
                    const auto weight = hn::IfThenElseZero(inside, hn::Set(rowFloats, weights[n]));
                    for (int y = 0; y < side; ++y) {
                        float* sum = corner + y * planeStride + x;
                        const auto values = hn::LoadU(rowFloats, rows + n * stride + y * side + x);
                        hn::StoreU(hn::MulAdd(weight, values, hn::LoadU(rowFloats, sum)), rowFloats, sum);
                    }
                }
            }
        }
    });
}
