#include "core/io/formats/fits.h"
#include "core/io/formats/formats.h"
#include "core/io/raster.h"
#include "core/io/sample_types.h"

#include <map>
#include <regex>

namespace patchlab {

FitsFile::FitsFile(const std::filesystem::path& path, Access access) : access_(access) {
    // Even these functions skip leading spaces and expand a tilde.
    const std::string name = std::filesystem::absolute(path);
    int status = 0;
    check(access == Access::Read ? fits_open_diskfile(&handle_, name.c_str(), READONLY, &status)
                                 : fits_create_diskfile(&handle_, name.c_str(), &status));
}

FitsFile::~FitsFile() {
    if (int status = 0; handle_ != nullptr) {
        fits_close_file(handle_, &status);
    }
}

void FitsFile::close() {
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
    int status = 0;
    fits_read_key_str(handle_, key, value.data(), nullptr, &status);
    return value.data();
}

std::optional<double> FitsFile::number(const char* key) const {
    double value = 0;
    int status = 0;
    return fits_read_key_dbl(handle_, key, &value, nullptr, &status) == 0 ? std::optional(value) : std::nullopt;
}

namespace {

/// By the names that pipelines give to errors, weights and flags, and by ESO's class.
bool isAuxiliary(const FitsFile& file) {
    static const std::regex names("(.*[_. -])?(ERR|ERRS|ERRORS?|UNCERT|UNCERTAINTY|SIGMA|RMS|NOISE|STAT|I?VAR|INVVAR|"
                                  "VARIANCE|DQ|QUAL|QUALITY|FLAGS?|MASK|BPM|WHT|WEIGHTS?|CTX|CON|CONTEXT|SAMP|TIME|EXP|"
                                  "EXPOSURE|AREA|WAVE|WAVELENGTH|WCSDVARR|D2IMARR)[0-9]*([_. -].*)?",
                                  std::regex::icase);
    return std::regex_match(file.text("EXTNAME"), names) || std::regex_match(file.text("HDUCLAS2"), names);
}

/// By the names of the standard's time scales and spectral coordinates. A spectrum's steps are alike as slices are.
AxisKind fitsAxisKind(const std::string& type) {
    static const std::array<std::regex, 3> names{std::regex("(TIME|UTC|UT1|TAI|TT|TDB|GPS|MJD|JD)([- ].*)?"),
                                                 std::regex("(FREQ|ENER|WAV|AWAV|VELO|VOPT|VRAD|ZOPT|FELO|DEPTH).*"),
                                                 std::regex("STOKES|CHANNEL")};
    return static_cast<AxisKind>(
        std::ranges::find_if(names, [&](const std::regex& name) { return std::regex_match(type, name); }) -
        names.begin());
}

std::vector<std::string> descriptiveCards(FitsFile& file, bool compressed) {
    constexpr std::array remade{"BZERO   ", "BSCALE  ", "BLANK   ", "ZHECKSUM", "ZDATASUM"};
    int count = 0;
    file.call(fits_get_hdrspace, &count, nullptr);
    std::vector<std::string> cards;
    for (int number = 1; number <= count; ++number) {
        std::array<char, FLEN_CARD> card{};
        file.call(fits_read_record, number, card.data());
        const int kind = fits_get_keyclass(card.data());
        if (kind != TYP_STRUC_KEY && kind != TYP_CKSUM_KEY && (kind != TYP_CMPRS_KEY || !compressed) &&
            std::ranges::count(remade, std::string_view(card.data(), 8)) == 0) {
            cards.emplace_back(card.data());
        }
    }
    return cards;
}

/// Empty for a table, a spectrum or a header alone.
std::optional<FitsUnit> currentUnit(FitsFile& file, int kind) {
    constexpr int maxAxes = 9; // The most that CFITSIO reads pixels from.
    FitsUnit unit{.axes = std::vector<LONGLONG>(maxAxes)};
    int count = 0;
    if (kind == IMAGE_HDU) {
        file.call(fits_get_img_paramll, maxAxes, &unit.bitpix, &count, unit.axes.data());
    }
    unit.axes.resize(std::clamp(count, 0, maxAxes));
    if (count < 2 || count > maxAxes || std::ranges::min(unit.axes) < 1) {
        return std::nullopt;
    }
    // Three planes are colours unless their axis is something else.
    const std::string third = file.text("CTYPE3");
    unit.channels = count > 2 && unit.axes[2] == 3 && (third.empty() || third == "RGB") ? 3 : 1;
    requireWithinLimits(unit.axes[0], unit.axes[1], unit.channels);
    const double planes = std::accumulate(unit.axes.begin() + 2, unit.axes.end(), 1.0, std::multiplies());
    unit.pageCount = static_cast<int>(std::min(planes / unit.channels, maxImagePages + 1.0));
    for (int axis = unit.channels == 3 ? 3 : 2; axis < count; ++axis) {
        unit.pageAxes.push_back({fitsAxisKind(file.text(fmt::format("CTYPE{}", axis + 1).c_str())),
                                 static_cast<int>(std::min<LONGLONG>(unit.axes[axis], maxImagePages + 1))});
    }
    unit.zero = file.number("BZERO").value_or(0);
    unit.scale = file.number("BSCALE").value_or(1);
    unit.blank = unit.bitpix > 0 ? (file.number("BLANK") ? file.number("BLANK") : file.number("ZBLANK")) : std::nullopt;
    using enum SampleType;
    static const std::map<int, SampleType> types{{BYTE_IMG, UInt8},    {SBYTE_IMG, Int8}, {SHORT_IMG, Int16},
                                                 {USHORT_IMG, UInt16}, {LONG_IMG, Int32}, {ULONG_IMG, UInt32},
                                                 {FLOAT_IMG, Float}};
    int type = 0;
    file.call(fits_get_img_equivtype, &type);
    unit.sampleType = types.contains(type) ? types.at(type) : Double;
    unit.bottomUp = file.text("ROWORDER") != "TOP-DOWN";
    int status = 0;
    unit.compressed = fits_is_compressed_image(file.handle(), &status) != 0;
    // CFITSIO's decompressors trust their input. Plain data often has a stale sum, as editors do not renew it.
    if (int dataHolds = 0, headerHolds = 0; unit.compressed) {
        if (file.call(fits_verify_chksum, &dataHolds, &headerHolds); dataHolds < 0) {
            throwDamaged("a wrong checksum");
        }
    }
    unit.summed = !file.text("CHECKSUM").empty() || !file.text("DATASUM").empty();
    unit.cards = descriptiveCards(file, unit.compressed);
    fits_get_hdu_num(file.handle(), &unit.number);
    return unit;
}

class FitsReader final : public PageReader {
public:
    explicit FitsReader(const std::filesystem::path& path) : source_(std::make_shared<FitsSource>(path)) {}

