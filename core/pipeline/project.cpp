#include "core/pipeline/stages.h"

namespace patchlab {

void relateStage(Page& page, const DenoiseOptions& options, const Progress& progress) {
    if (options.channels != Channels::Auto || options.strength == 0 || page.volume) {
        return;
    }
    page.subspace = page.series ? page.series->subspace : subspaceOf(*page.image, page.noise, progress);
    page.noise.weights = page.subspace.weights;
}

/// A spectrum's components go on one by one, and then what each band holds beside them, such as a rare emitter.
void projectStage(Tile& tile) {
    const Subspace& subspace = tile.page.subspace;
    if (subspace.empty()) {
        passOn(tile);
        return;
    }
    const auto count = static_cast<int>(subspace.axes.size());
    const auto componentsOf = [&](const std::vector<Grid>& bands) {
        std::vector<Grid> components(count);
        for (int axis = 0; axis < count; ++axis) {
            components[axis] = subspace.component(axis, bands);
        }
        return components;
    };
    PerSide<std::vector<Grid>> beside;
    for (int side = 0; side < std::ssize(beside); ++side) {
        for (int index = 0; index < std::ssize(tile.sides.noise.at(side)); ++index) {
            beside.at(side).push_back(componentsOf(tile.sides.planesOf(side, index)));
        }
    }
    std::vector<Grid> bands = std::move(tile.planes);
    std::vector<Grid> components = componentsOf(bands);
    std::vector<Grid> fields(count);
    std::ranges::generate(
        fields, [&, axis = 0]() mutable { return subspace.fieldOfComponent(axis++, bands, tile.page.noise); });
    Tile part = tile;
    const auto filter = [&](Grid& plane, const PlaneNoise& noise, const Progress& progress) {
        part.planes.resize(1);
        part.planes.front() = std::move(plane);
        part.noise = {noise};
        part.progress = progress;
        passOn(part);
        plane = std::move(part.planes.front());
    };
    for (int axis = 0; axis < count; ++axis) {
        subspace.add(axis, components[axis], -1, bands);
        part.field = tile.field;
        scaleField(part, asMat(fields[axis]));
        part.sides = tile.sides;
        part.sides.planesOf = [&, axis](int side, int index) { return std::vector{beside.at(side)[index][axis]}; };
        filter(components[axis], subspace.noiseOfComponent(axis, tile.noise),
               tile.progress.part(0, 0.5).step(axis, count));
    }
    part.mostlyNoise = true;
    part.field = tile.field;
    for (int band = 0; band < std::ssize(bands); ++band) {
        if (part.sides = {}; isNoisy(tile.page.noise.model.channels[band])) {
            part.ground = subspace.groundOutside(band, tile.page.noise.subject.levels());
            filter(bands[band], subspace.noiseOutside(band, tile.noise[band]),
                   tile.progress.part(0.5, 1).step(band, bands.size()));
        }
    }
    for (int axis = 0; axis < count; ++axis) {
        subspace.add(axis, components[axis], 1, bands);
    }
    tile.planes = std::move(bands);
}

int projectReach(const Tile& tile) {
    return tile.page.subspace.weights.empty() ? 0 : componentFieldReach;
}

} // namespace patchlab
