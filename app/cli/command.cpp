#include "app/cli/command.h"

#include "core/io/file_error.h"
#include "core/io/image_pages.h"
#include "core/noise/sigma.h"
#include "core/pipeline/neighbours.h"
#include "core/support/parsing.h"
#include "core/support/validation.h"
#include "core/workflow/denoise_file.h"

#include <fmt/ranges.h>

#include <cmath>

namespace patchlab::cli {

CLI::Validator decimal() {
    const auto normalise = [](std::string& text) -> std::string {
        if (const auto value = parseWhole<std::uint64_t>(text)) {
            text = std::to_string(*value);
            return {};
        }
        return fmt::format("expected a whole number that is not negative, not {}", text);
    };
    return {normalise, ""};
}

bool namesFile(const std::string& blur) {
    return blur != "auto" && blur != "none" && !parseWhole<double>(blur);
}

CLI::Option* declareParameter(CLI::App& app, std::string_view name, Settings& settings) {
    const Parameter& parameter = parameterNamed(name);
    const Parameter::Field& field = parameter.field;
    const std::string flag = fmt::format("--{}", name);
    const std::string help(parameter.help);
    if (field.kind == Parameter::Kind::Switch) {
        return app.add_flag_callback(flag, [&] { parameter.set(settings, "true"); }, help);
    }
    const std::array<std::string, 8> forms{"",        "X",    "N",     fmt::to_string(fmt::join(field.choices, "|")),
                                           "X,Y,W,H", "FILE", "X,Y,…", "FILE|WIDTH|auto"};
    const auto set = [&](const std::string& text) {
        if (field.kind != Parameter::Kind::Blur || !namesFile(text)) {
            parameter.set(settings, text);
        }
    };
    return app.add_option_function<std::string>(flag, set, help)
        ->type_name(forms.at(static_cast<std::size_t>(field.kind)))
        ->default_str(field.get(settings));
}

void declareSeed(CLI::App& app, std::uint64_t& seed) {
    app.add_option("--seed", seed, "The same seed gives the same result")->transform(decimal())->capture_default_str();
}

void declareOverwrite(CLI::App& app, bool& overwrite) {
    app.add_flag("--overwrite", overwrite, "Replace existing files");
}

void declareVariants(CLI::App& app, bool& replace, bool& adaptive) {
    app.add_flag("--replace", replace, "Replace atoms that were learned twice");
    app.add_flag("--adaptive", adaptive, "Find the number of atoms and the sparsity");
}

CLI::Option* declareMask(CLI::App& app, std::string& path) {
    return app.add_option("--mask", path, std::string(parameterNamed("mask").help))->type_name("FILE");
}

void declareSigma(CLI::App& app, std::optional<double>& sigma, const std::string& description) {
    const auto parse = [&sigma](const std::string& text) {
        sigma = parseWhole<double>(text);
        if (!sigma && text != "auto") {
            throw InvalidOption(fmt::format("sigma must be auto or a number such as 12.5, not {}", text));
        }
        requireValidSigma(sigma.value_or(0));
    };
    app.add_option_function<std::string>("--sigma", parse, description)->type_name("auto|X")->default_str("auto");
}

void declarePage(CLI::App& app, std::optional<int>& page) {
    app.add_option("--page", page, "The page of a stack, counted from 1")->transform(decimal());
}

Image readPage(const std::filesystem::path& path, std::optional<int> page, Console& console) {
    ImageReader reader(path);
    requireInRange("page", page.value_or(1), 1, reader.pageCount(), "for " + path.string());
    if (!page && reader.pageCount() > 1) {
        console.warn(fmt::format("{} has {} pages; using the first (see --page)", path.string(), reader.pageCount()));
    }
    return reader.read(page.value_or(1) - 1, console.progress("Reading").silent());
}

Image readPatchImage(const std::filesystem::path& path, std::optional<int> page, bool spaceTime, Console& console) {
    if (!spaceTime) {
        return readPage(path, page, console);
    }
    Warnings warnings;
    const Frames frames = openFrames(path, warnings);
    std::ranges::for_each(warnings, [&](const std::string& warning) { console.warn(warning); });
    requireInRange("page", page.value_or(1), 1, frames.pageCount(), "for " + path.string());
    return spaceTimeVolume(frames, page.value_or(1) - 1, console.progress("Reading"));
}

void declareForSignals(CLI::App& app, int& window) {
    app.add_option("--window", window, "Takes each row for a recording, and its stretches of this length for signals")
        ->transform(decimal())
        ->check(CLI::Range(2, maxSignalDimension));
    for (const std::string what : {"rows", "columns"}) {
        app.add_option("--skip-" + what)
            ->description(fmt::format("The {} of a table that hold no signals, counted from 1; 0 for none", what))
            ->type_name("A,B")
            ->delimiter(',')
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
            ->transform(decimal())
            ->check(CLI::Range(0, std::numeric_limits<int>::max()));
    }
}

std::optional<SignalMatrix> readSignalFiles(std::span<const std::string> paths, const CLI::App& app,
                                            std::initializer_list<const char*> forImages, Console& console) {
    const auto listed = [&](const char* option) {
        return app.count(option) > 0 ? std::optional(app[option]->as<std::vector<int>>()) : std::nullopt;
    };
    const bool windowed = app.count("--window") > 0;
    const TableSkips skips{listed("--skip-rows"), listed("--skip-columns")};
    if (std::ranges::none_of(paths, isSignalFile)) {
        if (skips.rows || skips.columns) {
            throw InvalidOption("--skip-rows and --skip-columns are for tables of signals");
        }
        if (windowed) {
            throw InvalidOption("--window is for recordings; the atoms of an image have the side --patch");
        }
        return std::nullopt;
    }
    if (!std::ranges::all_of(paths, isSignalFile)) {
        throw InvalidOption("images and signals cannot be mixed");
    }
    for (const char* option : forImages) {
        if (app.count(option) > 0) {
            throw InvalidOption(fmt::format("{} is for images, and {} holds signals", option, paths.front()));
        }
    }
    std::optional<SignalMatrix> all;
    for (const std::string& path : paths) {
        Warnings warnings;
        SignalMatrix more = readSignals(path, warnings, skips, windowed);
        for (const std::string& warning : warnings) {
            console.warn(fmt::format("{}: {}", path, warning));
        }
        if (!windowed && needsWindow(more, path)) {
            throw InvalidOption(
                fmt::format("{} holds recordings of {} values; --window cuts them into signals", path, more.dimension));
        }
        all = all ? namingFile("add", path, [&] { return joined(std::move(*all), std::move(more), windowed); })
                  : std::move(more);
    }
    return all;
}

std::pair<std::string, std::string> splitVaried(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw InvalidOption(fmt::format("vary needs a name and values, such as sparsity=1,2,3, not {}", text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

} // namespace patchlab::cli
