#include "app/cli/command.h"

#include "core/noise/noise_model.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class NoiseCommand final : public Command {
public:
    [[nodiscard]] Help help() const override { return {"noise", "Estimate the noise in an image", "photo.jpg"}; }

    void declare(CLI::App& app) override {
        app.add_option("IMAGE", input_, "The image to examine")->required();
        declarePage(app, page_);
    }

    ExitStatus run(Console& console) override {
        const NoiseModel model = estimateNoise(readPage(input_, page_, console), console.progress("Estimating"));
        console.answer(fmt::format("σ = {:.4g}: {}.", model.sigma, describe(model)));
        console.result({{"sigma", model.sigma}, {"model", describe(model)}});
        return ExitStatus::Success;
    }

private:
    std::string input_;
    std::optional<int> page_;
};

} // namespace

std::unique_ptr<Command> noiseCommand() {
    return std::make_unique<NoiseCommand>();
}

} // namespace patchlab::cli
