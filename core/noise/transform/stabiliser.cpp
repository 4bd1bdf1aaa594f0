#include "core/noise/transform/stabiliser.h"

#include "core/image/colours.h"
#include "core/image/gaps.h"
#include "core/noise/model/spectrum.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Sums of squares of stabilised values must stay inside float's range, whatever a file holds.
constexpr double largestStable = 1e9;

/// In deviations: noise never moves a pixel further.
constexpr double noiseReach = 12;

/// In deviations beyond the usual levels. Noise is invisible there, and float's digits would go to such a pixel.
constexpr double extremeDistance = 300;

/// The first axis is the direction that grey, or the picture's tone, takes once each colour is divided by its noise.
cv::Matx44f rotationFor(std::span<const ChannelNoise> noise, double level) {
    if (noise.size() == 4) {
        return siteRotation();
    }
    cv::Vec3d grey;
    for (int i = 0; i < 3; ++i) {
        const StabilisingCurve curve(noise[i], level);
        grey[i] = noise[i].tone / curve.restore(0).sigma;
    }
    cv::Matx44f rotation;
    cv::Mat(opponentRotation(grey)).copyTo(cv::Mat(rotation, false)({0, 0, 3, 3}));
    return rotation;
}

template <int Count>
void rotateEach(std::vector<Grid>& planes, const cv::Matx<float, Count, Count>& rotation, const Progress& progress) {
    forEachRow(planes[0].rows(), progress, [&planes, rotation](int y) {
        std::array<float*, Count> rows{};
        std::ranges::transform(planes, rows.begin(), [y](Grid& plane) { return plane.row(y); });
        for (int x = 0, width = planes[0].columns(); x < width; ++x) {
            cv::Vec<float, Count> pixel;
            for (int i = 0; i < Count; ++i) {
                pixel[i] = rows[i][x];
            }
            pixel = rotation * pixel;
            for (int i = 0; i < Count; ++i) {
                rows[i][x] = pixel[i];
            }
        }
    });
}

void rotatePlanes(std::vector<Grid>& planes, const cv::Matx44f& rotation, const Progress& progress) {
    if (planes.size() == 3) {
        rotateEach<3>(planes, rotation.get_minor<3, 3>(0, 0), progress);
    } else if (planes.size() == 4) {
        rotateEach<4>(planes, rotation, progress);
    }
}

/// Zero for a pixel without data.
float stable(const StabilisingCurve& curve, float value) {
    return std::abs(value) <= largestMeasurement
               ? static_cast<float>(std::clamp(curve.stabilise(value), -largestStable, largestStable))
               : 0;
}

/// Single pixels that stand out from all their neighbours. No dictionary codes them, so they would spoil their patches.
cv::Mat1b spikesOf(const cv::Mat1f& plane, double height) {
    const cv::Mat1b ring = (cv::Mat1b(3, 3) << 1, 1, 1, 1, 0, 1, 1, 1, 1);
    cv::Mat1f bound;
    cv::dilate(plane, bound, ring);
    cv::subtract(plane, bound, bound);
    const cv::Mat1b hot = bound > height;
    cv::erode(plane, bound, ring);
    cv::subtract(bound, plane, bound);
    return hot | (bound > height);
}

