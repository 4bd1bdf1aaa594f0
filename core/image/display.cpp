#include "core/image/display.h"

#include "core/image/planes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace patchlab {
namespace {

/// Reaches about 200,000 samples, and all columns.
std::size_t samplingStep(const Image& image, std::size_t samples) {
    std::size_t step = samples / 200'000 + 1;
    while (std::gcd(step, static_cast<std::size_t>(image.width())) != 1) {
        ++step;
    }
    return step;
}

DisplayRange occupiedRange(const Image& image, int firstChannel, int channels) {
    const auto samples = image.samples().subspan(firstChannel * image.pixelCount(), channels * image.pixelCount());
    const std::size_t step = samplingStep(image, samples.size());
    std::vector<float> values;
    for (std::size_t i = 0; i < samples.size(); i += step) {
        if (std::isfinite(samples[i])) {
            values.push_back(samples[i]);
        }
    }
    if (values.empty()) {
        return {};
    }
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    for (const std::size_t ignored : {values.size() / 1000, std::size_t{0}}) {
        if (const DisplayRange range{ranked(ignored), ranked(values.size() - 1 - ignored)}; range.white > range.black) {
            return range;
        }
    }
    return {std::min(0.0F, values.front()), image.info().peak.value_or(1 + 2 * std::abs(values.front()))};
}

Image halfSize(const Image& fine, const Progress& progress) {
    Image coarse((fine.width() + 1) / 2, (fine.height() + 1) / 2, fine.channels(), fine.info());
    forEachSlab(coarse.height(), progress, [&](cv::Range slab) {
        for (int channel = 0; channel < fine.channels(); ++channel) {
            for (int y = slab.start; y < slab.end; ++y) {
                const float* upper = asMat(fine, channel)[2 * y];
                const float* lower = asMat(fine, channel)[std::min(2 * y + 1, fine.height() - 1)];
                for (int x = 0; x < coarse.width(); ++x) {
                    const int right = std::min(2 * x + 1, fine.width() - 1);
                    const float mean = (upper[2 * x] + upper[right] + lower[2 * x] + lower[right]) / 4;
                    coarse.at(x, y, channel) = std::isnan(mean) ? upper[2 * x] : mean; // Or gaps would spread.
                }
            }
        }
    });
    return coarse;
}

} // namespace

DisplayRanges stretchedRanges(const Image& image) {
    DisplayRanges ranges;
    if (image.info().rgb) {
        ranges.assign(3, occupiedRange(image, 0, 3));
    }
    while (std::ssize(ranges) < image.pictureChannels()) {
        ranges.push_back(occupiedRange(image, static_cast<int>(ranges.size()), 1));
    }
    return ranges;
}

DisplayRanges fullRanges(const Image& image) {
    const std::optional<float> peak = image.info().peak;
    return peak ? DisplayRanges(image.pictureChannels(), {0, *peak}) : stretchedRanges(image);
}

bool needsStretch(const Image& image) {
    const std::optional<float> peak = image.info().peak;
    if (!peak) {
        return true;
    }
    const DisplayRange occupied = occupiedRange(image, 0, image.pictureChannels());
    const SampleType type = image.info().sampleType;
    const bool isSigned = type == SampleType::Int8 || type == SampleType::Int16 || type == SampleType::Int32;
    const bool nearlyBlack = occupied.white < *peak / 6;
    return (isSigned && occupied.black < 0) || nearlyBlack ||
           (*peak > 255 && occupied.white - occupied.black < *peak / 3);
}

Pyramid::Pyramid(Image image, const Progress& progress) {
    constexpr int smallestSide = 256;
    levels_.push_back(std::move(image));
    while (std::max(levels_.back().width(), levels_.back().height()) > smallestSide) {
        levels_.push_back(halfSize(levels_.back(), progress));
    }
}

void renderRegion(const Image& image, const Image* subtracted, const Region& region, const DisplayRanges& ranges,
                  std::span<std::uint32_t> pixels) {
    const int shownChannels = image.info().rgb ? 3 : image.pictureChannels();
    std::vector<cv::Vec3f> tints;
    cv::Vec3f total;
    for (int channel = 0; channel < shownChannels; ++channel) {
        constexpr std::array<std::uint32_t, 6> usual{0xff0000, 0x00ff00, 0x0000ff, 0x00ffff, 0xff00ff, 0xffff00};
        const std::uint32_t own =
            ranges[channel].tint != 0 && !image.info().rgb ? ranges[channel].tint : usual.at(channel % usual.size());
        const std::uint32_t tint = shownChannels == 1 ? 0xffffff : own;
        total += tints.emplace_back(cv::Vec3f(cv::Vec3b(tint & 255U, tint >> 8U & 255U, tint >> 16U & 255U)) / 255);
    }
    const float dimming = std::max({1.0F, total[0], total[1], total[2]});

    const cv::Size size(region.width, region.height);
    std::array<cv::Mat1b, 4> bgra{cv::Mat1b(size, 0), cv::Mat1b(size, 0), cv::Mat1b(size, 0), cv::Mat1b(size, 255)};
    cv::Mat1f difference;
    cv::Mat1b levels;
    for (int channel = 0; channel < shownChannels; ++channel) {
        cv::Mat1f values = asMat(image, channel)(asRect(region));
        if (subtracted != nullptr) {
            cv::subtract(values, asMat(*subtracted, channel)(asRect(region)), difference);
            values = difference;
        }
        const double gain = 255 / (double{ranges[channel].white} - ranges[channel].black);
        values.convertTo(levels, CV_8U, gain, -gain * ranges[channel].black);
        for (int primary = 0; primary < 3; ++primary) {
            if (const float share = tints[channel][primary] / dimming; share > 0) {
                bgra[primary] += share == 1 ? levels : cv::Mat1b(levels * share);
            }
        }
    }
    if (image.info().alpha && subtracted == nullptr) {
        asMat(image, image.channels() - 1)(asRect(region))
            .convertTo(bgra[3], CV_8U, 255 / image.info().peak.value_or(1));
    }
    cv::merge(std::vector<cv::Mat>(bgra.begin(), bgra.end()), cv::Mat(size, CV_8UC4, pixels.data()));
}

void paste(const Image& part, int x, int y, Image& whole) {
    const cv::Rect shared = cv::Rect(x, y, part.width(), part.height()) & asRect(whole.bounds());
    for (int channel = 0; !shared.empty() && channel < whole.channels(); ++channel) {
        asMat(part, channel)(shared - cv::Point(x, y)).copyTo(asMat(whole, channel)(shared));
    }
}

double typicalDifference(const Image& first, const Image& second) {
    const std::size_t samples = first.pixelCount() * first.pictureChannels();
    const std::size_t step = samplingStep(first, samples);
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < samples; i += step) {
        if (const double difference = double{first.samples()[i]} - second.samples()[i]; std::isfinite(difference)) {
            sum += difference * difference;
            ++count;
        }
    }
    return count > 0 ? std::sqrt(sum / count) : 0;
}

} // namespace patchlab
