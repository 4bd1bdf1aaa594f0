#include "ui/model/signal_run.h"

#include "ui/model/paths.h"

namespace patchlab::ui {

SignalRun::SignalRun() {
    connect(&jobs_, &JobRunner::ended, this, [this] {
        follow();
        emit ended();
    });
}

void SignalRun::open(const QString& path) {
    jobs_.start([this, path](const Job& job) {
        job.progress(tr("Opening")).report(0);
        Warnings warnings;
        const auto read = std::make_shared<const SignalMatrix>(readSignals(toPath(path), warnings));
        job.post([this, path, read, warnings] {
            rows_ = read;
            record_ = {};
            emit opened(path, warnings);
        });
    });
}

void SignalRun::start(const LearningOptions& options) {
    record_ = {.settings = {.recipe = {.learning = options}}};
    jobs_.start([this, data = rows_, options](const Job& job) {
        const auto note = [&](const Iterate& iterate, const CurvePoint& point) {
            job.post([this, iterate, point] {
                record_.history.add(iterate);
                record_.curve.push_back(point);
                follow();
            });
        };
        const Progress progress = job.progress(tr("Learning"));
        const Dictionary atoms = learnWithCurve(data->view(), options, note, progress).dictionary;
        job.post([this, measured = Measurements{measureDecay(data->view(), atoms, {}, progress.silent()),
                                                measureDecay(data->view(), cosineBasis(data->dimension), {},
                                                             progress.silent())}] { record_.measurements = measured; });
    });
    restart();
}

int SignalRun::length() const {
    return std::max(reached(), jobs_.busy() ? iterationsOf(record_.settings.recipe) : 0);
}

} // namespace patchlab::ui
