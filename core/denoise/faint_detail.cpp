#include "core/denoise/faint_detail.h"

#include "core/denoise/odds.h"
#include "core/denoise/probes.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/noise/model/spectrum.h"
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
    float plain; ///< What the noisy plane must show before the odds are asked at all.
    float lost;  ///< What the result must lack of it.
};
constexpr Bars spotBars{3.8F, 1.6F};
constexpr Bars streakBars{4.7F, 2.5F};
constexpr Bars colourBars{6.1F, 2.3F}; ///< A camera's colour noise has heavier tails than its model.
/// Any filter loses a little on a textured ground, so the roughness there raises the second bar, by at most this.
constexpr float roughnessCap = 2;

constexpr int planeBorder = 18; ///< The furthest that a probe looks.

using PerPlane = std::array<float, 4>;

struct Find {
    Sighting sighting;
    int probe = 0;
    int planes = 1; ///< The brightness alone, or all.

    [[nodiscard]] float margin() const { return sighting.strength - sighting.bar; }
};

/// What chance reaches about once in some megapixels. A narrow probe is tried in more places, and a streak in more
/// directions, and each factor of e adds 2 to the square.
float loneBarOf(const Probe& probe) {
    constexpr double atWidthOne = 5;
    const double directions = probe.round() ? 1 : 6; // Of the eight, neighbours overlap.
    return static_cast<float>(
        std::sqrt(atWidthOne * atWidthOne + 2 * std::log(directions / (probe.width * probe.width))));
}

/// A blurred plane, whose pixels up to `planeBorder` outside it can be read.
class BorderedBlur {
public:
    explicit BorderedBlur(const Grid& plane)
        : plane_(plane), whole_(plane.rows() + 2 * planeBorder, lead + plane.columns() + planeBorder) {}

    [[nodiscard]] cv::Mat1f inside() const {
        return asMat(whole_)({lead, planeBorder, plane_.columns(), plane_.rows()});
    }

    void blur(const EvenFilter& filter, cv::Range rows) {
        const int width = plane_.columns();
        filterKernels().convolve(plane_, filter, rows.start, rows.end, whole_.row(planeBorder) + lead, whole_.stride());
        for (int y = rows.start; y < rows.end; ++y) {
            float* row = whole_.row(planeBorder + y) + lead;
            for (int out = 1; out <= planeBorder; ++out) {
                row[-out] = row[mirrored(-out, width)];
                row[width - 1 + out] = row[mirrored(width - 1 + out, width)];
            }
        }
    }

    /// Once all rows are blurred.
    void mirrorRows() {
        for (int out = 1; out <= planeBorder; ++out) {
            for (const int y : {-out, plane_.rows() - 1 + out}) {
                std::copy_n(whole_.row(planeBorder + mirrored(y, plane_.rows())), whole_.columns(),
                            whole_.row(planeBorder + y));
            }
        }
    }

private:
    static constexpr int lead = paddedToLanes(planeBorder);

    const Grid& plane_;
    Grid whole_;
};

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
Grid gainsOf(const Blurred& plane, const Probe& probe, double deviation, const cv::Mat1f& shares) {
    constexpr float meanToDeviation = 1.1F; // 1.25, less what the scatter and a field of finds can add.
    constexpr int window = 15;
    Grid gains(divideRoundingUp(plane.removed.rows, sumCell), divideRoundingUp(plane.removed.cols, sumCell));
    cv::Mat1f sizes = asMat(gains);
    for (int y = 0; y < sizes.rows; ++y) {
        for (int x = 0; x < sizes.cols; ++x) {
            sizes(y, x) = std::abs(rowSum(&plane.removed(y * sumCell, x * sumCell), plane.offsetOf(probe.step)));
        }
    }
    cv::blur(sizes, sizes, {window, window});
    for (int y = 0; y < sizes.rows; ++y) {
        for (int x = 0; x < sizes.cols; ++x) {
            const float share = shares.empty() ? 1 : shares(y * sumCell, x * sumCell);
            sizes(y, x) = 1 / std::max(static_cast<float>(deviation) * share, meanToDeviation * sizes(y, x));
        }
    }
    return gains;
}

/// What the result shows at a place, in deviations.
struct Relief {
    float prominence = 0; ///< Above all that is around it, which an edge or a slope is not.
    float roughness = 0;  ///< Of that ground.
};

