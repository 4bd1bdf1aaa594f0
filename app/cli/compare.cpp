#include "app/cli/command.h"

#include "core/image/quality.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class CompareCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"compare", "Measure PSNR and SSIM against a reference", "camera.png denoised.png"};
    }

    void declare(CLI::App& app) override {
        app.add_option("REFERENCE", reference_, "The clean image")->required();
        app.add_option("IMAGE", image_, "The image to judge")->required();
        app.add_option("--peak", peak_, "The value of white (default: from the reference's range)");
        declarePage(app, page_);
    }

    ExitStatus run(Console& console) override {
        const Image reference = readPage(reference_, page_, console);
        const Image image = readPage(image_, page_, console);
        const std::optional<float> referencePeak = reference.info().peak;
        if (!peak_ && !referencePeak) {
            throw InvalidOption(fmt::format("{} holds floats of unknown range; give --peak", reference_));
        }
        if (referencePeak && image.info().peak && referencePeak != image.info().peak) {
            console.warn(fmt::format("white is {} in {} but {} in {}; values are compared as stored", *referencePeak,
                                     reference_, *image.info().peak, image_));
        }
        const double decibels = psnr(reference, image, peak_);
        const double similarity = ssim(reference, image, peak_, console.progress("Comparing"));
        console.answer(fmt::format("PSNR {:.2f} dB\nSSIM {:.4f}", decibels, similarity));
        console.result({{"psnr", decibels}, {"ssim", similarity}});
        return ExitStatus::Success;
    }

private:
    std::string reference_;
    std::string image_;
    std::optional<double> peak_;
    std::optional<int> page_;
};

} // namespace

std::unique_ptr<Command> compareCommand() {
    return std::make_unique<CompareCommand>();
}

} // namespace patchlab::cli
