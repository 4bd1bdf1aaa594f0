#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/overlays.h"
#include "core/image/planes.h"
#include "core/support/random.h"
#include "core/support/validation.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

cv::Mat1b markedIn(const Image& picture) {
    const Grid grid = brightnessPlanes(picture, picture.bounds()).front();
    const cv::Mat1f brightness = asMat(grid);
    const double brightest = cv::norm(brightness, cv::NORM_INF);
    // Beside black, the only other value is the mark, be it red, a label or 1.
    const bool twoValued = cv::countNonZero((brightness != 0) & (brightness != brightest)) == 0;
    const double white = twoValued ? brightest
                         : brightest <= 1
                             ? 1
                             : std::min<double>(picture.info().peak.value_or(brightest), std::max(brightest, 255.0));
    const cv::Mat1b marked = brightness > white / 2;
    // tifffile's booleans and ImageJ's masks store their marks as the high value of a file that shows it black.
    return picture.info().invertedFrom && cv::mean(marked)[0] > 128 ? cv::Mat1b(~marked) : marked;
}

cv::Mat1b flagsToEdit(const Mask& mask, const Image& image) {
    return mask.any() ? asMat(mask).clone() : cv::Mat1b(image.height(), image.width(), std::uint8_t{0});
}

} // namespace

Mask::Mask(int width, int height, std::vector<std::uint8_t> flags) : width_(width), height_(height) {
    if (width < 0 || height < 0 || flags.size() != std::size_t{1} * width * height) {
        throw InvalidOption(fmt::format("a {}×{} mask cannot have {} flags", width, height, flags.size()));
    }
    std::ranges::transform(flags, flags.begin(), [](std::uint8_t flag) { return flag != 0 ? 255 : 0; });
    missingCount_ = std::ranges::count(flags, 255);
    flags_ = std::make_shared<const std::vector<std::uint8_t>>(std::move(flags));
}

Mask Mask::ofPages(std::span<const Mask> pages) {
    Mask joined;
    std::vector<std::uint8_t> flags;
    for (const Mask& page : pages) {
        if (page.width_ != pages.front().width_ || page.height_ != pages.front().height_) {
            throw InvalidOption("the pages of a mask must have one size");
        }
        flags.insert(flags.end(), page.flags().begin(), page.flags().end());
        joined.width_ = page.width_;
        joined.height_ = page.height_;
        joined.missingCount_ += page.missingCount_;
    }
    joined.flags_ = std::make_shared<const std::vector<std::uint8_t>>(std::move(flags));
    return joined;
}

Mask Mask::forPage(int page, int pageCount) const {
    const std::size_t pixels = std::size_t{1} * width_ * height_;
    if (flags().size() == pixels) {
        return *this;
    }
    if (flags().size() != pixels * pageCount) {
        throw Error(fmt::format("the mask has {} pages, and the image {}; it needs one, or one for each",
                                flags().size() / pixels, pageCount));
    }
    const std::span own = flags().subspan(page * pixels, pixels);
    return {width_, height_, {own.begin(), own.end()}};
}

bool Mask::operator==(const Mask& other) const {
    return missingCount_ == other.missingCount_ &&
           (!any() || flags_ == other.flags_ || (width_ == other.width_ && *flags_ == *other.flags_));
}

cv::Mat1b asMat(const Mask& mask) {
    return {mask.height(), mask.width(), const_cast<std::uint8_t*>(mask.flags().data())};
}

Mask toMask(const cv::Mat1b& flags) {
    const cv::Mat1b whole = flags.isContinuous() ? flags : flags.clone();
    return {flags.cols, flags.rows, {whole.data, whole.data + whole.total()}};
}

void requireSuitable(const Mask& mask, const Image& image) {
    if (!mask.flags().empty() && (mask.width() != image.width() || mask.height() != image.height())) {
        throw Error(fmt::format("the mask's size is {}×{}, and the image's {}×{}", mask.width(), mask.height(),
                                image.width(), image.height()));
    }
    for (int channel = 0; channel < (mask.hasPages() ? image.pictureChannels() : 1); ++channel) {
        if (mask.forPage(channel, image.pictureChannels()).missingCount() == image.pixelCount()) {
            throw Error("the mask covers everything; white means missing, and some pixels must be known");
        }
    }
}

Mask maskFrom(const Image& picture, const Image& image) {
    const cv::Mat1b flags = markedIn(picture) & ~gapsOf(picture, picture.bounds());
    Mask mask(image.width(), image.height(), storedLike(flags, picture, image, "mask"));
    requireSuitable(mask, image);
    return mask;
}

Image pictureOf(const Mask& mask, const Image& image) {
    return pictureOfBytes(mask.flags(), image);
}

Image withGaps(Image image, const Mask& mask) {
    requireSuitable(mask, image);
    for (int channel = 0; channel < image.pictureChannels() && mask.any(); ++channel) {
        asMat(image, channel).setTo(NAN, asMat(mask.forPage(channel, image.pictureChannels())));
    }
    return image;
}

Mask erasedAtRandom(const Mask& mask, const Image& image, double share, std::uint64_t seed) {
    cv::Mat1b flags = flagsToEdit(mask, image);
    Random random(seed, Stream::Erasure);
    for (std::uint8_t& flag : std::span(flags.data, flags.total())) {
        flag = random.uniform() < share ? 255 : flag;
    }
    return toMask(flags);
}

Mask painted(const Mask& mask, const Image& image, Stroke stroke, int diameter) {
    cv::Mat1b flags = flagsToEdit(mask, image);
    for (std::size_t i = 0; i < stroke.size(); ++i) {
        const auto [x, y] = stroke[i > 0 ? i - 1 : 0];
        cv::line(flags, {x, y}, {stroke[i].first, stroke[i].second}, 255, std::max(1, diameter - 1));
    }
    return toMask(flags);
}

} // namespace patchlab
