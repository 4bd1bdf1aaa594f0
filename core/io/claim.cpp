#include "core/io/claim.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace patchlab {

Claim::Claim(const std::filesystem::path& path)
    : lockFile_(path.parent_path() / fmt::format(".patchlab-{:016x}.lock", hash_value(path.filename()))),
      descriptor_(::open(lockFile_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)),
      heldByAnother_(descriptor_ >= 0 && ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {}

Claim::~Claim() {
    if (!heldByAnother_) {
        ::unlink(lockFile_.c_str());
    }
    ::close(descriptor_);
}

} // namespace patchlab
