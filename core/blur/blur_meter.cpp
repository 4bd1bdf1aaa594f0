#include "core/blur/blur_meter.h"

#include "core/blur/kernels.h"
#include "core/image/orientation.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/model/spectrum.h"
#include "core/support/error.h"

#include <opencv2/imgproc.hpp>

#include <map>

namespace patchlab {
namespace {

/// In pixels. Sharp photographs read up to this, and a star that is sharpened to it is still round.
constexpr double sharpWidth = 0.72;
constexpr int starRadius = 16;

cv::Mat1f brightnessIn(const Image& image, const Region& region) {
    cv::Mat1f mean = cv::Mat1f::zeros(asRect(region).size());
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        mean += asMat(finitePlane(image, channel, region)) / image.pictureChannels();
    }
    return mean;
}

cv::Mat1f softened(const cv::Mat1f& plane, double width) {
    cv::Mat1f soft;
    cv::GaussianBlur(plane, soft, {}, width);
    return soft;
}

cv::Mat1f highestNear(const cv::Mat1f& plane) {
    cv::Mat1f highest;
    cv::dilate(plane, highest, cv::Mat::ones(5, 5, CV_8U));
    return highest;
}

/// The places, away from the rim, where the plane is highest in its neighbourhood.
std::vector<cv::Point> summitsOf(const cv::Mat1f& plane, int rim) {
    std::vector<cv::Point> summits;
    cv::findNonZero((plane == highestNear(plane)) & (plane > 0), summits);
    const cv::Rect inner(rim, rim, plane.cols - 2 * rim, plane.rows - 2 * rim);
    std::erase_if(summits, [&](cv::Point at) { return !inner.contains(at); });
    return summits;
}

cv::Mat1f gaussianAround(cv::Size size, const cv::Vec2d& middle, const cv::Matx22d& covariance) {
    const cv::Matx22d inverse = covariance.inv();
    cv::Mat1f weights(size);
    for (int i = 0; i < size.area(); ++i) {
        const auto [y, x] = std::div(i, size.width);
        const cv::Vec2d from = cv::Vec2d(x, y) - middle;
        weights(i) = static_cast<float>(std::exp(-from.dot(inverse * from) / 2));
    }
    return weights;
}

/// The covariance of the Gaussian that fits a star, by adaptive moments (Bernstein and Jarvis 2002). Empty for anything
/// that is long, flat on top, or unlike such a Gaussian.
std::optional<cv::Matx22d> starAt(const cv::Mat1f& plane, cv::Point at) {
    const cv::Point reach(starRadius, starRadius);
    const cv::Rect around = cv::Rect(at - reach, at + reach + cv::Point(1, 1)) & cv::Rect({}, plane.size());
    const cv::Mat1f part = plane(around).clone();
    const cv::Mat1f light = part - quantile(std::vector(part.begin(), part.end()), 0.4);
    cv::Vec2d middle(at.x - around.x, at.y - around.y);
    cv::Matx22d covariance(3, 0, 0, 3);
    for (int round = 0; round < 20; ++round) {
        const cv::Moments seen = cv::moments(light.mul(gaussianAround(light.size(), middle, covariance)));
        middle = cv::Vec2d(seen.m10, seen.m01) / seen.m00;
        covariance = cv::Matx22d(seen.mu20, seen.mu11, seen.mu11, seen.mu02) * (2 / seen.m00);
        if (!(seen.m00 > 0 && cv::determinant(covariance) > 1e-2 && covariance(0, 0) > 0 &&
              cv::trace(covariance) < 4 * starRadius)) {
            return std::nullopt;
        }
    }
    const cv::Mat1f model = gaussianAround(light.size(), middle, covariance);
    const cv::Mat1b core = model > 0.02;
    constexpr double explained = 0.96; // A disc reaches 0.92.
    constexpr double round = 0.85;     // At this, one axis is 1.8 times the other.
    double peak = 0;
    cv::minMaxLoc(light, nullptr, &peak, nullptr, nullptr, core);
    const bool star = light.dot(model) > explained * cv::norm(light, cv::NORM_L2, core) * cv::norm(model) &&
                      2 * std::sqrt(cv::determinant(covariance)) > round * cv::trace(covariance) &&
                      cv::countNonZero((light == peak) & core) < 3;
    return star ? std::optional(covariance) : std::nullopt;
}

/// What turns a sharper star into this one, in the upright picture.
Psf psfOf(cv::Matx22d star, const Image& image) {
    const Orientation turn = orientationOf(image.info().orientation);
    star(0, 1) = star(1, 0) *= turn.mirrorsX == turn.mirrorsY ? 1 : -1;
    if (turn.transposes) {
        std::swap(star(0, 0), star(1, 1));
    }
    // A real star has wings that a Gaussian lacks, and gets a ring if more than this share of its variance is undone.
    constexpr double most = 0.62;
    const cv::Matx22d blur = star * std::min(most, 1 - 2 * sharpWidth * sharpWidth / cv::trace(star));
    constexpr double least = 0.02; // The determinant for a deviation of 0.38 pixels.
    return blur(0, 0) > 0 && cv::determinant(blur) > least ? gaussianPsf(blur) : Psf();
}

struct Feature {
    double strength = 0;
    double reading = 0;
    const cv::Mat1f* plane = nullptr;
    cv::Point at;
};

/// The median, if a good part of the brightest things are stars of about one size.
std::optional<cv::Matx22d> usualStar(std::vector<Feature> spots) {
    constexpr std::size_t tried = 60;
    constexpr std::size_t fewest = 4;
    std::ranges::stable_sort(spots, std::greater(), &Feature::strength);
    spots.resize(std::min(tried, spots.size()));
    std::multimap<double, cv::Matx22d> bySize;
    for (const Feature& spot : spots) {
        if (const std::optional<cv::Matx22d> star = starAt(*spot.plane, spot.at)) {
            bySize.emplace(cv::trace(*star), *star);
        }
    }
    if (bySize.size() < fewest || 3 * bySize.size() < spots.size()) {
        return std::nullopt;
    }
    // Blends, galaxies and the brightest are wider, so the narrower half speaks.
    const auto half = std::ssize(bySize) / 2;
    const auto middle = std::next(bySize.begin(), half);
    constexpr double alike = 1.5;
    if (middle->first > alike * std::next(bySize.begin(), half / 3)->first) {
        return std::nullopt;
    }
    cv::Matx22d sum;
    std::for_each(std::next(bySize.begin(), half / 3), std::next(middle),
                  [&](const auto& star) { sum += star.second; });
    const auto count = half + 1 - half / 3;
    return sum * (1.0 / static_cast<double>(count));
}

cv::Mat1f slopesOf(const cv::Mat1f& plane, double width) {
    const int radius = cvCeil(4 * width);
    const cv::Mat1f even = cv::getGaussianKernel(2 * radius + 1, width, CV_32F);
    cv::Mat1f odd = even.clone();
    for (int tap = 0; tap < odd.rows; ++tap) {
        odd(tap) *= static_cast<float>((tap - radius) / (width * width));
    }
    cv::Mat1f across;
    cv::Mat1f down;
    cv::sepFilter2D(plane, across, -1, odd, even);
    cv::sepFilter2D(plane, down, -1, even, odd);
    cv::magnitude(across, down, across);
    return across;
}

/// A step of width w, blurred further by 1 and by 2, has slopes whose squares are as w² + 4 to w² + 1, whatever its
/// contrast. A line reads narrower than it is, which is the safe side.
double squaredWidthOf(double slope, double softerSlope) {
    const double ratio = std::pow(slope / softerSlope, 2);
    return (4 - ratio) / std::max(ratio - 1, 1e-2);
}

double widthOfEdges(std::vector<Feature> edges) {
    constexpr std::size_t fewest = 8;
    constexpr double widest = 5; // Beyond this, the edges are the scene's own slopes.
    if (edges.size() < fewest) {
        return 0;
    }
    std::ranges::stable_sort(edges, std::greater(), &Feature::strength);
    std::vector<float> squares(std::max(fewest, edges.size() / 5));
    std::ranges::transform(std::span(edges).first(squares.size()), squares.begin(),
                           [](const Feature& edge) { return static_cast<float>(edge.reading); });
    // Texture reads too narrow, so on blurred CC0 pictures the upper quartile is the right one. Sharp pictures have
    // soft edges too, but not mostly.
    constexpr double plenty = 40; // Of fewer, the upper quartile is a few soft things, and the middle is safer.
    const double upper = std::lerp(0.55, 0.75, std::min(1.0, static_cast<double>(squares.size() - fewest) / plenty));
    const std::vector<float> found = quantiles(squares, std::array{0.55, upper});
    constexpr double mostlySharp = 0.2;
    return found[0] > mostlySharp && found[1] < widest * widest ? std::sqrt(found[1]) : 0;
}

/// A scene's power falls with the frequency. So detail that is plain at a high one shows that the blur cannot be wide,
/// however soft the strongest edges are.
double widestAllowedBy(std::span<const cv::Mat1f> planes, const ChannelNoise& noise) {
    constexpr int side = 40;
    constexpr int rings = side / 4; // Each is two steps of frequency wide.
    cv::Mat1f window;
    cv::createHanningWindow(window, {side, side}, CV_32F);
    std::array<cv::Vec2d, rings + 1> powers; // Their sums, and counts.
    double variance = 0;
    double blocks = 0;
    for (const cv::Mat1f& plane : planes) {
        for (int index = 0, across = plane.cols / side; index < across * (plane.rows / side); ++index) {
            const cv::Mat1f block = plane({index % across * side, index / across * side, side, side});
            const double mean = cv::mean(block)[0];
            cv::Mat2f waves;
            cv::dft(window.mul(block - mean), waves, cv::DFT_COMPLEX_OUTPUT);
            for (int wave = 0; wave < side * side / 2; ++wave) {
                const auto [down, along] = std::div(wave, side);
                const int ring = std::min(rings, cvRound(std::hypot(down, std::min(along, side - along)) / 2));
                powers.at(ring) += cv::Vec2d(waves(wave).dot(waves(wave)), 1);
            }
            variance += (std::pow(sigmaAt(noise, mean), 2) - variance) / ++blocks;
        }
    }
    const auto frequencyOf = [](int ring) { return 2.0 * ring / side; };
    const auto powerOf = [&](int ring) { return powers.at(ring)[0] / powers.at(ring)[1] / window.dot(window); };
    constexpr int coarse = 2;
    constexpr double leastFall = 1.3;       // As a power of the frequency. That of photographs is about 2.
    constexpr double leftByRounding = 1e-3; // Of the coarse power, which the window's leaks and a file's errors reach.
    double least = INFINITY;
    for (int ring = 2 * coarse + 1; ring < rings && blocks > 0; ++ring) {
        const double ofNoise = variance * powerAt(Spectrum(noise), 0, frequencyOf(ring), 0);
        if (const double detail = powerOf(ring) - ofNoise; detail > ofNoise / 2 + leftByRounding * powerOf(coarse)) {
            const double loss = std::log(powerOf(coarse) / detail) - leastFall * std::log(1.0 * ring / coarse);
            least = std::min(least, loss / (4 * CV_PI * CV_PI *
                                            (std::pow(frequencyOf(ring), 2) - std::pow(frequencyOf(coarse), 2))));
        }
    }
    return std::sqrt(std::max(0.0, least));
}

} // namespace

