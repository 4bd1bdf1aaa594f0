#include "app/cli/command.h"

#include "app/cli/noise_options.h"
#include "core/denoise/training.h"
#include "core/io/dictionary_file.h"
#include "core/io/image_pages.h"
#include "core/workflow/batch.h"
#include "core/workflow/noise_profile.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

Json toJson(const FileReport& file) {
    constexpr std::array statusNames{"done", "skipped", "failed"};
    return {{"input", file.input.string()},
            {"output", file.output.string()},
            {"status", statusNames.at(static_cast<std::size_t>(file.status))},
            {"sigma", file.sigma ? Json(*file.sigma) : Json()},
            {"seconds", file.seconds},
            {"error", file.error.empty() ? Json() : Json(file.error)},
            {"warnings", file.warnings},
            {"hot_pixels", file.hotPixels ? Json(*file.hotPixels) : Json()}};
}

void tell(Console& console, const FileReport& file) {
    for (const std::string& warning : file.warnings) {
        console.warn(fmt::format("{}: {}", file.output.string(), warning));
    }
    if (file.status == FileStatus::Failed) {
        console.error(file.error);
    } else {
        console.say(fmt::format("{}: {}{}", file.output.string(), file.status == FileStatus::Skipped ? "skipped, " : "",
                                outcomeOf(file)));
    }
}

class DenoiseCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"denoise", "Remove noise from images or folders of them", "photos/ -o clean/ --recursive"};
    }

    void declare(CLI::App& app) override {
        DenoiseOptions& denoise = options_.denoise;
        app.add_option("INPUT", inputs_, "Folders, and files: " + readableFormatNames())->required();
        app.add_option("-o,--output", output_, "A file, or a folder")->required();
        declareChoice(app, "--method", denoise.method, methodNames(), "fast is the quickest, best the slowest");
        declareSigma(app, denoise.sigma, "The deviation of white noise, in the file's units");
        app.add_option("--noise-profile", profile_, "The noise as saved by the noise command")->type_name("JSON");
        declareMeasuring(app, denoise.noiseRegion, denoise.channels);
        declareCamera(app, denoise.camera);
        declareChoice(app, "--across", denoise.across, acrossNames(),
                      "Whether neighbouring frames of a stack help; pages forces it, also for numbered files");
        declareMask(app, mask_);
        app.add_flag("--hot-pixels", denoise.hotPixels, "Find and fill stuck, dead and salt-and-pepper pixels");
        app.add_option("--strength", denoise.strength, "Scales the noise; 0 changes no pixel")->capture_default_str();
        app.add_option("--colour-strength", denoise.colourStrength, "Scales the colour noise, on top of that")
            ->capture_default_str();
        app.add_option("--keep-grain", denoise.keepGrain, "The share of the brightness noise to put back, 0 to 1")
            ->capture_default_str();
        app.add_option("--dictionary", dictionary_, "Use this instead of learning one")->type_name("FILE|dct");
        app.add_flag("--one-dictionary", options_.oneDictionary, "Learn from the first image with any detail");
        app.add_option("--save-dictionary", savedDictionary_, "Save the dictionary; implies --one-dictionary");
        declareSeed(app, denoise.seed);
        app.add_option("--format", layout_.format, "The format of files written to a folder: " + writableExtensions())
            ->type_name("EXTENSION");
        app.add_option("--suffix", layout_.suffix, "Added to the names of files written to a folder");
        declareChoice(app, "--type", options_.save.sampleType, sampleTypeNames(), "The output's sample type");
        app.add_option("--quality", options_.save.quality, "JPEG quality")->transform(decimal())->capture_default_str();
        app.add_flag("--recursive", layout_.recursive, "Include subfolders");
        declareOverwrite(app, options_.save.overwrite);
    }

    ExitStatus run(Console& console) override {
        const BatchPlan plan = prepare();
        const auto observer = [&](const FileReport& file) { tell(console, file); };
        const BatchResult result = runBatch(plan, options_, observer, console.progress("Denoising"));

        Json files = Json::array();
        std::ranges::transform(result.files, std::back_inserter(files), toJson);
        console.result({{"files", files}});
        if (plan.toFolder) {
            console.say(summaryOf(result.files) + ".");
        }
        if (interrupted()) {
            throw Cancelled();
        }
        if (!savedDictionary_.empty() && result.dictionary) {
            writeDictionary(*result.dictionary, savedDictionary_, options_.save.overwrite);
        } else if (!savedDictionary_.empty()) {
            console.warn("nothing was denoised, so there is no dictionary to save");
        }
        const bool failed = std::ranges::count(result.files, FileStatus::Failed, &FileReport::status) > 0;
        return failed ? ExitStatus::Failure : ExitStatus::Success;
    }

private:
    BatchPlan prepare() {
        if (profile_) {
            options_.denoise.noiseProfile = readNoiseProfile(*profile_);
        }
        validate(options_.denoise);
        if (!dictionary_.empty()) {
            options_.denoise.dictionary = dictionary_ == "dct" ? denoisingDct() : readDictionary(dictionary_);
        }
        if (!savedDictionary_.empty()) {
            requireWritableDictionary(savedDictionary_, options_.save.overwrite);
            options_.oneDictionary = true;
        }
        layout_.inputs.assign(inputs_.begin(), inputs_.end());
        layout_.output = output_;
        layout_.overwrite = options_.save.overwrite;
        BatchPlan plan = planBatch(layout_);
        if (!mask_.empty() && !plan.items.empty()) {
            options_.denoise.mask = readMask(mask_, plan.items.front().input);
        }
        return plan;
    }

    std::vector<std::string> inputs_;
    std::string output_;
    std::optional<std::string> profile_;
    std::string mask_;
    std::string dictionary_;
    std::string savedDictionary_;
    BatchLayout layout_;
    BatchOptions options_;
};

} // namespace

std::unique_ptr<Command> denoiseCommand() {
    return std::make_unique<DenoiseCommand>();
}

} // namespace patchlab::cli
