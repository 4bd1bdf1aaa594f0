#include "core/blur/data_step.h"

#include "core/blur/kernels.h"
#include "core/blur/lamps.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// A scene is not darker than its ground, unless the blurred picture dips below that by more than its noise. So stars
/// get no dark rings, while a photograph's shadows keep their room. The haze of a volume lifts all but its darkest
/// slice.
cv::Mat1f floorUnder(const Stack& pilot, const Stack& sigmas, const Psf& psf, float black) {
    constexpr int widest = 41;
    const int side = std::min(std::max(psf.width(), psf.height()) + 2, widest);
    const cv::Mat window = cv::Mat::ones(side, side, CV_8U);
    // A dark line is blurred to about the root of a point's peak. Half of its depth cost nothing on simulations.
    const double deepening = 0.5 / std::sqrt(cv::norm(asMat(psf), cv::NORM_INF));
    const Stack floors = pilot.eachSlice([&](int z, cv::Mat1f& slice) {
        cv::Mat1f lowest;
        cv::Mat1f ground;
        cv::blur(slice, slice, {3, 3});
        cv::erode(slice, slice, window);
        cv::erode(slice, lowest, window);
        cv::dilate(slice, ground, window);
        cv::blur(ground, ground, window.size());
        cv::erode(lowest - deepening * cv::max(ground - lowest - sigmas.slice(z), 0), slice, window);
        cv::blur(slice, slice, window.size());
        slice = cv::max(slice, cv::Mat1f(cv::min(lowest, black)));
    });
    cv::Mat1f lowest;
    cv::reduce(floors.values.reshape(1, pilot.depth), lowest, 0, cv::REDUCE_MIN);
    return cv::repeat(lowest.reshape(1, pilot.size().height), pilot.depth, 1);
}

} // namespace

DataStep::DataStep(BlurredPlane plane, cv::Mat1f sigmas, const Progress& progress)
    : plane_(std::move(plane)), sigmas_(std::move(sigmas)), blur_(plane_.psf, plane_.data.size(), plane_.data.depth) {
    Stack start = plane_.pilot;
    if (const std::optional<Lamps> lamps =
            lampsIn(start, plane_.clipped.values, plane_.top, plane_.black, sigmas_, blur_, progress)) {
        lamps_ = lamps->light;
        plane_.data.values -= lamps->glare;
        plane_.seen.values = plane_.seen.values.mul(lamps->trust);
        start = withoutGlare(start, lamps->trust);
    }
    floor_ = floorUnder(start, {sigmas_, start.depth}, plane_.psf, plane_.black);
    scene_ = start.values.clone();
    reblurred_ = blur_.blurred(scene_);
    picture_ = reblurred_.clone();
    guess_ = scene_.clone();
}

void DataStep::approach(const cv::Mat1f& prior, float weight, int rounds, const Progress& progress) {
    constexpr float relaxation = 1.8F; // The method converges below 2, and fastest near it.
    constexpr float outlier = 4;       // In deviations. No blurred scene explains a hot pixel, and trying to rings.
    // How firmly Ax is tied to its copy. At 1 the seen pixels settle at once, and the unseen ones too slowly.
    constexpr float stiffness = 0.1F;
    const bool first = weight_ == 0;
    // Noise is let through the floor, for the denoiser to remove. Cut off here, it would become light.
    const float slack = 0.2F / std::sqrt(weight);
    cv::Mat1f pull(scene_.size());
    forEachRow(scene_.rows, progress, [&](int y) {
        const auto row = [y](const cv::Mat1f& plane) { return rowOf(plane, y); };
        const auto misfit = (row(plane_.data.values) - row(reblurred_)) / (outlier * row(sigmas_));
        const Eigen::ArrayXf trust = row(plane_.seen.values) / (1 + (first ? 0.0F : 1.0F) * misfit.square());
        row(pull) = trust / (stiffness + trust);
    });
    for (int round = 0; round < (first ? 2 : 1) * rounds; ++round) {
        const float rescaling = first && round == 0 ? 1 : weight_ / weight;
        weight_ = weight;
        forEachRow(scene_.rows, progress, [&](int y) {
            const auto row = [y](const cv::Mat1f& plane) { return rowOf(plane, y); };
            const Eigen::ArrayXf unmet = row(reblurred_) - row(picture_);
            const Eigen::ArrayXf wanted = row(pull) * (row(plane_.data.values) - row(reblurred_) - unmet);
            row(picture_) =
                row(reblurred_) - unmet + relaxation * (unmet + wanted - row(plane_.clipped.values) * wanted.min(0));
            const Eigen::ArrayXf apart = rescaling * (row(scene_) - row(guess_));
            row(guess_) =
                relaxation * ((row(prior) + row(scene_) + apart) / 2).max(row(floor_) - slack * row(sigmas_)) +
                (1 - relaxation) * row(scene_) - apart;
        });
        blur_.fit(picture_, guess_, weight / stiffness, scene_, reblurred_);
    }
}

Deconvolved DataStep::finish(const cv::Mat1f& scene) const {
    const int depth = plane_.data.depth;
    Deconvolved result{{scene.clone(), depth}, {blur_.blurred(scene), depth}, {floor_, depth}};
    const cv::Mat1f say = plane_.seen.values.mul(1 - plane_.clipped.values);
    result.reblurred.values = plane_.pilot.values + say.mul(result.reblurred.values - plane_.pilot.values);
    if (!lamps_.empty()) {
        cv::Mat1f(lamps_ + plane_.top).copyTo(result.scene.values, lamps_ > 0);
    }
    return result;
}

} // namespace patchlab
