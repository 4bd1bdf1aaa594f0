#include "core/denoise/development.h"

#include "core/image/colours.h"
#include "core/image/gaps.h"
#include "core/image/sampling.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace patchlab {
namespace {

constexpr std::string_view bayerCell = "0112";
constexpr std::string_view xTransCell = "110112112110201021112110110112021201";

/// For each of a few blocks of whole cells, the mean at each site.
std::vector<std::vector<double>> siteMeans(const Image& mosaic, const ColourFilters& filters) {
    const int block = 4 * filters.side;
    std::vector<std::vector<double>> blocks;
    for (const Region& region : sampleRegions(mosaic)) {
        for (int top = region.y; top + block <= region.y + region.height; top += 2 * block) {
            for (int left = region.x; left + block <= region.x + region.width; left += block) {
                std::vector<double>& means = blocks.emplace_back(filters.offsets.size());
                const cv::Mat1b gaps = gapsOf(mosaic, 0, {left, top, block, block});
                std::vector<double> counts(means.size());
                for (int pixel = 0; pixel < block * block; ++pixel) {
                    const cv::Point at(left + pixel % block, top + pixel / block);
                    if (const int site = filters.siteAt(at); gaps(pixel / block, pixel % block) == 0) {
                        means[site] += (mosaic.at(at.x, at.y) - means[site]) / ++counts[site];
                    }
                }
                blocks.resize(blocks.size() - (std::ranges::min(counts) == 0 ? 1 : 0));
            }
        }
    }
    return blocks;
}

double scatterWithinColours(std::span<const double> sites, std::span<const int> colours) {
    std::array<cv::Vec3d, 3> moments;
    for (std::size_t site = 0; site < sites.size(); ++site) {
        const double value = sites[site] - sites.front();
        moments.at(colours[site]) += cv::Vec3d(1, value, value * value);
    }
    double scatter = 0;
    for (const cv::Vec3d& colour : moments) {
        scatter += colour[2] - colour[1] * colour[1] / colour[0];
    }
    return scatter;
}

cv::Mat1f woven(std::span<const Grid> planes) {
    if (planes.size() == 1) {
        return asMat(planes.front()).clone();
    }
    cv::Mat1f mosaic(2 * planes.front().rows(), 2 * planes.front().columns());
    forEachRow(planes.front().rows(), {}, [&, back = siteRotation().t()](int y) {
        for (int x = 0; x < planes.front().columns(); ++x) {
            const cv::Vec4f sites =
                back * cv::Vec4f(planes[0].row(y)[x], planes[1].row(y)[x], planes[2].row(y)[x], planes[3].row(y)[x]);
            std::copy_n(sites.val, 2, mosaic[2 * y] + 2 * x);
            std::copy_n(sites.val + 2, 2, mosaic[2 * y + 1] + 2 * x);
        }
    });
    return mosaic;
}

std::vector<Grid> unwoven(const cv::Mat1f& mosaic) {
    std::vector planes(4, Grid(mosaic.rows / 2, mosaic.cols / 2));
    forEachRow(planes.front().rows(), {}, [&, rotation = siteRotation()](int y) {
        for (int x = 0; x < planes.front().columns(); ++x) {
            const cv::Vec4f turned = rotation * cv::Vec4f(mosaic(2 * y, 2 * x), mosaic(2 * y, 2 * x + 1),
                                                          mosaic(2 * y + 1, 2 * x), mosaic(2 * y + 1, 2 * x + 1));
            for (int plane = 0; plane < 4; ++plane) {
                planes[plane].row(y)[x] = turned[plane];
            }
        }
    });
    return planes;
}

/// Calls `visit(y, x, site)` for each pixel.
template <typename Visit>
void forEachSite(cv::Size size, const ColourFilters& filters, cv::Point origin, const Visit& visit) {
    forEachRow(size.height, {}, [&](int y) {
        for (int first = 0; first < filters.side; ++first) {
            const int site = filters.siteAt(origin + cv::Point(first, y));
            for (int x = first; x < size.width; x += filters.side) {
                visit(y, x, site);
            }
        }
    });
}

} // namespace

