#include "core/blur/exposure.h"

#include "core/blur/kernels.h"
#include "core/image/gaps.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Takes values to light in units of the noise, and back. sRGB's power goes on through its toe.
class Light {
public:
    Light(const Exposure& exposure, double origin) : white_(exposure.white), unit_(exposure.unit), origin_(origin) {}

    [[nodiscard]] cv::Mat1f of(const cv::Mat1f& values) const {
        return white_ > 0 ? cv::Mat1f(raised(baseOf(values), gamma) * (white_ / unit_))
                          : cv::Mat1f((values - origin_) / unit_);
    }
    [[nodiscard]] float of(double value) const { return of(cv::Mat1f(1, 1, static_cast<float>(value)))(0); }
    [[nodiscard]] cv::Mat1f slopeAt(const cv::Mat1f& values) const {
        return white_ > 0 ? cv::Mat1f(raised(baseOf(values), gamma - 1) * (gamma / (1 + toe) / unit_))
                          : cv::Mat1f(values.size(), static_cast<float>(1 / unit_));
    }
    [[nodiscard]] cv::Mat1f valuesOf(const cv::Mat1f& light) const {
        return white_ > 0 ? cv::Mat1f((raised(light * (unit_ / white_), 1 / gamma) * (1 + toe) - toe) * white_)
                          : cv::Mat1f(light * unit_ + origin_);
    }

private:
    static constexpr double gamma = 2.4;
    static constexpr double toe = 0.055;

    static cv::Mat1f raised(const cv::Mat1f& base, double power) {
        cv::Mat1f result;
        cv::pow(cv::max(base, 1e-6), power, result);
        return result;
    }
    [[nodiscard]] cv::Mat1f baseOf(const cv::Mat1f& values) const { return (values / white_ + toe) / (1 + toe); }

    double white_;
    double unit_;
    double origin_;
};

/// A developed photograph has a profile or is a JPEG, and its noise is neither white nor rises as that of light does.
bool hasGamma(const Image& image, const ImageNoise& noise) {
    const ImageInfo& info = image.info();
    const ChannelNoise& first = noise.model.channels.front();
    const Levels& levels = noise.subject.levels().front();
    constexpr double photons = 2;
    return info.peak && info.offset == 0 && (!info.iccProfile.empty() || !info.quantisation.empty()) &&
           !noise.subject.mosaic() && isCorrelated(Spectrum(first)) &&
           (info.sampleType == SampleType::UInt8 ||
            sigmaAt(first, levels.usualHigh) < photons * sigmaAt(first, levels.usualLow));
}

/// Clipping piles pixels up at the highest value. So do a few counts, but those span few steps.
std::optional<float> topOf(const Image& image, int channel, double step) {
    constexpr int piled = 8;
    constexpr double manySteps = 16;
    double lowest = 0;
    double highest = 0;
    const cv::Mat1f plane = asMat(image, channel);
    cv::minMaxLoc(plane, &lowest, &highest, nullptr, nullptr, ~gapsOf(image, channel, image.bounds()));
    return cv::countNonZero(plane == highest) >= piled && highest - lowest > manySteps * step
               ? std::optional(static_cast<float>(highest))
               : std::nullopt;
}

/// The factor that brings the strongest frequency of a plane's noise down to that of white noise.
double whiteningOf(const ImageNoise& noise, int channel) {
    const Spectrum spectrum(noise.model.channels[channel]);
    const double enlarging = noise.subject.mosaic() ? 1 : noise.subject.cell();
    return 1 / (enlarging * std::max(1.0, std::ranges::max(ringsOf(spectrum))));
}

