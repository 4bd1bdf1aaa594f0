#include "app/cli/console.h"

#include "core/support/platform.h"
#include "core/support/time_left.h"

#include <fmt/format.h>

#include <utility>

namespace patchlab::cli {
namespace {

// Never destroyed, since a signal may come while the process ends.
std::stop_source& interruption = *new std::stop_source;

constexpr std::string_view clearLine = "\r\033[K";

/// The stream remembers a failure, and the program looks for that once, when it ends.
void put(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

} // namespace

void catchInterrupts() {
    // No stop callback is ever registered, so the request only sets an atomic flag.
    platform::onInterrupt([](int) { interruption.request_stop(); });
    platform::surviveFileSizeLimit(); // So that the failure is reported and cleaned up.
}

bool interrupted() {
    return interruption.stop_requested();
}

Progress Console::progress(std::string_view activity) {
    if (quiet || !platform::isTerminal(stderr)) {
        return Progress(interruption.get_token());
    }
    return Progress(interruption.get_token(), [this, activity, stopwatch = Stopwatch()](double fraction) {
        drawBar(activity, fraction, stopwatch.seconds());
    });
}

void Console::drawBar(std::string_view activity, double fraction, double elapsedSeconds) {
    if (sinceBar_.seconds() < 0.1) {
        return;
    }
    constexpr int width = 30;
    put(stderr, fmt::format("{}{} [{:<{}}] {:3.0f}%  {}", clearLine, activity,
                            std::string(static_cast<std::size_t>(fraction * width), '#'), width, 100 * fraction,
                            timeLeftText(elapsedSeconds, fraction)));
    barShown_ = true;
    sinceBar_ = {};
}

void Console::print(std::FILE* stream, std::string_view line) {
    if (std::exchange(barShown_, false)) {
        put(stderr, clearLine);
    }
    put(stream, std::string(line) + '\n');
}

void Console::say(std::string_view line) {
    if (!quiet) {
        answer(line);
    }
}

void Console::answer(std::string_view line) {
    if (!json) {
        print(stdout, line);
    }
}

void Console::result(const Json& object) {
    resultShown_ = true;
    if (json) {
        print(stdout, object.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
}

void Console::warn(std::string_view message) {
    print(stderr, fmt::format("warning: {}", message));
}

void Console::fail(std::string_view message) {
    error(message);
    if (!resultShown_) {
        result({{"error", message}});
    }
}

void Console::error(std::string_view message) {
    print(stderr, fmt::format("error: {}", message));
}

} // namespace patchlab::cli