/// The inverse of a mean is less than the mean of the inverses, so restoring darkens. By how much is the local mean of
/// what the curve's tangent at the estimate misses of the noisy pixel, and that holds for any noise distribution.
/// Skewed noise also biases the estimate itself; that part is noisy, and is averaged over a wider area.
/// Turns `plane` from stabilised estimates into levels. `before` holds the stabilised `noisy` pixels, and is used up.
void restoreLevels(Grid& plane, Grid& before, const cv::Mat1f& noisy, const cv::Mat1b& setAside,
                   const StabilisingCurve& curve, double largestChange, const Progress& progress) {
    const cv::Mat1f changes = asMat(before);
    const Grid curved = cellMeans(noisy.size(), progress, [&](int y, Eigen::Ref<Eigen::ArrayXf> bends) {
        float* estimates = plane.row(y);
        float* stable = before.row(y);
        const float* values = noisy[y];
        const std::uint8_t* unused = setAside[y];
        for (int x = 0; x < noisy.cols; ++x) {
            const double change = std::min(std::max<double>(stable[x] - estimates[x], -largestChange), largestChange);
            const auto [level, sigma] = curve.restore(stable[x] - change);
            estimates[x] = change == 0 ? values[x] : static_cast<float>(level);
            stable[x] = unused[x] == 0 ? static_cast<float>(sigma * change) : 0;
            bends[x] += unused[x] == 0 ? static_cast<float>(values[x] - level - sigma * change) : 0;
        }
    });
    if (curve.straight()) {
        return;
    }
    const Grid straight = cellMeans(noisy.size(), progress, [&](int y, auto sum) { sum += rowOf(changes, y); });
    const auto near = [](const Grid& cells) { return convolved(cells, gaussianFilter(1, 2)); };
    const auto wide = [](Grid cells) {
        constexpr int wideCells = 11; // A wider mean would carry the correction out of a small dim thing.
        cv::blur(asMat(cells), asMat(cells), {wideCells, wideCells});
        return cells;
    };
    const auto atPixels = [&](const cv::Mat1f& cells) {
        cv::Mat1f pixels;
        cv::resize(cells, pixels, {}, sumCell, sumCell);
        return pixels(cv::Rect({}, noisy.size()));
    };
    if (!curve.proportional()) {
        Grid both = wide(straight);
        asMat(both) += asMat(curved);
        asMat(plane) += atPixels(asMat(near(both)));
        return;
    }
    // Here the darkening is a share of the deviation, and a bright field must not lift its dark neighbour.
    cv::Mat1f sigmas = asMat(before);
    std::ranges::transform(asMat(plane), sigmas.begin(), [&](float level) {
        return std::isfinite(level) ? static_cast<float>(curve.restore(curve.stabilise(level)).sigma) : 0;
    });
    sigmas.setTo(0, setAside);
    const Grid usual = cellMeans(noisy.size(), progress, [&](int y, auto sum) { sum += rowOf(sigmas, y); });
    cv::Mat1f shares =
        asMat(near(curved)) / asMat(near(usual)) + asMat(near(wide(straight))) / asMat(near(wide(usual)));
    cv::patchNaNs(shares);
    asMat(plane) += atPixels(shares).mul(sigmas);
}

} // namespace

Stabiliser::Stabiliser(ChannelGroup group, std::span<const ChannelNoise> noise, std::span<const Levels> levels)
    : group_(group), noise_(noise.begin(), noise.end()), levels_(levels.begin(), levels.end()) {
    for (int i = 0; i < group.count; ++i) {
        // A dead band of a spectrum goes along with the others.
        curves_.emplace_back(isNoisy(noise[i]) ? noise[i] : ChannelNoise{.curve = {{0, 1}}}, levels[i].median);
        largestChange_ = std::max(largestChange_, noiseReach * std::sqrt(pixelVariance(Spectrum(noise[i]))));
    }
    if (group.count == 3 || group.count == 4) {
        rotation_ = rotationFor(noise, levels[1].median);
    }
}

Grid Stabiliser::stableChannel(const Image& image, int channel, const Region& region, const Progress& progress) const {
    const cv::Mat1f source = asMat(image, group_.first + channel)(asRect(region));
    Grid plane(region.height, region.width);
    // Whole numbers take few values, and each is worked out once.
    const Levels& levels = levels_[channel];
    const bool few = levels.step == 1 && 4 * (levels.highest - levels.lowest) < static_cast<double>(source.total());
    const auto lowest = static_cast<float>(levels.lowest);
    const auto last = static_cast<float>(few ? std::min(levels.highest - levels.lowest, 65535.0) : 0);
    std::vector<float> table(static_cast<int>(last) + 1);
    std::ranges::generate(table, [&, index = 0.0F]() mutable { return stable(curves_[channel], lowest + index++); });
    forEachRow(region.height, progress, [&](int y) {
        std::transform(
            source[y], source[y] + region.width, plane.row(y), [&, lowest, last, known = table.data()](float value) {
                const auto index = static_cast<int>(std::min(std::max(0.0F, value - lowest), last));
                return lowest + static_cast<float>(index) == value ? known[index] : stable(curves_[channel], value);
            });
    });
    return plane;
}

std::vector<Grid> Stabiliser::evenedOut(const Image& image, const Region& region) const {
    std::vector<Grid> planes(group_.count);
    for (int i = 0; i < group_.count; ++i) {
        planes[i] = stableChannel(image, i, region, {});
    }
    rotatePlanes(planes, rotation_, {});
    return planes;
}

