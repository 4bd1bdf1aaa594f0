#include "app/cli/command.h"

#include "core/io/atomic_file.h"
#include "core/io/csv.h"
#include "core/pursuit/supports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace patchlab::cli {
namespace {

class PursueCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"pursue", "Plant sparse signals, and count how often each coder finds their atoms",
                "--sparsity 2,8,16,24 -o found.csv"};
    }

    void declare(CLI::App& app) override {
        declareCount(app, "--dimension", options_.dimension, "The length of a signal (d)");
        atoms_ = app.add_option("--atoms", options_.atoms, "Atoms (K; default: 2d)")->transform(decimal());
        sparsities_ = declareCount(app, "--sparsity", options_.sparsities, "Atoms per signal (S)")
                          ->delimiter(',')
                          ->type_name("A,B,C");
        declareCount(app, "--trials", options_.trials, "Signals for each sparsity");
        declareChoice(app, "--truth", options_.truth, truthNames(), "The dictionary");
        app.add_option("--spread", options_.spread, "The largest coefficient is up to so many times the smallest")
            ->capture_default_str();
        declareSeed(app, options_.seed);
        app.add_option("-o,--output", output_, "Save the shares")->type_name("CSV");
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        if (atoms_->empty()) {
            options_.atoms = 2 * std::min(options_.dimension, SupportOptions::largestDimension);
        }
        if (sparsities_->empty()) {
            std::erase_if(options_.sparsities,
                          [&](int size) { return size > std::min(options_.dimension, options_.atoms); });
        }
        validate(options_);
        std::optional<AtomicFile> table;
        if (!output_.empty()) {
            table.emplace(output_, overwrite_);
        }
        const SupportResults results = findSupports(options_, {}, console.progress("Coding"));
        std::vector<CsvRow> rows{{"sparsity"}};
        rows.front().insert(rows.front().end(), supportCoders.begin(), supportCoders.end());
        Json shares = Json::array();
        console.answer(fmt::format("sparsity  {:>12}", fmt::join(supportCoders, "  ")));
        for (std::size_t index = 0; const auto& found : results.found) {
            const int sparsity = options_.sparsities[index++];
            console.answer(fmt::format("{:8}  {:12.3f}", sparsity, fmt::join(found, "  ")));
            CsvRow& row = rows.emplace_back(CsvRow{1.0 * sparsity});
            row.insert(row.end(), found.begin(), found.end());
            shares.push_back({{"sparsity", sparsity}});
            for (std::size_t coder = 0; coder < found.size(); ++coder) {
                shares.back()[supportCoders.at(coder)] = found.at(coder);
            }
        }
        console.answer(
            fmt::format("The coherence is {:.3f}, so OMP and l1 must find every support smaller than {:.2f}.",
                        results.coherence, results.bound()));
        if (table) {
            table->append(rowsToCsv(rows));
            table->commit();
        }
        console.result({{"coherence", results.coherence}, {"bound", results.bound()}, {"found", shares}});
        return ExitStatus::Success;
    }

private:
    SupportOptions options_;
    const CLI::Option* atoms_ = nullptr;
    const CLI::Option* sparsities_ = nullptr;
    std::string output_;
    bool overwrite_ = false;
};

} // namespace

std::unique_ptr<Command> pursueCommand() {
    return std::make_unique<PursueCommand>();
}

} // namespace patchlab::cli
