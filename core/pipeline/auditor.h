#pragma once

#include "core/pipeline/stages.h"

namespace patchlab {

/// Compares the file's own samples with the result, outside all stages.
class Auditor {
public:
    explicit Auditor(const Page& page);

    /// `result` covers `part` of the page.
    void add(const Image& result, const Region& part, const Progress& progress);
    /// Once all of the region has been added.
    [[nodiscard]] Audit auditOf(const Region& region, const DenoiseOptions& options) const;

private:
    void markSuspect(const Image& before, const Image& after, const Region& place, cv::Range rows);

    const Page& page_;
    cv::Vec4d sums_; ///< Of the input, what it lost, the squares of that, and their number.
    cv::Mat1b suspectCells_;
};

} // namespace patchlab
