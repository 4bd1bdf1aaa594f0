#include "core/denoise/method_table.h"

#include "core/support/error.h"

#include <algorithm>

namespace patchlab {
namespace {

// Tuned for PSNR against time on the CC0 pictures with σ from 4 to 50. The columns are those of `Pass`.
constexpr std::array<Pass, 2> fastPasses{{{6, 40, 32, 1, 0.72F, 0.19F}, {7, 40, 40, 2, 1, 0}}};
constexpr std::array<Pass, 1> fastColour{{{8, 32, 24, 1, 1.15F, 0}}};

constexpr std::array<Pass, 2> balancedPasses{{{6, 48, 32, 3, 0.77F, 0.25F}, {7, 56, 48, 8, 1.07F, 0}}};
constexpr std::array<Pass, 1> balancedColour{{{6, 56, 24, 2, 1.45F, 0}}};

/// After LIChI (Herbreteau and Kervrann 2024).
constexpr std::array<Pass, 6> bestPasses{{{5, 48, 72, 8, 1, 0.85F},
                                          {8, 48, 72, 10, 1.1F, 0.69F},
                                          {6, 48, 72, 10, 1.55F, 0.28F},
                                          {8, 48, 72, 12, 1.1F, 0.18F},
                                          {5, 48, 72, 12, 1.7F, 0.06F},
                                          {8, 48, 72, 16, 0.95F, 0}}};
constexpr std::array<Pass, 2> bestColour{{{8, 56, 32, 6, 1, 0.25F}, {8, 56, 40, 8, 1.25F, 0}}};

constexpr std::array<MethodSettings, 4> allMethods{{
    {.method = Method::Sparse, .name = "sparse", .whiteScales = 1, .residualGain = 1.05F, .refinesHoles = false},
    {.method = Method::Fast,
     .name = "fast",
     .training = {64, 12, 10'000},
     .mostAtoms = 8,
     .codingTime = 0.2,
     .brightness = {fastPasses, 8, 0.25F},
     .colour = {fastColour, 13, -0.1F},
     .coarseCoverage = 0.1F,
     .refinesHoles = false,
     .coarseAsColour = true,
     .blurLevels = 4,
     .blurRounds = 3},
    {.method = Method::Balanced,
     .name = "balanced",
     .residualGain = 1.03F,
     .mostAtoms = 8,
     .codingTime = 0.2,
     .brightness = {balancedPasses, 5, 0.3F},
     .colour = {balancedColour, 8, 0.05F}},
    {.method = Method::Best,
     .name = "best",
     .residualGain = 0.97F,
     .codingTime = 0.05,
     .brightness = {.passes = bestPasses, .thinning = 3, .sampled = false, .gentle = true},
     .colour = {bestColour, 3, 0.2F},
     .halvesColour = false},
}};

} // namespace

std::span<const MethodSettings> methodTable() {
    return allMethods;
}

const MethodSettings& settingsOf(Method method) {
    const auto* found = std::ranges::find(allMethods, method, &MethodSettings::method);
    if (found == allMethods.end()) {
        throw InvalidOption("the method is unknown");
    }
    return *found;
}

} // namespace patchlab
