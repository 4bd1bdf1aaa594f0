#include "app/python/bindings/bindings.h"

#include "core/learning/advice.h"
#include "core/learning/course.h"
#include "core/learning/probe.h"

namespace patchlab::python {
namespace {

/// Learning that Python drives, an iteration at a time.
class Trainer {
public:
    /// `whole` says that the rows are all the signals, and not the first of many batches.
    Trainer(const py::buffer& rows, int window, LearningOptions options, bool whole)
        : window_(window), options_(std::move(options)), rows_(rows.request()), source_(signalsOf(rows_, window)) {
        options_.start = prepareSignals(source_, options_, whole);
        course_.emplace(source_, std::get<Dictionary>(options_.start), options_);
    }

    void feed(const py::buffer& rows) {
        py::buffer_info next = rows.request();
        StoredSignals source(signalsOf(next, window_));
        std::ignore = prepareSignals(source, options_, false);
        rows_ = std::move(next);
        source_ = source;
    }

    /// Returns the error of a fixed sample.
    double advance(Job& job, bool measured) {
        return job.run([&](const Progress& progress) {
            course_->advance(progress);
            constexpr int probeCount = 1000; // Few enough to cost little beside an iteration.
            StoredSignals probe(signalsOf(rows_, window_));
            probe.sample(probeCount, 0);
            return measured ? errorOn(probe, current(), options_.learner) : NAN;
        });
    }

    [[nodiscard]] const Iterate& current() const { return course_->current(); }
    [[nodiscard]] const LearningOptions& options() const { return options_; }

private:
    int window_;
    LearningOptions options_;
    py::buffer_info rows_;
    StoredSignals source_;
    std::optional<Course> course_;
};

} // namespace

void bindLearning(py::module_& module) {
    py::enum_<Learner> learners(module, "Learner");
    for (const LearnerEntry& entry : learnerTable()) {
        learners.value(std::string(entry.name).c_str(), entry.learner);
    }
    module.attr("usual_shapes") = usualShapes;
    py::class_<LearningOptions>(module, "LearningOptions")
        .def(py::init(&signalOptions))
        .def_readwrite("atoms", &LearningOptions::atoms)
        .def_readwrite("sparsity", &LearningOptions::sparsity)
        .def_readwrite("iterations", &LearningOptions::iterations)
        .def_readwrite("signals", &LearningOptions::patches)
        .def_readwrite("seed", &LearningOptions::seed)
        .def_readwrite("replace", &LearningOptions::replace)
        .def_readwrite("adaptive", &LearningOptions::adaptive)
        .def_readwrite("learner", &LearningOptions::learner)
        .def_readwrite("refine", &LearningOptions::refine)
        .def_readwrite("positive", &LearningOptions::positive)
        .def_readwrite("penalty", &LearningOptions::penalty)
        .def("planned", &plannedIterations)
        .def("start_from", [](LearningOptions& options, const Dictionary& start) { options.start = start; });
    py::class_<Trainer>(module, "Trainer")
        .def(py::init<const py::buffer&, int, LearningOptions, bool>())
        .def("feed", &Trainer::feed)
        .def("advance", &Trainer::advance)
        .def("atoms", [](const Trainer& trainer) { return trainer.current().dictionary; })
        .def("sparsity", [](const Trainer& trainer) { return trainer.current().sparsity; })
        .def("penalty", [](const Trainer& trainer) { return trainer.current().penalty; })
        .def("unused", [](const Trainer& trainer) { return trainer.current().unused; })
        .def("warnings", [](const Trainer& trainer) { return warningsOf(trainer.current(), trainer.options(), true); });
}

} // namespace patchlab::python