/// Around each pixel of a plane: the variance of the noise in its light, and the variance to allow for. No blur is
/// known exactly, and what it gets wrong grows with the contrast.
std::array<cv::Mat1f, 2> variancesOf(const BlurredPart& part, const Exposure& exposure, const Light& light,
                                     const cv::Mat1f& pilot, int channel) {
    const ChannelNoise& noise = part.noise.model.channels[channel];
    cv::Mat1f cells;
    cv::resize(pilot, cells, {divideRoundingUp(pilot.cols, sumCell), divideRoundingUp(pilot.rows, sumCell)}, 0, 0,
               cv::INTER_AREA);
    cv::Mat1f sigmas(cells.size());
    for (int i = 0; i < cells.size().area(); ++i) {
        const cv::Point at = asRect(part.region).tl() + cv::Point(i % cells.cols, i / cells.cols) * sumCell;
        const double sigma = sigmaAt(noise, cells(i)) * noise.field.at(at.x, at.y, part.picture);
        sigmas(i) = static_cast<float>(std::max(exposure.leastSigma, sigma * part.noiseLeft * part.strength));
    }
    sigmas = sigmas.mul(light.slopeAt(cells));
    const cv::Mat1d levels = light.of(cells);
    const int side = (std::max(exposure.psf.width(), exposure.psf.height()) / sumCell + 4) | 1;
    cv::Mat1d mean;
    cv::Mat1d squares;
    cv::blur(levels, mean, {side, side});
    cv::blur(levels.mul(levels), squares, {side, side});
    const cv::Mat1f wrong = (squares - mean.mul(mean)) * (exposure.doubt * exposure.doubt);
    const cv::Mat1f ofNoise = sigmas.mul(sigmas);
    std::array<cv::Mat1f, 2> variances{ofNoise, cv::max(ofNoise, wrong)};
    for (cv::Mat1f& plane : variances) {
        cv::GaussianBlur(plane, plane, {}, std::max(0.5, exposure.psf.deviation() / sumCell));
        cv::resize(plane, plane, pilot.size());
    }
    return variances;
}

/// Pixels that stand out from all their neighbours as no blurred point can: hot ones, and cosmic rays.
cv::Mat1b unblurredIn(const cv::Mat1f& pilot, double sigma) {
    const cv::Mat1b ring = (cv::Mat1b(3, 3) << 1, 1, 1, 1, 0, 1, 1, 1, 1);
    cv::Mat1f highest;
    cv::Mat1f lowest;
    cv::dilate(pilot, highest, ring);
    cv::erode(pilot, lowest, ring);
    constexpr double plain = 6;
    const cv::Mat1f bar = plain * (highest - lowest + sigma);
    return (pilot - highest > bar) | (lowest - pilot > bar);
}

/// What the denoiser removed holds the noise, and the faint rest of the blurred detail. As much of it goes on as is no
/// more than white noise of the expected strength, so whatever else the denoiser knew is kept.
std::vector<cv::Mat1f> removedParts(const BlurredPart& part, std::span<const cv::Mat1f> pilots,
                                    std::span<const cv::Mat1b> gaps) {
    std::vector<cv::Mat1f> removed(pilots.size());
    cv::Mat1f mean = cv::Mat1f::zeros(pilots.front().size());
    for (int i = 0; i < part.group.count; ++i) {
        removed[i] = asMat(part.noisy, part.group.first + i) - pilots[i];
        removed[i].setTo(0, gaps[i]);
        cv::Mat1f drift; // The denoiser has corrected the level on purpose, for noise that was cut off or is Rician.
        cv::blur(removed[i], drift, {25, 25});
        removed[i] -= drift;
        mean += removed[i] / part.group.count;
    }
    const bool colour = part.noise.model.colour && part.group.first == 0;
    for (int i = 0; i < part.group.count; ++i) {
        const double own = whiteningOf(part.noise, colour ? 0 : part.group.first + i);
        const double hues = colour ? std::min(whiteningOf(part.noise, 1), whiteningOf(part.noise, 2)) : own;
        removed[i] = (own * mean + hues * (removed[i] - mean)) * part.noiseLeft;
    }
    return removed;
}

} // namespace

Exposure exposureOf(const Image& image, const ImageNoise& noise, const Psf& upright, bool guessed) {
    const ImageInfo& info = image.info();
    const Levels& levels = std::ranges::max(noise.subject.levels(), {}, &Levels::spread);
    // Of the contrast. A picture for the eye has been rounded, compressed or resized since it was blurred, which leaves
    // a grey level or two that no meter calls noise.
    const double finest = info.peak && (info.rgb || info.sampleType == SampleType::UInt8) ? 7e-3 : 1e-4;
    const double rounding = std::min(levels.step, levels.spread() / 64) / std::sqrt(12);
    const double least = std::max({rounding, finest * levels.spread(), 1e-30});
    Exposure exposure{.psf = asStored(upright, info.orientation),
                      .white = hasGamma(image, noise) ? info.peak.value_or(0) : 0,
                      .unit = std::max(noise.sigma, least),
                      .leastSigma = least,
                      .doubt = guessed ? 0.07 : 0.035};
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        exposure.tops.push_back(topOf(image, channel, levels.step));
    }
    return exposure;
}

