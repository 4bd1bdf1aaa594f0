#include "ui/model/rehearsal.h"

#include "ui/model/document.h"
#include "ui/model/paths.h"

namespace patchlab::ui {

ScenePicture located(ScenePicture picture, const SampleSources& samples) {
    const QFileInfoList files = picture.sample ? findSamples(samples) : QFileInfoList();
    if (const auto found = std::ranges::find(files, toQString(picture.path), &QFileInfo::fileName);
        found != files.end()) {
        picture.path = toPath(found->filePath());
    }
    return picture;
}

std::vector<RunSettings> sidebarOf(const ExploreScene& scene) {
    const auto learned = std::ranges::find_if(scene.runs, [](const RunRecord& run) {
        return std::holds_alternative<Start>(run.settings.recipe.learning.start);
    });
    return !scene.sidebar.empty() || learned == scene.runs.end() ? scene.sidebar : std::vector{learned->settings};
}

void Rehearsal::prepare(std::vector<Scene> scenes) {
    jobs_.start([this, scenes = std::move(scenes)](const Job& job) {
        for (const Scene& scene : scenes) {
            try {
                std::visit([&](const auto& one) { prepare(one, job); }, scene);
            } catch (const Error&) {
                job.progress({}).throwIfStopped(); // Otherwise showing that step will say what is wrong.
            }
        }
    });
}

void Rehearsal::prepare(const ExploreScene& scene, const Job& job) const {
    const ScenePicture picture = located(scene.picture, samples_);
    const Source source = readSource(toQString(picture.path), picture.page, job.progress({}));
    for (const RunRecord& record : scene.runs) {
        if (!results_.runs.find({SourceKey::of(source), record.settings})) {
            Run run{.record = record};
            computeRun(run, source, job, [&](const std::function<void(Run&)>& change, bool) { change(run); });
            results_.keep(source, run);
        }
    }
    if (const std::vector<RunSettings> sidebar = sidebarOf(scene);
        scene.page == ExploreScene::Page::Transfer && !sidebar.empty()) {
        if (const TransferQuestion question(source, samples_, {}, sidebar.front().recipe);
            !results_.transfers.find(question)) {
            const Progress progress = job.progress({});
            const TransferQuestion::Errors errors =
                question.answer(source.picture, [](const std::vector<double>&) {}, progress);
            progress.throwIfStopped();
            results_.transfers.store(question, errors);
        }
    }
}

void Rehearsal::prepare(const RecoveryScene& scene, const Job& job) const {
    if (!scene.variants.empty() && !results_.trials.find({scene.variants, scene.seeds})) {
        std::vector<Trial> trials;
        computeTrials(scene.variants, scene.seeds, [&](const auto& change) { change(trials); }, job.progress({}));
        results_.trials.store({scene.variants, scene.seeds}, trials);
    }
}

void Rehearsal::prepare(const PhaseDiagram& diagram, const Job& job) const {
    if (!results_.phases.find(diagram)) {
        results_.phases.store(diagram, runPhaseDiagram(diagram, [](int, const PhaseCell&) {}, job.progress({})));
    }
}

void Rehearsal::prepare(const SupportOptions& options, const Job& job) const {
    if (!results_.supports.find(options)) {
        results_.supports.store(options, findSupports(options, {}, job.progress({})));
    }
}

} // namespace patchlab::ui
