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

    [[nodiscard]] double stabilise(double value) const { return pieceAt(&Piece::level, value).stabilise(value); }

    /// The algebraic inverse of `stabilise`.
    [[nodiscard]] double restore(double stable) const {
        const Piece& piece = pieceAt(&Piece::stable, stable);
        const double rise = stable - piece.stable;
        return piece.level + rise * (piece.sigma + piece.slope * rise / 4);
    }

    /// The derivative of `restore`, which is the noise's deviation there.
    [[nodiscard]] double sigmaAt(double stable) const {
        const Piece& piece = pieceAt(&Piece::stable, stable);
        return piece.sigma + piece.slope * (stable - piece.stable) / 2;
    }

    [[nodiscard]] bool straight() const { return pieces_.size() == 1; }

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

    [[nodiscard]] const Piece& pieceAt(double Piece::* coordinate, double position) const {
        // Counting has no branch for noisy values to mislead.
        std::size_t index = 0;
        for (std::size_t i = 1; i < pieces_.size(); ++i) {
            index += pieces_[i].*coordinate <= position ? 1 : 0;
        }
        return pieces_[index];
    }

    std::vector<Piece> pieces_;
};

/// The level whose mean, with Gaussian noise of `sigma` cut off at zero, is `mean`; never below zero (Foi 2009).
[[nodiscard]] double levelBeforeCut(double mean, double sigma);

} // namespace patchlab
