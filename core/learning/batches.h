#pragma once

#include "core/learning/learners.h"
#include "core/support/parallel.h"

namespace patchlab {

struct CodedBlock {
    SignalBlock block;
    SparseCodes codes;
};

/// Goes through an iteration's signals in even batches. `code(block)` runs on all threads, and `update(blocks)` ends
/// each batch.
/// @throws Cancelled
inline void forEachBatch(const SignalSource& source, const Iterate& current, int steps,
                         const std::function<void(CodedBlock&)>& code,
                         const std::function<void(std::span<const CodedBlock>)>& update, const Progress& progress) {
    const std::int64_t size = batchSizeFor(current.dictionary.atomCount());
    const std::int64_t batches = divideRoundingUp(source.count(), size);
    std::vector blocks(size / blockSize, CodedBlock{SignalBlock(source.dimension()), SparseCodes(steps)});
    for (std::int64_t batch = 0; batch < batches; ++batch) {
        const std::int64_t begin = source.count() * batch / batches;
        const auto count = static_cast<int>(source.count() * (batch + 1) / batches - begin);
        const int used = divideRoundingUp(count, blockSize);
        parallelFor(used, progress.step(batch, batches), [&](int index) {
            const int first = index * blockSize;
            source.fill(current.iteration, begin + first, std::min(blockSize, count - first), blocks[index].block);
            code(blocks[index]);
        });
        update(std::span(blocks).first(used));
    }
}

} // namespace patchlab
