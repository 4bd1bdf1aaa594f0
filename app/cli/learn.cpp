#include "app/cli/learning_options.h"

#include "core/image/mask_editing.h"
#include "core/io/dictionary_file.h"
#include "core/io/image_pages.h"
#include "core/learning/advice.h"
#include "core/sparse/mosaic.h"
#include "core/workflow/learning_curve.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

class LearnCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"learn", "Learn a dictionary from images or signals, by ITKrM or another learner",
                "camera.png -o atoms.npy --sparsity 5 --mosaic atoms.png"};
    }

    void declare(CLI::App& app) override {
        app_ = &app;
        app.add_option("INPUT", inputs_, "Images, matrices (.npy, .mat, .csv) with a signal in each row, or recordings")
            ->required();
        app.add_option("-o,--output", output_, "The dictionary file, .npy or .mat")->required();
        learning_.declare(app, "The noise's deviation, for the denoising preset");
        app.add_option("--stop-after", stopAfter_, "End after this iteration, as a cancelled run did")
            ->transform(decimal());
        app.add_option("--mosaic", mosaic_, "Also save a picture of the atoms");
        declareMask(app, mask_);
        declarePage(app, page_);
        declareForSignals(app, window_);
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        const std::optional<SignalMatrix> rows =
            readSignalFiles(inputs_, *app_,
                            {"--preset", "--prefilter", "--whiten", "--sigma", "--patch", "--colour", "--space-time",
                             "--mask", "--page"},
                            console);
        if (rows && window_ == 0 && rows->view().count() == 1) {
            throw InvalidOption(fmt::format("{} holds one recording of {} values; --window cuts it into signals",
                                            inputs_.front(), rows->dimension));
        }
        const Recipe recipe = rows ? Recipe{.learning = learning_.forSignals(rows->view(window_))} : learning_.recipe();
        if (recipe.sigma && recipe.preset == Preset::Paper) {
            console.warn("--sigma matters only with --preset denoising");
        }
        if (!mask_.empty() && !learnsAroundGaps(recipe)) {
            console.warn("only plain ITKrM with the paper's preset leaves masked pixels out; this run sees them filled "
                         "smoothly");
        }
        requireWritableDictionary(output_, overwrite_);
        if (!mosaic_.empty()) {
            requireWritable(mosaic_, overwrite_);
        }
        const std::vector<Image> images = rows ? std::vector<Image>() : readImages(recipe.spaceTime, console);

        const Progress progress = console.progress("Learning");
        std::stop_source stop;
        std::vector<double> errors;
        double seconds = 0;
        const auto note = [&](const Iterate& iterate, const CurvePoint& point) {
            errors.push_back(point.error);
            seconds = point.seconds;
            if (iterate.iteration == stopAfter_) {
                stop.request_stop();
            }
        };
        const Progress stoppable(stop.get_token(), [&](double fraction) {
            progress.report(fraction);
            if (progress.stopRequested()) {
                stop.request_stop();
            }
        });
        const Progress& ending = stopAfter_ ? stoppable : progress;
        const Iterate learned = rows ? learnWithCurve(rows->view(window_), recipe.learning, note, ending)
                                     : learnWithCurve(images, images, recipe, note, ending);
        progress.throwIfStopped();

        for (const std::string& warning : warningsOf(learned, recipe.learning, rows.has_value())) {
            console.warn(warning);
        }
        writeDictionary(learned.dictionary, output_, overwrite_);
        if (!mosaic_.empty()) {
            writeImage(rows ? curvesImage(learned.dictionary) : mosaicImage(learned.dictionary), mosaic_,
                       {.overwrite = overwrite_});
        }
        const double mu = coherence(learned.dictionary);
        console.say(fmt::format("Learned {} atoms with S = {} in {} iterations of {} {} ({:.2f} s).\n"
                                "Error {:.3f}, coherence {:.3f}. Saved as {}.",
                                learned.dictionary.atomCount(), learned.sparsity, learned.iteration, learned.patches,
                                rows ? "signals" : "patches", seconds, errors.back(), mu, output_));
        Json result{{"atoms", learned.dictionary.atomCount()},
                    {"sparsity", learned.sparsity},
                    {"iterations", learned.iteration},
                    {"patches", learned.patches},
                    {"coherence", mu},
                    {"seconds", seconds},
                    {"errors", errors},
                    {"unused", learned.unused}};
        if (recipe.learning.learner == Learner::Online) {
            result["lambda"] = learned.penalty;
        }
        console.result(result);
        return ExitStatus::Success;
    }

private:
    [[nodiscard]] std::vector<Image> readImages(bool spaceTime, Console& console) const {
        std::vector<Image> images;
        for (const std::string& input : inputs_) {
            images.push_back(readPatchImage(input, page_, spaceTime, console));
            if (!mask_.empty()) {
                images.back() = withGaps(images.back(), maskFrom(readImage(mask_), images.back()));
            }
        }
        return images;
    }

    const CLI::App* app_ = nullptr;
    std::vector<std::string> inputs_;
    std::string output_;
    std::string mosaic_;
    std::string mask_;
    LearningArguments learning_;
    std::optional<int> stopAfter_;
    std::optional<int> page_;
    int window_ = 0;
    bool overwrite_ = false;
};

} // namespace

std::unique_ptr<Command> learnCommand() {
    return std::make_unique<LearnCommand>();
}

} // namespace patchlab::cli
