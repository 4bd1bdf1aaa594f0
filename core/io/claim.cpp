#include "core/io/claim.h"

#include <fmt/format.h>

namespace patchlab {

Claim::Claim(const std::filesystem::path& path)
    : lockFile_(path.parent_path() / fmt::format(".patchlab-{:016x}.lock", hash_value(path.filename()))),
      heldByAnother_(!file_.open(lockFile_, platform::File::Opening::Any) && !file_.tryLock()) {}

Claim::~Claim() {
    if (std::error_code ignored; !heldByAnother_) {
        std::filesystem::remove(lockFile_, ignored);
    }
}

} // namespace patchlab
