#include "core/learning/atom_pool.h"
#include "core/learning/learners.h"

namespace patchlab {

LearningStep itkrmStep(const SignalSource& source, const Dictionary& start, const LearningOptions& options) {
    return [&source, &options, pool = std::make_shared<AtomPool>(start, source.meanFree(), options)](
               const Iterate& current, const Progress& progress) {
        return pool->advance(current, gatherEvidence(source, current, options, progress));
    };
}

} // namespace patchlab
