#include "tests/support/spoiling.h"

#include "core/image/planes.h"
#include "core/io/image_file.h"
#include "core/noise/add_noise.h"
#include "tests/support/fixtures.h"

#include <opencv2/imgproc.hpp>

#include <random>

namespace patchlab::fixtures {

Image withGrain(Image image, double sigma, double blur, bool grey) {
    const Image white = addNoise(Image(image.width(), image.height(), image.channels()), 1, 7);
    for (int channel = 0; channel < image.channels(); ++channel) {
        cv::Mat1f field;
        cv::GaussianBlur(asMat(white, grey ? 0 : channel), field, {}, blur);
        asMat(image, channel) += field * (sigma * std::sqrt(image.pixelCount()) / cv::norm(field));
    }
    return image;
}

Image withNoiseCurve(const Image& image, const std::function<double(double)>& sigma) {
    std::mt19937 random(2);
    std::normal_distribution normal;
    return mapped(image, [&](double value) { return value + sigma(value) * normal(random); });
}

Image asPhotons(const Image& image, double gain, unsigned seed) {
    std::mt19937 random(seed);
    return mapped(image,
                  [&](double value) { return value > 0 ? gain * std::poisson_distribution(value / gain)(random) : 0; });
}

Image throughJpeg(const Image& image, int quality) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("picture.jpg");
    writeImage(image, path.toStdString(), {.quality = quality});
    return load(path);
}

Image enlarged(const Image& image, double zoom) {
    Image result(cvRound(zoom * image.width()), cvRound(zoom * image.height()), image.channels(), image.info());
    for (int channel = 0; channel < image.channels(); ++channel) {
        const cv::Mat1f plane = asMat(result, channel);
        cv::resize(asMat(image, channel), plane, plane.size(), 0, 0, cv::INTER_CUBIC);
    }
    return result;
}

Image asMosaic(const Image& colours) {
    return drawn(colours.width(), colours.height(), [&](int x, int y) { return colours.at(x, y, x % 2 + y % 2); });
}

Image asXTrans(const Image& colours) {
    static constexpr std::string_view cell = "110112112110201021112110110112021201";
    return drawn(colours.width(), colours.height(), [&](int x, int y) {
        const int colour = cell[y % 6 * 6 + x % 6] - '0';
        return colours.at(x, y, colour) * (colour == 1 ? 1 : 0.5);
    });
}

Image photographed(const Image& scene, double gain) {
    const Image light = mapped(asMosaic(scene), [](double value) { return 0.01 + 0.9 * std::pow(value / 255, 2); });
    cv::Mat picture;
    asMat(gain > 0 ? asPhotons(light, gain) : light, 0).convertTo(picture, CV_16U, 65535);
    cv::cvtColor(picture, picture, cv::COLOR_BayerBG2RGB);
    picture.convertTo(picture, CV_32F, 1.0 / 65535);
    Image result = scene.cropped(scene.bounds());
    for (int channel = 0; channel < 3; ++channel) {
        cv::extractChannel(picture, asMat(result, channel), channel);
    }
    return mapped(result, [](double value) { return 255 * std::sqrt(value); });
}

Image channelOf(const Image& image, int channel) {
    return drawn(image.width(), image.height(), [&](int x, int y) { return image.at(x, y, channel); });
}

Image merged(std::span<const Image> channels, const ImageInfo& info) {
    Image result(channels.front().width(), channels.front().height(), static_cast<int>(channels.size()), info);
    for (int channel = 0; channel < result.channels(); ++channel) {
        std::ranges::copy(channels[channel].plane(0), result.plane(channel).begin());
    }
    return result;
}

double rootMeanSquare(const Image& first, const Image& second) {
    double sum = 0;
    for (int channel = 0; channel < first.channels(); ++channel) {
        sum += cv::norm(asMat(first, channel), asMat(second, channel), cv::NORM_L2SQR);
    }
    return std::sqrt(sum / static_cast<double>(first.samples().size()));
}

} // namespace patchlab::fixtures
