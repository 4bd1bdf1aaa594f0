// Prints the mean PSNR of each method on the public test sets under PATCHLAB_DATA, as a Markdown table.
// Usage: quality_benchmark [ROWS [COLUMNS]], both regular expressions that select by title; or quality_benchmark
// stacks.

#include "core/image/quality.h"
#include "core/denoise/series.h"
#include "core/denoise/training.h"
#include "core/io/image_pages.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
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

enum class Figure {
    Given,   ///< PSNR with σ given.
    Blind,   ///< PSNR with no settings.
    Shifted, ///< That, and the largest change of the mean brightness.
    Worst,   ///< That, and the lowest PSNR.
    Lost,    ///< What not giving σ costs, and the most that it costs one picture.
};

struct Row {
    std::string title;
    std::string folder;
    double addedSigma = 0;
    Figure figure = Figure::Blind;
};

struct Column {
    std::string title;
    DenoiseOptions options;
    std::optional<LearningOptions> learning; ///< If not the denoiser's own.
};

std::vector<Row> allRows() {
    std::vector<Row> rows;
    for (const auto& [figure, word] : {std::pair(Figure::Given, "given"), {Figure::Blind, "blind"}}) {
        for (const double sigma : {15, 25, 50}) {
            rows.push_back({fmt::format("Set12, σ = {} {}", sigma, word), "set12", sigma, figure});
        }
    }
    rows.push_back({"cc0, σ = 25 given", "cc0", 25, Figure::Given});
    rows.push_back({"BSD68, σ = 25 given", "bsd68", 25, Figure::Given});
    rows.push_back({"CBSD68, σ = 25 given", "cbsd68", 25, Figure::Given});
    rows.push_back({"CBSD68, σ = 10, lost blind", "cbsd68", 10, Figure::Lost});
    rows.push_back({"CBSD68, σ = 25, lost blind", "cbsd68", 25, Figure::Lost});
    rows.push_back({"BSD68, σ = 20, lost blind", "bsd68", 20, Figure::Lost});
    rows.push_back({"sidd, blind", "sidd"});
    rows.push_back({"polyu, blind", "polyu"});
    rows.push_back({"cc15, blind", "cc15"});
    rows.push_back({"fmd, blind", "fmd", 0, Figure::Shifted});
    rows.push_back({"CBSD68 clean, blind", "cbsd68", 0, Figure::Worst});
    return rows;
}

std::vector<Column> allColumns() {
    std::vector<Column> columns;
    for (const MethodSettings& entry : methodTable()) {
        columns.push_back({std::string(entry.name), {.method = entry.method}});
    }
    for (const Column& learned : std::vector(columns)) {
        const Method method = learned.options.method;
        columns.push_back(
            {learned.title + ", DCT", {.method = method, .dictionary = denoisingDct(settingsOf(method).training)}});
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
        const double mean = meanOf(decibels);
        switch (row.figure) {
        case Figure::Shifted:
            return fmt::format("{:.2f} (shift {:.2f})", mean, brightnessShift);
        case Figure::Worst:
            return fmt::format("{:.2f} (worst {:.1f})", mean, std::ranges::min(decibels));
        case Figure::Lost:
            return fmt::format("{:.2f} (worst {:.2f})", mean, std::ranges::max(decibels));
        default:
            return fmt::format("{:.2f}", mean);
        }
    }
};

Image denoisedBy(const Column& column, const Pipeline& measured) {
    DenoiseOptions options = column.options;
    options.sigma = measured.options().sigma;
    if (column.learning) {
        const Image& noisy = *measured.frames().page(0);
        const ImageNoise noise = noiseOf(noisy, options);
        options.dictionary = learnFromNoisy({&noisy, 1}, {&noise, 1}, *column.learning).dictionary;
    }
    return measured.with(options).render().image;
}

/// Real noise comes in pairs of files named *_real and *_mean; synthetic noise is unclipped, with one seed per image.
std::vector<Scores> measure(const fs::path& data, const Row& row, const std::vector<Column>& columns) {
    std::vector<Scores> scores(columns.size());
    std::uint64_t seed = 0;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(data / row.folder), {})) {
        if (!hasImageExtension(path) || path.stem().string().ends_with("_mean")) {
            continue;
        }
        const Image reference = readImage(std::regex_replace(path.string(), std::regex(R"(_real(\.\w+)$)"), "_mean$1"));
        const Image noisy = addNoise(readImage(path), row.addedSigma, seed++);
        const DenoiseOptions given{.sigma = row.addedSigma};
        const Pipeline noise(Frames(std::make_shared<Image>(noisy)),
                             row.figure == Figure::Given ? given : DenoiseOptions());
        const auto told = row.figure == Figure::Lost ? std::optional(noise.with(given)) : std::nullopt;
        std::ignore = noise.findings(); // The columns share them.
        // An untouched clean image scores infinity. It counts as the error of rounding to 8 bits.
        const auto score = [&](const Image& image) {
            return static_cast<float>(std::min(psnr(reference, image), 58.9));
        };
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const Image denoised = denoisedBy(columns[column], noise);
            auto& [decibels, shift] = scores[column];
            decibels.push_back(told ? score(denoisedBy(columns[column], *told)) - score(denoised) : score(denoised));
            shift = std::max(shift, std::abs(meanOf(denoised.samples()) - meanOf(noisy.samples())));
        }
    }
    if (seed == 0) {
        throw Error("no images in " + (data / row.folder).string());
    }
    return scores;
}

/// What the neighbours in each sequence add, blind, to denoising each frame alone with σ given.
void printStackGains(const fs::path& data) {
    static constexpr double sigma = 20;
    const auto print = [](const std::string& title, int frames, const std::function<Image(int)>& clean) {
        const Series noisy{.times = frames, .read = [&](int page) { return addNoise(clean(page), sigma, page); }};
        double gain = 0;
        denoiseSeries(noisy, {}, [&](int page, const DenoiseResult& result) {
            gain +=
                psnr(clean(page), result.image) - psnr(clean(page), denoise(noisy.read(page), {.sigma = sigma}).image);
        });
        fmt::print("| {} | {:.2f} |\n", title, gain / frames);
    };
    const auto corner = [&](int picture, int x, int y) {
        return readImage(data / fmt::format("set12/{:02}.png", picture)).cropped({x, y, 200, 200});
    };
    fmt::print("| Sequence | Gain |\n|---|---|\n");
    print("still", 12, [&](int) { return corner(1, 0, 0); });
    print("drifting", 12, [&](int page) { return corner(1, 3 * page, 2 * page); });
    print("unrelated", 12, [&](int page) { return corner(page + 1, 0, 0); });
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(data / "sequences"), {})) {
        print(path.stem(), ImageReader(path).pageCount(), [&](int page) { return readImage(path, page); });
    }
}

template <typename Entry>
std::vector<Entry> matching(std::vector<Entry> entries, const char* pattern) {
    std::erase_if(entries, [&](const Entry& entry) { return !std::regex_search(entry.title, std::regex(pattern)); });
    return entries;
}

} // namespace

int main(int argc, char** argv) try {
    const fs::path data = benchmarks::dataFolder();
    if (argc > 1 && argv[1] == std::string("stacks")) {
        printStackGains(data);
        return 0;
    }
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
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
