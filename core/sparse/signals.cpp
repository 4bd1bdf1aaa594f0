#include "core/sparse/signals.h"

#include "core/sparse/block_coder.h"
#include "core/sparse/stored_signals.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

namespace patchlab {

void codeSignals(const Signals& data, const Dictionary& dictionary, const PursuitOptions& options,
                 const CodeObserver& observer, const Progress& progress) {
    const StoredSignals source(data);
    source.requireSuitable(dictionary, options.sparsity);
    if (!(options.residualEnergy >= 0)) {
        throw InvalidOption(fmt::format("the residual energy must be at least 0, not {}", options.residualEnergy));
    }
    const auto target = static_cast<float>(std::min<double>(options.residualEnergy, std::numeric_limits<float>::max()));
    const PackedDictionary packed = pack(dictionary);
    parallelFor(source.chunkCount(), progress, [&](int chunk) {
        BlockCoder coder(packed, options.sparsity);
        std::vector<CodeTerm> terms(options.sparsity);
        std::int64_t signal = chunk * SignalSource::chunkSize;
        source.forEachBlock(0, chunk, [&](const SignalBlock& block) {
            progress.throwIfStopped();
            const SparseCodes& codes = coder.pursue(block, target);
            for (int n = 0; n < block.count; ++n) {
                for (int step = 0; step < codes.steps[n]; ++step) {
                    terms[step] = {codes.atom(step, n), codes.coefficients.row(step)[n]};
                }
                observer(signal++, std::span(terms).first(codes.steps[n]));
            }
        });
    });
}

} // namespace patchlab
