#include "core/sparse/shifts.h"

#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/stored_signals.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace patchlab {
namespace {

/// So many correlations share one note of their largest.
constexpr int correlationCell = 64;

/// Atoms stay inside their piece, so it is many of them wide, and yet its correlations stay in the cache.
cv::Size pieceSizeFor(const Canvas& canvas) {
    return canvas.window.height > 1 ? canvas.window * 8 : cv::Size(64 * canvas.window.width, 1);
}

std::vector<Piece> piecesCovering(const Canvas& canvas, int plane, const cv::Rect& area) {
    const cv::Size size = pieceSizeFor(canvas);
    std::vector<Piece> pieces;
    for (const cv::Range rows : evenParts(area.height, size.height)) {
        for (const cv::Range columns : evenParts(area.width, size.width)) {
            pieces.push_back({plane, cv::Rect(columns.start, rows.start, columns.size(), rows.size()) + area.tl()});
        }
    }
    return pieces;
}

} // namespace

std::vector<Piece> piecesOf(const Canvas& canvas, std::int64_t mostPixels, Random random) {
    std::vector<std::int64_t> ends(canvas.planes.size());
    std::transform_inclusive_scan(canvas.planes.begin(), canvas.planes.end(), ends.begin(), std::plus(),
                                  [](const cv::Size& plane) { return std::int64_t{plane.width} * plane.height; });
    std::vector<Piece> pieces;
    if (ends.back() <= mostPixels) {
        for (int plane = 0; plane < std::ssize(ends); ++plane) {
            std::ranges::move(piecesCovering(canvas, plane, {{}, canvas.planes[plane]}), std::back_inserter(pieces));
        }
        return pieces;
    }
    for (std::int64_t pixels = 0; pixels < mostPixels; pixels += pieces.back().place.area()) {
        const auto plane = static_cast<int>(std::ranges::upper_bound(ends, random.below(ends.back())) - ends.begin());
        const cv::Size whole = canvas.planes[plane];
        const cv::Size size = (cv::Rect({}, pieceSizeFor(canvas)) & cv::Rect({}, whole)).size();
        const cv::Point corner{static_cast<int>(random.below(whole.width - size.width + 1)),
                               static_cast<int>(random.below(whole.height - size.height + 1))};
        pieces.push_back({plane, {corner, size}});
    }
    return pieces;
}

ShiftCoder::ShiftCoder(const Canvas& canvas, const Dictionary& dictionary)
    : canvas_(canvas), packed_(pack(dictionary, canvas.meanFree ? 1 : 0, false)) {
    constexpr double mostEchoes = 1 << 26;
    const cv::Size reach = canvas.window - cv::Size(1, 1);
    requireInRange("the number of atoms", dictionary.atomCount(), 1,
                   static_cast<int>(std::sqrt(mostEchoes / (canvas.window + reach).area())),
                   "for convolutional atoms of this size");
    echoes_.resize(atomCount());
    parallelFor(atomCount(), {}, [&](int k) {
        cv::Mat1f alone(canvas.window.height + 2 * reach.height, rowLength() + 2 * reach.width * canvas.depth, 0.0F);
        windowAt(alone, cv::Point(reach)) = atom(k);
        echoes_[k] = correlate(alone);
    });
}

cv::Size ShiftCoder::cornersIn(const cv::Mat1f& values) const {
    return cv::Size(values.cols / canvas_.depth + 1, values.rows + 1) - canvas_.window;
}

Eigen::ArrayXf ShiftCoder::correlate(const cv::Mat1f& values) const {
    const cv::Size corners = cornersIn(values);
    const Eigen::Index atoms = atomCount();
    Eigen::ArrayXf all =
        Eigen::ArrayXf::Zero(divideRoundingUp<Eigen::Index>(corners.area() * atoms, correlationCell) * correlationCell);
    Grid windows(blockSize, packed_.atoms.columns());
    Grid products(blockSize, atomCount());
    for (int first = 0; first < corners.area(); first += blockSize) {
        const int count = std::min(blockSize, corners.area() - first);
        for (int n = 0; n < count; ++n) {
            const auto [top, left] = std::div(first + n, corners.width);
            for (int y = 0; y < canvas_.window.height; ++y) {
                std::copy_n(&values(top + y, left * canvas_.depth), rowLength(), windows.row(n) + y * rowLength());
            }
        }
        codingKernels().multiply(windows, count, packed_.columns, products);
        RowMajorMatrix::Map(&all[first * atoms], count, atoms) = asMatrix(products).topRows(count);
    }
    return all;
}

float ShiftCoder::overlap(int atom, int other) const {
    const int shifts = (canvas_.window * 2 - cv::Size(1, 1)).area();
    return Eigen::ArrayXXf::Map(echoes_[atom].data(), atomCount(), shifts).row(other).abs().maxCoeff();
}

