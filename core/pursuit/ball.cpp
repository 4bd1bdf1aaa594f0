#include "core/pursuit/ball.h"

#include "core/support/validation.h"

#include <cmath>

namespace patchlab {

void validate(const BallScene& scene) {
    requireInRange("p", scene.power, BallScene::lowestPower, BallScene::highestPower);
    requireInRange("the ball's size", scene.growth, 0, 1);
    const auto [from, to] = scene.line;
    requireInRange("the distance between the line's points", std::hypot(to[0] - from[0], to[1] - from[1]), 1e-3, 100);
}

double normOf(const Point& point, double power) {
    return std::pow(std::pow(std::abs(point[0]), power) + std::pow(std::abs(point[1]), power), 1 / power);
}

Point leastSolution(const BallScene& scene) {
    const auto [from, to] = scene.line;
    const Point normal{from[1] - to[1], to[0] - from[0]};
    const int strong = std::abs(normal[1]) > std::abs(normal[0]) ? 1 : 0;
    // By Lagrange, |xᵢ|ᵖ⁻¹ is in proportion to |aᵢ|. As p falls to 1, the weaker entry falls to zero and stays there.
    Point way{};
    way[strong] = std::copysign(1, normal[strong]);
    way[1 - strong] =
        scene.power > 1 ? std::copysign(std::pow(std::abs(normal[1 - strong] / normal[strong]), 1 / (scene.power - 1)),
                                        normal[1 - strong])
                        : 0;
    const double scale = (normal[0] * from[0] + normal[1] * from[1]) / (normal[0] * way[0] + normal[1] * way[1]);
    return {scale * way[0], scale * way[1]};
}

Point rimOf(const BallScene& scene, double angle) {
    const Point way{std::cos(angle), std::sin(angle)};
    const double scale = scene.growth * normOf(leastSolution(scene), scene.power) / normOf(way, scene.power);
    return {scale * way[0], scale * way[1]};
}

BallScene grownTo(BallScene scene, const Point& point) {
    const double wanted = normOf(point, scene.power);
    const double touching = normOf(leastSolution(scene), scene.power);
    scene.growth = wanted < touching ? wanted / touching : 1;
    return scene;
}

} // namespace patchlab
