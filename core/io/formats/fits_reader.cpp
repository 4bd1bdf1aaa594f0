#include "core/io/formats/fits.h"
#include "core/io/formats/formats.h"
#include "core/io/raster.h"
#include "core/io/sample_types.h"

#include <map>
#include <regex>

namespace patchlab {

namespace {

/// By the names that pipelines give to errors, weights and flags, and by ESO's class.
bool isAuxiliary(const FitsFile& file) {
    // Whole words, the endings of compounds such as PIXELDQ, and words that number exposures if digits follow.
    static const std::regex names(
        "((.*[_. -])?(UNC|UNCERT|UNCERTAINTY|SIGMA|STD|STDE?V|STDDEV|RMS|NOISE|STAT|I?VAR|INVVAR|QUAL|"
        "QUALITY|BPM|BADPIX|CTX|CON|CONTEXT|SAMP|TIME|AREA|WAVE|WAVELENGTH|WCSDVARR|D2IMARR|SEG|SEGM|"
        "SEGMENTATION|COVERAGE|NPIX|(W|WT|SEG|EXP|RMS|ERR|VAR|HIT|COV|WHT|WEIGHT|SIGMA|NOISE)MAP)[0-9]*|"
        ".*(DQ|MASK|FLAGS?|ERRS?|ERRORS?|VARIANCE|WHT|WEIGHTS?)[0-9]*|(.*[_. -])?(EXP|EXPOSURE))([_. -].*)?",
        std::regex::icase);
    static const std::regex numberedExposure("(EXP|EXPOSURE)[_. -]?[0-9]+", std::regex::icase);
    return std::ranges::any_of(std::array{"EXTNAME", "EXTTYPE", "HDUCLAS2"}, [&](const char* key) {
        return std::regex_match(file.text(key), names) && !std::regex_match(file.text(key), numberedExposure);
    });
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
    unit.packedPrimary = unit.compressed && !file.text("ZSIMPLE").empty();
    // Plain data often has a stale sum, as editors do not renew it.
    if (int dataHolds = 0, headerHolds = 0; !file.text("DATASUM").empty()) {
        file.call(fits_verify_chksum, &dataHolds, &headerHolds);
        unit.wrongSum = dataHolds < 0;
    }
    if (unit.wrongSum && unit.compressed) {
        throwDamaged("a wrong checksum");
    }
    unit.summed = !file.text("CHECKSUM").empty() || !file.text("DATASUM").empty();
    unit.cards = descriptiveCards(file, unit.compressed);
    fits_get_hdu_num(file.handle(), &unit.number);
    return unit;
}

/// Reads so many rows at a time. A compressed tile is unpacked anew for each call that touches it.
void readPlanes(FitsFile& file, const FitsUnit& unit, int page, int rows, Raster& raster, const Progress& progress) {
    std::vector<double> values(std::size_t{1} * std::min(rows, raster.height) * raster.width);
    // Looking for blanks among plain floats, CFITSIO would take infinities for them.
    double blank = unit.bitpix > 0 || unit.compressed ? NAN : 0;
    for (int channel = 0; channel < unit.channels; ++channel) {
        for (int top = 0; top < raster.height; top += rows) {
            progress.throwIfStopped();
            const int count = std::min(rows, raster.height - top);
            auto [first, last] = unit.cornersOf(page, channel, top, count);
            std::vector<long> steps(first.size(), 1);
            int anyBlank = 0;
            file.call(fits_read_subset, TDOUBLE, first.data(), last.data(), steps.data(), &blank, values.data(),
                      &anyBlank);
            for (int y = top; y < top + count; ++y) {
                auto* target = reinterpret_cast<double*>(raster.row(unit.bottomUp ? raster.height - 1 - y : y));
                for (std::size_t x = 0; std::cmp_less(x, raster.width); ++x) {
                    target[x * unit.channels + channel] = values[std::size_t{1} * (y - top) * raster.width + x];
                }
            }
            progress.report((channel + 1.0 * top / raster.height) / unit.channels);
        }
    }
}

/// Without its padding.
double dataBytesOf(const FitsFile& file) {
    const double axes = file.number("NAXIS").value_or(0);
    double count = axes > 0 ? 1 : 0;
    for (int axis = 1; axis <= axes; ++axis) {
        count *= file.number(fmt::format("NAXIS{}", axis).c_str()).value_or(0);
    }
    return std::abs(file.number("BITPIX").value_or(8)) / 8 * (count + file.number("PCOUNT").value_or(0));
}

class FitsReader final : public PageReader {
public:
    explicit FitsReader(const std::filesystem::path& path) {
        // CFITSIO divides by numbers from the header of a compressed unit.
        decodeApart({}, {}, [&] { std::ignore = FitsSource(path, FitsSource::Depth::Headers); });
        source_ = std::make_shared<FitsSource>(path);
    }

    [[nodiscard]] int pageCount() const override { return source_->pageCount(); }

