#pragma once

#include "core/learning/evidence.h"

#include <deque>

namespace patchlab {

/// The learned atoms between iterations, with what replacement and adaptivity remember about each.
class AtomPool {
public:
    /// For mean-free signals, atom 0 of `start` is the constant one and stays as it is.
    AtomPool(const Dictionary& start, bool meanFree, const LearningOptions& options);

    /// Takes ITKrM's step from `current`, then merges, removes and adds atoms as the options ask.
    [[nodiscard]] Iterate advance(const Iterate& current, const Evidence& evidence);

private:
    struct Atom {
        Eigen::VectorXd values;
        int place = 0;
        int age = 0;               ///< In iterations.
        std::deque<double> scores; ///< Of the last few iterations, the latest first.
        bool unused = false;
    };
    struct Candidate {
        Eigen::VectorXd values;
        double score = 0;
    };
    struct Pair {
        double coherence = 0;
        std::size_t kept = 0;
        std::size_t dropped = 0;
    };

    void update(const Evidence& evidence, int iteration);
    [[nodiscard]] std::vector<Pair> coherentPairs() const;
    void merge(const Pair& pair);
    /// Removes and returns the best candidate that is not coherent with any atom, leaving aside `ignored`.
    [[nodiscard]] std::optional<Candidate> takeCandidate(std::initializer_list<std::size_t> ignored);
    void replaceWasted();
    void adaptSize(int iteration);
    void remove(std::vector<std::size_t> indices);
    [[nodiscard]] Iterate snapshot() const;

    const LearningOptions& options_;
    int dimension_;
    int memory_;
    std::optional<Eigen::VectorXd> constant_;
    std::vector<Atom> atoms_;
    std::vector<Candidate> candidates_;
    std::vector<AtomChange> changes_;
};

} // namespace patchlab
