// Denoises every scene under every kind of damage, and the real sets if PATCHLAB_DATA names them.
// Usage: scoreboard_benchmark [TRIALS] [--record | --save CSV | --pictures FOLDER]
// TRIALS is a regular expression on "row, column, number". It prints the summary, and what has dropped from the
// committed figures. --record replaces those. --pictures saves each trial's input, result and truth instead.

#include "core/io/image_file.h"
#include "tests/scoreboard/board.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

using namespace patchlab;

namespace {

std::string titleOf(const scoreboard::Trial& trial) {
    return fmt::format("{}, {}, {}", trial.row, trial.column, trial.number);
}

void savePictures(const scoreboard::Trial& trial, const std::filesystem::path& folder) {
    const scoreboard::Specimen specimen = trial.make();
    const std::size_t page = specimen.noisy.size() / 2;
    writeImage(specimen.noisy[page], folder / (titleOf(trial) + " input.tif"));
    writeImage(scoreboard::denoised(specimen, {.psf = specimen.told.psf})[page].image,
               folder / (titleOf(trial) + " result.tif"));
    writeImage(specimen.reference[page], folder / (titleOf(trial) + " truth.tif"));
}

} // namespace

int main(int argc, char** argv) try {
    std::span<char*> words(argv + 1, argc - 1);
    const bool some = !words.empty() && words.front()[0] != '-';
    const std::regex chosen(some ? words.front() : "");
    words = words.subspan(some ? 1 : 0);
    const std::string option = words.empty() ? "" : words.front();
    const char* data = std::getenv("PATCHLAB_DATA");
    if (option == "--record"
            ? some || data == nullptr
            : !words.empty() && (words.size() != 2 || (option != "--save" && option != "--pictures"))) {
        fmt::print(stderr, "usage: [TRIALS] [--save CSV | --pictures FOLDER], or --record alone with PATCHLAB_DATA\n");
        return 2;
    }
    std::vector<scoreboard::Trial> trials = scoreboard::simulatedTrials();
    if (data != nullptr) {
        std::ranges::copy(scoreboard::realTrials(data), std::back_inserter(trials));
    }
    std::erase_if(trials, [&](const scoreboard::Trial& trial) { return !std::regex_search(titleOf(trial), chosen); });
    if (option == "--pictures") {
        std::ranges::for_each(trials, [&](const scoreboard::Trial& trial) { savePictures(trial, words.back()); });
        return 0;
    }
    const scoreboard::Board board = scoreboard::run(trials);
    fmt::print("{}", scoreboard::summaryOf(board));
    for (const std::string& drop : scoreboard::dropsFrom(scoreboard::load(scoreboard::committedFigures()), board)) {
        fmt::print(stderr, "{}\n", drop);
    }
    if (!option.empty()) {
        scoreboard::save(board, option == "--record" ? scoreboard::committedFigures() : words.back());
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