/// Of the weighted sum of the clean planes. One that is plainly less prominent than `needed` counts as flat.
Relief reliefAt(std::span<const Blurred> planes, const PerPlane& weights, const Probe& probe, cv::Point at,
                float needed) {
    const auto reading = [&](cv::Point offset) {
        float sum = 0;
        for (std::size_t i = 0; i < planes.size(); ++i) {
            const float* middle = &planes[i].clean(at) + planes[i].offsetOf(offset);
            sum += weights[i] * (probe.round() ? *middle : rowSum(middle, planes[i].offsetOf(probe.step)));
        }
        return sum;
    };
    const int radius = static_cast<int>(3.5 * probe.width + 1.5);
    const int slant = static_cast<int>(2.5 * probe.width + 1.5);
    const cv::Point across(-probe.step.y, probe.step.x);
    const auto sides = probe.round()
                           ? std::array<cv::Point, 4>{{{radius, 0}, {0, radius}, {slant, slant}, {slant, -slant}}}
                           : std::array{2 * across, -2 * across, 4 * across, -4 * across};
    const float middle = reading({});
    std::array<float, 4> grounds{};
    for (std::size_t i = 0; i < sides.size(); ++i) {
        grounds[i] = probe.round() ? (reading(sides[i]) + reading(-sides[i])) / 2 : reading(sides[i]);
        if (needed > 0 && middle - grounds[i] <= needed) {
            return {};
        }
    }
    const auto [lowest, highest] = std::ranges::minmax(grounds);
    return {std::max(0.0F, middle - highest), highest - lowest};
}

