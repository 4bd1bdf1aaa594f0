#include "core/learning/probe.h"

#include "core/sparse/block_coder.h"
#include "core/sparse/shifts.h"
#include "core/support/parallel.h"

namespace patchlab {

double errorOn(const SignalSource& probe, const Iterate& iterate, Learner learner) {
    if (learner == Learner::Convolutional) {
        constexpr int probePixels = 1 << 16;
        return errorByShifts(*probe.canvas(), iterate.dictionary, iterate.sparsity, probePixels);
    }
    const PackedDictionary packed = pack(iterate.dictionary);
    double left = 0;
    double whole = 0;
    parallelReduce(probe.chunkCount(), {}, [&](int chunk) -> Merge {
        std::pair<double, double> sums;
        BlockCoder coder(packed, iterate.sparsity);
        probe.forEachBlock(0, chunk, [&](const SignalBlock& block) {
            const SparseCodes& codes = coder.pursue(block);
            for (int n = 0; n < block.count; ++n) {
                sums.first +=
                    codes.steps[n] > 0 ? codes.residualEnergies.row(codes.steps[n] - 1)[n] : block.energies[n];
                sums.second += block.energies[n];
            }
        });
        return [&, sums] {
            left += sums.first;
            whole += sums.second;
        };
    });
    return whole > 0 ? std::sqrt(left / whole) : 0;
}

} // namespace patchlab
