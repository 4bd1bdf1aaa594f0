#include "core/io/formats/fits.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/coordinates.h"
#include "core/io/metadata/file_metadata.h"
#include "core/io/sample_types.h"

#include <cmath>
#include <cstring>
#include <map>
#include <utility>

namespace patchlab {
namespace {

/// FITS has unsigned bytes and signed words, and shifts them by a zero to make the others.
void chooseStorage(FitsUnit& unit, SampleType type) {
    const int bits = bitsOf(type);
    unit.sampleType = type;
    unit.bitpix = isFloatingPoint(type) ? -std::max(32, bits) : bits;
    unit.zero = isFloatingPoint(type) ? 0 : lowestOf(type) + (bits == 8 ? 0 : std::exp2(bits - 1));
    unit.scale = 1;
    unit.blank.reset();
}

/// The number to store. Integers are rounded and clipped, and none but NaN becomes the blank.
double storedNumber(double value, const FitsUnit& unit) {
    value = (value - unit.zero) / unit.scale;
    if (unit.bitpix < 0) {
        return value;
    }
    const double lowest = unit.bitpix == 8 ? 0 : -std::exp2(unit.bitpix - 1);
    const double highest = std::floor(std::nextafter(lowest + std::exp2(unit.bitpix), 0));
    const double whole =
        std::isnan(value) ? unit.blank.value_or(lowest) : std::clamp(std::round(value), lowest, highest);
    return std::isnan(value) || whole != unit.blank ? whole : whole + (whole < highest ? 1 : -1);
}

class FitsWriter final : public PageWriter {
public:
    explicit FitsWriter(Destination& destination)
        : to_(destination), file_(vacated(destination), FitsFile::Access::Create) {}

    void write(const Image& image, const Progress& progress) override {
        const FileMetadata& metadata = metadataOf(image);
        if (page_ == 0 && metadata.fits && metadata.fits->pageCount() == to_.pageCount && fitsItsUnit(image)) {
            whole_ = metadata.fits;
        }
        if (page_ == unit_.firstPage + unit_.pageCount) {
            endUnit();
            beginUnit(image);
        }
        Encoding encoding = exactEncoding(image, to_.format, to_.warnings);
        if (encoding.width != unit_.axes[0] || encoding.height != unit_.axes[1] ||
            image.pictureChannels() != unit_.channels) {
            throw Error("the pages of a FITS cube must have one size");
        }
        encoding.type = SampleType::Double;
        encoding.alpha = false;
        encoding.noData = image.info().noData ? std::optional<double>(NAN) : std::nullopt;
        std::vector<double> numbers(encoding.width);
        for (int channel = 0; channel < unit_.channels; ++channel) {
            encoding.sources = {channel};
            int y = 0;
            encodeRows(image, encoding, unit_.bottomUp, progress.step(channel, unit_.channels), [&](std::string& row) {
                std::memcpy(numbers.data(), row.data(), row.size());
                std::ranges::transform(numbers, numbers.begin(),
                                       [&](double value) { return storedNumber(value, unit_); });
                put(numbers, unit_.cornersOf(page_, channel, y++, 1));
            });
        }
        ++page_;
    }

    void finish() override {
        endUnit();
        copyUnitsBefore(whole_ ? whole_->unitCount + 1 : 0);
        file_.close();
        to_.file.reopen();
    }

private:
    using Corners = std::array<std::vector<long>, 2>;

    /// CFITSIO writes only a file that it creates itself.
    static std::filesystem::path vacated(const Destination& destination) {
        std::filesystem::remove(destination.file.temporaryPath());
        return destination.file.temporaryPath();
    }

    static bool fitsItsUnit(const Image& image) {
        const FitsUnit& unit = metadataOf(image).fits->unitOf(metadataOf(image).fitsPage);
        return unit.axes[0] == image.width() && unit.axes[1] == image.height() && unit.channels == image.channels();
    }

