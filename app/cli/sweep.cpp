#include "app/cli/learning_options.h"

#include "core/io/atomic_file.h"
#include "core/workflow/sweep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace patchlab::cli {
namespace {

class SweepCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"sweep", "Vary one setting of learning, and measure error, PSNR and time",
                "camera.png --vary sparsity=1,2,3,5 --sigma 25 -o sweep.csv"};
    }

    void declare(CLI::App& app) override {
        std::vector<std::string_view> names;
        std::ranges::transform(sweepParameters(), std::back_inserter(names), &SweepParameter::name);
        app.add_option("IMAGE", input_, "The clean image")->required();
        app.add_option("--vary", varied_, fmt::format("NAME is one of {}", fmt::join(names, ", ")))
            ->type_name("NAME=A,B,C")
            ->required();
        app.add_option("-o,--output", output_, "The table, with one row per run")->type_name("CSV")->required();
        declareCount(app, "--seeds", sweep_.seeds, "Runs for each value");
        declareChoice(app, "--method", sweep_.base.method, methodNames(), "The denoiser, if noise is added");
        learning_.declare(app, "Noise to add before learning");
        declareMask(app, mask_);
        declarePage(app, page_);
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        const auto [name, list] = splitVaried(varied_);
        sweep_.parameter = name;
        sweep_.values = splitValues(list);
        sweep_.base.recipe = learning_.recipe();
        sweep_.base.addedSigma = sweep_.base.recipe.sigma.value_or(0);
        const Image image = readPage(input_, page_, console);
        sweep_.base.mask = mask_.empty() ? Mask() : maskFrom(readImage(mask_), image);
        AtomicFile table(output_, overwrite_);
        Json runs = Json::array();
        const auto tell = [&](const SweepPoint& point) {
            const std::string& value = sweep_.values[point.value];
            console.say(fmt::format("{} {}, seed {}: error {:.4f}, {:.2f} dB, {:.2f} s", sweep_.parameter, value,
                                    point.seed, point.error, point.psnr, point.seconds));
            runs.push_back({{"value", value},
                            {"seed", point.seed},
                            {"error", point.error},
                            {"psnr", point.psnr},
                            {"seconds", point.seconds}});
        };
        table.append(sweepCsv(sweep_, runSweep(image, sweep_, tell, console.progress("Sweeping"))));
        table.commit();
        console.result({{"parameter", sweep_.parameter}, {"runs", runs}});
        return ExitStatus::Success;
    }

private:
    std::string input_;
    std::string varied_;
    std::string output_;
    std::string mask_;
    Sweep sweep_;
    LearningArguments learning_;
    std::optional<int> page_;
    bool overwrite_ = false;
};

} // namespace

std::unique_ptr<Command> sweepCommand() {
    return std::make_unique<SweepCommand>();
}

} // namespace patchlab::cli
