#include "tests/scoreboard/trials.h"

#include "core/image/planes.h"
#include "core/io/image_file.h"
#include "core/noise/evidence/blocks.h"
#include "core/support/random.h"
#include "tests/scoreboard/damage.h"
#include "tests/scoreboard/scenes.h"
#include "tests/support/spoiling.h"

#include <regex>
#include <set>

namespace patchlab::scoreboard {
namespace {

Dice diceFor(std::string_view names, int number) {
    std::uint64_t seed = number;
    for (const char letter : names) {
        seed = Random(seed, Stream::Noise, static_cast<std::uint8_t>(letter)).bits();
    }
    return Dice(seed);
}

std::vector<Image> pagesOf(const cv::Mat& all, int count) {
    std::vector<Image> pages;
    for (int page = 0, height = all.rows / count; page < count; ++page) {
        Image& image = pages.emplace_back(all.cols, height, all.channels(), ImageInfo{.rgb = all.channels() == 3});
        for (int channel = 0; channel < all.channels(); ++channel) {
            cv::extractChannel(all.rowRange(page * height, (page + 1) * height), asMat(image, channel), channel);
        }
    }
    return pages;
}

/// The deviation of the noise among the pixels of each part of the reference's range.
std::vector<NoisePoint> curveOfTruth(const cv::Mat1f& noise, const cv::Mat1f& reference) {
    constexpr std::array shares{0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1.0};
    constexpr double faintest = 1e-3;
    const std::vector<float> edges = quantiles({reference.begin(), reference.end()}, shares);
    std::vector<NoisePoint> curve;
    for (std::size_t i = 1; i < edges.size(); ++i) {
        const cv::Mat1b members = (reference >= edges[i - 1]) & (reference <= edges[i]);
        const NoisePoint point{cv::mean(reference, members)[0],
                               std::max(faintest, std::sqrt(cv::mean(noise.mul(noise), members)[0]))};
        // Over less than a deviation, the slope would be chance.
        if (curve.empty() || point.level > curve.back().level + point.sigma / 2) {
            curve.push_back(point);
        }
    }
    return curve;
}

/// The curves from the truth, and the spectra from the noise alone, as a plain area shows them.
NoiseModel profileOfTruth(const Image& noisy, const Image& reference) {
    Image evened = noisy;
    std::vector<ChannelNoise> curves(noisy.channels());
    for (int channel = 0; channel < noisy.channels(); ++channel) {
        const cv::Mat1f noise = asMat(evened, channel);
        noise -= asMat(reference, channel);
        curves[channel].curve = curveOfTruth(noise, asMat(reference, channel));
        std::ranges::transform(evened.plane(channel), reference.plane(channel), evened.plane(channel).begin(),
                               [&](float value, float level) { return value / sigmaAt(curves[channel], level); });
    }
    evened.info() = {.rgb = noisy.info().rgb};
    NoiseModel model = estimateNoise(evened, {evened.bounds()});
    model.channels.resize(curves.size());
    model.mosaic = false;
    for (std::size_t channel = 0; channel < curves.size(); ++channel) {
        model.channels[channel].curve = curves[channel].curve;
    }
    return model;
}

DenoiseOptions toldByTruth(const Specimen& specimen) {
    const std::size_t middle = specimen.noisy.size() / 2;
    return {.noiseProfile = profileOfTruth(specimen.noisy[middle], specimen.reference[middle])};
}

/// A border is constant, or as calm as a scanner's lid. Gaps have no data.
void applyFraming(Specimen& specimen, Framing framing, Dice& dice) {
    if (framing == Framing::None) {
        return;
    }
    Image& noisy = specimen.noisy.front();
    const cv::Size size(noisy.width(), noisy.height());
    cv::Mat1b outside(size, 255);
    cv::Mat filling(size, CV_32F, NAN);
    if (framing == Framing::Border) {
        const int width = 8 + dice.below(24);
        outside({width, width, size.width - 2 * width, size.height - 2 * width}) = 0;
        const double sigma = dice.chance(0.5) ? 0 : 1;
        const int level = dice.oneOf({0, 20, 240});
        filling = dice.normal(size, 1) * sigma + level;
    } else {
        const double share = dice.scaleBetween(0.01, 0.2);
        std::ranges::generate(outside, [&] { return dice.chance(share) ? 255 : 0; });
    }
    for (int channel = 0; channel < noisy.channels(); ++channel) {
        filling.copyTo(asMat(noisy, channel), outside);
        asMat(specimen.reference.front(), channel).setTo(NAN, outside);
    }
}

Specimen simulate(const Scene& scene, const Damage& damage, Dice dice) {
    const cv::Mat clean = scene.draw(dice);
    const Damaged damaged = damage.spoil(clean, clean.rows / scene.pages, dice);
    Specimen specimen{.noisy = pagesOf(damaged.noisy, scene.pages),
                      .reference = pagesOf(damaged.reference, scene.pages),
                      .axis = scene.axis,
                      .spots = scene.spots && damage.name != "camera RAW" && damaged.psf.index() == 0};
    for (Image& page : damaged.jpegQuality > 0 ? std::span(specimen.noisy) : std::span<Image>()) {
        page.info().peak = 255;
        page = fixtures::throughJpeg(page, damaged.jpegQuality);
    }
    specimen.told = damaged.told ? *damaged.told : toldByTruth(specimen);
    specimen.told.psf = damaged.psf;
    applyFraming(specimen, scene.framing, dice);
    return specimen;
}

Image middleOf(const Image& image) {
    constexpr int side = 256;
    const cv::Size size(std::min(side, image.width()), std::min(side, image.height()));
    return image.cropped(
        {(image.width() - size.width) / 2, (image.height() - size.height) / 2, size.width, size.height});
}

/// A reference from a longer exposure may have another scale.
void matchScale(Image& reference, const Image& noisy) {
    for (int channel = 0; channel < noisy.channels(); ++channel) {
        const cv::Mat1f plane = asMat(reference, channel);
        plane -= cv::mean(plane);
        plane *= plane.dot(asMat(noisy, channel)) / std::max(1.0, plane.dot(plane));
        plane += cv::mean(asMat(noisy, channel));
    }
}

Image brightestChannel(const Image& image, const Image& judgedBy) {
    std::vector<double> sums(judgedBy.pictureChannels());
    for (int channel = 0; channel < judgedBy.pictureChannels(); ++channel) {
        sums[channel] = cv::sum(asMat(judgedBy, channel))[0];
    }
    return fixtures::channelOf(image, static_cast<int>(std::ranges::max_element(sums) - sums.begin()));
}

Specimen readPair(const std::filesystem::path& path, bool dim) {
    Image noisy = middleOf(readImage(path));
    Image reference = middleOf(readImage(std::regex_replace(path.string(), std::regex(R"(_real(\.\w+)$)"), "_mean$1")));
    if (dim) {
        reference = brightestChannel(reference, reference);
        noisy = brightestChannel(noisy, noisy);
        matchScale(reference, noisy);
    }
    Specimen specimen{{std::move(noisy)}, {std::move(reference)}};
    specimen.told = toldByTruth(specimen);
    return specimen;
}

} // namespace

std::vector<Trial> simulatedTrials() {
    std::vector<Trial> trials;
    for (const Scene& scene : allScenes()) {
        for (const Damage& damage : allDamage()) {
            for (int number = 0; number < damage.trials && !(damage.ofCamera && scene.axis == AxisKind::Channel);
                 ++number) {
                const Dice dice = diceFor(std::string(scene.name).append(damage.name), number);
                trials.push_back({std::string(scene.name), std::string(damage.name), number,
                                  [&scene, &damage, dice] { return simulate(scene, damage, dice); }});
            }
        }
    }
    return trials;
}

std::vector<Trial> realTrials(const std::filesystem::path& data) {
    std::vector<Trial> trials;
    for (const std::string set : {"cc15", "dim", "fmd", "oct", "polyu", "sidd"}) {
        int number = 0;
        for (const auto& path : std::set<std::filesystem::path>(std::filesystem::directory_iterator(data / set), {})) {
            if (path.stem().string().ends_with("_real")) {
                trials.push_back({set, std::string(realColumn), number++,
                                  [path, dim = set == "dim"] { return readPair(path, dim); }});
            }
        }
    }
    return trials;
}

} // namespace patchlab::scoreboard
