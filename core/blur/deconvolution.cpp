#include "core/blur/deconvolution.h"

#include "core/blur/data_step.h"
#include "core/blur/kernels.h"
#include "core/denoise/faint_detail.h"
#include "core/image/colours.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// The picture, with room all around for the light that came from outside it.
class Domain {
public:
    Domain(const Stack& picture, const Psf& psf)
        : inside_({psf.width() / 2, psf.height() / 2}, picture.size()), first_(psf.depth() / 2), slices_(picture.depth),
          size_(cv::getOptimalDFTSize(inside_.width + psf.width() - 1),
                cv::getOptimalDFTSize(inside_.height + psf.height() - 1)),
          depth_(cv::getOptimalDFTSize(slices_ + psf.depth() - 1)) {}

    [[nodiscard]] cv::Point corner() const { return inside_.tl(); }

    /// The rim is repeated, or else there are zeros.
    [[nodiscard]] Stack extended(const Stack& picture, bool repeated = true) const {
        Stack whole{cv::Mat1f::zeros(depth_ * size_.height, size_.width), depth_};
        for (int z = repeated ? 0 : first_; z < (repeated ? depth_ : first_ + slices_); ++z) {
            cv::copyMakeBorder(picture.slice(std::clamp(z - first_, 0, slices_ - 1)), whole.slice(z), inside_.y,
                               size_.height - inside_.br().y, inside_.x, size_.width - inside_.br().x,
                               cv::BORDER_ISOLATED | (repeated ? cv::BORDER_REPLICATE : cv::BORDER_CONSTANT));
        }
        return whole;
    }

    /// The slices of the picture.
    [[nodiscard]] cv::Range slices() const { return {first_, first_ + slices_}; }

    /// The data cannot tell in which slice a smooth haze arises. So the slices beyond the picture keep the level of
    /// its nearest, and only their own spots.
    void continueInDepth(const Stack& whole) const {
        parallelFor(depth_, {}, [&](int z) {
            if (const int nearest = std::clamp(z, first_, first_ + slices_ - 1); nearest != z) {
                constexpr int haze = 33;
                cv::Mat1f own = whole.slice(z).clone();
                cv::Mat1f missing = whole.slice(nearest) - own;
                cv::blur(missing, missing, {haze, haze});
                cv::GaussianBlur(own, own, {}, 1);
                cv::add(own, missing, whole.slice(z));
            }
        });
    }

    [[nodiscard]] Stack cropped(const Stack& whole) const {
        Stack picture{cv::Mat1f(slices_ * inside_.height, inside_.width), slices_};
        for (int z = 0; z < slices_; ++z) {
            whole.slice(first_ + z)(inside_).copyTo(picture.slice(z));
        }
        return picture;
    }

private:
    cv::Rect inside_;
    int first_;
    int slices_;
    cv::Size size_;
    int depth_;
};

/// One slice of each plane. Colours become brightness and two opponent planes.
std::vector<Grid> toOpponents(std::span<const Stack> planes, int z) {
    const cv::Matx33f rotation = planes.size() == 3 ? opponentRotation() : cv::Matx33d::eye();
    std::vector turned(planes.size(), Grid(planes.front().size().height, planes.front().size().width));
    for (int i = 0, count = static_cast<int>(planes.size()); i < count * count; ++i) {
        const cv::Mat1f sum = asMat(turned[i / count]);
        cv::scaleAdd(planes[i % count].slice(z), rotation(i / count, i % count), sum, sum);
    }
    return turned;
}

void fromOpponents(std::span<const Grid> turned, std::span<Stack> planes, int z) {
    const cv::Matx33f rotation = planes.size() == 3 ? opponentRotation() : cv::Matx33d::eye();
    for (int i = 0, count = static_cast<int>(planes.size()); i < count * count; ++i) {
        const cv::Mat1f sum = planes[i / count].slice(z);
        cv::addWeighted(asMat(turned[i % count]), rotation(i % count, i / count),
                        i % count == 0 ? asMat(turned[0]) : sum, i % count == 0 ? 0 : 1, 0, sum);
    }
}

/// In units of the noise, from the first to the last. A wider blur leaves less of each detail in the data, so the prior
/// must count less and the levels are higher. Too high a last one would paint over fine texture.
std::vector<float> levelsFor(const Psf& psf, int count) {
    constexpr double passedByShake = 0.19; // The root of the mean power that a usual one lets through.
    const double harder = std::max(0.5, passedByShake / cv::norm(asMat(psf)));
    const double first = 10.5 * harder;
    const double last = 1.5 * std::sqrt(harder);
    std::vector<float> levels(count);
    for (int index = 0; index < count; ++index) {
        levels[index] = static_cast<float>(first * std::pow(last / first, index / (count - 1.0)));
    }
    return levels;
}

/// Only the last levels gain from a thorough filter, and none from a third scale.
MethodSetup setupAt(int levelsLeft, MethodSetup setup) {
    if (levelsLeft > 2 && setup.method.method != Method::Sparse) {
        setup.method = settingsOf(Method::Fast);
    }
    setup.method.whiteScales = std::min(2, setup.method.whiteScales);
    return setup;
}

