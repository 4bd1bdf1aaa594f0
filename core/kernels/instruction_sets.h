#pragma once

#include <string>
#include <vector>

namespace patchlab {

/// The names of the instruction sets that the kernels were compiled for and that this processor has, best first.
[[nodiscard]] std::vector<std::string> instructionSets();

/// Makes the kernels use one of `instructionSets()`, for tests and benchmarks. No kernel may be running.
void useInstructionSet(const std::string& name);

} // namespace patchlab