void search(std::span<const Blurred> planes, std::span<const Grid> gains, int index, cv::Range slab,
            std::vector<Find>& finds) {
    const Probe& probe = detailProbes.at(index);
    const Bars bars = probe.round() ? spotBars : streakBars;
    const Bars colourBar{colourBars.plain + bars.plain - spotBars.plain, colourBars.lost + bars.lost - spotBars.lost};
    const float loneBar = loneBarOf(probe);
    const int width = planes.front().removed.cols;
    const int rowStep = probe.width > 2 || !probe.round() ? 2 : 1; // These readings change slowly.
    using Cell = Eigen::Array<float, sumCell, 1>;
    cv::Mat1f readings(4, width + maxLanes, 0.0F);
    for (int y = slab.start; y < slab.end; y += rowStep) {
        for (int i = 0; i < std::ssize(planes); ++i) {
            constexpr auto weights = Probe::rowWeights;
            filterKernels().readLine(planes[i].removed[y], planes[i].offsetOf(probe.step),
                                     {weights[3], weights[2], weights[1], weights[0]}, gains[i].row(y / sumCell), width,
                                     readings[i]);
        }
        const auto weigh = [&](int x, int count, float lost, Bars bar) {
            PerPlane weights{};
            cv::Vec4f colour;
            for (int i = 0; i < count; ++i) {
                colour[i] = readings(i, x) / lost;
                weights[i] = colour[i] * gains[i].row(y / sumCell)[x / sumCell];
            }
            const Relief relief = reliefAt(planes.first(count), weights, probe, {x, y}, bar.plain - lost);
            const float strength = lost + relief.prominence;
            if (strength > bar.plain && lost > bar.lost + std::min(roughnessCap, relief.roughness)) {
                finds.push_back({{{x, y}, strength, loneBar + bar.plain - bars.plain, colour}, index, count});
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
            if (x % sumCell == 0 && isQuiet(x)) {
                x += sumCell - 1;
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

/// The part of a find's shape that lies inside the plane.
struct Footprint {
    Footprint(const Find& find, cv::Size plane) {
        static const auto shapes = [] {
            std::vector<cv::Mat1f> all(detailProbes.size());
            std::ranges::transform(detailProbes, all.begin(), shapeOf);
            return all;
        }();
        const cv::Mat1f& whole = shapes[find.probe];
        const int radius = whole.rows / 2;
        const cv::Rect square(find.sighting.at - cv::Point(radius, radius), whole.size());
        area = square & cv::Rect({}, plane);
        shape = whole(area - square.tl());
        peak = whole(radius, radius);
    }

    cv::Rect area;
    cv::Mat1f shape;
    float peak = 0;
};

/// The plainest find of each place speaks for it. One in colour may add to one in the brightness.
std::vector<Find> plainestOf(std::vector<Find> finds, cv::Size plane) {
    constexpr float claimedShare = 0.2F; // Of a shape's peak.
    std::ranges::stable_sort(finds, std::greater(), &Find::margin);
    cv::Mat1b claimed(plane, 0);
    std::vector<Find> plainest;
    for (const Find& find : finds) {
        if (claimed(find.sighting.at) < find.planes) {
            const Footprint print(find, plane);
            cv::Mat1b mine = claimed(print.area);
            mine.setTo(find.planes, (print.shape > claimedShare * print.peak) & (mine < find.planes));
            plainest.push_back(find);
        }
    }
    return plainest;
}

void giveBack(std::span<const Find> finds, std::span<const Grid> noisy, std::span<Grid> clean) {
    std::vector<Sighting> sightings(finds.size());
    std::ranges::transform(finds, sightings.begin(), &Find::sighting);
    const std::vector<float> trust = trustIn(sightings);
    for (std::size_t index = 0; index < finds.size(); ++index) {
        for (int i = 0; i < finds[index].planes && trust[index] > 0; ++i) {
            const auto [area, shape, peak] = Footprint(finds[index], asMat(clean[i]).size());
            cv::Mat1f result = asMat(clean[i])(area);
            cv::scaleAdd(shape, trust[index] * shape.dot(asMat(noisy[i])(area) - result) / shape.dot(shape), result,
                         result);
        }
    }
}

} // namespace

void restoreFaintDetail(std::span<const Grid> noisy, std::span<Grid> clean, std::span<const PlaneNoise> noise,
                        const Progress& progress, const Grid& shares) {
    const auto count = static_cast<int>(noisy.size());
    std::vector<Grid> bounded(count);
    std::vector<std::vector<ProbeNoise>> expected(count);
    parallelFor(count, progress.silent(), [&](int i) {
        // In deviations. Heavy tails put single pixels higher, and those are no spots.
        constexpr double highestPixel = 3.5;
        const auto limit = static_cast<float>(highestPixel * std::max(1.0F, noise[i].strength) *
                                              std::sqrt(pixelVariance(noise[i].spectrum)));
        bounded[i] = Grid(noisy[i].rows(), noisy[i].columns());
        asMatrix(bounded[i]) = (asMatrix(noisy[i]) - asMatrix(clean[i])).cwiseMax(-limit).cwiseMin(limit);
        expected[i] = noiseOfProbes(detailProbes, noise[i].spectrum);
    });
    const std::array<cv::Range, 4> ofOneWidth{{{0, 1}, {1, 10}, {10, 11}, {11, 12}}};
    const int rows = noisy.front().rows();
    std::vector<BorderedBlur> blurred;
    std::vector<Blurred> planes(count);
    for (int i = 0; i < count; ++i) {
        planes[i] = {blurred.emplace_back(bounded[i]).inside(), blurred.emplace_back(clean[i]).inside()};
    }
    std::vector<Find> finds;
    for (const cv::Range probes : ofOneWidth) {
        const double width = detailProbes.at(probes.start).width;
        const EvenFilter blur = gaussianFilter(width, cvRound(3 * width));
        forEachSlab(rows, progress, [&](cv::Range slab) {
            for (BorderedBlur& plane : blurred) {
                plane.blur(blur, slab);
            }
        });
        std::ranges::for_each(blurred, &BorderedBlur::mirrorRows);
        std::vector<std::vector<Grid>> gains(probes.size(), std::vector<Grid>(count));
        parallelFor(probes.size() * count, progress.silent(), [&](int index) {
            const auto [i, probe] = std::div(index, probes.size());
            const double deviation =
                std::max(1.0F, noise[i].strength) * std::sqrt(expected[i][probes.start + probe].variance);
            gains[probe][i] = gainsOf(planes[i], detailProbes.at(probes.start + probe), deviation,
                                      shares.rows() > 0 ? asMat(shares) : cv::Mat1f());
            // What has correlated the noise, such as a camera's processing, has also bent its distribution.
            constexpr double processedMargin = 1.12;
            asMat(gains[probe][i]) /= isCorrelated(noise[i].spectrum) ? processedMargin : 1;
        });
        constexpr int rowsInCache = 32;
        parallelReduce(divideRoundingUp(rows, rowsInCache), progress.silent(), [&](int slab) -> Merge {
            std::vector<Find> found;
            for (int probe = 0; probe < probes.size(); ++probe) {
                search(planes, gains[probe], probes.start + probe,
                       {slab * rowsInCache, std::min(rows, (slab + 1) * rowsInCache)}, found);
            }
            return [&finds, found = std::move(found)] { finds.insert(finds.end(), found.begin(), found.end()); };
        });
    }
    giveBack(plainestOf(std::move(finds), asMat(noisy.front()).size()), noisy, clean);
}

} // namespace patchlab
