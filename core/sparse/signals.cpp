#include "core/sparse/signals.h"

#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/stored_signals.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

namespace patchlab {

namespace {

void codeEach(const StoredSignals& source, const PackedDictionary& packed, int steps,
              const std::function<const SparseCodes&(BlockCoder&, const SignalBlock&)>& code,
              const CodeObserver& observer, const Progress& progress) {
    parallelFor(source.chunkCount(), progress, [&](int chunk) {
        BlockCoder coder(packed, steps);
        std::vector<CodeTerm> terms(steps);
        std::int64_t signal = chunk * SignalSource::chunkSize;
        source.forEachBlock(0, chunk, [&](const SignalBlock& block) {
            progress.throwIfStopped();
            const SparseCodes& codes = code(coder, block);
            for (int n = 0; n < block.count; ++n) {
                for (int step = 0; step < codes.steps[n]; ++step) {
                    terms[step] = {codes.atom(step, n), codes.coefficients.row(step)[n]};
                }
                observer(signal++, std::span(terms).first(codes.steps[n]));
            }
        });
    });
}

float nonNegativeFloat(std::string_view name, double value) {
    if (!(value >= 0)) {
        throw InvalidOption(fmt::format("{} must be at least 0, not {}", name, value));
    }
    return static_cast<float>(std::min<double>(value, std::numeric_limits<float>::max()));
}

} // namespace

void Signals::read(std::int64_t first, std::span<float> into) const {
    if (stream != nullptr) {
        stream->read(first, into);
    } else {
        std::ranges::copy(values.subspan(first, into.size()), into.begin());
    }
}

void codeSignals(const Signals& data, const Dictionary& dictionary, const PursuitOptions& options,
                 const CodeObserver& observer, const Progress& progress) {
    const StoredSignals source(data);
    source.requireSuitable(dictionary, options.sparsity);
    const float target = nonNegativeFloat("the residual energy", options.residualEnergy);
    codeEach(
        source, pack(dictionary), options.sparsity,
        [&](BlockCoder& coder, const SignalBlock& block) -> auto& { return coder.pursue(block, target); }, observer,
        progress);
}

void codeByLasso(const Signals& data, const Dictionary& dictionary, const LassoOptions& options,
                 const CodeObserver& observer, const Progress& progress) {
    const StoredSignals source(data);
    source.requireSuitable(dictionary, 1);
    const float penalty = nonNegativeFloat("the penalty", options.penalty);
    PackedDictionary packed = pack(dictionary);
    if (!options.lengths.empty()) {
        requireInRange<std::int64_t>("the number of lengths", std::ssize(options.lengths), dictionary.atomCount(),
                                     dictionary.atomCount());
        asMatrix(packed.atoms).array().colwise() *= Eigen::ArrayXf::Map(options.lengths.data(), dictionary.atomCount());
        repack(packed);
    }
    codeEach(
        source, packed, lassoSteps(dictionary),
        [&](BlockCoder& coder, const SignalBlock& block) -> auto& {
            return coder.lasso(block, penalty, options.positive);
        },
        observer, progress);
}

} // namespace patchlab
