#pragma once

#include "core/image/image.h"
#include "core/sparse/signals.h"

// Signals that are held as the rows of an image, or as windows of those rows.

namespace patchlab {

[[nodiscard]] inline Signals signalsOf(const Image& rows, int length) {
    return {rows.plane(0), length, rows.width()};
}

/// Where OMP uses one atom.
struct SignalUse {
    struct Place {
        int row = 0;
        int start = 0;
        float coefficient = 0;
    };

    std::int64_t uses = 0;
    std::int64_t total = 0;
    std::vector<Place> strongest; ///< No two overlap.
};

[[nodiscard]] SignalUse findSignalUse(const Image& rows, const Dictionary& dictionary, int atom, int sparsity,
                                      const Progress& progress = {});

/// The rows cut into signals side by side, each replaced by its best atoms. With `shifts`, as many atoms lie anywhere.
[[nodiscard]] Image rebuildSignals(const Image& rows, const Dictionary& dictionary, int sparsity, bool shifts,
                                   const Progress& progress = {});

} // namespace patchlab