    [[nodiscard]] int pageCount() const override { return source_->pageCount(); }

    /// Units of one shape, such as a camera's chips, are one more axis.
    std::vector<StackAxis> axes() override {
        const std::vector<FitsUnit>& units = source_->units;
        std::vector<StackAxis> axes = units.front().pageAxes;
        const bool alike = std::ranges::all_of(units, [&](const FitsUnit& unit) { return unit.pageAxes == axes; });
        axes.push_back({AxisKind::Other, static_cast<int>(units.size())});
        return alike ? axes : std::vector<StackAxis>();
    }

    bool hasRecord(std::string_view record) override {
        // Cards break the line anywhere, and are padded.
        std::string history;
        for (const std::string& card : source_->units.front().cards) {
            history += card.starts_with("HISTORY ") ? card.substr(8) : "";
        }
        std::string wanted(record);
        std::erase(history, ' ');
        std::erase(wanted, ' ');
        return history.ends_with(wanted);
    }

    Image read(int page, const Progress& progress) override {
        const std::scoped_lock lock(source_->mutex);
        const FitsUnit& unit = source_->unitOf(page);
        FitsFile& file = source_->file;
        file.call(fits_movabs_hdu, unit.number, nullptr);
        Raster raster(unit.axes[0], unit.axes[1], unit.channels, SampleType::Double);
        std::vector<double> row(raster.width);
        // Looking for blanks among plain floats, CFITSIO would take infinities for them.
        double blank = unit.bitpix > 0 || unit.compressed ? NAN : 0;
        LONGLONG next = 1 + LONGLONG{page - unit.firstPage} * unit.channels * raster.width * raster.height;
        for (int channel = 0; channel < unit.channels; ++channel) {
            for (int y = 0; y < raster.height; ++y, next += raster.width) {
                progress.throwIfStopped();
                int anyBlank = 0;
                file.call(fits_read_img, TDOUBLE, next, raster.width, &blank, row.data(), &anyBlank);
                auto* target = reinterpret_cast<double*>(raster.row(unit.bottomUp ? raster.height - 1 - y : y));
                for (std::size_t x = 0; x < row.size(); ++x) {
                    target[x * unit.channels + channel] = row[x];
                }
                progress.report((channel + 1.0 * y / raster.height) / unit.channels);
            }
        }
        raster.info.sampleType = unit.sampleType;
        if (const double peak = file.number(fitsPeakKey).value_or(0); peak > 0 && file.text("CREATOR") == "PatchLab") {
            raster.info.peak = peak;
        } else if (!isFloatingPoint(unit.sampleType)) {
            raster.info.peak = highestOf(unit.sampleType);
        }
        static const std::regex colourCell("[RGBCMY]{4}", std::regex::icase);
        raster.info.mosaic = std::regex_match(file.text("BAYERPAT"), colourCell) || std::regex_match(file.text("COLORTYP"), colourCell);
        raster.metadata.fits = source_;
        raster.metadata.fitsPage = page;
        return raster.toImage(progress);
    }

private:
    std::shared_ptr<FitsSource> source_;
};

} // namespace

FitsSource::FitsSource(const std::filesystem::path& path) : file(path, FitsFile::Access::Read) {
    std::vector<FitsUnit> auxiliaries;
    file.call(fits_get_num_hdus, &unitCount);
    for (int number = 1; number <= unitCount; ++number) {
        int kind = 0;
        LONGLONG end = 0;
        file.call(fits_movabs_hdu, number, &kind);
        file.call(fits_get_hduaddrll, nullptr, nullptr, &end);
        constexpr int blockBytes = 2880;
        if (std::cmp_greater_equal(end - blockBytes, stampOf(path).size)) {
            throw Error("the file is truncated");
        }
        if (std::optional<FitsUnit> unit = currentUnit(file, kind)) {
            std::vector<FitsUnit>& list = isAuxiliary(file) ? auxiliaries : units;
            unit->firstPage = list.empty() ? 0 : list.back().firstPage + list.back().pageCount;
            if (unit->firstPage + unit->pageCount > maxImagePages) {
                throw Error(fmt::format("it has more pages than the limit of {}", maxImagePages));
            }
            list.push_back(std::move(*unit));
        }
    }
    if (units.empty()) {
        throw Error(auxiliaries.empty() ? "it holds no picture, only tables or spectra"
                                        : "it holds only planes of errors, weights or flags, which are never denoised");
    }
}

const FitsUnit& FitsSource::unitOf(int page) const {
    return *std::prev(std::ranges::upper_bound(units, page, {}, &FitsUnit::firstPage));
}

std::unique_ptr<PageReader> openFits(const std::filesystem::path& path) {
    return std::make_unique<FitsReader>(path);
}

} // namespace patchlab
