#pragma once

#include "app/cli/command.h"

namespace patchlab::cli {

/// The options that say how to learn, which `learn` and `sweep` share.
class LearningArguments {
public:
    void declare(CLI::App& app, const std::string& sigmaDescription);
    /// After parsing.
    /// @throws InvalidOption, or Error if a starting dictionary cannot be read.
    [[nodiscard]] Recipe recipe() const;
    [[nodiscard]] LearningOptions forSignals(const Signals& data) const;

private:
    Recipe recipe_;
    std::string start_;
    const CLI::Option* atoms_ = nullptr;
    const CLI::Option* sparsity_ = nullptr;
    const CLI::App* app_ = nullptr;
};

} // namespace patchlab::cli
