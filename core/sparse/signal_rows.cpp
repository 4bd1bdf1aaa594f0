#include "core/sparse/signal_rows.h"

#include "core/sparse/eigen_views.h"
#include "core/sparse/shifts.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Codes the signals that start at `startOf(0)` to `startOf(count − 1)`.
void codeSome(const Image& rows, const Dictionary& dictionary, int sparsity, std::int64_t count,
              const std::function<std::int64_t(std::int64_t)>& startOf, const CodeObserver& observer,
              const Progress& progress) {
    const int length = dictionary.dimension();
    const ValueStream chosen{count * length, [&](std::int64_t first, std::span<float> signal) {
                                 signalsOf(rows, length).read(startOf(first / length), signal);
                             }};
    codeSignals({.dimension = length, .stream = &chosen}, dictionary, {sparsity}, observer, progress);
}

} // namespace

SignalUse findSignalUse(const Image& rows, const Dictionary& dictionary, int atom, int sparsity,
                        const Progress& progress) {
    constexpr std::int64_t mostSignals = 200'000;
    constexpr std::size_t shown = 5;
    const Signals all = signalsOf(rows, dictionary.dimension());
    SignalUse use{.total = std::min(all.count(), mostSignals)};
    const auto startOf = [&](std::int64_t index) { return all.startOf(index * all.count() / use.total); };
    std::vector<float> coefficients(use.total);
    const auto note = [&](std::int64_t index, std::span<const CodeTerm> terms) {
        const auto term = std::ranges::find(terms, atom, &CodeTerm::atom);
        coefficients[index] = term != terms.end() ? term->coefficient : 0;
    };
    codeSome(rows, dictionary, sparsity, use.total, startOf, note, progress);
    std::vector<SignalUse::Place> places;
    for (std::int64_t index = 0; index < use.total; ++index) {
        if (const auto [row, start] = std::div(startOf(index), all.rowLength()); coefficients[index] != 0) {
            places.push_back({static_cast<int>(row), static_cast<int>(start), coefficients[index]});
        }
    }
    use.uses = std::ssize(places);
    while (use.strongest.size() < shown && !places.empty()) {
        const SignalUse::Place best =
            std::ranges::max(places, {}, [](const auto& one) { return std::abs(one.coefficient); });
        use.strongest.push_back(best);
        std::erase_if(places, [&](const auto& one) {
            return one.row == best.row && std::abs(one.start - best.start) < all.dimension;
        });
    }
    return use;
}

Image rebuildSignals(const Image& rows, const Dictionary& dictionary, int sparsity, bool shifts,
                     const Progress& progress) {
    const int length = dictionary.dimension();
    Image rebuilt(rows.width(), rows.height());
    if (shifts) {
        const auto add = [&](int row, std::span<const Placement> placements) {
            for (const Placement& one : placements) {
                Eigen::VectorXf::Map(&rebuilt.at(one.corner.x, row), length) +=
                    one.coefficient * asMatrix(dictionary).col(one.atom);
            }
        };
        codeByShifts(signalsOf(rows, length), dictionary, sparsity, add, progress);
        return rebuilt;
    }
    const std::int64_t perRow = divideRoundingUp(rows.width(), length);
    // The last of a row moves back inside, and fills only what the others leave.
    const auto ownLength = [&](std::int64_t index) {
        return std::min<std::int64_t>(length, rows.width() - index % perRow * length);
    };
    const auto ownStart = [&](std::int64_t index) { return index / perRow * rows.width() + index % perRow * length; };
    const auto add = [&](std::int64_t index, std::span<const CodeTerm> terms) {
        for (const auto& [atom, coefficient] : terms) {
            Eigen::VectorXf::Map(&rebuilt.samples()[ownStart(index)], ownLength(index)) +=
                coefficient * asMatrix(dictionary).col(atom).tail(ownLength(index));
        }
    };
    codeSome(
        rows, dictionary, sparsity, perRow * rows.height(),
        [&](std::int64_t index) { return ownStart(index) + ownLength(index) - length; }, add, progress);
    return rebuilt;
}

} // namespace patchlab
