// Highway compiles this file once for each instruction set. The headers of this folder are therefore included
// several times, inside each set's namespace, and have no include guards.

// The kernels keep vectors in arrays, which needs their length to be known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include "core/kernels/coding.h"
#include "core/kernels/filters.h"
#include "core/kernels/groups.h"
#include "core/kernels/instruction_sets.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/simd/dispatch.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patchlab::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

const CodingKernels& codingTable() {
    return plainCodingKernels();
}

const GroupKernels& groupTable() {
    return plainGroupKernels();
}

const FilterKernels& filterTable() {
    return plainFilterKernels();
}

#else

#include "core/kernels/simd/vectors.h"

#include "core/kernels/simd/matrices.h"
#include "core/kernels/simd/patches.h"

#include "core/kernels/simd/convolution.h"
#include "core/kernels/simd/fourier.h"
#include "core/kernels/simd/inversion.h"
#include "core/kernels/simd/matching.h"
#include "core/kernels/simd/pursuit.h"
#include "core/kernels/simd/resampling.h"
#include "core/kernels/simd/synthesis.h"
#include "core/kernels/simd/thresholding.h"

const CodingKernels& codingTable() {
    static constexpr CodingKernels kernels{cutPatches, multiply,     choose,     threshold,
                                           pursue,     sumResiduals, synthesise, addPatches};
    return kernels;
}

const GroupKernels& groupTable() {
    static constexpr GroupKernels kernels{match, cutGroup, transpose, invertGram, columnEnergies};
    return kernels;
}

const FilterKernels& filterTable() {
    static constexpr FilterKernels kernels{convolve, sumSquares, readLine, resample, fourier};
    return kernels;
}

#endif

} // namespace patchlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlab {

HWY_EXPORT(codingTable);
HWY_EXPORT(groupTable);
HWY_EXPORT(filterTable);

const FilterKernels& filterKernels() {
    return HWY_DYNAMIC_DISPATCH(filterTable)();
}

const CodingKernels& codingKernels() {
    return HWY_DYNAMIC_DISPATCH(codingTable)();
}

const GroupKernels& groupKernels() {
    return HWY_DYNAMIC_DISPATCH(groupTable)();
}

namespace {

const std::vector<std::int64_t>& availableTargets() {
    static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

} // namespace

std::vector<std::string> instructionSets() {
    std::vector<std::string> names(availableTargets().size());
    std::ranges::transform(availableTargets(), names.begin(), hwy::TargetName);
    return names;
}

void useInstructionSet(const std::string& name) {
    for (const std::int64_t target : availableTargets()) {
        if (name == hwy::TargetName(target)) {
            hwy::SetSupportedTargetsForTest(target);
        }
    }
}

} // namespace patchlab
#endif
