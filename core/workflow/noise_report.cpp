#include "core/workflow/noise_report.h"

#include "core/noise/model/channel_groups.h"
#include "core/noise/model/spectrum.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

namespace patchlab {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string channelName(const NoiseModel& model, std::size_t index) {
    if (model.mosaic) {
        return std::array{"top left site", "top right site", "bottom left site", "bottom right site"}.at(index);
    }
    return model.colour && index < 3 ? std::array{"red", "green", "blue"}[index] : fmt::format("channel {}", index + 1);
}

std::string planeName(const NoiseModel& model, std::size_t index) {
    return model.colour && index < 3 ? std::array{"brightness", "red against blue", "green against both"}[index]
                                     : channelName(model, index);
}

template <typename Number>
OrderedJson orNull(const std::optional<Number>& value) {
    return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson fieldAsJson(const NoiseMap& field) {
    const std::vector<float> factors(field.values().begin(), field.values().end());
    return field.empty() ? OrderedJson()
                         : OrderedJson{{"columns", field.columns()}, {"rows", field.rows()}, {"factors", factors}};
}

std::string curveAsText(const ChannelNoise& noise) {
    std::string levels;
    std::string sigmas;
    for (const NoisePoint& point : noise.curve) {
        levels += fmt::format(" {:>9.5g}", point.level);
        sigmas += fmt::format(" {:>9.3g}", point.sigma);
    }
    std::string text = noise.curve.size() == 1 ? fmt::format(" σ = {:.4g} at every level\n", noise.curve.front().sigma)
                                               : fmt::format("\n    level{}\n    σ    {}\n", levels, sigmas);
    for (const std::optional<double>& limit : {noise.black, noise.ceiling}) {
        text += limit ? fmt::format("    cut off at {:g}\n", *limit) : "";
    }
    if (!noise.field.empty()) {
        text += fmt::format("    where it is strongest, and down to {:.2f} of that elsewhere\n",
                            std::ranges::min(noise.field.values()));
    }
    for (const auto& [lines, offsets] : {std::pair("rows", &noise.rowStripes), {"columns", &noise.columnStripes}}) {
        text += offsets->empty() ? ""
                                 : fmt::format("    the stored {} have offsets of σ = {:.3g}\n", lines,
                                               cv::norm(*offsets) / std::sqrt(offsets->size()));
    }
    return text;
}

} // namespace

OrderedJson noiseAsJson(const NoiseModel& model) {
    OrderedJson channels = OrderedJson::array();
    const NoiseModel inFileUnits = withOffset(model, 0);
    for (const ChannelNoise& noise : inFileUnits.channels) {
        OrderedJson curve = OrderedJson::array();
        for (const NoisePoint& point : noise.curve) {
            curve.push_back({{"level", point.level}, {"sigma", point.sigma}});
        }
        channels.push_back({{"name", channelName(model, channels.size())},
                            {"curve", curve},
                            {"black", orNull(noise.black)},
                            {"ceiling", orNull(noise.ceiling)},
                            {"plane", planeName(model, channels.size())},
                            {"spectrum", noise.spectrum},
                            {"spectrum_2d", noise.spectrum2d.empty() ? OrderedJson() : OrderedJson(noise.spectrum2d)},
                            {"field", fieldAsJson(noise.field)},
                            {"tone", noise.tone}});
    }
    return {{"peak", orNull(model.peak)},
            {"colour", model.colour},
            {"mosaic", model.mosaic},
            {"enlargement", enlargementNames.at(static_cast<std::size_t>(model.enlargement))},
            {"frequencies", noiseFrequencies},
            {"channels", channels}};
}

std::string noiseAsText(const NoiseModel& model) {
    std::string curves = fmt::format("The deviation of a pixel, by brightness{}:\n",
                                     model.offset != 0 ? fmt::format(" above {}", model.offset) : "");
    std::string spectra = fmt::format("The spectrum, where white noise is 1 throughout:\n  {:<20}{:>6.2f}",
                                      "cycles per pixel", fmt::join(noiseFrequencies, ""));
    for (std::size_t i = 0; i < model.channels.size(); ++i) {
        const ChannelNoise& noise = model.channels[i];
        curves += fmt::format("  {}:{}", channelName(model, i), curveAsText(noise));
        spectra += fmt::format("\n  {:<20}{:>6.2f}  {}", planeName(model, i), fmt::join(noise.spectrum, ""),
                               !isNoisy(noise)                 ? "no noise"
                               : isCorrelated(Spectrum(noise)) ? "correlated"
                                                               : "white");
    }
    return curves + spectra;
}

} // namespace patchlab