Deblurred deblur(const BlurredPart& part, const Exposure& exposure, const MethodSetup& setup,
                 const Progress& progress) {
    const ChannelGroup group = part.group;
    const cv::Rect place = asRect(part.region);
    const Light light(exposure, part.noise.subject.levels()[group.first].median);
    const bool mosaic = part.filters.side > 0;
    std::vector<cv::Mat1f> pilots(group.count);
    std::vector<cv::Mat1b> gaps(group.count);
    for (int i = 0; i < group.count; ++i) {
        gaps[i] = gapsOf(part.noisy, group.first + i, part.noisy.bounds());
        fillGaps(pilots[i] = asMat(part.denoised, group.first + i).clone(), gaps[i]);
        if (constexpr double narrowest = 0.6; !mosaic && exposure.psf.deviation() > narrowest) {
            fillGaps(pilots[i], gaps[i] |= unblurredIn(pilots[i], exposure.unit));
        }
    }
    const std::vector<cv::Mat1f> removed = removedParts(part, pilots, gaps);
    if (mosaic) {
        const std::array colours = siteColours(pilots.front(), part.filters, place.tl());
        pilots.assign(colours.begin(), colours.end());
    }

    // The pilots are the slices of one plane, or else planes of one slice.
    const int depth = exposure.psf.depth() > 1 ? group.count : 1;
    const auto blank = [&] { return Stack{cv::Mat1f::zeros(depth * place.height, place.width), depth}; };
    std::vector<BlurredPlane> planes(pilots.size() / depth);
    Stack sigmas = blank();
    std::vector<cv::Mat1f> doubted(pilots.size());
    for (int index = 0; index < std::ssize(pilots); ++index) {
        const auto [plane, z] = std::div(index, depth);
        const int own = mosaic ? 0 : index;
        const int channel = group.first + own;
        BlurredPlane& into = planes[plane];
        if (z == 0) {
            into = {exposure.psf.forChannels(group.first + plane), blank(), blank(), blank(), blank()};
            into.black = light.of(-part.noisy.info().offset);
            into.top = -INFINITY;
        }
        const cv::Mat1b seen =
            ~gaps[own] & (mosaic ? part.filters.sitesOf(index, place) : cv::Mat1b(place.size(), 255));
        cv::Mat1f(seen & 1).copyTo(into.seen.slice(z));
        light.of(pilots[index]).copyTo(into.pilot.slice(z));
        cv::Mat1f(into.pilot.slice(z) + removed[own].mul(light.slopeAt(pilots[index]))).copyTo(into.data.slice(z));
        if (const std::optional<float> top = exposure.tops[channel]) {
            // A JPEG's ringing has moved clipped pixels by a few steps.
            const float slack = part.noisy.info().quantisation.empty() ? 0 : 3;
            cv::Mat1b clipped = seen & (asMat(part.noisy, channel) >= *top - slack);
            cv::dilate(clipped, clipped, cv::Mat(), {-1, -1}, mosaic ? 1 : 0);
            into.top = std::max(into.top, light.of(*top));
            into.clipped.slice(z).setTo(1, clipped);
            into.data.slice(z).setTo(light.of(*top), clipped);
        }
        const auto [ofNoise, allowed] = variancesOf(part, exposure, light, pilots[index], channel);
        sigmas.slice(z) += allowed / static_cast<double>(planes.size());
        doubted[index] = 1 - ofNoise / allowed;
    }
    cv::sqrt(sigmas.values, sigmas.values);

    const std::vector<Deconvolved> found = deconvolve(std::move(planes), sigmas, place.tl(), setup, progress);
    // What went only because the blur is in doubt was plainly there. It comes back as soft as it was.
    for (int index = 0; index < std::ssize(pilots); ++index) {
        const auto [plane, z] = std::div(index, depth);
        const auto& [scene, reblurred, floor] = found[plane];
        const cv::Mat1f whole = scene.slice(z) + doubted[index].mul(light.of(pilots[index]) - reblurred.slice(z));
        cv::Mat1f(cv::max(whole, floor.slice(z))).copyTo(scene.slice(z));
    }
    const auto inValues = [&](Stack Deconvolved::* which) {
        Stack all{cv::Mat1f(group.count * place.height, place.width), group.count};
        for (int index = 0; index < std::ssize(pilots); ++index) {
            light.valuesOf((found[index / depth].*which).slice(index % depth))
                .copyTo(all.slice(mosaic ? 0 : index), mosaic ? part.filters.sitesOf(index, place) : cv::Mat1b());
        }
        return all;
    };
    return {inValues(&Deconvolved::scene), inValues(&Deconvolved::reblurred)};
}

} // namespace patchlab
