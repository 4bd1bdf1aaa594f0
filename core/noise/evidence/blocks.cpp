#include "core/noise/evidence/blocks.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

namespace patchlab {
namespace {

/// A column for each frequency.
const BlockMatrix& dctWaves() {
    static const BlockMatrix waves = [] {
        BlockMatrix found;
        cv::dct(cv::Mat1f::eye(blockSide, blockSide), found, cv::DCT_ROWS);
        return found;
    }();
    return waves;
}

constexpr int finestPlaces = 4;
constexpr int sectors = 3;
/// The means that a block's squared responses give: of the rings, of two differences, and by direction in two bands.
constexpr int firstDirected = ringCount + 2;
constexpr int meanCount = firstDirected + 2 * sectors;

/// All but the constant, from the lowest radius to the highest.
std::array<int, blockArea - 1> frequenciesByRadius() {
    std::array<int, blockArea - 1> frequencies{};
    std::iota(frequencies.begin(), frequencies.end(), 1);
    std::ranges::stable_sort(frequencies, {}, [](int f) { return std::hypot(f / blockSide, f % blockSide); });
    return frequencies;
}

/// One column for each of those frequencies, and then the differences.
Grid blockFilters() {
    const std::array frequencies = frequenciesByRadius();
    cv::Mat1f filters(blockArea, blockArea - 1);
    for (int pixel = 0; pixel < blockArea; ++pixel) {
        std::ranges::transform(frequencies, filters[pixel], [&](int f) {
            return dctWaves()(pixel / blockSide, f / blockSide) * dctWaves()(pixel % blockSide, f % blockSide);
        });
    }
    addDifferences(4, 4, 3, filters);
    addDifferences(6, 6, 1, filters);
    return toGrid(filters);
}

/// Takes each filter to its share of each mean.
Grid sharesOfMeans() {
    const std::array frequencies = frequenciesByRadius();
    cv::Mat1f shares = cv::Mat1f::zeros(blockArea - 1 + 2 * finestPlaces, meanCount);
    for (int ring = 0, filter = 0; ring < firstDirected; ++ring) {
        for (int i = 0; i < (ring < ringCount ? ringSizes[ring] : finestPlaces); ++i, ++filter) {
            shares(filter, ring) = 1;
            if (const int band = ring / 2; band < 2) {
                const auto [down, across] = std::div(frequencies[filter], blockSide);
                const int direction = 2 * down <= across ? 0 : 2 * across <= down ? 2 : 1;
                shares(filter, firstDirected + band * sectors + direction) = 1;
            }
        }
    }
    for (int mean = 0; mean < meanCount; ++mean) {
        shares.col(mean) /= cv::sum(shares.col(mean))[0];
    }
    return toGrid(shares);
}

} // namespace

void addDifferences(int acrossOrder, int downOrder, int step, cv::Mat1f& filters) {
    const auto along = [](int order) {
        cv::Mat1f rows = cv::Mat1f::eye(blockSide, blockSide);
        while (rows.rows > blockSide - order) {
            rows = cv::Mat1f(rows.rowRange(1, rows.rows) - rows.rowRange(0, rows.rows - 1));
        }
        return cv::Mat1f(rows / cv::norm(rows.row(0)));
    };
    const cv::Mat1f across = along(acrossOrder);
    const cv::Mat1f down = along(downOrder);
    cv::Mat1f all = filters.empty() ? cv::Mat1f() : cv::Mat1f(filters.t());
    for (int y = 0; y < down.rows; y += step) {
        for (int x = 0; x < across.rows; x += step) {
            all.push_back(cv::Mat(down.row(y).t() * across.row(x)).reshape(1, 1));
        }
    }
    filters = cv::Mat1f(all.t());
}

BlockMatrix dctOf(const BlockMatrix& block) {
    return dctWaves().t() * block * dctWaves();
}

BlockMatrix inverseDctOf(const BlockMatrix& coefficients) {
    return dctWaves() * coefficients * dctWaves().t();
}

float Block::energyIn(Rings rings) const {
    float sum = 0;
    int count = 0;
    for (int ring = rings.first; ring <= rings.last; ++ring) {
        sum += static_cast<float>(ringSizes[ring]) * energy[ring];
        count += ringSizes[ring];
    }
    return sum / static_cast<float>(count);
}

float Block::calmMiddle() const {
    constexpr float calmestOfNoise = 0.62F; // The mean of the least of the three directions' energies.
    return spared.back() / calmestOfNoise;
}

std::vector<Block> measureBlocks(std::span<const PatchAt> patches) {
    static const Grid basis = blockFilters();
    static const Grid means = sharesOfMeans();
    constexpr std::size_t chunk = std::size_t{20} * blockSize;
    std::vector<Block> blocks(patches.size());
    parallelFor(static_cast<int>(divideRoundingUp(patches.size(), chunk)), {}, [&](int index) {
        SignalBlock cut(blockArea);
        Grid spectra(blockSize, basis.columns());
        Grid energies(blockSize, means.columns());
        const std::size_t end = std::min(patches.size(), (index + 1) * chunk);
        for (std::size_t first = index * chunk; first < end; first += blockSize) {
            codingKernels().cutPatches(patches.subspan(first, std::min<std::size_t>(blockSize, end - first)), blockSide,
                                       cut);
            codingKernels().multiply(cut.vectors, cut.count, basis, spectra);
            std::transform(spectra.row(0), spectra.row(cut.count), spectra.row(0),
                           [](float value) { return value * value; });
            codingKernels().multiply(spectra, cut.count, means, energies);
            for (int n = 0; n < cut.count; ++n) {
                blocks[first + n].mean = cut.means[n];
                const float* found = energies.row(n);
                const auto calmest = [&](int from) { return *std::min_element(found + from, found + from + sectors); };
                std::copy_n(found, ringCount, blocks[first + n].energy.begin());
                blocks[first + n].spared = {found[ringCount], found[ringCount + 1], calmest(firstDirected),
                                            calmest(firstDirected + sectors)};
            }
        }
    });
    return blocks;
}

std::vector<float> energiesIn(std::span<const Block> blocks, Rings rings) {
    std::vector<float> energies(blocks.size());
    std::ranges::transform(blocks, energies.begin(), [rings](const Block& block) { return block.energyIn(rings); });
    return energies;
}

std::vector<float> quantiles(std::vector<float> values, std::span<const double> shares) {
    std::vector<float> found(shares.size());
    auto end = values.end();
    for (std::size_t i = shares.size(); i-- > 0;) {
        const auto rank = static_cast<std::ptrdiff_t>(shares[i] * static_cast<double>(values.size()));
        const auto at = values.begin() + std::min(rank, std::ssize(values) - 1);
        std::nth_element(values.begin(), at, end);
        found[i] = *at;
        end = at + 1;
    }
    return found;
}

float quantile(std::vector<float> values, double share) {
    return quantiles(std::move(values), {&share, 1}).front();
}

double typicalEnergy(std::vector<float> energies, double squares) {
    return quantile(std::move(energies), 0.5) / std::pow(1 - 2 / (9 * squares), 3);
}

std::vector<int> smallest(std::span<const float> keys, double share) {
    constexpr double fewest = 12;
    const auto count = static_cast<double>(keys.size());
    const float limit = quantile({keys.begin(), keys.end()}, (std::max(fewest, share * count) - 0.5) / count);
    std::vector<int> indices;
    for (int i = 0; i < std::ssize(keys); ++i) {
        if (keys[i] <= limit) {
            indices.push_back(i);
        }
    }
    return indices;
}

float quietEnergy(std::span<const Block> blocks, Rings measured, double share) {
    std::array<float, ringCount> weights{};
    for (int ring = 0; ring < ringCount; ++ring) {
        weights[ring] = ring < measured.first || ring > measured.last ? static_cast<float>(ringSizes[ring]) : 0;
    }
    std::vector<float> elsewhere(blocks.size());
    std::ranges::transform(blocks, elsewhere.begin(), [&](const Block& block) {
        return std::inner_product(weights.begin(), weights.end(), block.energy.begin(), 0.0F);
    });
    const std::vector<int> quiet = smallest(elsewhere, share);
    double sum = 0;
    for (const int index : quiet) {
        sum += blocks[index].energyIn(measured);
    }
    return static_cast<float>(sum / static_cast<double>(quiet.size()));
}

std::vector<int> byBrightness(std::span<const Block> blocks) {
    std::vector<std::pair<float, int>> ranked(blocks.size());
    for (int i = 0; i < std::ssize(blocks); ++i) {
        ranked[i] = {blocks[i].mean, i};
    }
    std::ranges::sort(ranked);
    std::vector<int> order(blocks.size());
    std::ranges::transform(ranked, order.begin(), &std::pair<float, int>::second);
    return order;
}

std::vector<Block> picked(std::span<const Block> blocks, std::span<const int> indices) {
    std::vector<Block> chosen(indices.size());
    std::ranges::transform(indices, chosen.begin(), [&](int index) { return blocks[index]; });
    return chosen;
}

} // namespace patchlab
