#include "core/denoise/method_table.h"

#include "core/support/error.h"

#include <algorithm>

namespace patchlab {
namespace {

constexpr std::array onePass{Pass{}};

/// After LIChI (Herbreteau and Kervrann 2024).
constexpr std::array<Pass, 6> sixPasses{{{6, 0, 0, 1.55F, 0.71F},
                                         {8, 2, 2, 1.24F, 0.51F},
                                         {6, 1, 3, 1.88F, 0.33F},
                                         {8, 3, 1, 1.24F, 0.18F},
                                         {6, 2, 0, 1.88F, 0.06F},
                                         {8, 0, 2, 1.24F, 0}}};

constexpr std::array<MethodSettings, 3> allMethods{{
    {.method = Method::Sparse, .name = "sparse", .whiteScales = 1},
    {.method = Method::Balanced, .name = "balanced", .codingTime = 0.2, .passes = onePass},
    {.method = Method::Best,
     .name = "best",
     .codingTime = 0.04,
     .passes = sixPasses,
     .groupSize = 48,
     .window = 48,
     .gentle = true},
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
