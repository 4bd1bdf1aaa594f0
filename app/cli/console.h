#pragma once

#include "core/support/progress.h"
#include "core/support/stopwatch.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace patchlab::cli {

using Json = nlohmann::ordered_json;

/// Results go to standard output; progress, warnings and errors to standard error.
class Console {
public:
    bool json = false;
    bool quiet = false;

    /// Draws a bar if standard error is a terminal, and passes on Ctrl-C as a stop request.
    [[nodiscard]] Progress progress(std::string_view activity);

    /// A readable line of the result; left out under --json and --quiet.
    void say(std::string_view line);
    /// What the command was run to find out; left out only under --json.
    void answer(std::string_view line);
    /// Printed only under --json.
    void result(const Json& object);
    void warn(std::string_view message);
    void error(std::string_view message);
    /// An error that ends the command. Under --json it is also the result, unless there has been one.
    void fail(std::string_view message);

private:
    void drawBar(std::string_view activity, double fraction, double elapsedSeconds);
    void print(std::FILE* stream, std::string_view line);

    bool barShown_ = false;
    bool resultShown_ = false;
    Stopwatch sinceBar_;
};

/// Makes the first SIGINT or SIGTERM a stop request. A second one ends the program at once.
void catchInterrupts();
[[nodiscard]] bool interrupted();

} // namespace patchlab::cli