    template <typename T, int Code>
    void putAs(std::span<const double> numbers, Corners corners) {
        std::vector<T> stored(numbers.begin(), numbers.end());
        file_.call(fits_write_subset, Code, corners[0].data(), corners[1].data(), stored.data());
    }

    /// The compressor takes numbers only in the type that they are stored in.
    void put(std::span<const double> numbers, const Corners& corners) {
        static const std::map<int, void (FitsWriter::*)(std::span<const double>, Corners)> writers{
            {BYTE_IMG, &FitsWriter::putAs<std::uint8_t, TBYTE>},
            {SHORT_IMG, &FitsWriter::putAs<short, TSHORT>},
            {LONG_IMG, &FitsWriter::putAs<int, TINT>},
            {LONGLONG_IMG, &FitsWriter::putAs<LONGLONG, TLONGLONG>},
            {FLOAT_IMG, &FitsWriter::putAs<float, TFLOAT>},
            {DOUBLE_IMG, &FitsWriter::putAs<double, TDOUBLE>}};
        (this->*writers.at(unit_.bitpix))(numbers, corners);
    }

    void copyUnitsBefore(int number) {
        for (; unitsWritten_ + 1 < number; ++unitsWritten_) {
            const std::scoped_lock lock(whole_->mutex);
            file_.call(fits_set_compression_type, 0);
            whole_->file.call(fits_movabs_hdu, unitsWritten_ + 1, nullptr);
            file_.call([&](fitsfile* target, int* status) { fits_copy_hdu(whole_->file.handle(), target, 0, status); });
            if (!file_.text("CHECKSUM").empty()) {
                writeChecksums();
            }
        }
    }

    /// A cube of all pages, with the cards of the unit that the first came from.
    FitsUnit newUnit(const Image& image) {
        const FileMetadata& metadata = metadataOf(image);
        FitsUnit unit = metadata.fits ? metadata.fits->unitOf(metadata.fitsPage) : FitsUnit();
        const bool turned = image.info().orientation >= 5;
        unit.axes = {turned ? image.height() : image.width(), turned ? image.width() : image.height()};
        unit.channels = image.pictureChannels();
        unit.firstPage = 0;
        unit.pageCount = to_.pageCount;
        unit.compressed = unit.packedPrimary = false;
        if (metadata.fits) {
            const auto rows = static_cast<int>(metadata.fits->unitOf(metadata.fitsPage).axes[1]);
            cropFitsCards(unit.cards, image.info().cropX,
                          unit.bottomUp ? rows - image.info().cropY - image.height() : image.info().cropY);
            if (metadata.fits->unitCount > 1 || metadata.fits->pageCount() > 1) {
                to_.warnings.emplace_back(
                    "Only a part of the FITS file was saved, without its other planes and units.");
            }
        } else if (chooseStorage(unit, image.info().sampleType); unit.channels > 1 || unit.pageCount > 1) {
            unit.cards = {
                fmt::format("CTYPE3  = '{}'", image.info().rgb ? "RGB" : (unit.channels > 1 ? "CHANNEL" : "PAGE"))};
        }
        std::ranges::copy_if(std::array{unit.channels, unit.pageCount}, std::back_inserter(unit.axes),
                             [](int count) { return count > 1; });
        if (image.info().alpha) {
            to_.warnings.emplace_back("FITS cannot hold alpha, so the transparency was dropped.");
        }
        return unit;
    }