cv::Mat1b ColourFilters::sitesOf(int colour, const cv::Rect& part) const {
    cv::Mat1b cell(side, side);
    for (int site = 0; site < side * side; ++site) {
        cell(site) = colours[siteAt(part.tl() + cv::Point(site % side, site / side))] == colour ? 255 : 0;
    }
    return cv::repeat(cell, part.height / side + 1, part.width / side + 1)({{}, part.size()});
}

ColourFilters colourFiltersOf(const Image& mosaic, int side) {
    const std::string_view cell = side == 2 ? bayerCell : xTransCell;
    ColourFilters filters{.side = side, .offsets = std::vector<double>(cell.size())};
    const std::vector<std::vector<double>> blocks = siteMeans(mosaic, filters);
    double least = INFINITY;
    // A shift by half of either cell only exchanges red and blue.
    for (int shift = 0; shift < side * side / 2; ++shift) {
        std::vector<int> colours(cell.size());
        for (int site = 0; site < side * side; ++site) {
            colours[site] = cell[filters.siteAt({site % side + shift % side, site / side + shift / side})] - '0';
        }
        double scatter = 0;
        for (const std::vector<double>& sites : blocks) {
            scatter += scatterWithinColours(sites, colours);
        }
        if (scatter < least || shift == 0) {
            least = scatter;
            filters.colours = colours;
        }
    }
    return filters;
}

ColourFilters balanced(ColourFilters filters, std::span<const StableRegion> windows) {
    constexpr double beyondNoise = 2; // A blur of this width leaves the scene's contrast, and little noise.
    constexpr double leastGain = 0.3; // A colour with next to no light must not be raised without bound.
    std::array<double, 3> contrasts{};
    for (const StableRegion& window : windows) {
        const bool sites = window.planes.size() == 4;
        const cv::Mat1f mosaic = woven(window.planes);
        const auto colours = siteColours(mosaic, filters, asRect(window.region).tl() * (sites ? 2 : 1));
        for (std::size_t colour = 0; colour < colours.size(); ++colour) {
            cv::Mat1f smooth;
            cv::GaussianBlur(colours.at(colour), smooth, {}, beyondNoise);
            contrasts.at(colour) += cv::norm(smooth - cv::mean(smooth), cv::NORM_L2SQR);
        }
        // Each of Bayer's sites was stabilised about its own median, so the two greens may differ by a step.
        for (int site = 0; sites && site < 4; ++site) {
            for (int plane = 0; plane < 4; ++plane) {
                filters.offsets[site] += siteRotation()(plane, site) * cv::mean(asMat(window.planes[plane]))[0] /
                                         static_cast<double>(windows.size());
            }
        }
    }
    std::ranges::transform(contrasts, filters.gains.begin(), [&, most = std::ranges::max(contrasts)](double contrast) {
        constexpr double steps = 64; // Further digits would differ between sample types.
        return most > 0 ? std::max(leastGain, std::round(steps * std::sqrt(contrast / most)) / steps) : 1;
    });
    return filters;
}

std::array<cv::Mat1f, 3> siteColours(const cv::Mat1f& mosaic, const ColourFilters& filters, cv::Point origin) {
    // The narrowest means that reach each colour's next sites, which did best on simulations.
    const cv::Mat taps = cv::getGaussianKernel(2 * siteColourReach + 1, filters.side == 2 ? 0.8 : 1.3, CV_32F);
    std::array<cv::Mat1f, 3> colours;
    parallelFor(3, {}, [&](int colour) {
        const cv::Mat1f own(filters.sitesOf(colour, {origin, mosaic.size()}) & 1);
        cv::Mat1f weights;
        cv::sepFilter2D(own, weights, -1, taps, taps, {-1, -1}, std::numeric_limits<float>::min(), cv::BORDER_CONSTANT);
        cv::sepFilter2D(own.mul(mosaic), colours.at(colour), -1, taps, taps, {-1, -1}, 0, cv::BORDER_CONSTANT);
        colours.at(colour) /= weights;
    });
    forEachSite(mosaic.size(), filters, origin, [&](int y, int x, int site) {
        const float detail = mosaic(y, x) - colours[filters.colours[site]](y, x);
        std::ranges::for_each(colours, [&](cv::Mat1f& colour) { colour(y, x) += detail; });
    });
    return colours;
}

