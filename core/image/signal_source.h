#pragma once

#include "core/kernels/coding.h"

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>

namespace patchlab {

struct Canvas;

/// Training signals, made a block at a time and never stored whole.
class SignalSource {
public:
    virtual ~SignalSource() = default;

    [[nodiscard]] virtual int dimension() const = 0;
    /// Whether all signals are orthogonal to the constant atom.
    [[nodiscard]] virtual bool meanFree() const = 0;
    /// Whether some entries are missing, as the blocks' `weights` then tell.
    [[nodiscard]] virtual bool masked() const { return false; }
    /// Signals per iteration.
    [[nodiscard]] virtual std::int64_t count() const = 0;
    /// Makes `count` signals from number `first` on. Equal arguments give equal signals, on any thread.
    virtual void fill(int iteration, std::int64_t first, int count, SignalBlock& block) const = 0;
    /// What the signals were multiplied by, to keep their squares within float's range.
    [[nodiscard]] virtual float scale() const { return 1; }
    /// The energy that wild signals were shortened to.
    [[nodiscard]] virtual float mostEnergy() const { return INFINITY; }
    /// Null unless the signals are windows of something. The source outlives it.
    [[nodiscard]] virtual std::shared_ptr<const Canvas> canvas() const { return nullptr; }

    /// A chunk is one thread's piece of work.
    static constexpr std::int64_t chunkSize = std::int64_t{40} * blockSize;
    [[nodiscard]] int chunkCount() const { return static_cast<int>((count() + chunkSize - 1) / chunkSize); }

    using Visitor = std::function<void(SignalBlock&)>;

    void forEachBlock(int iteration, std::int64_t begin, std::int64_t end, const Visitor& visit) const {
        SignalBlock block(dimension());
        if (masked()) {
            block.weights = block.vectors;
        }
        for (std::int64_t first = begin; first < end; first += blockSize) {
            fill(iteration, first, static_cast<int>(std::min<std::int64_t>(blockSize, end - first)), block);
            visit(block);
        }
    }

    void forEachBlock(int iteration, int chunk, const Visitor& visit) const {
        forEachBlock(iteration, chunk * chunkSize, std::min(count(), (chunk + 1) * chunkSize), visit);
    }
};

} // namespace patchlab
