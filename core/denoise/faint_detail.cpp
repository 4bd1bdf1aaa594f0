#include "core/denoise/faint_detail.h"

#include "core/denoise/probes.h"
#include "core/image/planes.h"
#include "core/noise/spectrum.h"
#include "core/support/parallel.h"

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Neighbouring shapes share nine tenths of their response or more. Those of one width follow each other.
const std::array<Probe, 12> detailProbes{{{0.8},
                                          {1.3},
                                          {1.3, {2, 0}},
                                          {1.3, {2, 1}},
                                          {1.3, {2, 2}},
                                          {1.3, {1, 2}},
                                          {1.3, {0, 2}},
                                          {1.3, {-1, 2}},
                                          {1.3, {-2, 2}},
                                          {1.3, {-2, 1}},
                                          {2.1},
                                          {3.4}}};

/// In deviations of a probe's reading.
struct Bars {
    float plain; ///< What the noisy plane must show. The more things are tried, the higher chance reaches.
    float lost;  ///< What the result must lack of it.
};
constexpr Bars spotBars{4.2F, 1.7F};
constexpr Bars streakBars{5, 2.5F};
constexpr Bars colourBars{6.4F, 2.3F}; ///< A camera's colour noise has heavier tails than its model.
/// Any filter loses a little on a textured ground, so the roughness there raises the second bar, by at most this.
constexpr float roughnessCap = 2;
/// A find this far below its bar is dropped, and one as far above it is given back whole.
constexpr float doubtfulMargin = 0.3F;

constexpr int planeBorder = 18; ///< The furthest that a probe looks.
constexpr int levelCell = 4;    ///< The noise's level is taken at every fourth pixel.

using PerPlane = std::array<float, 4>;

struct Find {
    float margin = 0; ///< Above its bar.
    cv::Point at;
    int probe = 0;
    int planes = 1; ///< The brightness alone, or all.
};

/// Pixels up to `planeBorder` outside it can be read.
cv::Mat1f blurredWithBorder(const Grid& plane, double width) {
    cv::Mat1f whole;
    cv::copyMakeBorder(asMat(convolved(plane, gaussianFilter(width, cvRound(3 * width)))), whole, planeBorder,
                       planeBorder, planeBorder, planeBorder, cv::BORDER_REFLECT);
    return whole({planeBorder, planeBorder, plane.columns(), plane.rows()});
}

float rowSum(const float* middle, std::ptrdiff_t step) {
    constexpr auto weights = Probe::rowWeights;
    return weights[0] * (middle[-3 * step] + middle[3 * step]) + weights[1] * (middle[-2 * step] + middle[2 * step]) +
           weights[2] * (middle[-step] + middle[step]) + weights[3] * *middle;
}

/// One plane as the probes of one width see it.
struct Blurred {
    cv::Mat1f removed;
    cv::Mat1f clean;

    [[nodiscard]] std::ptrdiff_t offsetOf(cv::Point by) const {
        return by.y * static_cast<std::ptrdiff_t>(removed.step1()) + by.x;
    }
};

/// One over the deviation of a probe's readings, in cells. Where what was removed is rougher all around than the model
/// says, as under stripes, that counts instead.
cv::Mat1f gainsOf(const Blurred& plane, const Probe& probe, double deviation, const cv::Mat1f& shares) {
    constexpr float meanToDeviation = 1.1F; // 1.25, less what the scatter and a field of finds can add.
    constexpr int window = 15;
    cv::Mat1f sizes(divideRoundingUp(plane.removed.rows, levelCell), divideRoundingUp(plane.removed.cols, levelCell));
    for (int y = 0; y < sizes.rows; ++y) {
        for (int x = 0; x < sizes.cols; ++x) {
            sizes(y, x) = std::abs(rowSum(&plane.removed(y * levelCell, x * levelCell), plane.offsetOf(probe.step)));
        }
    }
    cv::blur(sizes, sizes, {window, window});
    for (int y = 0; y < sizes.rows; ++y) {
        for (int x = 0; x < sizes.cols; ++x) {
            const float share = shares.empty() ? 1 : shares(y * levelCell, x * levelCell);
            sizes(y, x) = 1 / std::max(static_cast<float>(deviation) * share, meanToDeviation * sizes(y, x));
        }
    }
    return sizes;
}

/// What the result shows at a place, in deviations.
struct Relief {
    float prominence = 0; ///< Above all that is around it, which an edge or a slope is not.
    float roughness = 0;  ///< Of that ground.
};

