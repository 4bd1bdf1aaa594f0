#include "app/cli/command.h"

#include "core/denoise/training.h"
#include "core/io/dictionary_file.h"
#include "core/io/image_pages.h"
#include "core/workflow/batch.h"
#include "core/workflow/noise_profile.h"
#include "core/workflow/psf_file.h"
#include "core/workflow/record.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

Json toJson(const FileReport& file) {
    constexpr std::array statusNames{"done", "skipped", "failed"};
    constexpr std::array typeNames{"uint8", "int8", "uint16", "int16", "uint32", "int32", "half", "float", "double"};
    const FileOutcome& outcome = file.outcome;
    const Json audit{{"flux", outcome.audit.flux},
                     {"removed", outcome.audit.removed},
                     {"suspect", outcome.audit.suspect},
                     {"little_noise", outcome.audit.littleNoise}};
    return {
        {"input", file.input.string()},
        {"output", file.output.string()},
        {"status", statusNames.at(static_cast<std::size_t>(file.status))},
        {"sigma", file.status == FileStatus::Done ? Json(outcome.sigma) : Json()},
        {"type", file.status == FileStatus::Done ? Json(typeNames.at(static_cast<std::size_t>(outcome.type))) : Json()},
        {"seconds", outcome.seconds},
        {"reason", file.status == FileStatus::Skipped ? Json(file.reason) : Json()},
        {"error", file.status == FileStatus::Failed ? Json(file.reason) : Json()},
        {"warnings", outcome.warnings},
        {"hot_pixels", outcome.hotPixels ? Json(*outcome.hotPixels) : Json()},
        {"blur", outcome.psf.empty() ? Json() : Json(outcome.psf.deviation())},
        {"audit", file.status == FileStatus::Done ? audit : Json()}};
}

void tell(Console& console, const FileReport& file) {
    for (const std::string& warning : file.outcome.warnings) {
        console.warn(fmt::format("{}: {}", file.output.string(), warning));
    }
    if (file.status == FileStatus::Failed) {
        console.error(file.reason);
    } else if (file.output.empty()) {
        console.warn(file.reason);
    } else {
        console.say(fmt::format("{}: {}{}", file.output.string(), file.status == FileStatus::Skipped ? "skipped, " : "",
                                outcomeOf(file, "with --noise-region")));
    }
}

/// A mask is turned as this one is. A file that cannot be read fails in its own turn, unless none can.
Image firstPicture(const BatchPlan& plan) {
    std::exception_ptr failure;
    for (const BatchItem& item : plan.items) {
        try {
            return ImageReader(item.input).read();
        } catch (const FileError&) {
            failure = std::current_exception();
        }
    }
    std::rethrow_exception(failure);
}

class DenoiseCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"denoise", "Remove noise from images or folders of them", "photos/ -o clean/ --recursive"};
    }

    void declare(CLI::App& app) override {
        app.add_option("INPUT", inputs_, "Folders, and files: " + readableFormatNames())->required();
        app.add_option("-o,--output", output_, "A file, or a folder")->required();
        for (const Parameter& parameter : parameterTable()) {
            flags_[parameter.name] = declareParameter(app, parameter.name, settings_);
        }
        flags_.at("offset")->needs(flags_.at("gain"));
        app.add_option("--removed", removed_,
                       "Also save the input minus the result, as floats: a file, or a folder if the output is one");
        app.add_option("--save-dictionary", savedDictionary_, "Save the dictionary; implies --one-dictionary");
        app.add_option("--save-psf", savedPsf_, "Save the blur that was undone in the last picture, as a TIFF");
        app.add_option("--format", layout_.format, "The format of files written to a folder: " + writableExtensions())
            ->type_name("EXTENSION");
        app.add_option("--suffix", layout_.suffix, "Added to the names of files written to a folder");
        app.add_flag("--recursive", layout_.recursive, "Include subfolders");
        declareOverwrite(app, settings_.save.overwrite);
    }

    ExitStatus run(Console& console) override {
        const BatchPlan plan = prepare();
        const auto observer = [&](const FileReport& file) { tell(console, file); };
        const BatchResult result = runBatch(plan, settings_, observer, console.progress("Denoising"));

        Json files = Json::array();
        std::ranges::transform(result.files, std::back_inserter(files), toJson);
        console.result({{"files", files}});
        if (plan.toFolder) {
            console.say(summaryOf(result.files) + ".");
        }
        if (interrupted()) {
            throw Cancelled();
        }
        if (!savedDictionary_.empty() && result.dictionary) {
            if (result.dictionary != earlierDictionary_) {
                writeDictionary(*result.dictionary, savedDictionary_, settings_.save.overwrite);
            }
        } else if (!savedDictionary_.empty()) {
            console.warn("nothing was denoised, so there is no dictionary to save");
        }
        const auto sharpened = std::find_if(result.files.rbegin(), result.files.rend(),
                                            [](const FileReport& file) { return !file.outcome.psf.empty(); });
        if (!savedPsf_.empty() && sharpened != result.files.rend()) {
            writePsf(sharpened->outcome.psf, savedPsf_, settings_.save.overwrite);
        } else if (!savedPsf_.empty()) {
            console.warn("nothing was sharpened, so there is no blur to save");
        }
        const bool failed = std::ranges::count(result.files, FileStatus::Failed, &FileReport::status) > 0;
        return failed ? ExitStatus::Failure : ExitStatus::Success;
    }