/// Noise that the floor cuts off lifts the scene. Returns what the data differ by once that is taken back.
Stack keepFlux(Deconvolved& result, const BlurredPlane& plane) {
    const cv::Size wide(25, 25);
    Stack misfit{plane.seen.values.mul(plane.data.values - result.reblurred.values), plane.data.depth};
    const Stack lost = misfit.eachSlice([&](int z, cv::Mat1f& slice) {
        cv::Mat1f seen;
        cv::blur(plane.seen.slice(z).clone(), seen, wide);
        cv::blur(slice, slice, wide);
        slice /= cv::max(seen, 0.1);
    });
    result.scene.values += lost.values;
    result.reblurred.values += lost.values;
    misfit.values -= lost.values.mul(plane.seen.values);
    return misfit;
}

/// What the loop lost of faint spots shows in the data, and comes back as it is there.
void keepFaintSpots(std::span<Deconvolved> results, std::span<const Stack> misfits, const Stack& sigmas,
                    const Progress& progress) {
    std::vector<Stack> before(results.size());
    std::vector<Stack> after(results.size());
    std::vector<Stack> data(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
        before[i] = results[i].reblurred;
        after[i] = {cv::Mat1f(sigmas.values.size()), sigmas.depth};
        data[i] = {before[i].values + misfits[i].values, sigmas.depth};
    }
    parallelFor(sigmas.depth, progress, [&](int z) {
        std::vector<Grid> clean = toOpponents(before, z);
        restoreFaintDetail(toOpponents(data, z), clean, std::vector<PlaneNoise>(results.size()), progress.silent(),
                           toGrid(sigmas.slice(z)));
        fromOpponents(clean, after, z);
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
        results[i].scene.values += after[i].values - before[i].values;
        results[i].reblurred = after[i];
    }
}

} // namespace

int deconvolvingReach(const Psf& psf) {
    constexpr int ofDenoiser = 32;
    constexpr int ofHaze = 17; // A volume's blur is wide only where it is faint and smooth.
    return psf.empty() ? 0
                       : ofDenoiser + std::min(std::max(psf.width(), psf.height()), psf.depth() > 1 ? ofHaze : INT_MAX);
}

std::vector<Deconvolved> deconvolve(std::vector<BlurredPlane> planes, const Stack& sigmas, cv::Point origin,
                                    const MethodSetup& setup, const Progress& progress) {
    // At a quarter, the step can raise no frequency's noise above the denoiser's level. Well below, it escapes.
    constexpr float priorWeight = 0.23F;
    constexpr float momentum = 0.4F; // Worth as much as half again as many levels.
    const Domain domain(sigmas, planes.front().psf);
    const Stack field = domain.extended(sigmas);
    const std::size_t count = planes.size();
    std::vector<DataStep> steps;
    std::vector<Stack> scenes(count);
    std::vector<cv::Mat1f> priors;
    for (const BlurredPlane& plane : planes) {
        steps.emplace_back(BlurredPlane{plane.psf, domain.extended(plane.data), domain.extended(plane.pilot),
                                        domain.extended(plane.seen, false), domain.extended(plane.clipped), plane.top,
                                        plane.black},
                           field.values, progress.silent());
        priors.push_back(steps.back().scene().clone());
    }
    const std::vector<float> levels = levelsFor(planes.front().psf, setup.method.blurLevels);
    for (int index = 0; index < std::ssize(levels); ++index) {
        const float level = levels[index];
        const std::vector<Stack> before = scenes;
        for (std::size_t i = 0; i < count; ++i) {
            steps[i].approach(priors[i], priorWeight / (level * level), setup.method.blurRounds, progress.silent());
            scenes[i] = {steps[i].scene().clone(), field.depth};
        }
        const MethodSetup chosen = setupAt(static_cast<int>(levels.size()) - index, setup);
        const cv::Point shift(3 * index, 5 * index); // So that the levels do not all draw on the same groups.
        parallelFor(domain.slices().size(), progress.step(index, levels.size()), [&](int slice) {
            const int z = domain.slices().start + slice;
            fromOpponents(removeNoise(toOpponents(scenes, z),
                                      origin + cv::Point(Psf::largestSide, Psf::largestSide) - domain.corner() + shift,
                                      std::vector(count, PlaneNoise{{}, level}), chosen, progress.silent(),
                                      toGrid(field.slice(z))),
                          scenes, z);
        });
        for (std::size_t i = 0; i < count; ++i) {
            domain.continueInDepth(scenes[i]);
            scenes[i].values = cv::max(scenes[i].values, steps[i].floor());
            const cv::Mat1f& last = (index > 0 ? before : scenes)[i].values;
            cv::addWeighted(scenes[i].values, 1 + momentum, last, -momentum, 0, priors[i]);
        }
    }
    std::vector<Deconvolved> results;
    std::vector<Stack> misfits;
    for (std::size_t i = 0; i < count; ++i) {
        const Deconvolved whole = steps[i].finish(scenes[i].values);
        results.push_back({domain.cropped(whole.scene), domain.cropped(whole.reblurred), domain.cropped(whole.floor)});
        misfits.push_back(keepFlux(results.back(), planes[i]));
    }
    steps.clear();
    keepFaintSpots(results, misfits, sigmas, progress.silent());
    return results;
}

} // namespace patchlab
