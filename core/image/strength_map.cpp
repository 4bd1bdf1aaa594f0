#include "core/image/mask_editing.h"
#include "core/image/overlays.h"
#include "core/image/planes.h"
#include "core/support/error.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

cv::Mat1f sharesIn(const Image& picture) {
    const cv::Mat1f values = asMat(brightnessPlanes(picture, picture.bounds()).front()) + picture.info().offset;
    double darkest = 0;
    double brightest = 0;
    cv::minMaxLoc(values, &darkest, &brightest);
    constexpr double rounding = 1.001;
    // A picture of zeros and ones means them, whatever its type.
    const double white = brightest <= rounding ? 1 : picture.info().peak.value_or(1);
    if (darkest < 0 || brightest > rounding * white) {
        throw Error(fmt::format("the strength map has values from {:g} to {:g}, and they must be from 0 to {:g}",
                                darkest, brightest, white));
    }
    cv::Mat1f shares = values / white;
    if (picture.info().alpha) {
        const cv::Mat1f opacity = asMat(picture, picture.channels() - 1) / picture.info().peak.value_or(1);
        const double ground = shares.dot(opacity) > cv::sum(opacity)[0] / 2 ? 0 : 1;
        shares = ground + opacity.mul(shares - ground);
    }
    return shares;
}

cv::Mat1b levelsToEdit(const StrengthMap& map, const Image& image, std::uint8_t ground) {
    return map.empty() ? cv::Mat1b(image.height(), image.width(), ground) : asMat(map).clone();
}

StrengthMap toStrengthMap(const cv::Mat1b& levels) {
    return {levels.cols, levels.rows, {levels.data, levels.data + levels.total()}};
}

} // namespace

StrengthMap::StrengthMap(int width, int height, std::vector<std::uint8_t> levels)
    : width_(width), height_(height), levels_(std::make_shared<const std::vector<std::uint8_t>>(std::move(levels))) {
    if (width < 1 || height < 1 || levels_->size() != std::size_t{1} * width * height) {
        throw InvalidOption(fmt::format("a {}×{} strength map cannot have {} levels", width, height, levels_->size()));
    }
}

bool StrengthMap::operator==(const StrengthMap& other) const {
    return levels_ == other.levels_ ||
           (levels_ && other.levels_ && width_ == other.width_ && *levels_ == *other.levels_);
}

cv::Mat1b asMat(const StrengthMap& map) {
    return {map.height(), map.width(), const_cast<std::uint8_t*>(map.levels().data())};
}

StrengthMap strengthMapFrom(const Image& picture, const Image& image) {
    cv::Mat1b levels;
    sharesIn(picture).convertTo(levels, CV_8U, 255);
    return {image.width(), image.height(), storedLike(levels, picture, image, "strength map")};
}

Image pictureOf(const StrengthMap& map, const Image& image) {
    const cv::Mat1b levels = levelsToEdit(map, image, 255);
    return pictureOfBytes({levels.data, levels.total()}, image);
}

StrengthMap inverted(const StrengthMap& map, const Image& image) {
    return toStrengthMap(255 - levelsToEdit(map, image, 255));
}

StrengthMap painted(const StrengthMap& map, const Image& image, Stroke stroke, int diameter, double share) {
    constexpr float softness = 0.4F; // Of the radius. A hard rim would show as an edge in the grain.
    cv::Mat1b levels = levelsToEdit(map, image, share < 1 ? 255 : 0);
    std::vector<cv::Point> path;
    for (const auto& [x, y] : stroke) {
        path.emplace_back(x, y);
    }
    const cv::Point reach(diameter / 2 + 1, diameter / 2 + 1);
    const cv::Rect around(cv::boundingRect(path).tl() - reach, cv::boundingRect(path).br() + reach);
    const cv::Rect inside = around & asRect(image.bounds());
    if (path.empty() || inside.empty()) {
        return map;
    }
    const cv::Rect near = around & cv::Rect(inside.tl() - reach, inside.br() + reach);
    cv::Mat1b offPath(near.size(), 1);
    for (std::size_t i = 0; i < path.size(); ++i) {
        cv::line(offPath, path[i > 0 ? i - 1 : 0] - near.tl(), path[i] - near.tl(), 0);
    }
    cv::Mat1f distance;
    cv::distanceTransform(offPath, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    const double radius = diameter / 2.0;
    const cv::Mat1f cover = cv::min(cv::max((radius - distance(inside - near.tl())) / (softness * radius), 0), 1);
    const cv::Mat1f before = levels(inside);
    cv::Mat1f(before + cover.mul(255 * share - before)).convertTo(levels(inside), CV_8U);
    return toStrengthMap(levels);
}

} // namespace patchlab
