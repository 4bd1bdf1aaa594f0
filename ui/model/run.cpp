#include "ui/model/run.h"

#include "core/pipeline/neighbours.h"
#include "ui/model/document.h"

namespace patchlab::ui {

void computeRun(Run run, const Source& source, const Job& job, const RunUpdate& update) {
    const RunSettings& settings = run.record.settings;
    const auto noisy = [&](const Picture& clean) {
        return Document::makeInput(clean, AddedDamage::of(settings), settings.mask,
                                   job.progress(QObject::tr("Adding noise")))
            .picture;
    };
    run.input = run.input ? run.input : noisy(source.picture);
    run.cleanPatches = source.picture;
    run.noisyPatches = run.input;
    if (settings.recipe.spaceTime && source.stack) {
        const Progress progress = job.progress(QObject::tr("Reading frames"));
        run.cleanPatches = makePicture(spaceTimeVolume(*source.stack, source.page, progress), progress);
        run.noisyPatches = noisy(run.cleanPatches);
    }
    update([pictures = std::tuple(run.input, run.cleanPatches, run.noisyPatches)](
               Run& live) { std::tie(live.input, live.cleanPatches, live.noisyPatches) = pictures; },
           false);
    int iteration = run.record.history.empty() ? 0 : run.record.history.latest().iteration;
    const RunObserver observer{[&](RunObserver::Stage stage) {
                                   return job.progress(std::array{QObject::tr("Learning"),
                                                                  QObject::tr("Measuring the decay"),
                                                                  settings.recipe.window > 0 ? QObject::tr("Rebuilding")
                                                                                             : QObject::tr("Denoising")}
                                                           .at(static_cast<int>(stage)));
                               },
                               [&](const Iterate& iterate, const CurvePoint& point) {
                                   iteration = iterate.iteration;
                                   const auto record = [iterate, point](Run& live) {
                                       live.record.history.add(iterate);
                                       live.record.curve.push_back(point);
                                       live.record.learningSeconds = point.seconds;
                                   };
                                   update(record, true);
                               },
                               [&](const Measurements& measured) {
                                   update([measured](Run& live) { live.record.measurements = measured; }, false);
                               }};
    RunPicture picture = completeRun({run.cleanPatches->image(), run.noisyPatches->image()},
                                     {source.picture->image(), run.input->image()}, run.record, observer);
    const auto finish =
        [result = RunResult(std::move(picture), iteration, job.progress(QObject::tr("Denoising")))](Run& live) {
            live.result = result;
            live.record.quality = result.quality;
        };
    update(finish, false);
}

} // namespace patchlab::ui
