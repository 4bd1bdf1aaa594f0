#include "core/sparse/stored_signals.h"

#include "core/support/random.h"
#include "core/support/validation.h"

#include <Eigen/Core>

namespace patchlab {

StoredSignals::StoredSignals(const Signals& data) : signals_(data), count_(data.count()) {
    requireInRange("the length of a signal", data.dimension, 1, maxSignalDimension);
    if (data.values.size() % data.dimension != 0) {
        throw InvalidOption(
            fmt::format("{} values do not make whole signals of length {}", data.values.size(), data.dimension));
    }
}

void StoredSignals::sample(std::int64_t limit, std::uint64_t seed) {
    count_ = std::min(limit, signals_.count());
    seed_ = seed;
}

void StoredSignals::shuffle() {
    leap_ = spreadingLeap(signals_.count());
}

void StoredSignals::requireSuitable(const Dictionary& dictionary, int sparsity) const {
    if (dictionary.dimension() != dimension()) {
        throw InvalidOption(
            fmt::format("the atoms have {} values, and the signals {}", dictionary.dimension(), dimension()));
    }
    requireInRange("the number of atoms", dictionary.atomCount(), 1, maxAtoms);
    requireInRange("sparsity", sparsity, 1, std::min(dictionary.atomCount(), dimension()),
                   fmt::format("for {} atoms of {} values", dictionary.atomCount(), dimension()));
}

void StoredSignals::fill(int iteration, std::int64_t first, int count, SignalBlock& block) const {
    const std::int64_t total = signals_.count();
    block.count = count;
    // A sample lies all over the memory, so the block's rows are all sent for before the first is needed.
    constexpr int floatsPerCacheLine = 16;
    std::array<std::int64_t, blockSize> indices{};
    for (int n = 0; n < count; ++n) {
        indices[n] = count_ < total ? Random(seed_, Stream::Patches, iteration, first + n).below(total)
                     : leap_ > 1    ? afterLeaps(first + n, leap_, total)
                                    : first + n;
        for (int i = 0; i < dimension(); i += floatsPerCacheLine) {
            __builtin_prefetch(&signals_.values[indices[n] * dimension() + i]);
        }
    }
    for (int n = 0; n < count; ++n) {
        const std::int64_t index = indices[n];
        auto signal = Eigen::VectorXf::Map(block.vectors.row(n), dimension());
        signal = Eigen::VectorXf::Map(&signals_.values[index * dimension()], dimension());
        block.energies[n] = signal.squaredNorm();
        if (!std::isfinite(block.energies[n])) {
            throw Error(fmt::format("signal {} is not finite, or too large for 32-bit floats", index));
        }
    }
}

} // namespace patchlab
