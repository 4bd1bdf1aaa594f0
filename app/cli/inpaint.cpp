#include "app/cli/command.h"

#include "core/denoise/inpaint.h"
#include "core/io/dictionary_file.h"
#include "core/workflow/denoise_file.h"
#include "core/workflow/record.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class InpaintCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"inpaint", "Fill holes and scratches", "scan.png --mask scratches.png -o mended.png"};
    }

    void declare(CLI::App& app) override {
        app.add_option("IMAGE", input_, "The damaged image")->required();
        declareMask(app, mask_)->required();
        app.add_option("-o,--output", output_, "The filled image")->required();
        declareChoice<Method>(app, "--method", options_.method,
                              {{"balanced", Method::Balanced}, {"sparse", Method::Sparse}},
                              "sparse fills by masked OMP, and balanced refines that");
        declareSigma(app, options_.sigma, "Also denoise, for noise of this deviation");
        sigma_ = app.get_option("--sigma")->default_str("");
        app.add_option("--dictionary", dictionary_, "Use this instead of learning one")->type_name("FILE");
        declareSeed(app, options_.seed);
        declareOverwrite(app, save_.overwrite);
    }

    ExitStatus run(Console& console) override {
        options_.mask = readMask(mask_, ImageReader(input_).read());
        if (sigma_->empty()) {
            options_.sigma = options_.strength = 0;
        }
        if (!dictionary_.empty()) {
            options_.dictionary = readDictionary(dictionary_);
        }
        Warnings misfit;
        const Settings settings{options_, save_};
        FileOutcome outcome = denoiseToFile(
            {Pipeline(openFrames(input_, misfit), options_), settings, output_, settingsRecord(settings, input_)},
            console.progress("Filling"));
        outcome.warnings.insert(outcome.warnings.end(), misfit.begin(), misfit.end());
        for (const std::string& warning : outcome.warnings) {
            console.warn(fmt::format("{}: {}", output_, warning));
        }
        console.say(fmt::format("Filled {} pixels in {:.2f} s. Saved as {}.", options_.mask.missingCount(),
                                outcome.seconds, output_));
        console.result({{"output", output_},
                        {"filled", options_.mask.missingCount()},
                        {"sigma", outcome.sigma},
                        {"seconds", outcome.seconds},
                        {"warnings", outcome.warnings}});
        return ExitStatus::Success;
    }

private:
    std::string input_;
    std::string mask_;
    std::string output_;
    std::string dictionary_;
    DenoiseOptions options_;
    SaveOptions save_;
    const CLI::Option* sigma_ = nullptr;
};

} // namespace

std::unique_ptr<Command> inpaintCommand() {
    return std::make_unique<InpaintCommand>();
}

} // namespace patchlab::cli
