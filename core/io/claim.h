#pragma once

#include "core/support/platform.h"

#include <filesystem>

namespace patchlab {

/// Tells other processes that this one is working on a file, so that they take another. The lock ends with the process,
/// however that ends. It only saves work: saves are exclusive without it.
class Claim {
public:
    explicit Claim(const std::filesystem::path& path);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    [[nodiscard]] bool heldByAnother() const { return heldByAnother_; }

private:
    std::filesystem::path lockFile_;
    platform::File file_;
    bool heldByAnother_;
};

} // namespace patchlab
