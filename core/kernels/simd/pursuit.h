// Orthogonal matching pursuit from inner products, one signal at a time with its atoms across the lanes.
//
// Direction s is Ψᵀq, where q is the atom of step s made orthogonal to the earlier ones. Taking a multiple of it from
// Ψᵀr finds the next atom without ever forming the residual r.

/// The largest value that each lane has seen, and the first index at which it did.
struct LaneMaxima {
    HWY_INLINE LaneMaxima() : value(hn::Set(ints, -1)), index(hn::Zero(ints)) {}

    HWY_INLINE void offer(Ints candidate, Ints at) {
        index = hn::IfThenElse(hn::Gt(candidate, value), at, index);
        value = hn::Max(value, candidate);
    }

    Ints value;
    Ints index;
};

HWY_INLINE int firstLargest(const LaneMaxima& maxima) {
    const auto isLargest = hn::Eq(maxima.value, hn::MaxOfLanes(ints, maxima.value));
    return hn::GetLane(hn::MinOfLanes(ints, hn::IfThenElse(isLargest, maxima.index, hn::Set(ints, INT32_MAX))));
}

class Pursuit {
public:
    Pursuit(const Grid& gram, int maxSteps)
        : gram_(gram), stride_(gram.stride()), maxSteps_(maxSteps),
          remaining_(scratch<float, Scratch::Directions>((maxSteps + 1) * stride_)), directions_(remaining_ + stride_),
          weights_(scratch<float, Scratch::Multipliers>((maxSteps + 2) * maxSteps)),
          inverseDistances_(weights_ + maxSteps), multipliers_(inverseDistances_ + maxSteps) {}

    HWY_FLATTEN void code(const float* correlations, float energy, float target, int signal, SparseCodes& codes) {
        int steps = 0;
        int atom = energy > target ? strongest(correlations) : 0;
        while (energy > target) {
            float* multipliers = multipliers_ + steps * maxSteps_;
            float distance = gram_.row(atom)[atom]; // Squared, from the span of the earlier atoms.
            for (int earlier = 0; earlier < steps; ++earlier) {
                const float overlap = directions_[earlier * stride_ + atom];
                multipliers[earlier] = overlap * inverseDistances_[earlier];
                distance -= overlap * multipliers[earlier];
            }
            if (distance <= dependenceThreshold) {
                break;
            }
            inverseDistances_[steps] = 1 / distance;
            weights_[steps] = correlations[atom] * inverseDistances_[steps];
            energy = std::max(0.0F, energy - weights_[steps] * correlations[atom]);
            codes.atom(steps, signal) = atom;
            codes.residualEnergies.row(steps)[signal] = energy;
            if (++steps == maxSteps_ || energy <= target) {
                break;
            }
            atom = removeDirection(correlations, atom, steps - 1);
            correlations = remaining_;
        }
        codes.steps[signal] = steps;
        for (int step = steps - 1; step >= 0; --step) {
            const float coefficient = codes.coefficients.row(step)[signal] = weights_[step];
            for (int earlier = 0; earlier < step; ++earlier) {
                weights_[earlier] -= coefficient * multipliers_[step * maxSteps_ + earlier];
            }
        }
    }

private:
    [[nodiscard]] int strongest(const float* correlations) const {
        LaneMaxima maxima;
        Ints index = hn::Iota(ints, 0);
        for (int k = 0; k < gram_.columns(); k += lanes, index += hn::Set(ints, lanes)) {
            maxima.offer(magnitudeBits(hn::Load(floats, correlations + k)), index);
        }
        return firstLargest(maxima);
    }

    /// Returns the atom that correlates most with what remains.
    int removeDirection(const float* correlations, int atom, int step) {
        const float* const gramRow = gram_.row(atom);
        const float* const multipliers = multipliers_ + step * maxSteps_;
        float* const directions = directions_;
        float* const remaining = remaining_;
        const std::ptrdiff_t stride = stride_;
        const Floats weight = hn::Set(floats, weights_[step]);
        LaneMaxima maxima;
        Ints index = hn::Iota(ints, 0);
        forEachTile<8>(gram_.columns(), [&](int first, auto vectors) HWY_ATTR {
            Floats direction[vectors()];
            unrolled<vectors()>([&](auto v) HWY_ATTR { direction[v] = hn::Load(floats, gramRow + first + v * lanes); });
            for (int earlier = 0; earlier < step; ++earlier) {
                const Floats multiplier = hn::Set(floats, multipliers[earlier]);
                unrolled<vectors()>([&](auto v) HWY_ATTR {
                    const Floats other = hn::Load(floats, directions + earlier * stride + first + v * lanes);
                    direction[v] = hn::NegMulAdd(multiplier, other, direction[v]);
                });
            }
            unrolled<vectors()>([&](auto v) HWY_ATTR {
                const int k = first + v * lanes;
                const Floats left = hn::NegMulAdd(weight, direction[v], hn::Load(floats, correlations + k));
                hn::Store(direction[v], floats, directions + step * stride + k);
                hn::Store(left, floats, remaining + k);
                maxima.offer(magnitudeBits(left), index);
                index += hn::Set(ints, lanes);
            });
        });
        return firstLargest(maxima);
    }

    const Grid& gram_;
    std::ptrdiff_t stride_;
    int maxSteps_;
    float* remaining_; ///< Ψᵀr.
    float* directions_;
    float* weights_;
    float* inverseDistances_;
    float* multipliers_; ///< Row s holds how much of each earlier direction was taken from direction s.
};

inline void pursue(const Grid& correlations, const SignalBlock& block, const Grid& gram, float targetEnergy,
                   SparseCodes& codes) {
    Pursuit pursuit(gram, codes.maxSteps());
    for (int n = 0; n < block.count; ++n) {
        const float energy = block.energies[n];
        pursuit.code(correlations.row(n), energy, std::max(targetEnergy, negligibleEnergy * energy), n, codes);
    }
}
