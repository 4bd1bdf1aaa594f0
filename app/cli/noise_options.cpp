#include "app/cli/noise_options.h"

#include "app/cli/command.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

Region parseRegion(const std::string& text) {
    std::vector<std::optional<int>> numbers;
    for (const std::string& word : CLI::detail::split(text, ',')) {
        numbers.push_back(parseWhole<int>(CLI::detail::trim_copy(word)));
    }
    if (numbers.size() != 4 || std::ranges::any_of(numbers, [](std::optional<int> n) { return n.value_or(-1) < 0; })) {
        throw InvalidOption(fmt::format("the noise region must be X,Y,W,H in pixels, such as 0,0,64,64, not {}", text));
    }
    return {*numbers[0], *numbers[1], *numbers[2], *numbers[3]};
}

} // namespace

void declareMeasuring(CLI::App& app, std::optional<Region>& region, Channels& channels) {
    app.add_option_function<std::string>(
           "--noise-region", [&region](const std::string& text) { region = parseRegion(text); },
           "Measure the noise in this plain area of the upright picture")
        ->type_name("X,Y,W,H");
    declareChoice(app, "--channels", channels, channelsNames(),
                  "Whether the first three channels are colours, or unrelated like stains");
}

void declareCamera(CLI::App& app, std::optional<CameraNoise>& camera) {
    const auto declare = [&](const char* name, double CameraNoise::* constant, const char* description) {
        const auto set = [&camera, constant](double value) {
            CameraNoise changed = camera.value_or(CameraNoise());
            changed.*constant = value;
            camera = changed;
        };
        return app.add_option_function<double>(name, set, description);
    };
    CLI::Option* gain =
        declare("--gain", &CameraNoise::gain, "G in: variance = G·(value − O) + R², in the file's units");
    declare("--offset", &CameraNoise::offset, "O, the value of black")->needs(gain);
    declare("--read-noise", &CameraNoise::readNoise, "R, the deviation at black");
}

} // namespace patchlab::cli
