#pragma once

#include "core/image/signal_source.h"
#include "core/sparse/signals.h"

#include <cmath>

namespace patchlab {

/// Signals that a caller holds, in memory or in a file.
class StoredSignals final : public SignalSource {
public:
    /// All of them, in order.
    /// @throws InvalidOption unless the values make whole signals of an allowed length.
    explicit StoredSignals(const Signals& data);

    /// From now on, if there are more than `limit`, each iteration gets a fresh seeded sample of that many.
    void sample(std::int64_t limit, std::uint64_t seed);
    /// From now on, each iteration draws so many, even if there are fewer.
    void draw(std::int64_t count) { count_ = count; }
    /// From now on, any stretch of the signals is spread over all of them.
    void shuffle();
    /// From now on, a signal that is far longer than nearly all others is shortened, so that it has no more say. So is
    /// such a stretch of the canvas.
    void bound();
    /// @throws InvalidOption unless that many of these atoms can code the signals.
    void requireSuitable(const Dictionary& dictionary, int sparsity) const;

    [[nodiscard]] int dimension() const override { return signals_.dimension; }
    [[nodiscard]] bool meanFree() const override { return false; }
    [[nodiscard]] std::int64_t count() const override { return count_; }
    /// @throws Error if a signal's energy is no finite float.
    void fill(int iteration, std::int64_t first, int count, SignalBlock& block) const override;
    [[nodiscard]] float mostEnergy() const override { return mostEnergy_; }
    [[nodiscard]] std::shared_ptr<const Canvas> canvas() const override;

private:
    Signals signals_;
    std::int64_t count_;
    std::uint64_t seed_ = 0;
    std::int64_t leap_ = 1;
    float mostEnergy_ = INFINITY;
};

} // namespace patchlab
