#include "core/learning/plane.h"

#include "core/learning/learners.h"
#include "core/sparse/decay.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/stored_signals.h"
#include "core/support/random.h"

#include <cmath>

namespace patchlab {
namespace {

struct Fan {
    double degrees;
    double spread; ///< To either side.
    int count;
};

std::array<float, 2> pointAt(double degrees, double length) {
    const double angle = degrees * std::numbers::pi / 180;
    return {static_cast<float>(length * std::cos(angle)), static_cast<float>(length * std::sin(angle))};
}

} // namespace

PlaneScene planeStart(PlaneStart start) {
    return start == PlaneStart::Good
               ? PlaneScene{PlaneSignals::ThreeLines, atomsAt({35, 55, 158})}
               : PlaneScene{PlaneSignals::CommonAndRare, atomsAt({-8, 42}), start == PlaneStart::Freed};
}

std::vector<float> planeSignals(PlaneSignals lines) {
    constexpr double shortest = 0.3;
    const std::vector<Fan> fans = lines == PlaneSignals::ThreeLines
                                      ? std::vector<Fan>{{15, 7, 30}, {75, 7, 30}, {135, 7, 30}}
                                      : std::vector<Fan>{{20, 20, 130}, {100, 4, 6}};
    Random random(0, Stream::Signals);
    std::vector<float> values;
    for (const Fan& fan : fans) {
        for (int n = 0; n < fan.count; ++n) {
            const double degrees = fan.degrees + fan.spread * ((2 * n + 1.0) / fan.count - 1) + 180 * (n % 2);
            std::ranges::copy(pointAt(degrees, std::lerp(shortest, 0.95, random.uniform())),
                              std::back_inserter(values));
        }
    }
    return values;
}

Dictionary atomsAt(const std::vector<double>& degrees) {
    std::vector<float> values;
    for (const double angle : degrees) {
        std::ranges::copy(pointAt(angle, 1), std::back_inserter(values));
    }
    return {2, values};
}

Dictionary planeChances(int atoms) {
    Eigen::MatrixXd directions(2, atoms + 1);
    directions.col(0) = randomAtom(2, false, Random(0, Stream::Candidates));
    for (int atom = 0; atom < atoms; ++atom) {
        directions.col(atom + 1) = randomAtom(2, false, Random(0, Stream::Redraw, 0, atom));
    }
    return toDictionary(directions);
}

PlaneStep stepInPlane(const PlaneScene& scene) {
    const std::vector<float> values = planeSignals(scene.lines);
    const Signals data{values, 2};
    PlaneStep step{.next = learnFromSignals(
                       data, {.sparsity = 1, .iterations = 1, .start = scene.atoms, .replace = scene.replace}),
                   .error = measureDecay(data, scene.atoms, {.depth = 1}).errors.front()};
    for (int atom = 0; atom < scene.atoms.atomCount(); ++atom) {
        step.updates.push_back(
            explainUpdate(StoredSignals(data), {scene.atoms, 0, 1}, atom, static_cast<int>(data.count())));
    }
    return step;
}

} // namespace patchlab
