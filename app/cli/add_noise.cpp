#include "app/cli/command.h"

#include "core/blur/add_blur.h"
#include "core/io/image_pages.h"
#include "core/noise/add_noise.h"
#include "core/noise/sigma.h"
#include "core/support/validation.h"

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
        app.add_option("--blur", blur_, "First blur by a Gaussian with this deviation in pixels");
        declareSeed(app, seed_);
        declarePage(app, page_);
        declareOverwrite(app, save_.overwrite);
    }

    ExitStatus run(Console& console) override {
        requireValidSigma(sigma_);
        const Progress progress = console.progress("Adding noise");
        ImageReader reader(input_);
        requireInRange("page", page_.value_or(1), 1, reader.pageCount(), "for " + input_);
        const int count = page_ ? 1 : reader.pageCount();
        ImageWriter writer(output_, count, save_);
        for (int index = 0; index < count; ++index) {
            Image page = reader.read(page_.value_or(index + 1) - 1, progress.silent());
            writer.write(addNoise(addBlur(std::move(page), blur_), sigma_, seed_ + index, progress.step(index, count)),
                         progress.silent());
        }
        const Warnings warnings = writer.commit(progress);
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
    double blur_ = 0;
    std::uint64_t seed_ = 0;
    SaveOptions save_;
    std::optional<int> page_;
};

} // namespace

std::unique_ptr<Command> addNoiseCommand() {
    return std::make_unique<AddNoiseCommand>();
}

} // namespace patchlab::cli