    /// Units of one shape, such as a camera's chips, are one more axis.
    std::optional<StackAxes> axes() override {
        const std::vector<FitsUnit>& units = source_->units;
        std::vector<StackAxis> axes = units.front().pageAxes;
        const bool alike = std::ranges::all_of(units, [&](const FitsUnit& unit) { return unit.pageAxes == axes; });
        axes.push_back({AxisKind::Other, static_cast<int>(units.size())});
        if (alike) {
            return StackAxes(axes, pageCount());
        }
        return StackAxes();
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
        std::string start(recordStart);
        std::erase(start, ' ');
        return history.find(wanted, history.rfind(start)) != std::string::npos;
    }

    Image read(int page, const Progress& progress) override {
        const std::scoped_lock lock(source_->mutex);
        const FitsUnit& unit = source_->unitOf(page);
        FitsFile& file = source_->file;
        file.call(fits_movabs_hdu, unit.number, nullptr);
        Raster raster(unit.axes[0], unit.axes[1], unit.channels, SampleType::Double);
        if (unit.compressed) {
            decodeApart({raster.row(0), raster.row(raster.height)}, progress, [&] {
                file.open();
                file.call(fits_movabs_hdu, unit.number, nullptr);
                readPlanes(file, unit, page, raster.height, raster, {});
            });
        } else {
            readPlanes(file, unit, page, 1 + (1 << 16) / raster.width, raster, progress);
        }
        if (unit.wrongSum) {
            raster.metadata.lostOnReading.emplace_back(
                "The input's data does not match its checksum, so it was edited or is damaged.");
        }
        raster.info.sampleType = unit.sampleType;
        if (const double peak = file.number(fitsPeakKey).value_or(0); peak > 0 && file.text("CREATOR") == "PatchLab") {
            raster.info.peak = peak;
        } else if (!isFloatingPoint(unit.sampleType)) {
            raster.info.peak = highestOf(unit.sampleType);
        }
        static const std::regex colourCell("[RGBCMY]{4}", std::regex::icase);
        raster.info.mosaic =
            std::regex_match(file.text("BAYERPAT"), colourCell) || std::regex_match(file.text("COLORTYP"), colourCell);
        raster.metadata.fits = source_;
        raster.metadata.fitsPage = page;
        return raster.toImage(progress);
    }

private:
    std::shared_ptr<FitsSource> source_;
};

} // namespace

FitsSource::FitsSource(const std::filesystem::path& path, Depth depth) : file(path, FitsFile::Access::Read) {
    std::vector<FitsUnit> auxiliaries;
    file.call(fits_get_num_hdus, &unitCount);
    for (int number = 1; number <= unitCount; ++number) {
        int kind = 0;
        LONGLONG start = 0;
        LONGLONG end = 0;
        file.call(fits_movabs_hdu, number, &kind);
        file.call(fits_get_hduaddrll, nullptr, &start, &end);
        // CFITSIO passes over a last header that is cut short.
        const std::string next = number == unitCount ? file.bytesAt(end, 8) : "";
        if (static_cast<double>(start) + dataBytesOf(file) > static_cast<double>(file.size()) ||
            (!next.empty() && std::string_view("XTENSION").starts_with(next))) {
            throw Error("the file is truncated");
        }
        if (std::optional<FitsUnit> unit = depth == Depth::Units ? currentUnit(file, kind) : std::nullopt) {
            std::vector<FitsUnit>& list = isAuxiliary(file) ? auxiliaries : units;
            unit->firstPage = list.empty() ? 0 : list.back().firstPage + list.back().pageCount;
            if (unit->firstPage + unit->pageCount > maxImagePages) {
                throw Error(fmt::format("it has more pages than the limit of {}", maxImagePages));
            }
            list.push_back(std::move(*unit));
        }
    }
    if (units.empty() && depth == Depth::Units) {
        throw Error(auxiliaries.empty() ? "it holds no picture, only tables or spectra"
                                        : "it holds only planes of errors, weights or flags, which are never denoised");
    }
}

std::array<std::vector<long>, 2> FitsUnit::cornersOf(int page, int channel, int top, int rows) const {
    std::array<std::vector<long>, 2> corners{{{1, top + 1}, {static_cast<long>(axes[0]), top + rows}}};
    LONGLONG plane = LONGLONG{page - firstPage} * channels + channel;
    for (std::size_t axis = 2; axis < axes.size(); plane /= axes[axis++]) {
        for (std::vector<long>& corner : corners) {
            corner.push_back(static_cast<long>(plane % axes[axis] + 1));
        }
    }
    return corners;
}

const FitsUnit& FitsSource::unitOf(int page) const {
    return *std::prev(std::ranges::upper_bound(units, page, {}, &FitsUnit::firstPage));
}

std::unique_ptr<PageReader> openFits(const std::filesystem::path& path) {
    return std::make_unique<FitsReader>(path);
}

} // namespace patchlab