Development::Development(ColourFilters filters, cv::Point origin)
    : filters_(std::move(filters)), origin_(origin), mixing_(opponentRotation()) {
    // The brightness weighs each colour by what it tells, so that next to none of the colours' noise gets into it.
    cv::Vec3d weights;
    for (const int colour : filters_.colours) {
        weights[colour] += std::pow(filters_.gains.at(colour), 2);
    }
    for (int colour = 0; colour < 3; ++colour) {
        mixing_(0, colour) = static_cast<float>(std::numbers::sqrt3 * weights[colour] / cv::sum(weights)[0]);
    }
}

std::vector<Grid> Development::planesOf(const cv::Mat1f& scaled, cv::Point origin) const {
    const std::array<cv::Mat1f, 3> colours = siteColours(scaled, filters_, origin);
    std::vector planes(3, Grid(scaled.rows, scaled.cols));
    forEachRow(scaled.rows, {}, [&](int y) {
        for (int plane = 0; plane < 3; ++plane) {
            rowOf(asMat(planes[plane]), y) = mixing_(plane, 0) * rowOf(colours[0], y) +
                                             mixing_(plane, 1) * rowOf(colours[1], y) +
                                             mixing_(plane, 2) * rowOf(colours[2], y);
        }
    });
    return planes;
}

std::vector<Grid> Development::planesOf(std::span<const Grid> mosaic) const {
    cv::Mat1f scaled = woven(mosaic);
    forEachSite(scaled.size(), filters_, origin_, [&](int y, int x, int site) {
        scaled(y, x) =
            static_cast<float>((scaled(y, x) - filters_.offsets[site]) / filters_.gains[filters_.colours[site]]);
    });
    return planesOf(scaled, origin_);
}

std::vector<Grid> Development::sampled(std::span<const Grid> planes) const {
    cv::Mat1f mosaic(planes.front().rows(), planes.front().columns());
    forEachSite(mosaic.size(), filters_, origin_, [&, back = mixing_.inv()](int y, int x, int site) {
        const int colour = filters_.colours[site];
        const float value = back(colour, 0) * planes[0].row(y)[x] + back(colour, 1) * planes[1].row(y)[x] +
                            back(colour, 2) * planes[2].row(y)[x];
        mosaic(y, x) = static_cast<float>(value * filters_.gains[colour] + filters_.offsets[site]);
    });
    return filters_.side == 2 ? unwoven(mosaic) : std::vector{toGrid(mosaic)};
}

/// The power at a frequency is the mean, over the cell's sites, of that of one site's response.
std::array<NoiseSpectrum, 3> Development::spectra() const {
    constexpr int side = 48;
    std::array<NoiseSpectrum, 3> spectra{};
    NoiseSpectrum counts{};
    cv::Mat1i rings(side, side);
    rings.forEach([&](int& ring, const int* at) {
        const double frequency = std::hypot(std::min(at[0], side - at[0]), std::min(at[1], side - at[1])) / side;
        const auto distance = [&](double middle) { return std::abs(middle - frequency); };
        ring = static_cast<int>(std::ranges::min_element(noiseFrequencies, {}, distance) - noiseFrequencies.begin());
    });
    for (int site = 0; site < std::ssize(filters_.colours); ++site) {
        cv::Mat1f impulse = cv::Mat1f::zeros(side, side);
        impulse(side / 2 + site / filters_.side, side / 2 + site % filters_.side) =
            static_cast<float>(1 / filters_.gains.at(filters_.colours[site]));
        for (std::size_t plane = 0; const Grid& response : planesOf(impulse, {})) {
            cv::Mat2f waves;
            cv::dft(asMat(response), waves, cv::DFT_COMPLEX_OUTPUT);
            for (int index = 0; index < side * side; ++index) {
                spectra.at(plane).at(rings(index)) += waves(index).dot(waves(index));
                counts.at(rings(index)) += plane == 0 ? 1 : 0;
            }
            ++plane;
        }
    }
    for (NoiseSpectrum& spectrum : spectra) {
        std::ranges::transform(spectrum, counts, spectrum.begin(),
                               [](double power, double count) { return std::sqrt(power / count); });
    }
    return spectra;
}

} // namespace patchlab
