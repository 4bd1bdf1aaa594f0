#pragma once

#include "app/cli/console.h"
#include "core/image/mask.h"
#include "core/io/signal_file.h"
#include "core/pipeline/parameters.h"
#include "core/support/parsing.h"
#include "core/workflow/presets.h"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <optional>

namespace patchlab::cli {

enum class ExitStatus { Success = 0, Failure = 1, Usage = 2, Interrupted = 130 };

/// One subcommand: it declares its arguments, and runs once they are parsed.
class Command {
public:
    struct Help {
        std::string name;
        std::string summary;
        std::string example;
    };

    virtual ~Command() = default;
    [[nodiscard]] virtual Help help() const = 0;
    virtual void declare(CLI::App& app) = 0;
    virtual ExitStatus run(Console& console) = 0;
};

std::unique_ptr<Command> learnCommand();
std::unique_ptr<Command> decayCommand();
std::unique_ptr<Command> denoiseCommand();
std::unique_ptr<Command> inpaintCommand();
std::unique_ptr<Command> noiseCommand();
std::unique_ptr<Command> addNoiseCommand();
std::unique_ptr<Command> compareCommand();
std::unique_ptr<Command> recoverCommand();
std::unique_ptr<Command> pursueCommand();
std::unique_ptr<Command> sweepCommand();

/// Accepts whole numbers in decimal digits only. Left to itself, the parser reads 010 as eight and −1 as a huge seed.
[[nodiscard]] CLI::Validator decimal();

template <typename Count>
CLI::Option* declareCount(CLI::App& app, const std::string& name, Count& count, const std::string& description) {
    return app.add_option(name, count, description)->transform(decimal())->capture_default_str();
}

/// An option that takes one of some words. The present `choice` is the default.
template <typename Choice>
void declareChoice(CLI::App& app, const std::string& name, Choice& choice, const std::map<std::string, Choice>& words,
                   const std::string& description) {
    app.add_option_function<std::string>(
           name, [&choice, words](const std::string& word) { choice = words.at(word); }, description)
        ->check(CLI::IsMember(words))
        ->default_str(nameOf(choice, words));
}

/// Whether what follows --psf is a path, which the command is left to read.
[[nodiscard]] bool namesFile(const std::string& blur);
/// The flag for a row of the parameter table.
CLI::Option* declareParameter(CLI::App& app, std::string_view name, Settings& settings);

void declareVariants(CLI::App& app, bool& replace, bool& adaptive);
void declareSeed(CLI::App& app, std::uint64_t& seed);
void declareOverwrite(CLI::App& app, bool& overwrite);
void declareSigma(CLI::App& app, std::optional<double>& sigma, const std::string& description);
CLI::Option* declareMask(CLI::App& app, std::string& path);
void declarePage(CLI::App& app, std::optional<int>& page);

/// An option that takes a whole number, or "all" for the type's largest value.
template <typename Integer>
CLI::Option* declareCountOrAll(CLI::App& app, const std::string& name, Integer& count, const std::string& description) {
    const auto expandAll = [](const std::string& text) {
        return text == "all" ? std::to_string(std::numeric_limits<Integer>::max()) : text;
    };
    return app.add_option(name, count, description)->transform(decimal())->transform(expandAll)->type_name("N|all");
}

/// Reads the page, counted from 1, or the first with a warning if the file has more.
[[nodiscard]] Image readPage(const std::filesystem::path& path, std::optional<int> page, Console& console);

/// What atoms learn from or code: that page, or the five frames around it.
[[nodiscard]] Image readPatchImage(const std::filesystem::path& path, std::optional<int> page, bool spaceTime,
                                   Console& console);

/// The options that only signals take.
void declareForSignals(CLI::App& app, int& window);
/// The rows of all the files, or nothing if those are images. `forImages` are the options that signals do not take.
[[nodiscard]] std::optional<SignalMatrix> readSignalFiles(std::span<const std::string> paths, const CLI::App& app,
                                                          std::initializer_list<const char*> forImages,
                                                          Console& console);

/// The name and the list of NAME=A,B,C.
[[nodiscard]] std::pair<std::string, std::string> splitVaried(const std::string& text);

} // namespace patchlab::cli
