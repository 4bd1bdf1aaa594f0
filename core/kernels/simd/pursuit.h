// Orthogonal matching pursuit from inner products, with a signal's atoms across the lanes.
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

/// Codes one signal at a time.
class Pursuit {
public:
    static std::ptrdiff_t memoryFor(const Grid& gram, int maxSteps) {
        return (maxSteps + 1) * gram.stride() + paddedToLanes((maxSteps + 2) * maxSteps);
    }

    Pursuit() = default;
    Pursuit(const Grid& gram, int maxSteps, float* memory)
        : gram_(&gram), stride_(gram.stride()), maxSteps_(maxSteps), remaining_(memory), directions_(memory + stride_),
          weights_(directions_ + maxSteps * stride_), inverseDistances_(weights_ + maxSteps),
          multipliers_(inverseDistances_ + maxSteps) {}

    /// False if the signal needs no atom.
    bool start(const float* correlations, float energy, float target, int signal) {
        correlations_ = correlations;
        energy_ = energy;
        target_ = target;
        signal_ = signal;
        steps_ = 0;
        atom_ = energy > target ? strongest(correlations) : 0;
        return energy > target;
    }

    /// False if no other is to follow.
    bool takeAtom(SparseCodes& codes) {
        float* multipliers = multipliers_ + steps_ * maxSteps_;
        float distance = gram_->row(atom_)[atom_]; // Squared, from the span of the earlier atoms.
        for (int earlier = 0; earlier < steps_; ++earlier) {
            const float overlap = directions_[earlier * stride_ + atom_];
            const float multiplier = overlap * inverseDistances_[earlier];
            multipliers[earlier] = multiplier;
            distance -= overlap * multiplier;
        }
        if (distance <= dependenceThreshold) {
            return false;
        }
        inverseDistances_[steps_] = 1 / distance;
        weights_[steps_] = correlations_[atom_] * inverseDistances_[steps_];
        energy_ = std::max(0.0F, energy_ - weights_[steps_] * correlations_[atom_]);
        codes.atom(steps_, signal_) = atom_;
        codes.residualEnergies.row(steps_)[signal_] = energy_;
        return (++steps_ < maxSteps_) & (energy_ > target_);
    }

    void findNextAtom() {
        atom_ = removeDirection(correlations_, atom_, steps_ - 1);
        correlations_ = remaining_;
    }

    void finish(SparseCodes& codes) {
        codes.steps[signal_] = steps_;
        for (int step = steps_ - 1; step >= 0; --step) {
            const float coefficient = codes.coefficients.row(step)[signal_] = weights_[step];
            for (int earlier = 0; earlier < step; ++earlier) {
                weights_[earlier] -= coefficient * multipliers_[step * maxSteps_ + earlier];
            }
        }
    }

private:
    [[nodiscard]] int strongest(const float* correlations) const {
        LaneMaxima maxima;
        Ints index = hn::Iota(ints, 0);
        for (int k = 0; k < gram_->columns(); k += lanes, index += hn::Set(ints, lanes)) {
            maxima.offer(magnitudeBits(hn::Load(floats, correlations + k)), index);
        }
        return firstLargest(maxima);
    }

    /// Returns the atom that correlates most with what remains.
    int removeDirection(const float* correlations, int atom, int step) {
        const float* const gramRow = gram_->row(atom);
        const float* const multipliers = multipliers_ + step * maxSteps_;
        float* const directions = directions_;
        float* const remaining = remaining_;
        const std::ptrdiff_t stride = stride_;
        const Floats weight = hn::Set(floats, weights_[step]);
        LaneMaxima maxima;
        Ints index = hn::Iota(ints, 0);
        forEachTile<8>(gram_->columns(), [&](int first, auto vectors) HWY_ATTR {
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

    const Grid* gram_ = nullptr;
    std::ptrdiff_t stride_ = 0;
    int maxSteps_ = 0;
    float* remaining_ = nullptr; ///< Ψᵀr.
    float* directions_ = nullptr;
    float* weights_ = nullptr;
    float* inverseDistances_ = nullptr;
    float* multipliers_ = nullptr; ///< Row s holds how much of each earlier direction was taken from direction s.
    const float* correlations_ = nullptr;
    float energy_ = 0;
    float target_ = 0;
    int signal_ = 0;
    int steps_ = 0;
    int atom_ = 0;
};

/// Each part of a step waits for the one before. So a few signals go in step, and fill each other's waits.
HWY_FLATTEN inline void pursue(const Grid& correlations, const SignalBlock& block, const Grid& gram, float targetEnergy,
                               SparseCodes& codes) {
    constexpr int mostAbreast = 8;
    constexpr int atomsInCache = 1024; // For all of them together, with a few directions each.
    const int abreast = std::clamp(atomsInCache / gram.columns(), 1, mostAbreast);
    const std::ptrdiff_t each = Pursuit::memoryFor(gram, codes.maxSteps());
    float* memory = scratch<float, Scratch::Directions>(abreast * each);
    std::array<Pursuit, mostAbreast> pursuits;
    for (int i = 0; i < abreast; ++i) {
        pursuits[i] = Pursuit(gram, codes.maxSteps(), memory + i * each);
    }
    for (int first = 0; first < block.count; first += abreast) {
        const int count = std::min(abreast, block.count - first);
        std::array<Pursuit*, mostAbreast> going{};
        int left = 0;
        for (int i = 0; i < count; ++i) {
            const float energy = block.energies[first + i];
            going[left] = &pursuits[i];
            left += pursuits[i].start(correlations.row(first + i), energy,
                                      std::max(targetEnergy, negligibleEnergy * energy), first + i);
        }
        while (left > 0) {
            for (Pursuit* one : std::span(going).first(std::exchange(left, 0))) {
                going[left] = one;
                left += one->takeAtom(codes);
            }
            for (Pursuit* one : std::span(going).first(left)) {
                one->findNextAtom();
            }
        }
        for (int i = 0; i < count; ++i) {
            pursuits[i].finish(codes);
        }
    }
}
