#include "core/workflow/study.h"

#include "core/io/atomic_file.h"
#include "core/workflow/sealed_file.h"
#include "core/workflow/study_keys.h"

namespace patchlab {
namespace {

constexpr SealedKind studyKind{"study", 4};
constexpr std::size_t maxStudyBytes = std::size_t{1} << 30U;

/// By their absolute paths, which are all that a step holds.
std::vector<std::filesystem::path*> picturePaths(std::vector<LessonStep>& steps) {
    std::vector<std::filesystem::path*> paths;
    for (LessonStep& step : steps) {
        if (ScenePicture* picture = scenePicture(step.scene); picture != nullptr && !picture->sample) {
            paths.push_back(&picture->path);
        }
    }
    return paths;
}

void preferBeside(std::filesystem::path& image, const std::filesystem::path& folder, const Json& relative) {
    const std::filesystem::path beside = (folder / relative.get<std::string>()).lexically_normal();
    if (std::error_code unreadable; !image.empty() && std::filesystem::exists(beside, unreadable)) {
        image = beside;
    }
}

/// Format 3 had plain captions, and could give one panel the whole window.
void migrateStep(LessonStep& step, const Json& stored) {
    std::string markdown;
    for (const char character : step.caption) {
        markdown += std::ispunct(static_cast<unsigned char>(character)) != 0             ? std::string{'\\', character}
                    : character == '\n'                                                  ? "\n\n"
                    : character == ' ' && (markdown.empty() || markdown.ends_with('\n')) ? "\u00a0"
                                                                                         : std::string{character};
    }
    step.caption = markdown;
    if (const std::string enlarged = stored.at("enlarged"); !enlarged.empty()) {
        step.panels = {enlarged, "timelineBar"};
    }
}

} // namespace

void writeStudy(const Study& study, const std::filesystem::path& path) {
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    const std::filesystem::path image = study.image.empty() ? study.image : std::filesystem::absolute(study.image);
    Json contents{{"image", image.string()},
                  {"relativeImage", image.lexically_proximate(folder).string()},
                  {"page", study.page},
                  {"pixelChecksum", study.pixelChecksum}};
    writeRunsAndSteps(study, contents);
    std::vector<LessonStep> steps = study.steps;
    for (const std::filesystem::path* picture : picturePaths(steps)) {
        contents["relativePictures"].push_back(picture->lexically_proximate(folder).string());
    }
    writeSealed(studyKind, contents, path);
}

Study decodeStudy(std::string_view bytes, const std::filesystem::path& folder) {
    const auto [contents, version] = unsealed(studyKind, bytes);
    Study study{contents.at("image").get<std::string>(), contents.at("page"), contents.at("pixelChecksum")};
    readRunsAndSteps(contents, study);
    preferBeside(study.image, folder, contents.at("relativeImage"));
    for (std::size_t index = 0; std::filesystem::path * picture : picturePaths(study.steps)) {
        preferBeside(*picture, folder, contents.at("relativePictures").at(index++));
    }
    for (std::size_t index = 0; version == 3 && index < study.steps.size(); ++index) {
        migrateStep(study.steps[index], contents.at("steps").at(index));
    }
    for (RunRecord& run : study.runs) {
        validate(run.settings.recipe.learning);
        run.ownName = run.ownName || version == 1;
        if (version == 1 && run.measurements) {
            run.measurements->onNoisyImage = run.settings.addedSigma > 0;
        }
    }
    return study;
}

Study readStudy(const std::filesystem::path& path) {
    return namingFile("read", path, [&] {
        return decodeStudy(readFile(path, maxStudyBytes), std::filesystem::absolute(path).parent_path());
    });
}

bool isStudy(const std::filesystem::path& path) {
    return lowerCaseExtension(path) == ".patchlab";
}

} // namespace patchlab