Psf measuredPsf(const Image& image, const ChannelNoise& noise) {
    const std::vector<Region> regions = sampleRegions(image);
    std::vector<cv::Mat1f> planes(regions.size());
    std::vector<Feature> spots;
    std::vector<Feature> edges;
    const double strongest = std::ranges::max(noise.spectrum);
    parallelReduce(static_cast<int>(regions.size()), {}, [&](int index) -> Merge {
        const cv::Mat1f& plane = planes[index] = brightnessIn(image, regions[index]);
        const cv::Mat1f ground = softened(plane, 5);
        const auto plain = [&](const cv::Mat1f& response, double sigmas, int rim) {
            std::vector<Feature> found;
            for (const cv::Point at : summitsOf(response, rim)) {
                if (response(at) > sigmas * strongest * sigmaAt(noise, ground(at))) {
                    found.push_back({response(at), 0, &plane, at});
                }
            }
            return found;
        };
        // Both bars are ten times what noise gives.
        std::vector<Feature> steep = plain(slopesOf(plane, 1), 2, 8);
        const cv::Mat1f softer = highestNear(slopesOf(plane, 2));
        for (Feature& edge : steep) {
            edge.reading = squaredWidthOf(edge.strength, softer(edge.at));
        }
        return [&, steep, bright = plain(softened(plane, 1) - ground, 2.7, starRadius / 2)] {
            edges.insert(edges.end(), steep.begin(), steep.end());
            spots.insert(spots.end(), bright.begin(), bright.end());
        };
    });
    if (const std::optional<cv::Matx22d> star = usualStar(std::move(spots))) {
        return psfOf(*star, image);
    }
    const double width = std::min(widthOfEdges(std::move(edges)), widestAllowedBy(planes, noise));
    return width > sharpWidth ? gaussianPsf(cv::Matx22d::eye() * width * width) : Psf();
}

Psf psfOfStar(const Image& image, int x, int y) {
    constexpr int aim = 6; // How far a click may miss.
    requireInside({x, y, 1, 1}, image);
    const Region around = widened({x, y, 1, 1}, starRadius + aim, image.bounds());
    const cv::Mat1f plane = brightnessIn(image, around);
    const cv::Rect near = asRect(widened({x, y, 1, 1}, aim, image.bounds())) - asRect(around).tl();
    cv::Point peak;
    cv::minMaxLoc(softened(plane, 1)(near), nullptr, nullptr, nullptr, &peak);
    const std::optional<cv::Matx22d> star = starAt(plane, peak + near.tl());
    if (!star) {
        throw Error("there is no single star or bead there; choose one that is bright, but not clipped");
    }
    const Psf psf = psfOf(*star, image);
    return psf.empty() ? throw Error("that star is sharp already") : psf;
}

} // namespace patchlab
