#pragma once

#include "core/learning/learners.h"

namespace patchlab {

/// Learning in progress: the learner's iterations and then those of MOD, with new starts for unused atoms between them.
class Course {
public:
    /// The source outlives it, and may give other signals for each iteration.
    Course(const SignalSource& source, const Dictionary& start, const LearningOptions& options);
    Course(const Course&) = delete;

    [[nodiscard]] const Iterate& current() const { return current_; }
    /// @throws Cancelled
    void advance(const Progress& progress);

private:
    /// Those that have been unused for too many signals to be chance.
    [[nodiscard]] std::vector<int> deadAtoms();

    const SignalSource& source_;
    LearningOptions options_;
    Iterate current_;
    LearningStep step_;
    std::vector<std::int64_t> passedOver_; ///< For each atom, by how many signals in a row.
};

} // namespace patchlab
