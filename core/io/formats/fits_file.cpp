#include "core/io/formats/fits.h"
#include "core/io/formats/formats.h"

#include <zlib.h>

#include <fstream>
#include <utility>

namespace patchlab {
namespace {

constexpr std::size_t fitsBlockBytes = 2880;

/// zlib passes on a file that is not gzipped as it is.
std::string readThroughGzip(const std::filesystem::path& path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
    std::string bytes;
    std::array<char, 1 << 16> part{};
    for (int count = 0; file && (count = gzread(file.get(), part.data(), part.size())) > 0;) {
        if (bytes.append(part.data(), count); !bytes.starts_with("SIMPLE  =")) {
            throw Error("it is a gzip file that holds no FITS; unpack it first");
        }
        if (bytes.size() > maxWholeFileBytes) {
            throw Error("it is gzipped or lacks its padding, and is past the limit of 8.1 GB for that");
        }
    }
    if (int status = Z_ERRNO; !file || (gzerror(file.get(), &status), status != Z_OK)) {
        throwDamaged("it cannot be unpacked");
    }
    return bytes;
}

} // namespace

FitsFile::FitsFile(const std::filesystem::path& path, Access access)
    : path_(std::filesystem::absolute(path)), access_(access) {
    size_ = access == Access::Read ? stampOf(path).size : 0;
    // CFITSIO reads whole blocks only, and many programs leave the last one unfilled.
    if (access == Access::Read && (size_ % fitsBlockBytes != 0 || readFileStart(path, 1) == "\x1f")) {
        contents_ = readThroughGzip(path);
        size_ = contents_.size();
        contents_.resize((size_ + fitsBlockBytes - 1) / fitsBlockBytes * fitsBlockBytes);
    }
    open();
}

void FitsFile::open() {
    const auto lock = lockDecoders();
    int status = 0;
    memory_ = contents_.data();
    memoryBytes_ = contents_.size();
    // Even these functions skip leading spaces and expand a tilde, which an absolute path has not.
    check(!contents_.empty()
              ? fits_open_memfile(&handle_, "memory", READONLY, &memory_, &memoryBytes_, 0, nullptr, &status)
          : access_ == Access::Read ? fits_open_diskfile(&handle_, path_.c_str(), READONLY, &status)
                                    : fits_create_diskfile(&handle_, path_.c_str(), &status));
}

std::string FitsFile::bytesAt(std::uint64_t offset, std::size_t count) const {
    offset = std::min(offset, size_);
    std::string bytes(std::min<std::uint64_t>(count, size_ - offset), '\0');
    if (contents_.empty()) {
        std::ifstream(path_, std::ios::binary)
            .seekg(static_cast<std::streamoff>(offset))
            .read(bytes.data(), std::ssize(bytes));
    } else {
        contents_.copy(bytes.data(), bytes.size(), offset);
    }
    return bytes;
}

FitsFile::~FitsFile() {
    if (int status = 0; handle_ != nullptr) {
        const auto lock = lockDecoders();
        fits_close_file(handle_, &status);
    }
}

void FitsFile::close() {
    const auto lock = lockDecoders();
    int status = 0;
    check(fits_close_file(std::exchange(handle_, nullptr), &status));
}

void FitsFile::check(int status) const {
    if (std::array<char, FLEN_STATUS> words{}; status > 0) {
        fits_get_errstatus(status, words.data());
        fits_clear_errmsg();
        access_ == Access::Read ? throwDamaged(words.data()) : throw Error(words.data());
    }
}

std::string FitsFile::text(const char* key) const {
    std::array<char, FLEN_VALUE> value{};
    const auto lock = lockDecoders();
    int status = 0;
    fits_read_key_str(handle_, key, value.data(), nullptr, &status);
    return value.data();
}

std::optional<double> FitsFile::number(const char* key) const {
    double value = 0;
    const auto lock = lockDecoders();
    int status = 0;
    return fits_read_key_dbl(handle_, key, &value, nullptr, &status) == 0 ? std::optional(value) : std::nullopt;
}

} // namespace patchlab