private:
    [[nodiscard]] std::optional<std::string> fileAfter(std::string_view name) const {
        return flags_.at(name)->empty() ? std::nullopt : std::optional(flags_.at(name)->results().front());
    }

    BatchPlan prepare() {
        if (const std::optional<std::string> profile = fileAfter("noise-profile")) {
            settings_.denoise.noiseProfile = readNoiseProfile(*profile);
        }
        if (const std::optional<std::string> map = fileAfter("noise-map")) {
            settings_.denoise.noiseMap = NoiseMap(readImage(*map));
        }
        if (const std::optional<std::string> psf = fileAfter("psf"); psf && namesFile(*psf)) {
            settings_.denoise.psf = readPsf(*psf);
        }
        if (!savedPsf_.empty()) {
            requireWritable(savedPsf_, settings_.save.overwrite);
        }
        validate(settings_.denoise);
        if (const std::optional<std::string> atoms = fileAfter("dictionary")) {
            settings_.denoise.dictionary = atoms == "dct" ? denoisingDct() : readDictionary(*atoms);
        }
        layout_.inputs.assign(inputs_.begin(), inputs_.end());
        layout_.output = output_;
        layout_.removed = removed_;
        layout_.overwrite = settings_.save.overwrite;
        BatchPlan plan = planBatch(layout_);
        settings_.oneDictionary = settings_.oneDictionary || !savedDictionary_.empty();
        if (const auto done = [](const BatchItem& item) { return isResult(item.output); };
            plan.toFolder && !layout_.overwrite && std::filesystem::exists(savedDictionary_) &&
            std::ranges::any_of(plan.items, done)) {
            earlierDictionary_ = readDictionary(savedDictionary_);
        } else if (!savedDictionary_.empty()) {
            requireWritableDictionary(savedDictionary_, settings_.save.overwrite);
        }
        if (const std::optional<std::string> mask = fileAfter("mask")) {
            settings_.denoise.mask = readMask(*mask, firstPicture(plan));
        }
        if (const std::optional<std::string> map = fileAfter("strength-map")) {
            settings_.denoise.strengthMap = strengthMapFrom(readImage(*map), firstPicture(plan));
        }
        return plan;
    }

    std::vector<std::string> inputs_;
    std::string output_;
    std::string removed_;
    std::map<std::string_view, CLI::Option*> flags_;
    std::string savedDictionary_;
    std::string savedPsf_;
    std::optional<Dictionary> earlierDictionary_; ///< What an earlier run of this batch has saved there.
    BatchLayout layout_;
    Settings settings_;
};

} // namespace

std::unique_ptr<Command> denoiseCommand() {
    return std::make_unique<DenoiseCommand>();
}

} // namespace patchlab::cli