StableRegion Stabiliser::stabilise(const Image& image, const Region& region, const Progress& progress) const {
    StableRegion result{region, std::vector<Grid>(group_.count), std::vector<cv::Mat1b>(group_.count)};
    parallelFor(group_.count, progress.silent(), [&](int i) {
        const cv::Mat1f plane = asMat(result.planes[i] = stableChannel(image, i, region, progress));
        const cv::Mat1b gaps = gapsOf(image, group_.first + i, region);
        const double lowest = curves_[i].stabilise(levels_[i].usualLow) - extremeDistance;
        const double highest = curves_[i].stabilise(levels_[i].usualHigh) + extremeDistance;
        result.setAside[i].create(plane.size());
        forEachSlab(plane.rows, progress, [&](cv::Range slab) {
            const cv::Mat1f part = plane.rowRange(slab); // OpenCV's filters see the rows around it too.
            result.setAside[i].rowRange(slab) =
                gaps.rowRange(slab) | (part < lowest) | (part > highest) | spikesOf(part, largestChange_);
        });
        fillGaps(plane, result.setAside[i]);
        mirrorIntoGaps(plane, gaps);
    });
    rotatePlanes(result.planes, rotation_, progress);
    return result;
}

std::vector<Grid> Stabiliser::removedBetween(const Image& before, const Image& after) const {
    std::vector<Grid> planes(group_.count);
    for (int i = 0; i < group_.count; ++i) {
        const cv::Mat1f clean = asMat(after, group_.first + i);
        cv::Mat1f removed = asMat(planes[i] = Grid(clean.rows, clean.cols));
        cv::subtract(asMat(before, group_.first + i), clean, removed);
        cv::Mat1f levels = clean;
        if (mayHaveGaps(before, group_.first + i, before.bounds())) {
            const cv::Mat1b gaps = gapsOf(before, group_.first + i, before.bounds());
            removed.setTo(0, gaps);
            fillGaps(levels = clean.clone(), gaps);
        }
        const Grid cells = cellMeans(clean.size(), {}, [&](int y, auto sum) { sum += rowOf(levels, y); });
        Eigen::ArrayXf gains(cells.columns() * sumCell);
        for (int y = 0; y < clean.rows; ++y) {
            for (int x = 0; x < cells.columns() && y % sumCell == 0; ++x) {
                const double sigma = curves_[i].restore(curves_[i].stabilise(cells.row(y / sumCell)[x])).sigma;
                gains.segment<sumCell>(x * sumCell) = static_cast<float>(1 / sigma);
            }
            rowOf(removed, y) *= gains.head(clean.cols);
        }
    }
    rotatePlanes(planes, rotation_, {});
    return planes;
}

double Stabiliser::brightnessAt(double Levels::* level) const {
    double sum = 0;
    for (int i = 0; i < std::min(group_.count, 4); ++i) {
        sum += rotation_(0, i) * curves_[i].stabilise(levels_[i].*level);
    }
    return sum;
}

double Stabiliser::uncut(int channel, double mean) const {
    const ChannelNoise& noise = noise_[channel];
    double level = mean;
    if (noise.black) {
        level += *noise.black + levelBeforeCut(mean - *noise.black, noise.curve.front().sigma) - mean;
    }
    if (noise.ceiling) {
        level += *noise.ceiling - levelBeforeCut(*noise.ceiling - mean, noise.curve.back().sigma) - mean;
    }
    return level;
}

void Stabiliser::restore(StableRegion cleaned, double removedShare, const Image& image, const Region& kept,
                         Image& output, const Region& outputRegion, const Progress& progress) const {
    rotatePlanes(cleaned.planes, rotation_.t(), progress);
    const cv::Rect inRegion = asRect(kept) - asRect(cleaned.region).tl();
    parallelFor(group_.count, progress.silent(), [&](int i) {
        Grid before = stableChannel(image, i, cleaned.region, progress); // Cheaper than holding it all the while.
        restoreLevels(cleaned.planes[i], before, asMat(image, group_.first + i)(asRect(cleaned.region)),
                      cleaned.setAside[i], curves_[i], largestChange_, progress);
        const bool cut = noise_[i].black || noise_[i].ceiling;
        forEachRow(kept.height, progress, [&](int row) {
            float* to = &output.at(kept.x - outputRegion.x, kept.y - outputRegion.y + row, group_.first + i);
            const std::uint8_t* setAside = cleaned.setAside[i][inRegion.y + row] + inRegion.x;
            const float* means = cleaned.planes[i].row(inRegion.y + row) + inRegion.x;
            for (int x = 0; x < kept.width; ++x) {
                const double level = cut ? means[x] + removedShare * (uncut(i, means[x]) - means[x]) : means[x];
                to[x] = setAside[x] == 0 ? static_cast<float>(std::clamp(level, levels_[i].lowest, levels_[i].highest))
                                         : to[x];
            }
        });
    });
}

} // namespace patchlab
