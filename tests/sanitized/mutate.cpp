// Spoils image files at random, and reads and saves what is left. Anything but an Error is a fault.
// Usage: mutate ROUNDS [FILE...]. Without files, it makes one of each format.

#include "core/io/image_pages.h"
#include "core/support/random.h"
#include "tests/io/heif_files.h"
#include "tests/io/raw_files.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

using namespace patchlab;
namespace fs = std::filesystem;

namespace {

std::vector<fs::path> makeOriginals(const fs::path& folder) {
    std::vector<fs::path> paths{folder / "a.avif"};
    testing::makeHeif(paths.front(), 8, 6);
    Image image(19, 11, 4,
                {.sampleType = SampleType::UInt16, .peak = 4095, .rgb = true, .alpha = true, .orientation = 6});
    std::ranges::generate(image.samples(), [n = 0]() mutable { return static_cast<float>(n = (n * 75 + 74) % 4093); });
    for (const ImageFormat& format : imageFormats()) {
        if (format.create != nullptr) {
            writeImage(format.holds(Holds::SensorData) ? testing::asRaw(Image(24, 24)) : image,
                       paths.emplace_back(folder / ("a" + std::string(format.extensions.front()))));
        }
    }
    return paths;
}

/// Headers lie at the start or the end, so most changes go there.
std::string mutated(std::string bytes, Random& random) {
    constexpr std::array<char, 6> telling{0, 1, '9', 0x7f, '\x80', '\xff'};
    const std::int64_t size = std::ssize(bytes);
    for (std::int64_t changes = 1 + random.below(4); changes > 0; --changes) {
        const std::int64_t at = random.below(std::min(size, std::int64_t{16} << random.below(14)));
        bytes[random.below(3) == 0 ? size - 1 - at : at] =
            random.below(2) == 0 ? telling.at(random.below(telling.size())) : static_cast<char>(random.below(256));
    }
    return random.below(10) == 0 ? bytes.substr(0, random.below(size)) : bytes;
}

bool survives(const fs::path& path, const fs::path& copy) {
    constexpr std::size_t largestSaved = 20'000; // Samples. Saving more takes long and shows nothing new.
    try {
        ImageReader reader(path);
        const Image image = reader.read(reader.pageCount() - 1);
        if (image.samples().size() <= largestSaved) {
            fs::remove(copy);
            writeImage(image, copy);
        }
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

/// libheif 1.15 forgets a buffer of its AV1 decoder when that fails.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libdav1d";
}

int main(int argc, char** argv) try {
    const fs::path folder = fs::temp_directory_path() / fmt::format("patchlab-mutate-{}", getpid());
    fs::create_directory(folder);
    const int rounds = argc > 1 ? std::stoi(argv[1]) : throw Error("usage: mutate ROUNDS [FILE...]");
    int read = 0;
    int refused = 0;
    for (const fs::path& original : argc > 2 ? std::vector<fs::path>(argv + 2, argv + argc) : makeOriginals(folder)) {
        const std::string bytes = readFile(original, SIZE_MAX);
        for (int round = 0; round < rounds; ++round) {
            Random random(bytes.size(), Stream::Noise, round);
            const fs::path spoilt = folder / ("spoilt" + (isRawFile(original) ? original.extension().string() : ""));
            std::ofstream(spoilt, std::ios::binary) << mutated(bytes, random);
            ++(survives(spoilt, folder / ("copy" + resultExtension(original))) ? read : refused);
        }
    }
    fs::remove_all(folder);
    fmt::print("{} read, {} refused\n", read, refused);
    return read > 0 && refused > 0 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
