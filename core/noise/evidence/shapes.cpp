#include "core/noise/evidence/shapes.h"

#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"

namespace patchlab {
namespace {

/// The orders across and down, and the step between places. The last gives the pixels beneath it too.
constexpr std::array<std::array<int, 3>, 6> shapeOrders{
    {{0, 0, 2}, {2, 0, 3}, {0, 2, 3}, {2, 2, 2}, {4, 4, 2}, {3, 3, 1}}};

struct ShapeFilters {
    Grid columns;
    std::vector<int> starts{0};
};

ShapeFilters shapeFilters() {
    ShapeFilters found;
    cv::Mat1f filters;
    for (const auto& [across, down, step] : shapeOrders) {
        addDifferences(across, down, step, filters);
        found.starts.push_back(filters.cols);
    }
    const cv::Mat1f last = filters.colRange(found.starts[shapeOrders.size() - 1], filters.cols);
    cv::hconcat(filters.clone(), last.mul(last), filters);
    found.starts.push_back(filters.cols);
    found.columns = toGrid(filters);
    return found;
}

using Responses = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic>;

constexpr float neverZero = 1e-12F;

/// Each patch's row gets a mean of zero and a deviation of one.
Responses standardised(Responses values) {
    values.colwise() -= values.rowwise().mean().eval();
    return values.colwise() / (values.square().rowwise().mean().sqrt() + neverZero).eval();
}

} // namespace

void addShapes(std::span<const PatchAt> patches, Features& features) {
    static const ShapeFilters filters = shapeFilters();
    constexpr std::size_t enough = 1500;
    std::vector<PatchAt> sample(std::min(enough, patches.size()));
    for (std::size_t i = 0; i < sample.size(); ++i) {
        sample[i] = patches[i * patches.size() / sample.size()];
    }
    Responses all(sample.size(), filters.columns.columns());
    SignalBlock cut(blockArea);
    Grid product(blockSize, filters.columns.columns());
    for (Eigen::Index first = 0; first < all.rows(); first += blockSize) {
        codingKernels().cutPatches(
            std::span(sample).subspan(first, std::min<Eigen::Index>(blockSize, all.rows() - first)), blockSide, cut);
        codingKernels().multiply(cut.vectors, cut.count, filters.columns, product);
        all.middleRows(first, cut.count) = asMatrix(product).topRows(cut.count);
    }
    const auto responses = [&](std::size_t i) {
        return all.middleCols(filters.starts[i], filters.starts[i + 1] - filters.starts[i]);
    };
    for (std::size_t i = 0; i + 1 < shapeOrders.size(); ++i) {
        const Responses standard = responses(i) / (std::sqrt(responses(i).square().mean()) + neverZero);
        features.add(std::asinh(3 * standard.cube().mean()));
        features.add(std::log(0.1F + standard.square().square().mean()));
        features.add(standard.abs().mean());
    }
    // A few edges can sway those moments, but not these.
    const Responses pixels = standardised(responses(0));
    features.add(pixels.cube().mean());
    features.add(pixels.square().square().mean());
    features.add(
        5 *
        (standardised(responses(shapeOrders.size() - 1).abs()) * standardised(responses(shapeOrders.size()))).mean());
}

void addSpared(std::span<const Block> blocks, Features& features) {
    Eigen::ArrayXf energies(blocks.size());
    for (std::size_t i = 0; i < Block().spared.size(); ++i) {
        std::ranges::transform(blocks, energies.begin(), [&](const Block& block) { return block.spared.at(i); });
        features.addVariance(energies.mean());
        features.addVariance(std::exp((energies + neverZero * neverZero).log().mean()));
    }
}

} // namespace patchlab
