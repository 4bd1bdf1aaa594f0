#include "core/noise/evidence/heard_part.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// A row or a column, as a row. NaN where it has gaps.
cv::Mat1f lineOf(const Image& image, const Region& area, bool rows, int at) {
    const Region place = rows ? Region{area.x, at, area.width, 1} : Region{at, area.y, 1, area.height};
    const int channel = std::min(1, image.pictureChannels() - 1);
    return asMat(image, channel)(asRect(place)).clone().setTo(NAN, gapsOf(image, channel, place)).reshape(1, 1);
}

/// How far this share of a line's stretches is from being plain, or from the line `beside` it. NaN if there is a gap.
float roughnessOf(const cv::Mat1f& line, const cv::Mat1f& beside, double share) {
    constexpr int stretch = 16;
    constexpr int apart = 2; // Beyond a fine grain.
    if (line.cols < 2 * stretch || !cv::checkRange(line + beside)) {
        return NAN;
    }
    const cv::Range first(0, line.cols - apart);
    cv::Mat1f steps = cv::abs(line.colRange(first + apart) - beside.colRange(first));
    cv::resize(steps, steps, {steps.cols / stretch, 1}, 0, 0, cv::INTER_AREA);
    return quantile({steps.begin(), steps.end()}, share);
}

/// Margins lie on opposite sides at one level, and all along their inner edge the picture is unlike them. A sky is not.
Region insideMargins(const Image& image, double spread) {
    constexpr float plainlyRougher = 1.7F;
    Region inside = image.bounds();
    struct Rim {
        bool rows;
        int within; ///< The picture's first line.
        int without;
        float calm;
    };
    std::vector<Rim> rims;
    for (const bool rows : {false, true}) {
        const int size = rows ? image.height() : image.width();
        const int step = divideRoundingUp(size, 200);
        const int skew = size / 50; // A scan is seldom straight.
        const auto placeOf = [&](int side, int depth) { return side == 0 ? depth : size - 1 - depth; };
        const auto lineAt = [&](int side, int depth) {
            return lineOf(image, image.bounds(), rows, placeOf(side, depth));
        };
        const auto roughness = [&](const cv::Mat1f& line) { return roughnessOf(line, line, 0.75); };
        constexpr double sameLevel = 0.05;
        if (!(std::abs(cv::mean(lineAt(0, 0) - lineAt(1, 0))[0]) < sameLevel * spread)) {
            continue;
        }
        const float calm = std::max(roughness(lineAt(0, 0)), roughness(lineAt(1, 0)));
        std::array<int, 2> depths{skew, skew};
        for (const int side : {0, 1}) {
            int& depth = depths.at(side);
            while (3 * depth < size && roughness(lineAt(side, depth - skew)) <= plainlyRougher * calm) {
                depth += step;
            }
        }
        if (3 * std::ranges::max(depths) < size && !std::isnan(calm)) {
            (rows ? inside.y : inside.x) = depths[0];
            (rows ? inside.height : inside.width) -= depths[0] + depths[1];
            for (const int side : {0, 1}) {
                rims.push_back({rows, placeOf(side, depths.at(side)),
                                placeOf(side, std::max(0, depths.at(side) - skew - step)), calm});
            }
        }
    }
    const auto isPlain = [&](const Rim& rim) {
        constexpr double calmerShare = 0.3;
        return roughnessOf(lineOf(image, inside, rim.rows, rim.within), lineOf(image, inside, rim.rows, rim.without),
                           calmerShare) > plainlyRougher * rim.calm;
    };
    return std::ranges::all_of(rims, isPlain) ? inside : image.bounds();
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
