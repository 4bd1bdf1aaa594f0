#pragma once

#include "core/image/patch_shape.h"
#include "core/image/signal_source.h"
#include "core/support/error.h"
#include "core/support/progress.h"

#include <vector>

namespace patchlab {

/// There is no patch that is not flat.
class NoTexture : public Error {
public:
    using Error::Error;
};

/// The overlapping mean-free patches of some planes.
class PatchSource final : public SignalSource {
public:
    /// If there are more than `limit` patches, each iteration gets a fresh seeded sample of that many.
    /// @throws NoTexture if no plane is as large as a patch, or if all are constant.
    PatchSource(std::vector<Grid> planes, PatchShape shape, std::int64_t limit, std::uint64_t seed,
                const Progress& progress = {});

    /// From now on, samples only patches with more than this energy, or the busiest twentieth if those are fewer.
    void keepAbove(float energy);
    /// From now on, any stretch of the patches is spread over all the planes.
    void shuffle();
    /// For each plane, `known` has one that is 1 where it has data and else 0. If it is empty, nothing is masked.
    void mask(std::vector<Grid> known);

    [[nodiscard]] int dimension() const override { return shape_.dimension(); }
    [[nodiscard]] bool meanFree() const override { return true; }
    [[nodiscard]] bool masked() const override { return !known_.empty(); }
    [[nodiscard]] std::int64_t count() const override { return count_; }
    void fill(int iteration, std::int64_t first, int count, SignalBlock& block) const override;
    [[nodiscard]] float scale() const override { return scale_; }
    [[nodiscard]] std::shared_ptr<const Canvas> canvas() const override;

private:
    struct Position {
        std::size_t plane = 0;
        int x = 0;
        int y = 0;
    };

    [[nodiscard]] std::int64_t total() const { return firstOfPlane_.back(); }
    [[nodiscard]] int cornersAcross(const Grid& plane) const {
        return plane.columns() / shape_.depth - shape_.side + 1;
    }
    void dropSmall(std::vector<Grid>& planes) const;
    [[nodiscard]] Position locate(std::int64_t index) const;
    [[nodiscard]] PatchAt patchAt(const Position& position) const;
    void cutInOrder(std::int64_t first, int count, SignalBlock& block) const;

    std::vector<Grid> planes_;
    std::vector<Grid> known_;
    PatchShape shape_;
    std::uint64_t seed_;
    std::vector<std::int64_t> firstOfPlane_{0};
    std::int64_t count_ = 0;
    std::int64_t leap_ = 1; ///< Between patches that follow each other, when all are used.
    float scale_ = 1;
    std::vector<bool> kept_; ///< Empty while all are.
};

} // namespace patchlab
