// Usage: write_lesson SAMPLES WORDS STUDY. Joins a lesson's words with their scenes, for the window.

#include "app/lesson/scenes.h"
#include "core/io/atomic_file.h"
#include "core/workflow/study.h"

#include <sstream>

using namespace patchlab;

int main(int argc, char** argv) try {
    const std::filesystem::path samples = argc == 4 ? argv[1] : throw Error("usage: write_lesson SAMPLES WORDS STUDY");
    const std::map<std::string, LessonStep> scenes = scenesByTitle(samples);
    Study study;
    std::istringstream page(readFile(argv[2], SIZE_MAX));
    for (std::string line; std::getline(page, line);) {
        if (const std::string title = line.starts_with("## ") ? line.substr(3) : ""; !title.empty()) {
            study.steps.push_back(scenes.contains(title) ? scenes.at(title)
                                                         : throw Error("no scene is named " + title));
            study.steps.back().title = title;
        } else if (!study.steps.empty()) {
            study.steps.back().caption += line + '\n';
        }
    }
    writeStudy(study, argv[3]);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}
