#pragma once

#include "core/image/canvas.h"
#include "core/kernels/coding.h"
#include "core/sparse/signals.h"
#include "core/support/random.h"

#include <Eigen/Core>

// Convolutional coding: each atom may lie at every shift.

namespace patchlab {

struct Placement {
    int atom = 0; ///< Not counting a constant one.
    cv::Point corner;
    float coefficient = 0;
    float rank = 0; ///< The least magnitude up to this one. A pursuit over many pieces at once would go by it.
};

/// A part of a canvas that is coded by itself.
struct Piece {
    int plane = 0;
    cv::Rect place;
    cv::Mat1f residual;
    double energy = 0; ///< Before coding. In a picture, that of mean-free patches side by side.
    std::vector<Placement> placements;
};

/// Pieces that cover the canvas, or random ones if it has more than about so many pixels.
[[nodiscard]] std::vector<Piece> piecesOf(const Canvas& canvas, std::int64_t mostPixels, Random random);

/// Matching pursuit over all shifts (Mallat and Zhang 1993).
class ShiftCoder {
public:
    /// @throws InvalidOption if there are too many atoms for their size.
    ShiftCoder(const Canvas& canvas, const Dictionary& dictionary);

    /// Spends `sparsity` coefficients for each atom's area where they gain most, and one more on a picture's smooth
    /// ground. Returns the least magnitude. None below `floor` is looked for.
    float code(std::span<Piece> pieces, double sparsity, float floor, const Progress& progress) const;
    /// The placements of one piece, in the order of their choice.
    [[nodiscard]] std::vector<Placement> pursue(const cv::Mat1f& values, std::int64_t most, float floor) const;

    [[nodiscard]] int atomCount() const { return packed_.atoms.rows(); }
    /// The largest |overlap| of two atoms at any shift.
    [[nodiscard]] float overlap(int atom, int other) const;
    /// The values that an atom covers there.
    [[nodiscard]] Eigen::Map<Eigen::Matrix<float, -1, -1, Eigen::RowMajor>, 0, Eigen::OuterStride<>>
    windowAt(cv::Mat1f& values, cv::Point corner) const {
        return {&values(corner.y, corner.x * canvas_.depth), canvas_.window.height, rowLength(),
                Eigen::OuterStride<>(static_cast<Eigen::Index>(values.step1()))};
    }
    [[nodiscard]] Eigen::Map<const Eigen::Matrix<float, -1, -1, Eigen::RowMajor>> atom(int index) const {
        return {packed_.atoms.row(index), canvas_.window.height, rowLength()};
    }

private:
    [[nodiscard]] int rowLength() const { return canvas_.window.width * canvas_.depth; }
    [[nodiscard]] cv::Size cornersIn(const cv::Mat1f& values) const;
    /// For each corner, with each atom. Zeros follow, up to whole cells.
    [[nodiscard]] Eigen::ArrayXf correlate(const cv::Mat1f& values) const;
    void removeGround(Piece& piece) const;

    const Canvas& canvas_;
    PackedDictionary packed_;
    std::vector<Eigen::ArrayXf> echoes_; ///< For each atom, how it correlates with all at each shift.
};

/// ‖r‖/‖y‖ on a fixed sample of about so many pixels.
[[nodiscard]] double errorByShifts(const Canvas& canvas, const Dictionary& dictionary, int sparsity,
                                   std::int64_t mostPixels, const Progress& progress = {});

/// Codes each recording by itself. `observer` is called from many threads at once.
void codeByShifts(const Signals& data, const Dictionary& dictionary, int sparsity,
                  const std::function<void(int row, std::span<const Placement>)>& observer, const Progress& progress);

} // namespace patchlab