std::vector<Placement> ShiftCoder::pursue(const cv::Mat1f& values, std::int64_t most, float floor) const {
    const cv::Size corners = cornersIn(values);
    const cv::Size shifts = canvas_.window * 2 - cv::Size(1, 1);
    const Eigen::Index atoms = atomCount();
    Eigen::ArrayXf left = correlate(values);
    Eigen::ArrayXf peaks(left.size() / correlationCell);
    const auto notePeaks = [&](Eigen::Index begin, Eigen::Index end) {
        for (Eigen::Index cell = begin / correlationCell; cell * correlationCell < end; ++cell) {
            peaks[cell] = left.segment<correlationCell>(cell * correlationCell).abs().maxCoeff();
        }
    };
    notePeaks(0, left.size());
    floor = std::max(floor, std::sqrt(negligibleEnergy) * peaks.maxCoeff());
    std::vector<Placement> found;
    for (float peak = 0; std::ssize(found) < most && (peak = peaks.maxCoeff()) > floor;) {
        Eigen::Index at = (std::find(peaks.begin(), peaks.end(), peak) - peaks.begin()) * correlationCell;
        while (std::abs(left[at]) != peak) {
            ++at;
        }
        const auto [y, x] = std::div(static_cast<int>(at / atoms), corners.width);
        const Placement chosen{
            static_cast<int>(at % atoms), {x, y}, left[at], std::min(peak, found.empty() ? peak : found.back().rank)};
        found.push_back(chosen);
        const cv::Rect echo(chosen.corner + cv::Point(1, 1) - cv::Point(canvas_.window), shifts);
        const cv::Rect reached = echo & cv::Rect({}, corners);
        for (int row = reached.y; row < reached.br().y; ++row) {
            const Eigen::Index first = (row * corners.width + reached.x) * atoms;
            left.segment(first, reached.width * atoms) -=
                chosen.coefficient *
                echoes_[chosen.atom].segment(((row - echo.y) * shifts.width + reached.x - echo.x) * atoms,
                                             reached.width * atoms);
            notePeaks(first, first + reached.width * atoms);
        }
    }
    return found;
}

/// As many numbers as the means of patches side by side, but joined smoothly, since seams would cost atoms.
void ShiftCoder::removeGround(Piece& piece) const {
    constexpr int rounds = 4;
    const cv::Size tiles(piece.place.width / canvas_.window.width, piece.place.height / canvas_.window.height);
    cv::Mat1f means;
    cv::Mat1f ground;
    for (int round = 0; round < rounds; ++round) {
        cv::resize(piece.residual, means, tiles, 0, 0, cv::INTER_AREA);
        if (round == 0) {
            cv::resize(means, ground, piece.residual.size(), 0, 0, cv::INTER_NEAREST);
            piece.energy = cv::norm(piece.residual, ground, cv::NORM_L2SQR);
        }
        cv::resize(means, ground, piece.residual.size(), 0, 0, cv::INTER_CUBIC);
        piece.residual -= ground;
    }
}

float ShiftCoder::code(std::span<Piece> pieces, double sparsity, float floor, const Progress& progress) const {
    constexpr int mostShares = 4; // No piece takes more than so many times its even share.
    const auto shareOf = [&](std::int64_t pixels) {
        return std::max<std::int64_t>(
            1, static_cast<std::int64_t>(static_cast<double>(pixels) * sparsity / canvas_.window.area()));
    };
    parallelFor(static_cast<int>(pieces.size()), progress, [&](int index) {
        Piece& piece = pieces[index];
        piece.residual = canvas_.cut(piece.plane, piece.place);
        piece.energy = piece.residual.dot(piece.residual);
        if (canvas_.meanFree) {
            removeGround(piece);
        }
        piece.placements =
            pursue(piece.residual, shareOf(piece.place.area()) * std::min<std::int64_t>(mostShares, std::ssize(pieces)),
                   floor);
    });
    std::int64_t pixels = 0;
    std::vector<float> ranks;
    for (const Piece& piece : pieces) {
        pixels += piece.place.area();
        std::ranges::transform(piece.placements, std::back_inserter(ranks), &Placement::rank);
    }
    std::int64_t tiesKept = std::ssize(ranks);
    if (shareOf(pixels) < std::ssize(ranks)) {
        const auto last = ranks.begin() + shareOf(pixels) - 1;
        std::ranges::nth_element(ranks, last, std::greater{});
        floor = *last;
        tiesKept = std::count(ranks.begin(), last + 1, floor);
    }
    for (Piece& piece : pieces) {
        std::erase_if(piece.placements,
                      [&](const Placement& one) { return one.rank < floor || (one.rank == floor && tiesKept-- <= 0); });
        for (const Placement& one : piece.placements) {
            windowAt(piece.residual, one.corner) -= one.coefficient * atom(one.atom);
        }
    }
    return floor;
}

double errorByShifts(const Canvas& canvas, const Dictionary& dictionary, int sparsity, std::int64_t mostPixels,
                     const Progress& progress) {
    std::vector<Piece> pieces = piecesOf(canvas, mostPixels, Random(0, Stream::Patches));
    ShiftCoder(canvas, dictionary).code(pieces, sparsity, 0, progress);
    double left = 0;
    double whole = 0;
    for (const Piece& piece : pieces) {
        left += piece.residual.dot(piece.residual);
        whole += piece.energy;
    }
    return whole > 0 ? std::sqrt(left / whole) : 0;
}

void codeByShifts(const Signals& data, const Dictionary& dictionary, int sparsity,
                  const std::function<void(int, std::span<const Placement>)>& observer, const Progress& progress) {
    const StoredSignals source(data);
    source.requireSuitable(dictionary, sparsity);
    const std::shared_ptr<const Canvas> canvas = source.canvas();
    const ShiftCoder coder(*canvas, dictionary);
    const cv::Size size = canvas->planes.front();
    parallelFor(size.height, progress, [&](int row) {
        std::vector<Piece> pieces = piecesCovering(*canvas, 0, {0, row, size.width, 1});
        coder.code(pieces, sparsity, 0, progress.silent());
        std::vector<Placement> all;
        for (const Piece& piece : pieces) {
            for (Placement one : piece.placements) {
                one.corner.x += piece.place.x;
                all.push_back(one);
            }
        }
        observer(row, all);
    });
}

} // namespace patchlab
