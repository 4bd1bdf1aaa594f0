#include "ui/model/moment.h"

namespace patchlab::ui {

Moment::Moment(Document& document, RunList& runs, Timeline& timeline)
    : document_(document), runs_(runs), timeline_(timeline) {
    connect(&timeline, &Timeline::changed, this, &Moment::follow);
    connect(&jobs_, &JobRunner::finished, this, &Moment::follow);
}

const Decay* Moment::decayOf(const Run& run) const {
    if (!timeline_.isBefore(run)) {
        return run.record.measurements ? &run.record.measurements->decay : nullptr;
    }
    return decays_.contains(run.id) ? &decays_.at(run.id) : nullptr;
}

const RunResult* Moment::resultOf(const Run& run) const {
    if (!timeline_.isBefore(run)) {
        return run.result ? &*run.result : nullptr;
    }
    return results_.contains(run.id) ? &results_.at(run.id) : nullptr;
}

void Moment::setPictureWanted(bool wanted) {
    pictureWanted_ = wanted;
    follow();
}

void Moment::follow() {
    struct Shown {
        int id;
        RunSettings settings;
        Iterate iterate;
        Picture input;
        Picture patches;
    };
    std::vector<Shown> earlier;
    Question question{pictureWanted_ && runs_.selected() != nullptr ? runs_.selected()->id : 0, {}};
    for (const Run& run : runs_.runs()) {
        if (run.result && timeline_.isBefore(run)) {
            earlier.push_back({run.id, run.record.settings, *timeline_.shownIterate(run), run.input, run.cleanPatches});
            question.second[run.id] = earlier.back().iterate.iteration;
        }
    }
    // During playback each answer is awaited, or none would ever come.
    if (question == asked_ || (timeline_.playing() && jobs_.busy() && !earlier.empty())) {
        return;
    }
    asked_ = question;
    const auto past = [&](const auto& entry) { return !question.second.contains(entry.first); };
    std::erase_if(decays_, past);
    std::erase_if(results_, past);
    emit changed();
    if (earlier.empty()) {
        jobs_.cancel();
        return;
    }
    jobs_.start([this, earlier, selected = question.first, clean = document_.source().picture](const Job& job) {
        const Progress progress = job.progress({});
        std::map<int, Decay> decays;
        for (const Shown& run : earlier) {
            constexpr int quickSample = 50'000;
            decays[run.id] = decayIn(run.patches->image(), run.settings.recipe, run.iterate.dictionary,
                                     {run.settings.depth, quickSample}, progress);
        }
        job.post([this, decays] {
            decays_ = decays;
            emit changed();
        });
        if (const auto run = std::ranges::find(earlier, selected, &Shown::id); run != earlier.end()) {
            const RunResult result(
                pictureForRun(clean->image(), run->input->image(), run->settings, run->iterate.dictionary, progress),
                run->iterate.iteration, progress);
            job.post([this, selected, result] {
                results_ = {{selected, result}};
                emit changed();
            });
        }
    });
}

} // namespace patchlab::ui