    void beginUnit(const Image& image) {
        const ImageInfo& info = image.info();
        unit_ = whole_ ? whole_->unitOf(page_) : newUnit(image);
        copyUnitsBefore(whole_ ? unit_.number : 0);
        if (unit_.sampleType != info.sampleType) {
            chooseStorage(unit_, info.sampleType);
        }
        if (unit_.bitpix > 0 && !unit_.blank &&
            (info.noData || std::ranges::any_of(image.samples(), [](float value) { return std::isnan(value); }))) {
            unit_.blank = storedNumber(NAN, unit_);
        }
        // Floats are compressed without loss, as quantising them again would add noise.
        file_.call(fits_set_compression_type, unit_.compressed ? (unit_.bitpix > 0 ? RICE_1 : GZIP_2) : 0);
        file_.call(fits_set_quantize_level, 0.0F);
        file_.call(fits_create_imgll, unit_.bitpix, static_cast<int>(unit_.axes.size()), unit_.axes.data());
        if (unit_.packedPrimary) {
            markAsPrimary();
        }
        writeCards(info);
        file_.call(fits_set_hdustruc);
        file_.call(fits_set_bscale, 1.0, 0.0); // The numbers come ready to store.
        ++unitsWritten_;
    }

    /// funpack goes by these cards, and keeps their order.
    void markAsPrimary() {
        for (const char* key : {"ZSIMPLE", "ZTENSION", "ZPCOUNT", "ZGCOUNT"}) {
            if (!file_.text(key).empty()) {
                file_.call(fits_delete_key, key);
            }
        }
        std::ignore = file_.text("ZIMAGE"); // The next card goes after the one read last.
        file_.call(fits_insert_key_log, "ZSIMPLE", TRUE, "file does conform to FITS standard");
    }

    void writeCards(const ImageInfo& info) {
        for (const auto& [key, value, usual] : {std::tuple("BSCALE", unit_.scale, 1.0), {"BZERO", unit_.zero, 0.0}}) {
            if (value != usual) {
                file_.call(fits_write_record, fmt::format("{:8}= {:>20.17G}", key, value).c_str());
            }
        }
        if (unit_.blank) {
            file_.call(fits_write_key_lng, "BLANK", std::llround(*unit_.blank), nullptr);
        }
        for (const std::string& card : unit_.cards) {
            if (card.starts_with("EXTNAME ") && unit_.compressed) {
                file_.call(fits_update_card, "EXTNAME", card.c_str());
            } else {
                file_.call(fits_write_record, card.c_str());
            }
        }
        const bool ours = file_.text("CREATOR").empty() || file_.text("CREATOR") == "PatchLab";
        if (ours && info.peak &&
            (*info.peak < static_cast<float>(highestOf(info.sampleType)) || file_.number(fitsPeakKey))) {
            file_.call(fits_update_key_str, "CREATOR", "PatchLab", nullptr);
            file_.call(fits_update_key_dbl, fitsPeakKey, *info.peak, -9, "the value of white");
        }
        if (!to_.record.empty()) {
            file_.call(fits_write_history, to_.record.c_str());
        }
    }

    void endUnit() {
        if (unit_.summed) {
            writeChecksums();
        }
    }

    /// CFITSIO's own function adds the time, so that no two saves would be alike.
    void writeChecksums() {
        unsigned long dataSum = 0;
        unsigned long wholeSum = 0;
        std::array<char, FLEN_VALUE> code{};
        file_.call(fits_update_key_str, "CHECKSUM", "0000000000000000", "HDU checksum");
        for (int round = 0; round < 2; ++round) {
            file_.call(fits_update_key_str, "DATASUM", std::to_string(dataSum).c_str(), "data unit checksum");
            file_.call(fits_flush_file);
            file_.call(fits_get_chksum, &dataSum, &wholeSum);
        }
        fits_encode_chksum(wholeSum, TRUE, code.data());
        file_.call(fits_update_key_str, "CHECKSUM", code.data(), "HDU checksum");
    }

    Destination& to_;
    FitsFile file_;
    std::shared_ptr<FitsSource> whole_; ///< The file whose every page is written, if that is so.
    FitsUnit unit_{.pageCount = 0};
    int page_ = 0;
    int unitsWritten_ = 0;
};

} // namespace

std::unique_ptr<PageWriter> createFits(Destination& destination) {
    return std::make_unique<FitsWriter>(destination);
}

} // namespace patchlab
