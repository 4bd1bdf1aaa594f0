#include "core/pipeline/stages.h"

namespace patchlab {

/// The later stages get noise without heavy tails.
void temperStage(Tile& tile) {
    if (temperReach(tile) == 0) {
        passOn(tile);
        return;
    }
    const std::span manner = tile.group.of(tile.page.manner);
    const auto cutAll = [manner, noise = tile.noise, &field = tile.field](std::vector<Grid>& planes) {
        std::vector<std::vector<CutPulse>> cuts(planes.size());
        for (std::size_t i = 0; i < planes.size(); ++i) {
            cuts[i] =
                manner[i].tails.any() ? cutTails(planes[i], manner[i].tails, noise[i], field) : std::vector<CutPulse>();
        }
        return cuts;
    };
    const auto cuts = cutAll(tile.planes);
    tile.sides.planesOf = [planesOf = tile.sides.planesOf, cutAll](int side, int index) {
        std::vector<Grid> planes = planesOf(side, index);
        cutAll(planes);
        return planes;
    };
    passOn(tile);
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        if (manner[i].tails.any()) {
            returnBelieved(cuts[i], tile.planes[i]);
        }
    }
}

int temperReach(const Tile& tile) {
    return std::ranges::any_of(tile.group.of(tile.page.manner), &Tails::any, &PlaneManner::tails) ? tailsReach : 0;
}

} // namespace patchlab
