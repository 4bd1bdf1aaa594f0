#include "core/denoise/second_opinion.h"

#include "core/denoise/windows.h"
#include "core/kernels/grid_eigen.h"
#include "core/support/random.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// If the first predicts best, the signal is strong or the noise is correlated beyond the hole.
constexpr std::array blurWidths{1.0F, 1.4F, 2.0F, 2.8F, 4.0F, 5.3F};

/// A hole must cover its pixel's correlated neighbours, and a larger one tells less. A scanner draws noise out along
/// its lines. These are the steps from the middle to both ends.
const std::array<cv::Point, 3> holeArms{{{0, 0}, {1, 0}, {0, 1}}};

constexpr int holeSpacing = 4;
constexpr float weaknessWidth = 2.5F; // Wider than a pulse, which is no reason to stay.

EvenFilter blurOf(float width) {
    return gaussianFilter(width, cvRound(3 * width));
}

/// What a blur would change in the filter's result, and from 1 to 0 how little that is, all around, beside the noise.
struct Alternative {
    Alternative(const Grid& noisy, const Grid& clean, float width, double variance)
        : change(convolved(noisy, blurOf(width))), weakness(noisy.rows(), noisy.columns()) {
        constexpr float plain = 0.6F; // In deviations. There the weakness is a half.
        asMatrix(change) -= asMatrix(clean);
        asMatrix(weakness) = asMatrix(change).cwiseAbs2() / static_cast<float>(plain * plain * variance);
        weakness = convolved(weakness, blurOf(weaknessWidth));
        asMatrix(weakness) = (1 + asMatrix(weakness).array().square()).inverse();
    }

    Grid change;
    Grid weakness;
};

/// Calls `visit` for the middle of each hole that has data.
template <typename Visit>
void forEachHole(const cv::Mat1b& unusable, int round, const Visit& visit) {
    for (int y = 1 + round % 2 * 2; y + 1 < unusable.rows; y += holeSpacing) {
        for (int x = 1 + (round + round / 2) % 2 * 2; x + 1 < unusable.cols; x += holeSpacing) {
            if (unusable(y, x) == 0) {
                visit(cv::Point(x, y));
            }
        }
    }
}

/// What a blur makes of a place without the pixels of one hole.
class BlindBlur {
public:
    BlindBlur(const Grid& plane, float width) : plane_(asMat(plane)), blurred_(convolved(plane, blurOf(width))) {
        const EvenFilter blur = blurOf(width);
        middle_ = blur.down.row(0)[0] * blur.across.row(0)[0];
        beside_ = blur.down.row(0)[0] * blur.across.row(0)[1];
    }

    [[nodiscard]] float at(cv::Point place, cv::Point arm) const {
        const float beside = arm == cv::Point() ? 0 : beside_;
        return (blurred_.row(place.y)[place.x] - middle_ * plane_(place) -
                beside * (plane_(place + arm) + plane_(place - arm))) /
               (1 - middle_ - 2 * beside);
    }

private:
    cv::Mat1f plane_;
    Grid blurred_;
    float middle_ = 0;
    float beside_ = 0;
};

using HoleErrors = std::array<double, holeArms.size()>;

/// The mean squares by which it misses the hidden pixels.
HoleErrors errorsOfBlur(std::span<const StableRegion> windows, float width) {
    HoleErrors errors{};
    double count = 0;
    for (const StableRegion& window : windows) {
        const BlindBlur blur(window.planes.front(), width);
        const cv::Mat1b unusable = unusableIn(window);
        for (const int round : {0, 1, 2, 3}) {
            forEachHole(unusable, round, [&](cv::Point place) {
                ++count;
                for (std::size_t hole = 0; hole < errors.size(); ++hole) {
                    errors[hole] +=
                        std::pow(window.planes.front().row(place.y)[place.x] - blur.at(place, holeArms[hole]), 2);
                }
            });
        }
    }
    std::ranges::for_each(errors, [&](double& error) { error /= count; });
    return errors;
}

struct Rival {
    cv::Point arm;
    float width = 0;
    double leak = 0; ///< The covariance that the model expects between the noise of a hidden pixel and of the blur.
};

double leakOf(const Rival& rival, const Spectrum& spectrum) {
    constexpr int steps = 32;
    const double middle = 1 / (2 * CV_PI * rival.width * rival.width);
    const auto passed = [&](double across, double down) {
        const cv::Point2d frequency(across, down);
        const double arms = rival.arm == cv::Point() ? 0 : 2 * std::cos(2 * CV_PI * frequency.ddot(rival.arm));
        return std::exp(-2 * std::pow(CV_PI * rival.width, 2) * frequency.dot(frequency)) - middle * (1 + arms);
    };
    return std::max(0.0, weightedPower(spectrum, passed, steps) -
                             pixelVariance(spectrum) * weightedPower(whiteSpectrum, passed, steps));
}