/// Of the weighted sum of the clean planes.
Relief reliefAt(std::span<const Blurred> planes, const PerPlane& weights, const Probe& probe, cv::Point at) {
    const auto reading = [&](cv::Point offset) {
        float sum = 0;
        for (std::size_t i = 0; i < planes.size(); ++i) {
            const float* middle = &planes[i].clean(at) + planes[i].offsetOf(offset);
            sum += weights[i] * (probe.round() ? *middle : rowSum(middle, planes[i].offsetOf(probe.step)));
        }
        return sum;
    };
    std::array<float, 4> grounds{};
    if (probe.round()) {
        const int radius = cvRound(3.5 * probe.width + 1);
        const int slant = cvRound(2.5 * probe.width + 1);
        std::ranges::transform(std::array<cv::Point, 4>{{{radius, 0}, {0, radius}, {slant, slant}, {slant, -slant}}},
                               grounds.begin(), [&](cv::Point side) { return (reading(side) + reading(-side)) / 2; });
    } else {
        const cv::Point across(-probe.step.y, probe.step.x);
        grounds = {reading(2 * across), reading(-2 * across), reading(4 * across), reading(-4 * across)};
    }
    const auto [lowest, highest] = std::ranges::minmax(grounds);
    return {std::max(0.0F, reading({}) - highest), highest - lowest};
}

void search(std::span<const Blurred> planes, std::span<const cv::Mat1f> gains, int index, std::vector<Find>& finds) {
    const Probe& probe = detailProbes.at(index);
    const Bars bars = probe.round() ? spotBars : streakBars;
    const Bars colourBar{colourBars.plain + bars.plain - spotBars.plain, colourBars.lost + bars.lost - spotBars.lost};
    const int width = planes.front().removed.cols;
    const int rowStep = probe.width > 2 || !probe.round() ? 2 : 1; // These readings change slowly.
    using Cell = Eigen::Array<float, levelCell, 1>;
    cv::Mat1f readings(4, width + levelCell, 0.0F);
    for (int y = 0; y < planes.front().removed.rows; y += rowStep) {
        for (int i = 0; i < std::ssize(planes); ++i) {
            const float* values = planes[i].removed[y];
            const std::ptrdiff_t step = planes[i].offsetOf(probe.step);
            float* __restrict row = readings[i];
            for (int x = 0; x < width && step != 0; ++x) {
                row[x] = rowSum(values + x, step);
            }
            std::copy_n(values, step == 0 ? width : 0, row);
            const float* cells = gains[i][y / levelCell];
            for (int x = 0; x < width; x += levelCell) {
                Cell::Map(row + x) *= cells[x / levelCell];
            }
        }
        const auto weigh = [&](int x, int count, float lost, Bars bar) {
            PerPlane weights{};
            for (int i = 0; i < count; ++i) {
                weights[i] = readings(i, x) / lost * gains[i](y / levelCell, x / levelCell);
            }
            const Relief relief = reliefAt(planes.first(count), weights, probe, {x, y});
            const float margin = lost + relief.prominence - bar.plain;
            if (margin > -doubtfulMargin && lost > bar.lost + std::min(roughnessCap, relief.roughness)) {
                finds.push_back({margin, {x, y}, index, count});
            }
        };
        const std::array<const float*, 4> rows{readings[0], readings[1], readings[2], readings[3]};
        const auto isQuiet = [&](int x) {
            const auto squares = [&](int i) { return Cell::Map(rows[i] + x).square(); };
            return (squares(0) - bars.lost * bars.lost)
                       .max(squares(1) + squares(2) + squares(3) - colourBars.lost * colourBars.lost)
                       .maxCoeff() <= 0;
        };
        for (int x = 0; x < width; ++x) {
            if (x % levelCell == 0 && isQuiet(x)) {
                x += levelCell - 1;
                continue;
            }
            if (std::abs(rows[0][x]) > bars.lost) {
                weigh(x, 1, std::abs(rows[0][x]), bars);
            }
            if (const float colour = rows[1][x] * rows[1][x] + rows[2][x] * rows[2][x] + rows[3][x] * rows[3][x];
                colour > colourBars.lost * colourBars.lost) {
                weigh(x, static_cast<int>(planes.size()), std::sqrt(colour + rows[0][x] * rows[0][x]), colourBar);
            }
        }
    }
}

