#include "core/noise/evidence/photon_cells.h"

#include "core/image/gaps.h"
#include "core/noise/evidence/blocks.h"

#include <Eigen/Eigenvalues>

namespace patchlab {
namespace {

constexpr int cellSide = 6; ///< Both patterns repeat after it.
constexpr int cellArea = cellSide * cellSide;

/// One in each row, in units of the levels' spread, without those that touch a gap or a limit.
Eigen::MatrixXd wholeCells(const Image& image, const Levels& levels) {
    constexpr double enough = 8000;
    const int step = cellSide * cvCeil(std::sqrt(static_cast<double>(image.pixelCount()) / cellArea / enough));
    const DataTest hasData(image, 0);
    std::vector<double> values;
    for (int top = 0; top + cellSide <= image.height(); top += step) {
        for (int left = 0; left + cellSide <= image.width(); left += step) {
            const std::size_t start = values.size();
            for (int pixel = 0; pixel < cellArea; ++pixel) {
                const std::size_t at =
                    std::size_t{1} * (top + pixel / cellSide) * image.width() + left + pixel % cellSide;
                const double value = image.plane(0)[at];
                if (!hasData(at) || value <= levels.lowest || value >= levels.highest) {
                    values.resize(start);
                    break;
                }
                values.push_back((value - levels.median) / levels.spread());
            }
        }
    }
    return Eigen::MatrixXd::Map(values.data(), cellArea, std::ssize(values) / cellArea).transpose();
}

struct CellReading {
    double level = 0; ///< Of the pixels that the weak axes draw on.
    double variance = 0;
    double texture = 0;
};

CellReading meanOf(std::span<const CellReading> readings) {
    cv::Vec3d mean;
    for (const CellReading& reading : readings) {
        mean += cv::Vec3d(reading.level, reading.variance, reading.texture) / static_cast<double>(readings.size());
    }
    return {mean[0], mean[1], mean[2]};
}

/// Each half of the cells is read along the axes of the other, since axes fit their own sample's noise.
std::vector<CellReading> readCells(const Eigen::MatrixXd& cells) {
    constexpr int weakAxes = 9;
    constexpr int textureAxes = 23; // The four strongest hold the colour of a plain area.
    std::vector<CellReading> readings;
    for (const int half : {0, 1}) {
        const Eigen::MatrixXd other = cells(Eigen::seqN(1 - half, cells.rows() / 2, 2), Eigen::indexing::all);
        const Eigen::MatrixXd axes =
            Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(other.transpose() * other).eigenvectors();
        const Eigen::VectorXd drawnOn = axes.leftCols(weakAxes).cwiseAbs2().rowwise().mean();
        for (Eigen::Index row = half; row < cells.rows(); row += 2) {
            const Eigen::RowVectorXd energies = (cells.row(row) * axes).cwiseAbs2();
            readings.push_back({cells.row(row).dot(drawnOn), energies.head(weakAxes).mean(),
                                energies.segment(weakAxes, textureAxes).mean()});
        }
    }
    return readings;
}

} // namespace

std::vector<Reading> readPhotonCells(const Image& image, const Levels& levels) {
    constexpr int binCount = 6;
    constexpr Eigen::Index fewestCells = 300;
    const Eigen::MatrixXd cells = wholeCells(image, levels);
    if (cells.rows() < fewestCells) {
        return {};
    }
    std::vector<CellReading> readings = readCells(cells);
    std::ranges::stable_sort(readings, {}, &CellReading::level);
    std::vector<Reading> found;
    for (int bin = 0; bin < binCount; ++bin) {
        const std::size_t size = readings.size() / binCount;
        const std::span members = std::span(readings).subspan(bin * size, size);
        std::ranges::stable_sort(members, {}, &CellReading::texture);
        const CellReading quiet = meanOf(members.first(size / 5));
        const CellReading rough = meanOf(members.subspan(size / 5, size / 2));
        // Rougher cells show what share of the texture leaks into the weak axes.
        constexpr double largestLeak = 0.5;
        const double leak =
            std::clamp((rough.variance - quiet.variance) / (rough.texture - quiet.texture), 0.0, largestLeak);
        const double variance = std::max(
            quiet.variance / 2, quiet.variance - leak * std::max(0.0, quiet.texture - quiet.variance) / (1 - leak));
        if (std::isnormal(variance)) {
            found.push_back({levels.median + levels.spread() * quiet.level, levels.spread() * std::sqrt(variance),
                             std::hypot(plainCellDoubt, std::log(quiet.variance / variance) / 2,
                                        plainCellDoubt * std::log(rough.texture / rough.variance))});
        }
    }
    return found;
}

} // namespace patchlab
