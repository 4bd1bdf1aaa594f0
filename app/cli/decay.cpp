#include "app/cli/command.h"

#include "core/image/patch_shape.h"
#include "core/io/atomic_file.h"
#include "core/io/dictionary_file.h"
#include "core/support/validation.h"
#include "core/workflow/decay_table.h"
#include "core/workflow/run.h"

namespace patchlab::cli {
namespace {

class DecayCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"decay", "Measure how fast the sorted coefficients fall off",
                "camera.png --dictionary atoms.npy -o decay.csv"};
    }

    void declare(CLI::App& app) override {
        app_ = &app;
        app.add_option("INPUT", input_, "An image, or a matrix (.npy, .mat, .csv) with a signal in each row")
            ->required();
        app.add_option("--dictionary", dictionary_, "A dictionary, the orthonormal DCT, or Haar's wavelets")
            ->type_name("FILE|dct|wavelets")
            ->required();
        declareCountOrAll(app, "--depth", options_.depth, "The most atoms for one patch")->capture_default_str();
        declareChoice(app, "--coder", options_.coder, coderNames(), "How the atoms are chosen");
        declareCountOrAll(app, "--patches", options_.patches, "Patches to code (default: all, up to a million)");
        app.add_flag("--whiten", whiten_, "Code the whitened image, as learn --whiten sees it");
        app.add_option("-o,--output", output_, "Save the curves as CSV");
        declarePage(app, page_);
        declareForSignals(app, window_);
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        const std::optional<SignalMatrix> rows = readSignalFiles({&input_, 1}, *app_, {"--page", "--whiten"}, console);
        const bool cosines = rows && dictionary_ == "dct";
        const Dictionary dictionary = cosines ? Dictionary()
                                      : rows  ? signalAtoms(rows->view(window_).dimension)
                                              : patchAtoms();
        const Image image =
            rows ? Image()
                 : readPatchImage(input_, page_, shapeWith(dictionary.dimension())->depth == PatchShape::frames,
                                  console);
        const Progress progress = console.progress("Coding");
        const Stopwatch stopwatch;
        const Decay decay = cosines ? measureCosineDecay(rows->view(window_), options_, progress)
                            : rows  ? measureDecay(rows->view(window_), dictionary, options_, progress)
                                    : decayIn(image, {.whiten = whiten_}, dictionary, options_, progress);
        const double seconds = stopwatch.seconds();
        if (!output_.empty()) {
            writeFile(output_, decayCsv({{"", decay}}), overwrite_);
        }

        const std::size_t depth = decay.coefficients.size();
        const double condition = cosines ? 1 : conditionNumber(dictionary);
        console.answer("rank  coefficient  residual");
        for (std::size_t step = 0; step < depth; ++step) {
            console.answer(
                fmt::format("{:4}  {:11.4f}  {:8.4f}", step + 1, decay.coefficients[step], decay.residuals[step]));
        }
        console.answer(
            fmt::format("Error {:.4f} at depth {}; condition number {:.5g}.", decay.errors.back(), depth, condition));
        if (decay.coefficientsInflated()) {
            console.say("The atoms are nearly dependent, so a deep fit needs huge coefficients that cancel each other; "
                        "compare the residuals instead.");
        }
        console.result({{"coefficients", decay.coefficients},
                        {"residuals", decay.residuals},
                        {"error", decay.errors.back()},
                        {"depth", depth},
                        {"condition_number", condition},
                        {"seconds", seconds}});
        return ExitStatus::Success;
    }

private:
    [[nodiscard]] Dictionary signalAtoms(int length) const {
        constexpr int longest = 4096; // The basis is held as a square matrix.
        if (dictionary_ != "wavelets") {
            return readSignalAtoms(dictionary_, length);
        }
        requireInRange("the length of a signal", length, 1, longest, "for wavelets");
        return waveletBasis(length, 1, length);
    }

    [[nodiscard]] Dictionary patchAtoms() const {
        constexpr int side = 8;
        return dictionary_ == "dct"        ? dctBasis(side)
               : dictionary_ == "wavelets" ? waveletBasis(side, side, side * side)
                                           : readDictionary(dictionary_);
    }

    const CLI::App* app_ = nullptr;
    std::string input_;
    std::string dictionary_;
    std::string output_;
    DecayOptions options_;
    std::optional<int> page_;
    int window_ = 0;
    bool whiten_ = false;
    bool overwrite_ = false;
};

} // namespace

std::unique_ptr<Command> decayCommand() {
    return std::make_unique<DecayCommand>();
}

} // namespace patchlab::cli