cv::Mat1f shapeOf(const Probe& probe) {
    return probe.drawn(cvCeil(3.5 * probe.width) + (probe.round() ? 0 : 2 * Probe::rowReach));
}

/// The plainest find of each place speaks for it.
void giveBack(std::span<const Find> finds, std::span<const cv::Mat1f> removed, std::span<Grid> clean) {
    static const auto shapes = [] {
        std::vector<cv::Mat1f> all(detailProbes.size());
        std::ranges::transform(detailProbes, all.begin(), shapeOf);
        return all;
    }();
    constexpr float claimedShare = 0.2F; // Of a shape's peak.
    cv::Mat1b claimed(removed.front().size(), 0);
    for (const Find& find : finds) {
        if (claimed(find.at) >= find.planes) {
            continue;
        }
        const cv::Mat1f& whole = shapes[find.probe];
        const int radius = whole.rows / 2;
        const cv::Rect square(find.at - cv::Point(radius, radius), whole.size());
        const cv::Rect area = square & cv::Rect({}, claimed.size());
        const cv::Mat1f shape = whole(area - square.tl());
        const double trust = std::min(1.0F, (find.margin + doubtfulMargin) / (2 * doubtfulMargin));
        for (int i = claimed(find.at); i < find.planes; ++i) {
            cv::Mat1f left = removed[i](area);
            cv::Mat1f result = asMat(clean[i])(area);
            const double height = trust * shape.dot(left) / shape.dot(shape);
            cv::scaleAdd(shape, height, result, result);
            cv::scaleAdd(shape, -height, left, left);
        }
        cv::Mat1b mine = claimed(area);
        mine.setTo(find.planes, (shape > claimedShare * whole(radius, radius)) & (mine < find.planes));
    }
}

} // namespace

void restoreFaintDetail(std::span<const Grid> noisy, std::span<Grid> clean, std::span<const PlaneNoise> noise,
                        const Progress& progress, const Grid& shares) {
    const auto count = static_cast<int>(noisy.size());
    std::vector<cv::Mat1f> removed(count);
    std::vector<Grid> bounded(count);
    std::vector<std::vector<ProbeNoise>> expected(count);
    parallelFor(count, progress.silent(), [&](int i) {
        constexpr double highestPixel =
            3.5; // Deviations. Heavy tails put single pixels higher, and those are no spots.
        const double limit =
            highestPixel * std::max(1.0F, noise[i].strength) * std::sqrt(pixelVariance(noise[i].spectrum));
        removed[i] = asMat(noisy[i]) - asMat(clean[i]);
        bounded[i] = Grid(removed[i].rows, removed[i].cols);
        for (int y = 0; y < removed[i].rows; ++y) {
            std::transform(
                removed[i][y], removed[i][y] + removed[i].cols, bounded[i].row(y),
                [most = static_cast<float>(limit)](float value) { return std::min(std::max(value, -most), most); });
        }
        expected[i] = noiseOfProbes(detailProbes, noise[i].spectrum);
    });
    constexpr std::array<std::pair<int, int>, 4> ofOneWidth{{{1, 10}, {11, 12}, {10, 11}, {0, 1}}};
    std::array<std::vector<Find>, ofOneWidth.size()> lists;
    parallelFor(ofOneWidth.size(), progress.silent(), [&](int list) {
        const auto [first, end] = ofOneWidth.at(list);
        std::vector<Blurred> planes(count);
        for (int i = 0; i < count; ++i) {
            planes[i] = {blurredWithBorder(bounded[i], detailProbes.at(first).width),
                         blurredWithBorder(clean[i], detailProbes.at(first).width)};
        }
        for (int probe = first; probe < end; ++probe) {
            progress.throwIfStopped();
            std::vector<cv::Mat1f> gains(count);
            for (int i = 0; i < count; ++i) {
                const double deviation = std::max(1.0F, noise[i].strength) * std::sqrt(expected[i][probe].variance);
                gains[i] = gainsOf(planes[i], detailProbes.at(probe), deviation,
                                   shares.rows() > 0 ? asMat(shares) : cv::Mat1f());
            }
            search(planes, gains, probe, lists.at(list));
        }
    });
    std::vector<Find> finds;
    for (const std::vector<Find>& list : lists) {
        finds.insert(finds.end(), list.begin(), list.end());
    }
    std::ranges::stable_sort(finds, std::greater(), &Find::margin);
    giveBack(finds, removed, clean);
}

} // namespace patchlab
