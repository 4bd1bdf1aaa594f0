// Prints the mean PSNR of each method on the public test sets under PATCHLAB_DATA, as a Markdown table.
// Usage: quality_benchmark [ROWS [COLUMNS]], both regular expressions that select by title.

#include "core/image/quality.h"
#include "core/denoise/plan.h"
#include "core/denoise/training.h"
#include "core/io/image_file.h"
#include "core/noise/add_noise.h"
#include "core/support/error.h"
#include "core/workflow/presets.h"
#include "tests/benchmarks/timing.h"

#include <fmt/format.h>

#include <numeric>
#include <regex>
#include <set>

using namespace patchlab;
namespace fs = std::filesystem;

namespace {

struct Row {
    std::string title;
    std::string folder;
    double addedSigma = 0;
    bool blind = false;
};

struct Column {
    std::string title;
    DenoiseOptions options;
    std::optional<LearningOptions> learning; ///< If not the denoiser's own.
};

std::vector<Row> allRows() {
    std::vector<Row> rows;
    for (const bool blind : {false, true}) {
        for (const double sigma : {15, 25, 50}) {
            rows.push_back({fmt::format("Set12, σ = {} {}", sigma, blind ? "blind" : "given"), "set12", sigma, blind});
        }
    }
    rows.push_back({"BSD68, σ = 25 given", "bsd68", 25, false});
    rows.push_back({"CBSD68, σ = 25 given", "cbsd68", 25, false});
    rows.push_back({"cc15, blind", "cc15", 0, true});
    rows.push_back({"fmd, blind", "fmd", 0, true});
    rows.push_back({"CBSD68 clean, blind", "cbsd68", 0, true});
    return rows;
}

std::vector<Column> allColumns() {
    std::vector<Column> columns;
    for (const auto& [name, method] : methodNames()) {
        columns.push_back({name, {.method = method}});
    }
    std::ranges::sort(columns, {}, [](const Column& column) { return column.options.method; });
    for (const Column& learned : std::vector(columns)) {
        columns.push_back({learned.title + ", DCT", {.method = learned.options.method, .dictionary = denoisingDct()}});
    }
    LearningOptions replacing = denoisingLearningOptions();
    LearningOptions adaptive = replacing;
    replacing.replace = true;
    adaptive.adaptive = true;
    columns.push_back({"balanced, replacing", {}, replacing});
    columns.push_back({"balanced, adaptive", {}, adaptive});
    return columns;
}

double meanOf(std::span<const float> values) {
    return std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

struct Scores {
    std::vector<float> decibels;
    double brightnessShift = 0;

    [[nodiscard]] std::string text(const Row& row) const {
        const std::string remark = row.folder == "fmd" ? fmt::format(" (shift {:.2f})", brightnessShift)
                                   : row.title.find("clean") != std::string::npos
                                       ? fmt::format(" (worst {:.1f})", std::ranges::min(decibels))
                                       : "";
        return fmt::format("{:.2f}{}", meanOf(decibels), remark);
    }
};

/// Real noise comes in pairs of files named *_real and *_mean; synthetic noise is unclipped, with one seed per image.
std::vector<Scores> measure(const fs::path& data, const Row& row, const std::vector<Column>& columns) {
    std::vector<Scores> scores(columns.size());
    std::uint64_t seed = 0;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(data / row.folder), {})) {
        if (path.extension() != ".png" || path.stem().string().ends_with("_mean")) {
            continue;
        }
        const Image reference = readImage(std::regex_replace(path.string(), std::regex("_real\\.png$"), "_mean.png"));
        const Image noisy = addNoise(readImage(path), row.addedSigma, seed++);
        const DenoisePlan learned =
            planDenoising(noisy, {.sigma = row.blind ? std::nullopt : std::optional(row.addedSigma)});
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const DenoiseOptions& options = columns[column].options;
            DenoisePlan plan{learned.noise, options.dictionary.value_or(learned.dictionary), learned.notice};
            if (const auto& learning = columns[column].learning) {
                plan.dictionary = learnFromNoisy({&noisy, 1}, {&plan.noise, 1}, *learning).dictionary;
            }
            const Image denoised = denoiseRegion(noisy, noisy.bounds(), plan, options);
            auto& [decibels, shift] = scores[column];
            // An untouched clean image scores infinity. It counts as the error of rounding to 8 bits.
            decibels.push_back(static_cast<float>(std::min(psnr(reference, denoised), 58.9)));
            shift = std::max(shift, std::abs(meanOf(denoised.samples()) - meanOf(noisy.samples())));
        }
    }
    if (seed == 0) {
        throw Error("no images in " + (data / row.folder).string());
    }
    return scores;
}

template <typename Entry>
std::vector<Entry> matching(std::vector<Entry> entries, const char* pattern) {
    std::erase_if(entries, [&](const Entry& entry) { return !std::regex_search(entry.title, std::regex(pattern)); });
    return entries;
}

} // namespace

int main(int argc, char** argv) try {
    const fs::path data = benchmarks::dataFolder();
    const std::vector<Column> columns = matching(allColumns(), argc > 2 ? argv[2] : "");
    std::string rule = "|---|";
    fmt::print("| Data |");
    for (const Column& column : columns) {
        fmt::print(" {} |", column.title);
        rule += "---|";
    }
    fmt::print("\n{}\n", rule);
    for (const Row& row : matching(allRows(), argc > 1 ? argv[1] : "")) {
        fmt::print("| {} |", row.title);
        for (const Scores& scores : measure(data, row, columns)) {
            fmt::print(" {} |", scores.text(row));
        }
        fmt::print("\n");
        std::fflush(stdout);
    }
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
