#include "app/cli/command.h"

#include "core/io/atomic_file.h"
#include "core/support/error.h"
#include "core/support/parallel.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

/// The parser takes its words last to first, and would read a folder named [raw] as a list.
std::vector<std::string> parsableArguments(std::vector<std::string> words) {
    for (std::string& word : words) {
        if (std::error_code absent;
            word.starts_with('[') && word.ends_with(']') && std::filesystem::exists(word, absent)) {
            word.insert(0, "./");
        }
    }
    return {words.rbegin(), words.rend()};
}

/// A thread that cannot be started fails inside another, where nothing can catch it.
[[noreturn]] void endWithoutResources() {
    std::fputs("error: the system has too little memory or too few threads for this; try --threads 1\n", stderr);
    std::_Exit(static_cast<int>(ExitStatus::Failure));
}

ExitStatus parseAndRun(int argc, char** argv, Console& console) {
    CLI::App program("Learns dictionaries by ITKrM, measures sparse codes and denoises images.", "patchlab-cli");
    program.set_version_flag("--version", "patchlab-cli " PATCHLAB_VERSION);
    program.require_subcommand(0, 1);

    const std::array commands{learnCommand(),    decayCommand(),   denoiseCommand(), inpaintCommand(), noiseCommand(),
                              addNoiseCommand(), compareCommand(), recoverCommand(), pursueCommand(),  sweepCommand()};
    Command* chosen = nullptr;
    std::optional<int> threads;
    for (const auto& command : commands) {
        const Command::Help help = command->help();
        CLI::App& app = *program.add_subcommand(help.name, help.summary);
        command->declare(app);
        app.add_option("--threads", threads, "Threads to use (default: all)")
            ->transform(decimal())
            ->check(CLI::Range(1, 1024).description(""));
        app.add_flag("--json", console.json, "Print the result as one JSON object");
        app.add_flag("--quiet", console.quiet, "Print no progress and no summary");
        app.footer(fmt::format("Example:\n  patchlab-cli {} {}", help.name, help.example));
        app.callback([&chosen, self = command.get()] { chosen = self; });
    }
    try {
        program.parse(parsableArguments({argv + 1, argv + argc}));
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? ExitStatus::Success : ExitStatus::Usage;
    }
    if (chosen == nullptr) {
        fmt::print(stderr, "{}", program.help());
        return ExitStatus::Usage;
    }
    if (!threads) {
        return chosen->run(console);
    }
    ExitStatus status = ExitStatus::Failure;
    withThreads(*threads, [&] { status = chosen->run(console); });
    return status;
}

ExitStatus runProgram(int argc, char** argv) {
    Console console;
    catchInterrupts();
    std::set_terminate(endWithoutResources);
    try {
        const ExitStatus status = parseAndRun(argc, argv, console);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) {
            return status;
        }
        console.error("the result could not be printed");
    } catch (const Cancelled&) {
        console.fail("interrupted");
        return ExitStatus::Interrupted;
    } catch (const InvalidOption& invalid) {
        console.fail(invalid.what());
        return ExitStatus::Usage;
    } catch (const FileExists& exists) {
        console.fail(fmt::format("{}; add --overwrite to replace it", exists.what()));
    } catch (const std::bad_alloc&) {
        console.fail("there is not enough memory");
    } catch (const std::exception& failure) {
        console.fail(failure.what());
    }
    return ExitStatus::Failure;
}

} // namespace
} // namespace patchlab::cli

int main(int argc, char** argv) {
    return static_cast<int>(patchlab::cli::runProgram(argc, argv));
}
