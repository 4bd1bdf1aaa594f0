#include "app/cli/command.h"

#include "core/io/image_pages.h"
#include "core/repair/hot_pixels.h"
#include "core/workflow/noise_profile.h"
#include "core/workflow/noise_report.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class NoiseCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"noise", "Estimate the noise in an image", "photo.jpg -o camera.json"};
    }

    void declare(CLI::App& app) override {
        app.add_option("IMAGE", input_, "The image to examine")->required();
        app.add_option("-o,--output", profile_, "Save the noise as a profile for denoise")->type_name("JSON");
        app.add_option("--map", map_, "Save the deviation at each pixel, for denoise --noise-map")->type_name("FILE");
        declareParameter(app, "noise-region", settings_);
        declareParameter(app, "channels", settings_);
        declarePage(app, page_);
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        if (map_) {
            requireWritable(*map_, overwrite_);
        }
        const Image image = readPage(input_, page_, console);
        const NoiseModel model = estimateNoise(image, {settings_.denoise.noiseRegion, settings_.denoise.channels},
                                               console.progress("Estimating"));
        if (map_) {
            for (const std::string& warning : writeImage(noiseMapOf(model, image), *map_,
                                                         {.overwrite = overwrite_, .sampleType = SampleType::Float})) {
                console.warn(fmt::format("{}: {}", *map_, warning));
            }
        }
        if (profile_) {
            writeNoiseProfile(model, *profile_, overwrite_);
        }
        const double sigma = overallSigma(model, image);
        console.answer(fmt::format("σ = {:.4g}: {}.", sigma, describe(model)));
        if (sigma > 0) {
            console.say(noiseAsText(model));
        }
        const std::size_t hot = hotMask(image, findHotSamples(image, model)).missingCount();
        if (hot > 0) {
            console.say(fmt::format("Hot or dead pixels: {}. denoise --hot-pixels fills them.", hot));
        }
        Json result{{"sigma", sigma}, {"model", describe(model)}, {"hot_pixels", hot}};
        result.update(noiseAsJson(model));
        console.result(result);
        return ExitStatus::Success;
    }

private:
    std::string input_;
    std::optional<std::string> profile_;
    std::optional<std::string> map_;
    Settings settings_;
    std::optional<int> page_;
    bool overwrite_ = false;
};

} // namespace

std::unique_ptr<Command> noiseCommand() {
    return std::make_unique<NoiseCommand>();
}

} // namespace patchlab::cli
