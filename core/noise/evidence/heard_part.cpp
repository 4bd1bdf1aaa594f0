#include "core/noise/evidence/heard_part.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// How rough the calmer and the rougher stretches of a row or a column are, and its level. NaN if it has a gap.
struct Line {
    float calm = NAN;
    float rough = NAN;
    double level = NAN;
};

Line lineAt(const Image& image, const Region& place) {
    constexpr int stretch = 16;
    constexpr int apart = 2; // Beyond a fine grain.
    const int channel = std::min(1, image.pictureChannels() - 1);
    const cv::Mat1f values = asMat(image, channel)(asRect(place)).clone().reshape(1, 1);
    if (values.cols < 2 * stretch || cv::countNonZero(gapsOf(image, channel, place)) > 0) {
        return {};
    }
    cv::Mat1f steps = cv::abs(values.colRange(apart, values.cols) - values.colRange(0, values.cols - apart));
    cv::resize(steps, steps, {steps.cols / stretch, 1}, 0, 0, cv::INTER_AREA);
    const std::vector<float> found = quantiles({steps.begin(), steps.end()}, std::array{0.3, 0.75});
    return {found[0], found[1], cv::mean(values)[0]};
}

/// Margins lie on opposite sides at one level, and all along their inner edge the picture is rougher. A sky does not.
Region insideMargins(const Image& image, double spread) {
    constexpr float plainlyRougher = 1.7F;
    const auto lineOf = [&](const Region& area, bool rows, bool last, int depth) {
        const int at = last ? (rows ? area.height : area.width) - 1 - depth : depth;
        return lineAt(image,
                      rows ? Region{area.x, area.y + at, area.width, 1} : Region{area.x + at, area.y, 1, area.height});
    };
    Region inside = image.bounds();
    std::array<float, 2> calms{NAN, NAN};
    for (const bool rows : {false, true}) {
        const int size = rows ? image.height() : image.width();
        const int step = divideRoundingUp(size, 200);
        const std::array edges{lineOf(image.bounds(), rows, false, 0), lineOf(image.bounds(), rows, true, 0)};
        constexpr double sameLevel = 0.05;
        if (!(std::abs(edges[0].level - edges[1].level) < sameLevel * spread)) {
            continue;
        }
        const float calm = std::max(edges[0].rough, edges[1].rough);
        std::array<int, 2> depths{};
        for (const int side : {0, 1}) {
            int& depth = depths.at(side);
            while (3 * depth < size && lineOf(image.bounds(), rows, side == 1, depth).rough <= plainlyRougher * calm) {
                depth += step;
            }
            depth += size / 50; // A scan is seldom straight.
        }
        if (3 * std::ranges::max(depths) < size) {
            (rows ? inside.y : inside.x) = depths[0];
            (rows ? inside.height : inside.width) -= depths[0] + depths[1];
            calms.at(rows ? 1 : 0) = calm;
        }
    }
    for (const bool rows : {false, true}) {
        for (const bool last : {false, true}) {
            if (const float calm = calms.at(rows ? 1 : 0);
                !std::isnan(calm) && !(lineOf(inside, rows, last, 0).calm > plainlyRougher * calm)) {
                return image.bounds();
            }
        }
    }
    return inside;
}

} // namespace

std::optional<HeardPart> heardPartOf(const Image& image, const NoiseSubject& subject, bool keepMargins) {
    constexpr double harmless = 0.0001; // So few gaps leave nine in ten of the coarsest blocks, of 32×32, whole.
    const Image& channels = subject.channelsOf(image);
    std::vector<cv::Mat1b> scattered(channels.pictureChannels());
    std::vector<double> shares(scattered.size());
    for (int i = 0; i < std::ssize(scattered) && !subject.xTrans() && !image.info().alpha; ++i) {
        if (mayHaveGaps(channels, i, channels.bounds())) {
            const cv::Mat1b gaps = gapsOf(channels, i, channels.bounds());
            cv::Mat1b wide;
            cv::morphologyEx(gaps, wide, cv::MORPH_OPEN, cv::Mat::ones(3, 3, CV_8U));
            scattered[i] = gaps & ~wide;
            shares[i] = cv::mean(scattered[i], ~wide)[0] / 255;
        }
    }
    const Region inside =
        keepMargins ? channels.bounds()
                    : insideMargins(channels, std::ranges::max(subject.levels(), {}, &Levels::spread).spread());
    if (std::ranges::max(shares) < harmless && inside == channels.bounds()) {
        return std::nullopt;
    }
    Image heard = channels;
    cv::Mat1b margin(heard.height(), heard.width(), 255);
    margin(asRect(inside)) = 0;
    for (int i = 0; i < std::ssize(scattered); ++i) {
        if (shares[i] > 0) {
            asMat(finitePlane(channels, i, channels.bounds())).copyTo(asMat(heard, i), scattered[i]);
        }
        asMat(heard, i).setTo(NAN, margin);
    }
    return HeardPart{std::move(heard), std::move(shares)};
}

} // namespace patchlab