/// The smallest hole at which a wide blur predicts best, and that blur.
std::optional<Rival> rivalIn(std::span<const StableRegion> windows, double variance) {
    constexpr double nearlyNoise = 1.3; // A blur that misses more than this many variances loses plain detail.
    const HoleErrors narrow = errorsOfBlur(windows, blurWidths[0]);
    HoleErrors least = errorsOfBlur(windows, blurWidths[1]);
    for (std::size_t hole = 0; hole < holeArms.size(); ++hole) {
        if (least[hole] < std::min(narrow[hole], nearlyNoise * variance)) {
            Rival rival{holeArms[hole], blurWidths[1]};
            for (const float width : std::span(blurWidths).subspan(2)) {
                if (const HoleErrors errors = errorsOfBlur(windows, width); errors[hole] < least[hole]) {
                    least = errors;
                    rival.width = width;
                } else {
                    break;
                }
            }
            return rival;
        }
    }
    return std::nullopt;
}

/// Over the hidden pixels: the products of what the filter missed and what the blur would change.
struct Contest {
    cv::Matx22d products;
    double count = 0;

    [[nodiscard]] double share() const { return products(0, 1) / products(1, 1); }
    [[nodiscard]] double doubt() const { return std::sqrt(products(0, 0) / products(1, 1) / count); }
};

/// No hole shows how much of its own pixel's pulse the filter keeps. `unhidden`, the alternative with no holes, does.
Contest contestIn(const StableRegion& window, const std::optional<Alternative>& unhidden, int round, const Rival& rival,
                  double variance, const WindowFilter& filter) {
    const Grid& noisy = window.planes.front();
    const BlindBlur blur(noisy, rival.width);
    const cv::Mat1b unusable = unusableIn(window);
    Grid hidden = noisy;
    forEachHole(unusable, round, [&](cv::Point place) {
        for (const cv::Point pixel : {place - rival.arm, place, place + rival.arm}) {
            hidden.row(pixel.y)[pixel.x] = blur.at(place, rival.arm);
        }
    });
    const Grid filtered = filter(hidden);
    const Alternative blind(hidden, filtered, rival.width, variance);
    Contest contest;
    forEachHole(unusable, round, [&](cv::Point place) {
        const auto at = [&](const Grid& plane) { return plane.row(place.y)[place.x]; };
        const Alternative& seeing = unhidden ? *unhidden : blind;
        const float weakness = std::min(at(blind.weakness), at(seeing.weakness));
        const cv::Vec2d both(at(noisy) - at(filtered), weakness * at(blind.change));
        const double kept = weakness * (at(seeing.change) - at(blind.change));
        contest.products += both * both.t() + cv::Matx22d::all(kept * kept);
        contest.products(0, 1) -= weakness * rival.leak;
        ++contest.count;
    });
    return contest;
}

} // namespace

Smoothing smoothingFor(std::span<const StableRegion> windows, const Spectrum& spectrum, Tails tails,
                       const WindowFilter& filter, const Progress& progress) {
    const double variance = pixelVariance(spectrum);
    std::optional<Rival> rival = rivalIn(windows, variance);
    if (!rival) {
        return {};
    }
    rival->leak = leakOf(*rival, spectrum);
    constexpr double worthwhile = 0.2; // A smaller share gains a hundredth of a decibel or two.
    constexpr int rounds = 4;
    Contest total;
    const auto count = static_cast<int>(windows.size());
    std::vector<std::optional<Alternative>> unhidden(count);
    // Most photographs show in two or four windows that there is nothing to gain. The middle one is the first.
    constexpr int atFirst = 2;
    for (int done = 0; done < rounds * count && !(total.share() + 2 * total.doubt() < worthwhile);) {
        const int round = done / count;
        const int end = round == 0 ? std::min(done + atFirst, count) : (round + 1) * count;
        parallelReduce(end - done, progress.silent(), [&](int index) -> Merge {
            const auto window = (count / 2 + afterLeaps(done + index, spreadingLeap(count), count)) % count;
            if (const Grid& noisy = windows[window].planes.front(); round == 0 && tails.any()) {
                unhidden[window].emplace(noisy, filter(noisy), rival->width, variance);
            }
            return [&total, one = contestIn(windows[window], unhidden[window], round, *rival, variance, filter)] {
                total = {total.products + one.products, total.count + one.count};
            };
        });
        done = end;
    }
    if (!(total.share() > std::max(worthwhile, 2 * total.doubt()))) {
        return {};
    }
    return {rival->width, static_cast<float>(std::min(1.0, total.share()))};
}

void smooth(const Grid& noisy, const Smoothing& smoothing, const PlaneNoise& noise, const Grid& field, Grid& clean) {
    Alternative blur(noisy, clean, smoothing.width, pixelVariance(noise.spectrum));
    // At half the strength most of the noise is meant to stay, and a blur would take it.
    const auto allowed = [&](float factor) { return std::clamp(2 * noise.strength * factor - 1, 0.0F, 1.0F); };
    if (field.rows() > 0) {
        asMatrix(blur.weakness).array() *= asMatrix(field).array().unaryExpr(allowed);
    }
    const float share = smoothing.share * (field.rows() > 0 ? 1 : allowed(1));
    asMatrix(clean) += share * asMatrix(blur.weakness).cwiseProduct(asMatrix(blur.change));
}

int reachOf(const Smoothing& smoothing) {
    return cvRound(3 * smoothing.width) + cvRound(3 * weaknessWidth);
}

} // namespace patchlab
