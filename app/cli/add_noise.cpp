#include "app/cli/command.h"

#include "core/noise/add_noise.h"
#include "core/noise/sigma.h"
#include "core/workflow/batch.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class AddNoiseCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"add-noise", "Add white Gaussian noise", "camera.png -o noisy.tif --sigma 25"};
    }

    void declare(CLI::App& app) override {
        app.add_option("IMAGE", input_, "The clean image")->required();
        app.add_option("-o,--output", output_, "A TIFF gets unclipped floats; others are rounded and clipped")
            ->required();
        app.add_option("--sigma", sigma_, "The deviation, in the file's units")->required();
        declareSeed(app, seed_);
        declarePage(app, page_);
        declareOverwrite(app, save_.overwrite);
    }

    ExitStatus run(Console& console) override {
        requireValidSigma(sigma_);
        const auto addToPage = [&](Image page, int index, const Progress& part) {
            return addNoise(std::move(page), sigma_, seed_ + index, part);
        };
        const Progress progress = console.progress("Adding noise");
        const Warnings warnings =
            page_ ? writeImage(addToPage(readPage(input_, page_, console), 0, progress), output_, save_)
                  : transformPages(input_, output_, save_, progress, addToPage);
        for (const std::string& warning : warnings) {
            console.warn(fmt::format("{}: {}", output_, warning));
        }
        console.say(fmt::format("Added noise of σ = {:g}. Saved as {}.", sigma_, output_));
        console.result({{"output", output_}, {"sigma", sigma_}, {"seed", seed_}});
        return ExitStatus::Success;
    }

private:
    std::string input_;
    std::string output_;
    double sigma_ = 0;
    std::uint64_t seed_ = 0;
    SaveOptions save_;
    std::optional<int> page_;
};

} // namespace

std::unique_ptr<Command> addNoiseCommand() {
    return std::make_unique<AddNoiseCommand>();
}

} // namespace patchlab::cli
