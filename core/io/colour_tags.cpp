#include "core/io/colour_tags.h"

#include "core/io/metadata/file_metadata.h"

#include <algorithm>
#include <cmath>

namespace patchlab {
namespace {

using Points = decltype(ColourSpace::points);

Points pointsOf(int code) {
    constexpr std::array d65{0.3127, 0.329};
    static const std::map<int, Points> points{{5, {{d65, {0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}}}},
                                              {6, {{d65, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}}}},
                                              {9, {{d65, {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}}},
                                              {11, {{{0.314, 0.351}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}}},
                                              {12, {{d65, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}}}};
    return points.contains(code) ? points.at(code) : Points{{d65, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}};
}

/// `light` is 1 at the white of paper.
double rolledOff(double light) {
    constexpr double knee = 0.7;
    return light < knee ? light : 1 - (1 - knee) * (1 - knee) / (light + 1 - 2 * knee);
}

double linearOf(int code, double signal) {
    switch (code) {
    case 4:
        return std::pow(signal, 2.2);
    case 5:
        return std::pow(signal, 2.8);
    case 8:
        return signal;
    case 16: { // PQ, with paper at 203 cd/m² (ITU-R BT.2408).
        const double root = std::pow(signal, 1 / 78.84375);
        return rolledOff(
            10'000.0 / 203 *
            std::pow(std::max(0.0, root - 0.8359375) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125));
    }
    case 18: // HLG, with paper at a signal of 75%.
        return rolledOff(
            (signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12) /
            0.265);
    default:
        return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
    }
}

} // namespace

std::optional<ColourSpace> taggedColourSpace(const Image& image) {
    const std::vector<PngChunk>& chunks = metadataOf(image).pngChunks;
    const auto codes = std::ranges::find(chunks, "cICP", &PngChunk::type);
    if (codes == chunks.end() || codes->data.size() < 2) {
        return {};
    }
    ColourSpace space{pointsOf(codes->data[0]), std::vector<std::uint16_t>(256)};
    for (std::size_t step = 0; step < space.toLinear.size(); ++step) {
        space.toLinear[step] =
            static_cast<std::uint16_t>(std::lround(65535 * linearOf(codes->data[1], static_cast<double>(step) / 255)));
    }
    return space;
}

} // namespace patchlab
