#pragma once

#include "core/noise/noise_model.h"

#include <cmath>

namespace patchlab {

/// f(y) = ∫ dy/σ(y), which makes the noise's variance 1 at every brightness. For one straight piece of variance this
/// is the generalised Anscombe transform.
class StabilisingCurve {
public:
    /// `noise` is noisy, and `centre` becomes zero.
    StabilisingCurve(const ChannelNoise& noise, double centre);

    [[nodiscard]] double stabilise(double value) const { return pieceAt(byLevel_, value).stabilise(value); }

    /// The algebraic inverse of `stabilise`, and its derivative, which is the noise's deviation there.
    [[nodiscard]] NoisePoint restore(double stable) const {
        const Piece& piece = pieceAt(byStable_, stable);
        const double rise = stable - piece.stable;
        return {piece.level + rise * (piece.sigma + piece.slope * rise / 4), piece.sigma + piece.slope * rise / 2};
    }

    [[nodiscard]] bool straight() const { return pieces_.size() == 1; }
    /// Whether the deviation is nearer to being in proportion to the level than to its root.
    [[nodiscard]] bool proportional() const { return proportional_; }

private:
    /// From `level` on, the variance is sigma² + slope·(value − level). The first piece is flat and has no lower end.
    struct Piece {
        double level = 0;
        double stable = 0;
        double sigma = 0;
        double slope = 0;

        [[nodiscard]] double stabilise(double value) const {
            const double rise = value - level;
            return stable + (slope == 0 ? rise / sigma : 2 * rise / (sigma + std::sqrt(sigma * sigma + slope * rise)));
        }
    };

    /// Finds a piece by one coordinate. A table leaves hardly a branch for noisy values to mislead.
    struct Index {
        static constexpr int cells = 1024;

        std::vector<double> ends; ///< Of the pieces.
        double origin = 0;
        double scale = 0;
        std::array<int, cells> first{}; ///< The piece in which each cell begins.
    };

    [[nodiscard]] Index indexBy(double Piece::* coordinate) const;

    [[nodiscard]] const Piece& pieceAt(const Index& index, double position) const {
        if (straight()) {
            return pieces_.front();
        }
        const double cell = std::min(Index::cells - 1.0, std::max(0.0, (position - index.origin) * index.scale));
        int piece = index.first[static_cast<int>(cell)];
        while (index.ends[piece] < position) {
            ++piece;
        }
        return pieces_[piece];
    }

    std::vector<Piece> pieces_;
    bool proportional_ = false;
    Index byLevel_;
    Index byStable_;
};

/// The level whose mean, with Gaussian noise of `sigma` cut off at zero, is `mean`; never below zero (Foi 2009).
[[nodiscard]] double levelBeforeCut(double mean, double sigma);

} // namespace patchlab
