#pragma once

#include <array>

// One equation in two unknowns has a line of solutions. The least of them, in the ℓp norm, is where a growing ball
// first touches that line.

namespace patchlab {

using Point = std::array<double, 2>;

struct BallScene {
    static constexpr double lowestPower = 0.3;
    static constexpr double highestPower = 3;

    std::array<Point, 2> line{{{-0.5, 1.15}, {1.2, 0.3}}}; ///< Two points on it.
    double power = 1;                                      ///< p.
    double growth = 1;                                     ///< The ball's radius over that at which it touches.

    bool operator==(const BallScene&) const = default;
};

/// @throws InvalidOption
void validate(const BallScene& scene);

[[nodiscard]] double normOf(const Point& point, double power);

/// Where the ball touches. Of equally small solutions, it is one with a zero.
[[nodiscard]] Point leastSolution(const BallScene& scene);

/// The point of the ball's rim at this angle, in radians.
[[nodiscard]] Point rimOf(const BallScene& scene, double angle);

/// With the rim through that point, or touching the line if the point lies further out.
[[nodiscard]] BallScene grownTo(BallScene scene, const Point& point);

} // namespace patchlab
