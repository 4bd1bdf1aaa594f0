#include "core/sparse/stored_signals.h"

#include "core/image/canvas.h"
#include "core/support/random.h"
#include "core/support/validation.h"

#include <Eigen/Core>

#include <utility>

namespace patchlab {
namespace {

/// The energy above which one of these is wild. Those that are zero do not count.
float wildEnergy(std::vector<float> energies) {
    // Twice the length that nineteen in twenty stay below: ordinary signals are left alone, and a few in a hundred may
    // be wild.
    constexpr float beyondUsual = 4;
    std::erase(energies, 0.0F);
    const auto usual = energies.begin() + std::ssize(energies) * 19 / 20;
    std::ranges::nth_element(energies, usual);
    return energies.empty() ? INFINITY : beyondUsual * *usual;
}

/// Each run of wild windows is scaled as a whole, so that a rare, loud event keeps its shape.
void shortenWildStretches(Eigen::Ref<Eigen::ArrayXf> recording, int window, float mostEnergy) {
    float loudest = 0;
    for (Eigen::Index first = 0, at = 0; at + window <= recording.size() + 1; ++at) {
        const float energy = at + window <= recording.size() ? recording.segment(at, window).square().sum() : 0;
        if (energy > mostEnergy) {
            loudest = std::max(loudest, energy);
            continue;
        }
        if (loudest > 0) {
            recording.segment(first, at - first + window - 1) *= std::sqrt(mostEnergy / std::exchange(loudest, 0));
        }
        first = at + 1;
    }
}

} // namespace

StoredSignals::StoredSignals(const Signals& data) : signals_(data), count_(0) {
    requireInRange("the length of a signal", data.dimension, 1, maxSignalDimension);
    requireInRange<std::int64_t>("the window", data.dimension, 1, data.rowLength(), "for recordings of that length");
    if (data.size() % data.rowLength() != 0) {
        throw InvalidOption(
            fmt::format("{} values do not make whole signals of length {}", data.size(), data.rowLength()));
    }
    count_ = data.count();
}

void StoredSignals::bound() {
    constexpr std::int64_t enough = 2000;
    StoredSignals some(signals_);
    some.sample(enough, 0);
    std::vector<float> energies;
    some.forEachBlock(0, 0, some.count(), [&](const SignalBlock& block) {
        energies.insert(energies.end(), block.energies.begin(), block.energies.begin() + block.count);
    });
    mostEnergy_ = wildEnergy(std::move(energies));
}

std::shared_ptr<const Canvas> StoredSignals::canvas() const {
    const std::int64_t length = signals_.rowLength();
    requireInRange<std::int64_t>("the number and the length of recordings", std::max(length, signals_.size() / length),
                                 1, INT_MAX);
    const auto cut = [data = signals_, length, most = mostEnergy_](int /*plane*/, const cv::Rect& at) {
        cv::Mat1f part(1, at.width);
        data.read(at.y * length + at.x, std::span(part[0], at.width));
        if (!std::isfinite(static_cast<float>(part.dot(part)))) {
            throw Error(fmt::format("recording {} is not finite, or too large for 32-bit floats", at.y));
        }
        if (std::isfinite(most)) {
            shortenWildStretches(Eigen::ArrayXf::Map(part[0], at.width), data.dimension, most);
        }
        return part;
    };
    return std::make_shared<const Canvas>(
        Canvas{{cv::Size(static_cast<int>(length), static_cast<int>(signals_.size() / length))},
               {dimension(), 1},
               1,
               false,
               cut});
}

void StoredSignals::sample(std::int64_t limit, std::uint64_t seed) {
    count_ = std::min(limit, signals_.count());
    seed_ = seed;
}

void StoredSignals::shuffle() {
    leap_ = spreadingLeap(signals_.count());
}

void StoredSignals::requireSuitable(const Dictionary& dictionary, int sparsity) const {
    if (dictionary.dimension() != dimension()) {
        throw InvalidOption(
            fmt::format("the atoms have {} values, and the signals {}", dictionary.dimension(), dimension()));
    }
    requireInRange("the number of atoms", dictionary.atomCount(), 1, maxAtoms);
    requireInRange("sparsity", sparsity, 1, std::min(dictionary.atomCount(), dimension()),
                   fmt::format("for {} atoms of {} values", dictionary.atomCount(), dimension()));
}

void StoredSignals::fill(int iteration, std::int64_t first, int count, SignalBlock& block) const {
    const std::int64_t total = signals_.count();
    block.count = count;
    // A sample lies all over the memory, so the block's rows are all sent for before the first is needed.
    constexpr int floatsPerCacheLine = 16;
    std::array<std::int64_t, blockSize> indices{};
    std::array<std::int64_t, blockSize> starts{};
    for (int n = 0; n < count; ++n) {
        indices[n] = count_ != total ? Random(seed_, Stream::Patches, iteration, first + n).below(total)
                     : leap_ > 1     ? afterLeaps(first + n, leap_, total)
                                     : first + n;
        starts[n] = signals_.recording > 0 ? signals_.startOf(indices[n]) : indices[n] * dimension();
        for (int i = 0; signals_.stream == nullptr && i < dimension(); i += floatsPerCacheLine) {
            __builtin_prefetch(&signals_.values[starts[n] + i]);
        }
    }
    for (int n = 0; n < count; ++n) {
        signals_.read(starts[n], std::span(block.vectors.row(n), dimension()));
        auto signal = Eigen::VectorXf::Map(block.vectors.row(n), dimension());
        block.energies[n] = signal.squaredNorm();
        if (!std::isfinite(block.energies[n])) {
            throw Error(fmt::format("signal {} is not finite, or too large for 32-bit floats", indices[n]));
        }
        if (block.energies[n] > mostEnergy_) {
            signal *= std::sqrt(mostEnergy_ / block.energies[n]);
            block.energies[n] = mostEnergy_;
        }
    }
}

} // namespace patchlab
