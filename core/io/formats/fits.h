#pragma once

#include "core/image/image.h"
#include "core/image/stack_axes.h"
#include "core/io/formats/isolation.h"

#include <filesystem>
#include <mutex>
#include <string>

#include <fitsio.h>

namespace patchlab {

/// An open CFITSIO file. Names are never read as commands or addresses.
class FitsFile {
public:
    enum class Access { Read, Create };

    FitsFile(const std::filesystem::path& path, Access access);
    FitsFile(const FitsFile&) = delete;
    ~FitsFile();

    /// Calls a function of CFITSIO between its first argument, the file, and its last, the status.
    /// @throws Error with the library's words for a failure.
    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) {
        const auto lock = lockDecoders();
        int status = 0;
        function(handle_, arguments..., &status);
        check(status);
    }
    void close();
    /// Again, in a copy of the process, which must not move the original's place in the file.
    void open();

    /// Of a file that is read, once it is unpacked.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Fewer at the end.
    [[nodiscard]] std::string bytesAt(std::uint64_t offset, std::size_t count) const;

    [[nodiscard]] fitsfile* handle() const { return handle_; }
    /// Of the current unit's header; empty if it has no such card.
    [[nodiscard]] std::string text(const char* key) const;
    [[nodiscard]] std::optional<double> number(const char* key) const;

private:
    void check(int status) const;

    fitsfile* handle_ = nullptr;
    std::filesystem::path path_;
    Access access_;
    std::uint64_t size_ = 0;
    std::string contents_; ///< If it is read from memory. CFITSIO keeps the addresses of the next two.
    void* memory_ = nullptr;
    std::size_t memoryBytes_ = 0;
};

/// A header and data unit that holds pictures. A value is `zero` + `scale` × the stored number.
struct FitsUnit {
    int number = 1;
    int firstPage = 0;
    int pageCount = 1;
    int channels = 1;
    int bitpix = 0;
    std::vector<LONGLONG> axes;
    std::vector<StackAxis> pageAxes;
    SampleType sampleType = SampleType::Float;
    double zero = 0;
    double scale = 1;
    std::optional<double> blank;
    bool bottomUp = true;
    bool compressed = false;
    bool packedPrimary = false; ///< Unpacking makes it the first unit again.
    bool wrongSum = false;
    bool summed = false;            ///< It has checksums.
    std::vector<std::string> cards; ///< Those that do not say how the data is stored.

    /// The first and the last pixel of some stored rows of a plane, counted from 1 on each axis.
    [[nodiscard]] std::array<std::vector<long>, 2> cornersOf(int page, int channel, int top, int rows) const;
};

/// A FITS file that pages were read from. They keep it open, so that saving them can copy the rest of it.
class FitsSource {
public:
    enum class Depth { Headers, Units };

    explicit FitsSource(const std::filesystem::path& path, Depth depth = Depth::Units);

    [[nodiscard]] int pageCount() const { return units.back().firstPage + units.back().pageCount; }
    [[nodiscard]] const FitsUnit& unitOf(int page) const;

    std::mutex mutex; ///< For `file`, which has one current unit.
    FitsFile file;
    int unitCount = 0; ///< Tables, spectra and planes of errors included.
    std::vector<FitsUnit> units;
};

/// The card that records the value of white, which FITS has none for.
inline constexpr const char* fitsPeakKey = "WHITE";

} // namespace patchlab
