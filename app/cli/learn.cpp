#include "app/cli/command.h"

#include "core/io/dictionary_file.h"
#include "core/io/image_pages.h"
#include "core/sparse/mosaic.h"
#include "core/workflow/presets.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class LearnCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"learn", "Learn a dictionary from images by ITKrM",
                "camera.png -o atoms.npy --sparsity 5 --mosaic atoms.png"};
    }

    void declare(CLI::App& app) override {
        LearningOptions& options = recipe_.learning;
        // Options take effect in the order of their declaration, so those after the preset override it.
        const auto applyPreset = [this](const std::string& name) {
            recipe_.preset = presetNames().at(name);
            recipe_.learning = presetOptions(recipe_.preset);
        };
        app.add_option("IMAGE", inputs_, "Images to learn from")->required();
        app.add_option("-o,--output", output_, "The dictionary file, .npy or .mat")->required();
        app.add_option_function<std::string>("--preset", applyPreset, "denoising learns what denoise would")
            ->check(CLI::IsMember(presetNames()))
            ->default_str("paper");
        declareSigma(app, recipe_.sigma, "The noise's deviation, for the denoising preset");
        declareCount(app, "--atoms", options.atoms, "Atoms, including the constant one");
        sparsity_ =
            declareCount(app, "--sparsity", options.sparsity, "Atoms selected per patch (S); --adaptive starts from 1");
        declareCount(app, "--iterations", options.iterations, "Iterations");
        declareCount(app, "--patch", options.patchSize, "The side of a patch, 4 to 16");
        declareCountOrAll(app, "--patches", options.patches, "Patches per iteration (default: all, up to a million)");
        app.add_option("--init", start_, "The start (default: random)")->type_name("random|dct|FILE");
        declareSeed(app, options.seed);
        declareVariants(app, options.replace, options.adaptive);
        app.add_option("--mosaic", mosaic_, "Also save a picture of the atoms");
        declarePage(app, page_);
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        if (startNames().contains(start_)) {
            recipe_.learning.start = startNames().at(start_);
        } else if (!start_.empty()) {
            recipe_.learning.start = readDictionary(start_);
        }
        if (recipe_.learning.adaptive && sparsity_->empty()) {
            recipe_.learning.sparsity = 1;
        }
        validate(recipe_.learning);
        if (recipe_.sigma && recipe_.preset == Preset::Paper) {
            console.warn("--sigma matters only with --preset denoising");
        }
        requireWritableDictionary(output_, overwrite_);
        if (!mosaic_.empty()) {
            requireWritable(mosaic_, overwrite_);
        }
        std::vector<Image> images;
        images.reserve(inputs_.size());
        for (const std::string& input : inputs_) {
            images.push_back(readPage(input, page_, console));
        }

        const Progress progress = console.progress("Learning");
        const Stopwatch stopwatch;
        const Iterate learned = learn(images, recipe_, {}, progress);
        const double seconds = stopwatch.seconds();
        progress.throwIfStopped();

        if (recipe_.learning.adaptive) {
            warnOfFewSignals(learned.dictionary.dimension(), learned.patches, console);
        }
        writeDictionary(learned.dictionary, output_, overwrite_);
        if (!mosaic_.empty()) {
            writeImage(mosaicImage(learned.dictionary), mosaic_, {.overwrite = overwrite_});
        }
        const double mu = coherence(learned.dictionary);
        console.say(fmt::format("Learned {} atoms with S = {} in {} iterations of {} patches ({:.2f} s).\n"
                                "Coherence {:.3f}. Saved as {}.",
                                learned.dictionary.atomCount(), learned.sparsity, learned.iteration, learned.patches,
                                seconds, mu, output_));
        console.result({{"atoms", learned.dictionary.atomCount()},
                        {"sparsity", learned.sparsity},
                        {"iterations", learned.iteration},
                        {"patches", learned.patches},
                        {"coherence", mu},
                        {"seconds", seconds}});
        return ExitStatus::Success;
    }

private:
    std::vector<std::string> inputs_;
    std::string output_;
    std::string start_;
    std::string mosaic_;
    Recipe recipe_;
    const CLI::Option* sparsity_ = nullptr;
    std::optional<int> page_;
    bool overwrite_ = false;
};

} // namespace

std::unique_ptr<Command> learnCommand() {
    return std::make_unique<LearnCommand>();
}

} // namespace patchlab::cli
