#include "core/learning/advice.h"

#include "core/learning/adaptivity.h"

namespace patchlab {

std::vector<std::string> warningsOf(const Iterate& learned, const LearningOptions& options, bool ofSignals) {
    std::vector<std::string> warnings;
    if (const auto few =
            options.adaptive ? tooFewToAdapt(learned.dictionary.dimension(), learned.patches) : std::nullopt) {
        warnings.push_back(*few);
    }
    if (ofSignals && !learned.unused.empty()) {
        warnings.push_back(fmt::format("in the last iteration no signal used {} of the {} atoms; fewer may do",
                                       learned.unused.size(), learned.dictionary.atomCount()));
    }
    return warnings;
}

} // namespace patchlab
