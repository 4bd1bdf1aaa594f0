#pragma once

#include <array>
#include <vector>

namespace patchlab {

/// The steps that lead along one of a frame's sides, from the slice that lies `from` further in depth.
struct SideStep {
    int time;
    int depth;
    int from;
};

/// They come in pairs: in time, in depth, and in time again for each of the nearest slices.
inline constexpr int timeSides = 0;
inline constexpr int depthSides = 2;
inline constexpr int timedSlices = 2; ///< On each side.
inline constexpr std::array<SideStep, 12> sideSteps{{{-1, 0, 0},
                                                     {1, 0, 0},
                                                     {0, -1, 0},
                                                     {0, 1, 0},
                                                     {-1, 0, -1},
                                                     {1, 0, -1},
                                                     {-1, 0, -2},
                                                     {1, 0, -2},
                                                     {-1, 0, 1},
                                                     {1, 0, 1},
                                                     {-1, 0, 2},
                                                     {1, 0, 2}}};

/// The pair in time of a neighbour in depth.
[[nodiscard]] constexpr int timeSidesOf(int side, int index) {
    return depthSides + 2 + 2 * ((side - depthSides) * timedSlices + index);
}

/// For each side, its frames, the nearest first.
template <typename Frame>
using PerSide = std::array<std::vector<Frame>, sideSteps.size()>;

} // namespace patchlab
