#include "app/cli/command.h"

#include "core/io/atomic_file.h"
#include "core/support/error.h"
#include "core/support/parallel.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

ExitStatus parseAndRun(int argc, char** argv, Console& console) {
    CLI::App program("Learns dictionaries by ITKrM, measures sparse codes and denoises images.", "patchlab-cli");
    program.set_version_flag("--version", "patchlab-cli " PATCHLAB_VERSION);
    program.require_subcommand(0, 1);

    const std::array commands{learnCommand(),    decayCommand(),   denoiseCommand(), noiseCommand(),
                              addNoiseCommand(), compareCommand(), recoverCommand()};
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
        program.parse(argc, argv);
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
    try {
        return parseAndRun(argc, argv, console);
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
