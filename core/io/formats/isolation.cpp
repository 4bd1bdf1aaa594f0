#include "core/io/formats/isolation.h"

#include "core/io/formats/formats.h"
#include "core/support/platform.h"

namespace patchlab {

std::unique_lock<std::mutex> lockDecoders() {
    static std::mutex decoders;
    return std::unique_lock(decoders);
}

void decodeApart(std::span<std::uint8_t> result, const Progress& progress, const std::function<void()>& decode) {
    constexpr int leastSeconds = 20;
    constexpr std::size_t slowestBytesPerSecond = 1'000'000;
    std::unique_lock lock = lockDecoders();
    const auto work = [&]() -> std::string {
        lock.unlock();
        try {
            decode();
            return {};
        } catch (const std::bad_alloc&) {
            return "there is not enough memory";
        } catch (const std::exception& failure) {
            return failure.what();
        }
    };
    const platform::Apart outcome =
        platform::runApart(work, result, leastSeconds + static_cast<int>(result.size() / slowestBytesPerSecond), [&] {
            lock = {}; // The copy has been made.
            return progress.stopRequested();
        });
    progress.throwIfStopped();
    if (!outcome.survived) {
        throwDamaged("its decoder crashed or hung");
    }
    if (!outcome.complaint.empty()) {
        throw Error(outcome.complaint);
    }
}

} // namespace patchlab
